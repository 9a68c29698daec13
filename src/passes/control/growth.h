/* How much the passes that copy code may add to a module. */
#ifndef SPVSLIM_PASSES_CONTROL_GROWTH_H
#define SPVSLIM_PASSES_CONTROL_GROWTH_H

#include "ir/ir.h"

enum { GROWTH_ALLOWANCE = 16 << 10, GROWTH_FACTOR = 2 };
enum { COPY_ALLOWANCE = 512 << 10, COPY_FACTOR = 8 };

/* Its size in the binary, where debug info counts for nothing. */
static inline uint32_t code_words(const Inst *inst)
{
    return ir_is_debug_info(inst) ? 0 : ir_word_count(inst);
}

/* In words. Growth goes by what is expected to be left in the end, so much weighs nothing. What is
 * copied has a bound all the same, which only a contrived module comes near. */
typedef struct {
    int64_t growth, copied;
} Cost;

/* What one pass may spend. */
static inline Cost pass_allowance(const Module *module, bool for_size)
{
    int64_t code = 0, words = 0;

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        code += code_words(inst);
        words += ir_word_count(inst);
    }
    return (Cost){for_size ? 0 : GROWTH_ALLOWANCE + GROWTH_FACTOR * code,
                  COPY_ALLOWANCE + COPY_FACTOR * words};
}

/* What is left of the allowance. That is measured on first need, so it starts zeroed. */
typedef struct {
    bool is_measured;
    Cost left;
} Budget;

/* Takes the cost from the budget, if that has it. */
static inline bool budget_spend(Budget *budget, Module *module, bool for_size, Cost cost)
{
    if (!budget->is_measured)
        *budget = (Budget){true, pass_allowance(module, for_size)};
    if (cost.growth > budget->left.growth || cost.copied > budget->left.copied)
        return false;
    budget->left.growth -= MAX(cost.growth, 0);
    budget->left.copied -= cost.copied;
    return true;
}

/* Of one copy of the block. */
static inline Cost block_cost(const Block *block)
{
    Cost cost = {ir_word_count(block->label), ir_word_count(block->label)};

    ir_for_each_in_block (inst, block) {
        cost.growth += code_words(inst);
        cost.copied += ir_word_count(inst);
    }
    return cost;
}

#endif
