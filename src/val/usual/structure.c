/* The usual instructions that are in their place, and take earlier ids of the right sort.
 * An operand that is no id may fail these tests, but cannot hide a fault. */
#include "val/usual/usual.h"

static ALWAYS_INLINE bool is_earlier_of_sort(const Module *module, const Reach *reach,
                                             const Inst *user, uint32_t index, Sort sort)
{
    const Inst *def = ir_def(module, user->words[index]);

    return def->sort == sort && def->order < user->order &&
           def->order - reach->first_hidden >= reach->hidden_count;
}

static ALWAYS_INLINE bool takes_earlier(const Module *module, const Reach *reach, const Inst *inst,
                                        uint32_t first, Sort sort)
{
    for (uint32_t index = first, end = inst->count - inst->literal_tail; index < end; index++)
        if (!is_earlier_of_sort(module, reach, inst, index, sort))
            return false;
    return true;
}

static ALWAYS_INLINE bool has_earlier_type(const Inst *inst)
{
    return inst->type->sort == SORT_TYPE && inst->type->order < inst->order;
}

static ALWAYS_INLINE bool annotates_something(const Module *module, const Inst *inst)
{
    return inst->count - inst->literal_tail == 1 && ir_def(module, inst->words[0])->id;
}

static ALWAYS_INLINE bool is_among_first_variables(const Inst *inst)
{
    return ir_is_in_block(inst) && !inst->block->prev &&
           (inst->prev->opcode == OpVariable || inst->prev->opcode == OpLabel);
}

static ALWAYS_INLINE bool is_label_in_reach(const Module *module, const Inst *inst, uint32_t index)
{
    const Inst *label = ir_def(module, inst->words[index]);

    return label->opcode == OpLabel && ir_function_of(label) == inst->block->function;
}

static ALWAYS_INLINE bool has_usual_structure(const Module *module, const Reach *reach,
                                              const Inst *inst)
{
    bool is_global = inst->section == SECTION_GLOBALS;

    switch (inst->opcode) {
    case OpName:
    case OpMemberName: return inst->section == SECTION_NAMES && annotates_something(module, inst);
    case OpDecorate:
    case OpMemberDecorate:
        return inst->section == SECTION_ANNOTATIONS && annotates_something(module, inst);
    case OpCapability: return inst->section == SECTION_CAPABILITIES;
    case OpTypeVoid:
    case OpTypeInt:
    case OpTypeFloat: return is_global;
    case OpTypeVector:
    case OpTypeMatrix:
    case OpTypeStruct:
    case OpTypeFunction: return is_global && takes_earlier(module, reach, inst, 0, SORT_TYPE);
    case OpTypePointer: return is_global && takes_earlier(module, reach, inst, 1, SORT_TYPE);
    case OpConstant: return is_global && has_earlier_type(inst);
    case OpConstantComposite:
        return is_global && has_earlier_type(inst) &&
               takes_earlier(module, reach, inst, 0, SORT_VALUE);
    case OpVariable:
        return (is_global || is_among_first_variables(inst)) && inst->count == 1 &&
               has_earlier_type(inst);
    case OpLabel:
        return ir_is_in_block(inst) && opcode_is(inst->block->last->opcode, FAMILY_TERMINATOR);
    case OpBranch:
        return ir_is_in_block(inst) && inst->block->last == inst &&
               is_label_in_reach(module, inst, 0);
    case OpBranchConditional:
        return ir_is_in_block(inst) && inst->block->last == inst &&
               is_earlier_of_sort(module, reach, inst, 0, SORT_VALUE) &&
               is_label_in_reach(module, inst, 1) && is_label_in_reach(module, inst, 2);
    case OpSelectionMerge:
        return ir_is_in_block(inst) && inst->next->opcode == OpBranchConditional &&
               is_label_in_reach(module, inst, 0);
    case OpReturn: return ir_is_in_block(inst) && inst->block->last == inst;
    case OpStore: return ir_is_in_block(inst) && takes_earlier(module, reach, inst, 0, SORT_VALUE);
    case OpExtInst:
        return inst->ext_set == ExtSetGlsl && ir_is_in_block(inst) && has_earlier_type(inst) &&
               ir_def(module, inst->words[EXT_IMPORT])->section == SECTION_IMPORTS &&
               takes_earlier(module, reach, inst, EXT_FIRST_ARGUMENT, SORT_VALUE);
    case OpLoad:
    case OpAccessChain:
    case OpVectorShuffle:
    case OpCompositeConstruct:
    case OpCompositeExtract: break;
    default:
        /* From the composites to the bit counts, all that have a result type are operations on
         * values. */
        if (inst->opcode < OpVectorExtractDynamic || inst->opcode > OpBitCount)
            return false;
    }
    return ir_is_in_block(inst) && has_earlier_type(inst) &&
           takes_earlier(module, reach, inst, 0, SORT_VALUE);
}

HOT const Inst *val_skip_usual_structure(Validator *v, const Inst *inst, const Inst *end)
{
    const Module *module = v->module;
    const Reach reach = v->reach;

    for (; inst != end && has_usual_structure(module, &reach, inst); inst = inst->next)
        ir_prefetch_after(inst);
    return inst;
}
