/* Instructions that only some stages may reach, or only entry points with some execution mode. */
#include "val/code/code.h"
#include "val/declarations/declarations.h"

/* What an entry point may lack. */
enum { LACKS_DERIVATIVE_GROUP = 1 << 0, LACKS_INTERLOCK = 1 << 1, LACKS_REPACKING = 1 << 2 };

static Stages stages_allowed(const Validator *v, Opcode opcode)
{
    switch (opcode) {
    case OpKill:
    case OpTerminateInvocation:
    case OpDemoteToHelperInvocation:
    case OpIsHelperInvocationEXT:
    case OpBeginInvocationInterlockEXT:
    case OpEndInvocationInterlockEXT: return STAGE_FRAGMENT;
    case OpEmitVertex:
    case OpEndPrimitive:
    case OpEmitStreamVertex:
    case OpEndStreamPrimitive: return STAGE_GEOMETRY;
    case OpEmitMeshTasksEXT: return STAGE_TASK_EXT;
    case OpSetMeshOutputsEXT: return STAGE_MESH_EXT;
    case OpReportIntersectionKHR: return STAGE_INTERSECTION;
    case OpIgnoreIntersectionKHR:
    case OpTerminateRayKHR: return STAGE_ANY_HIT;
    case OpTraceRayKHR:
    case OpTraceRayMotionNV: return STAGES_THAT_TRACE;
    case OpExecuteCallableKHR: return STAGES_THAT_TRACE | STAGE_CALLABLE;
    case OpReorderThreadWithHintNV:
    case OpReorderThreadWithHintEXT:
    case OpReorderThreadWithHitObjectNV:
    case OpReorderThreadWithHitObjectEXT:
    case OpHitObjectReorderExecuteShaderEXT:
    case OpHitObjectTraceReorderExecuteEXT:
    case OpHitObjectTraceMotionReorderExecuteEXT: return STAGE_RAY_GENERATION;
    case OpControlBarrier:
        return v->module->version >= SPIRV_VERSION(1, 3)
                   ? STAGES_ALL
                   : STAGE_TESS_CONTROL | STAGE_KERNEL | STAGES_WITH_WORKGROUPS;
    default: return STAGES_ALL;
    }
}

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

void val_expect_derivatives(Validator *v)
{
    if (!(v->stages & ~(Stages)STAGE_FRAGMENT))
        return;
    val_expect_stages(v, STAGE_FRAGMENT | STAGES_WITH_WORKGROUPS, NULL, NULL);
    val_require(v, !(callers_lack(v) & LACKS_DERIVATIVE_GROUP), NULL,
                "%s takes derivatives, so outside a Fragment shader its entry point needs the "
                "DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR execution mode",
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

static void check_mesh_outputs(Validator *v, const Inst *inst)
{
    uint64_t count;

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

void val_stage_rules(Validator *v, const Inst *inst)
{
    if (opcode_info(inst->opcode)->opcode_class == ClassDerivative) {
        if (!type_is(inst->type, T_16) || !ir_has_extension(v->module, AMD_gpu_shader_half_float))
            val_expect_class(v, RESULT_TYPE_INDEX, FLOATS | T_32, NULL);
        val_expect_derivatives(v);
        return;
    }
    val_expect_stages(v, stages_allowed(v, inst->opcode), NULL, NULL);
    if (opcode_is(inst->opcode, FAMILY_REPACK))
        val_require(v, !(callers_lack(v) & LACKS_REPACKING),
                    STANDALONE("MaximallyReconvergesKHR-09565"),
                    "%s may move an invocation to another subgroup, but an entry point with "
                    "MaximallyReconvergesKHR reaches it",
                    val_spell_opcode(inst));
    if (inst->opcode == OpSetMeshOutputsEXT && v->stages)
        check_mesh_outputs(v, inst);
    if (inst->opcode == OpBeginInvocationInterlockEXT ||
        inst->opcode == OpEndInvocationInterlockEXT)
        val_require(v, !(callers_lack(v) & LACKS_INTERLOCK), NULL,
                    "%s needs an interlock execution mode, such as PixelInterlockOrderedEXT, on "
                    "each entry point that reaches it",
                    val_spell_opcode(inst));
}
