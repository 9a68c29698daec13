/* Whether a usual instruction is in its place, and takes available ids of the right sort.
 * An operand that is no id may fail these tests, but cannot hide a fault. */
#ifndef SPVSLIM_VAL_USUAL_STRUCTURE_H
#define SPVSLIM_VAL_USUAL_STRUCTURE_H

#include "val/validator.h"

static NO_INLINE bool is_dominated(const Validator *v, const Inst *user, const Inst *def)
{
    return cfg_dominates(ir_cfg(v->module, user->block->function), def->block, user->block);
}

static ALWAYS_INLINE bool takes_earlier(const Validator *v, const Inst *user, uint32_t index,
                                        Sort sort)
{
    const Inst *def = ir_def(v->module, user->words[index]);

    return def->sort == sort && def->order < user->order &&
           def->order - v->reach.first_hidden >= v->reach.hidden_count &&
           (def->order < v->reach.second_block || def->block == user->block ||
            is_dominated(v, user, def));
}

static ALWAYS_INLINE uint32_t id_count(const Inst *inst)
{
    return inst->count - inst->literal_tail;
}

static ALWAYS_INLINE bool takes_only_earlier(const Validator *v, const Inst *inst, uint32_t first,
                                             Sort sort)
{
    for (uint32_t index = first, end = id_count(inst); index < end; index++)
        if (!takes_earlier(v, inst, index, sort))
            return false;
    return true;
}

static ALWAYS_INLINE bool has_earlier_type(const Inst *inst)
{
    return inst->type->sort == SORT_TYPE && inst->type->order < inst->order;
}

static ALWAYS_INLINE bool is_annotation_in(const Validator *v, const Inst *inst, Section section)
{
    return inst->section == section && id_count(inst) == 1 &&
           ir_def(v->module, inst->words[0]) != &v->module->none;
}

static ALWAYS_INLINE bool is_global(const Inst *inst)
{
    return inst->section == SECTION_GLOBALS;
}

static ALWAYS_INLINE bool is_placed_variable(const Inst *inst)
{
    return (is_global(inst) ||
            (ir_is_in_block(inst) && !inst->block->prev &&
             (inst->prev->opcode == OpVariable || inst->prev->opcode == OpLabel))) &&
           inst->count == 1 && has_earlier_type(inst);
}

/* Of one value or two. */
static ALWAYS_INLINE bool is_statement_on(const Validator *v, const Inst *inst, uint32_t count)
{
    return ir_is_in_block(inst) && id_count(inst) == count &&
           takes_earlier(v, inst, 0, SORT_VALUE) &&
           (count == 1 || takes_earlier(v, inst, 1, SORT_VALUE));
}

static ALWAYS_INLINE bool is_operation_on(const Validator *v, const Inst *inst, uint32_t count)
{
    return has_earlier_type(inst) && is_statement_on(v, inst, count);
}

/* Of any number of values. */
static ALWAYS_INLINE bool is_operation_from(const Validator *v, const Inst *inst, uint32_t first)
{
    return ir_is_in_block(inst) && has_earlier_type(inst) &&
           takes_only_earlier(v, inst, first, SORT_VALUE);
}

static ALWAYS_INLINE bool is_glsl_operation(const Validator *v, const Inst *inst)
{
    return inst->ext_set == ExtSetGlsl &&
           ir_def(v->module, inst->words[EXT_INST_SET])->section == SECTION_IMPORTS &&
           is_operation_from(v, inst, EXT_INST_OPERAND_1);
}

static ALWAYS_INLINE bool starts_whole_block(const Inst *label)
{
    return ir_is_in_block(label) && opcode_is(label->block->last->opcode, FAMILY_TERMINATOR);
}

static ALWAYS_INLINE bool ends_block(const Inst *inst)
{
    return ir_is_in_block(inst) && inst->block->last == inst;
}

static ALWAYS_INLINE bool takes_label(const Validator *v, const Inst *inst, uint32_t index)
{
    const Inst *label = ir_def(v->module, inst->words[index]);

    return label->opcode == OpLabel && ir_function_of(label) == inst->block->function;
}

static ALWAYS_INLINE bool is_placed_conditional(const Validator *v, const Inst *inst)
{
    return ends_block(inst) && takes_earlier(v, inst, 0, SORT_VALUE) && takes_label(v, inst, 1) &&
           takes_label(v, inst, 2);
}

static ALWAYS_INLINE bool is_placed_selection(const Validator *v, const Inst *merge)
{
    return ir_is_in_block(merge) && merge->next->opcode == OpBranchConditional &&
           takes_label(v, merge, 0);
}

#endif
