/* HLSL lets a shared helper sample or take derivatives in a stage that has none, on a path that
 * never runs. This replaces what no stage that reaches it can execute. */
#include "passes/passes.h"

/* It stands out in a debugger, should the path run after all. */
#define MARKER UINT64_C(0xDEADBEEFDEADBEEF)

enum { HAS_DERIVATIVES = 1 << 0, HAS_BARRIERS = 1 << 1, IS_REACHED = 1 << 2 };

static uint32_t abilities_of(const Module *module, const EntryPoint *entry)
{
    bool has_derivatives = entry->stage == STAGE_FRAGMENT ||
                           entry_point_mode(entry, ExecutionModeDerivativeGroupQuadsKHR) ||
                           entry_point_mode(entry, ExecutionModeDerivativeGroupLinearKHR);
    bool has_barriers =
        module->version >= SPIRV_VERSION(1, 3) ||
        (entry->stage & (STAGES_WITH_WORKGROUPS | STAGE_TESS_CONTROL | STAGE_KERNEL));

    return IS_REACHED | (has_derivatives ? HAS_DERIVATIVES : 0) | (has_barriers ? HAS_BARRIERS : 0);
}

static uint32_t needs_of(const Inst *inst)
{
    uint32_t class = opcode_info(inst->opcode)->opcode_class;

    if (inst->opcode == OpControlBarrier)
        return HAS_BARRIERS;

    Effects effects = opcode_effects(inst->opcode);
    bool asks_neighbours = (effects & EFFECT_LISTED) && (effects & EFFECT_CONVERGENT);
    return class == ClassDerivative || (class == ClassImage && asks_neighbours) ? HAS_DERIVATIVES
                                                                                : 0;
}

static Inst *marker_vector(Module *module, Inst *type)
{
    Inst *scalar = ir_const_scalar(module, type_scalar(module, type), MARKER);
    WordVec lanes = {0};

    while (lanes.count < type_lanes(module, type))
        vec_push(&module->scratch, &lanes, scalar->id);
    return lanes.count > 1 ? ir_intern(module, OpConstantComposite, type, WORDS_OF(&lanes))
                           : scalar;
}

/* A sparse sample gives a struct of two. */
static Inst *marker_value(Module *module, Inst *type)
{
    WordVec members = {0};

    if (type->opcode != OpTypeStruct)
        return marker_vector(module, type);
    for (uint32_t i = 0; i < type->count; i++) {
        Id member = marker_vector(module, type_element(module, type, i))->id;
        vec_push(&module->scratch, &members, member);
    }
    return ir_intern(module, OpConstantComposite, type, WORDS_OF(&members));
}

void pass_replace_invalid_opcodes(Module *module, const PassOptions *options)
{
    uint32_t *abilities = ARENA_ARRAY(&module->scratch, uint32_t, module->function_limit);
    const EntryPoints *entries = ir_entry_points(module);

    (void)options;

    /* A library's functions may yet be called from any stage. */
    if (ir_has_capability(module, CapabilityLinkage))
        return;
    vec_for_each (entry, entries)
        abilities[entry->function->index] |= abilities_of(module, entry);
    call_graph_spread(module, ir_call_graph(module), abilities);
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        uint32_t able = inst->block ? abilities[inst->block->function->index] : 0;
        if (!able || !(needs_of(inst) & ~able))
            continue;
        diagnose(module->context, SEVERITY_WARNING,
                 "this stage cannot execute %s, so it is removed", opcode_name(inst->opcode));
        if (inst->id)
            ir_replace_uses(module, inst, marker_value(module, inst->type));
        ir_erase(module, inst);
    }
}
