/* Instructions that only some stages may reach, or only entry points with some execution mode. */

#include "val/declarations/declarations.h"

/* What an entry point may lack. */
enum { LACKS_DERIVATIVE_GROUP = 1 << 0, LACKS_INTERLOCK = 1 << 1, LACKS_REPACKING = 1 << 2 };

static uint32_t modes_lacking(const EntryPoint *entry)
{
    uint32_t lacks = LACKS_INTERLOCK;

    if (entry->stage & STAGES_WITH_WORKGROUPS)
        lacks |= LACKS_DERIVATIVE_GROUP;
    vec_for_each (mode, entry->modes) {
        if (val_is_interlock_mode(ir_word(mode, EXECUTION_MODE_MODE)))
            lacks &= ~LACKS_INTERLOCK;
        switch (ir_word(mode, EXECUTION_MODE_MODE)) {
        case ExecutionModeDerivativeGroupQuadsKHR:
        case ExecutionModeDerivativeGroupLinearKHR: lacks &= ~LACKS_DERIVATIVE_GROUP; break;
        case ExecutionModeMaximallyReconvergesKHR: lacks |= LACKS_REPACKING; break;
        default: break;
        }
    }
    return lacks;
}

/* What any of the entry points that reach the subject lacks. */
static uint32_t callers_lack(Validator *v)
{
    const Function *function = ir_function_of(v->inst);

    if (!v->modes_lacking) {
        v->modes_lacking = ARENA_ARRAY(v->arena, uint32_t, v->module->function_limit);
        vec_for_each (entry, ir_entry_points(v->module))
            if (entry->function)
                v->modes_lacking[entry->function->index] |= modes_lacking(entry);
        call_graph_spread(v->module, ir_call_graph(v->module), v->modes_lacking);
    }
    return function ? v->modes_lacking[function->index] : 0;
}

#define LACKS_GROUP_MESSAGE                                                                        \
    "%s takes derivatives, so outside a Fragment shader its entry point needs the "                \
    "DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR execution mode"

static bool lacks_derivative_group(Validator *v)
{
    if (!(v->stages & ~(Stages)STAGE_FRAGMENT))
        return false;
    val_expect_stages(v, STAGE_FRAGMENT | STAGES_WITH_WORKGROUPS, NULL, NULL);
    return callers_lack(v) & LACKS_DERIVATIVE_GROUP;
}

void val_expect_derivatives(Validator *v)
{
    val_require(v, !lacks_derivative_group(v), NULL, LACKS_GROUP_MESSAGE,
                val_spell_opcode(v->inst));
}

/* The modes that limit the operands of OpSetMeshOutputsEXT. */
static const ExecutionMode mesh_modes[] = {ExecutionModeOutputVertices,
                                           ExecutionModeOutputPrimitivesEXT};

/* The tightest among the entry points that reach a function; null where none has the mode. */
typedef struct MeshLimits {
    const Inst *modes[COUNT_OF(mesh_modes)];
} MeshLimits;

static void tighten(const Inst **limit, const Inst *mode)
{
    if (mode && (!*limit || ir_word(mode, EXECUTION_MODE_PARAMETERS) <
                                ir_word(*limit, EXECUTION_MODE_PARAMETERS)))
        *limit = mode;
}

static void find_mesh_limits(Validator *v)
{
    const CallGraph *graph = ir_call_graph(v->module);
    MeshLimits *limits = ARENA_ARRAY(v->arena, MeshLimits, v->module->function_limit);

    for (size_t which = 0; which < COUNT_OF(mesh_modes); which++) {
        vec_for_each (entry, ir_entry_points(v->module))
            if (entry->function)
                tighten(&limits[entry->function->index].modes[which],
                        entry_point_mode(entry, mesh_modes[which]));
        for (uint32_t left = graph->bottom_up.count; left > 0; left--) {
            uint32_t caller = graph->bottom_up.items[left - 1]->index;
            vec_for_each (callee, &graph->nodes[caller].callees)
                tighten(&limits[callee->index].modes[which], limits[caller].modes[which]);
        }
    }
    v->mesh_limits = limits;
}

void val_check_mesh_outputs(Validator *v, const Inst *inst)
{
    uint64_t count;

    if (!v->stages)
        return;
    if (!v->mesh_limits)
        find_mesh_limits(v);
    for (uint32_t index = 0; index < COUNT_OF(mesh_modes); index++) {
        const Inst *mode = v->mesh_limits[ir_function_of(inst)->index].modes[index];
        if (mode && ir_int_value(val_operand(v, inst, index), &count))
            val_require(v, count <= ir_word(mode, EXECUTION_MODE_PARAMETERS), NULL,
                        "the %s of OpSetMeshOutputsEXT is %u, but its entry point has %s %u",
                        val_spell_operand(inst, index), (uint32_t)count,
                        enumerant_name(KindExecutionMode, mesh_modes[index]),
                        ir_word(mode, EXECUTION_MODE_PARAMETERS));
    }
}

void val_check_derivative(Validator *v, const Inst *inst)
{
    if (!type_is(inst->type, T_16) || !ir_has_extension(v->module, AMD_gpu_shader_half_float))
        val_expect_class(v, RESULT_TYPE_INDEX, FLOATS | T_32, NULL);
    if (ir_has_extension(v->module, KHR_compute_shader_derivatives))
        val_expect_derivatives(v);
    else if (lacks_derivative_group(v)) /* glslang writes this for the NV extension */
        val_warn(v, inst, NULL, LACKS_GROUP_MESSAGE, val_spell_opcode(inst));
}

void val_check_control_barrier(Validator *v, const Inst *inst)
{
    if (v->module->version < SPIRV_VERSION(1, 3))
        val_expect_stages(v, STAGE_TESS_CONTROL | STAGE_KERNEL | STAGES_WITH_WORKGROUPS, NULL,
                          val_spell_opcode(inst));
}

void val_check_interlock(Validator *v, const Inst *inst)
{
    val_require(v, !(callers_lack(v) & LACKS_INTERLOCK), NULL,
                "%s needs an interlock execution mode, such as PixelInterlockOrderedEXT, on "
                "each entry point that reaches it",
                val_spell_opcode(inst));
}

void val_expect_reached_from(Validator *v, Stages allowed)
{
    val_expect_stages(v, allowed, NULL, NULL);
    if (opcode_is(v->inst->opcode, FAMILY_REPACK))
        val_require(v, !(callers_lack(v) & LACKS_REPACKING),
                    STANDALONE("MaximallyReconvergesKHR-09565"),
                    "%s may move an invocation to another subgroup, but an entry point with "
                    "MaximallyReconvergesKHR reaches it",
                    val_spell_opcode(v->inst));
}
