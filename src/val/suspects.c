/* After a pass, only what it touched needs a second look. There are three tiers:
 *
 * - Erasing is harmless for most instructions, because ir_erase has made sure that nothing needs
 *   them, and no rule asks for them to be there.
 * - An edit in a function puts the whole function under suspicion: a deleted edge breaks phis that
 *   nobody touched, and some rules follow operands far back. A new global can only be wrong itself.
 * - Anything else, such as a changed type, signature or call, may be wrong anywhere.
 *
 * Final bytes are always validated in full, so a mistake here could blame the wrong pass, but
 * could not let a bad module out. */
#include "val/suspects.h"

#include "ir/keep.h"

static SuspectExtent suspect_function(Suspects *suspects, const Function *function)
{
    if (ir_is_erased(function->inst))
        return SUSPECT_NOTHING;
    bitset_add(&suspects->functions, function->index);
    suspects->sections |= 1U << function->inst->section;
    return SUSPECT_SOME;
}

static SuspectExtent weigh_code(Suspects *suspects, const Inst *inst)
{
    const Function *function = inst->block->function;

    if (ir_is_erased(function->inst))
        return ir_is_erased(function->end) ? SUSPECT_NOTHING : SUSPECT_EVERYTHING;
    if (!inst->block->label && inst->opcode != OpLine && inst->opcode != OpNoLine)
        return SUSPECT_EVERYTHING;
    if (!ir_is_erased(inst))
        return inst->opcode == OpFunctionCall ? SUSPECT_EVERYTHING
                                              : suspect_function(suspects, function);
    if (inst->opcode == OpLabel || opcode_is(inst->opcode, FAMILY_TERMINATOR | FAMILY_MERGE))
        return suspect_function(suspects, function);
    return SUSPECT_NOTHING;
}

static SuspectExtent weigh_decoration(const Module *module, Suspects *suspects, const Inst *inst)
{
    static const Keep keep_nothing = {0};
    const Inst *target = ir_operand(module, inst, 0);

    if (!opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE))
        return SUSPECT_EVERYTHING;
    if (ir_is_erased(inst)) {
        bool sized_the_workgroup =
            ir_word(inst, 1) == DecorationBuiltIn && ir_word(inst, 2) == BuiltInWorkgroupSize;
        if (ir_baggage(&keep_nothing, inst) || (ir_is_none(target) && !sized_the_workgroup))
            return SUSPECT_NOTHING;
    }
    return ir_is_in_block(target) ? suspect_function(suspects, target->block->function)
                                  : SUSPECT_EVERYTHING;
}

static bool may_repeat(const Inst *type)
{
    return type->opcode == OpTypeStruct || type_is_array(type) || type_is_pointer(type);
}

static SuspectExtent weigh_global(const Module *module, Suspects *suspects, const Inst *inst)
{
    bool stands_alone = inst->id || inst->opcode == OpLine || inst->opcode == OpNoLine;

    if (ir_is_erased(inst) && inst->opcode == OpTypeForwardPointer)
        stands_alone = ir_is_none(ir_operand(module, inst, 0));
    if (!stands_alone)
        return SUSPECT_EVERYTHING;
    if (ir_is_erased(inst))
        return SUSPECT_NOTHING;

    /* A new type must differ from all the others. */
    if (opcode_is(inst->opcode, FAMILY_TYPE) && !may_repeat(inst))
        suspects->all_types = true;
    return SUSPECT_SOME;
}

static SuspectExtent weigh(const Module *module, Suspects *suspects, const Inst *inst)
{
    if (inst->block)
        return weigh_code(suspects, inst);
    switch (inst->section) {
    case SECTION_IMPORTS:
    case SECTION_SOURCES:
    case SECTION_NAMES:
    case SECTION_PROCESSES: return ir_is_erased(inst) ? SUSPECT_NOTHING : SUSPECT_SOME;
    case SECTION_ANNOTATIONS: return weigh_decoration(module, suspects, inst);
    case SECTION_GLOBALS:
    case SECTION_FUNCTIONS: return weigh_global(module, suspects, inst);
    default: return SUSPECT_EVERYTHING;
    }
}

Suspects val_find_suspects(Module *module, Arena *arena)
{
    Suspects suspects = {.extent =
                             module->changes.are_sweeping ? SUSPECT_EVERYTHING : SUSPECT_NOTHING,
                         .functions = bitset_create(arena, module->function_limit)};

    vec_for_each (inst, &module->changes.insts) {
        if (suspects.extent == SUSPECT_EVERYTHING)
            break;
        SuspectExtent extent = weigh(module, &suspects, inst);
        if (extent == SUSPECT_SOME)
            suspects.sections |= 1U << inst->section;
        suspects.extent = MAX(suspects.extent, extent);
    }
    return suspects;
}

const Inst *suspects_seek(const Suspects *suspects, const Module *module, const Inst *inst,
                          Section end)
{
    while (inst->section < end && !suspects_include(suspects, inst)) {
        const Function *function = ir_function_of(inst);
        if (!(suspects->sections >> inst->section & 1))
            inst = module->heads[inst->section + 1].prev;
        else if (function && function->end)
            inst = function->end;
        inst = ir_next(inst);
    }
    return inst;
}
