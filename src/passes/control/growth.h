/* How much the passes that copy code may add to a module. */
#ifndef SPVSLIM_PASSES_CONTROL_GROWTH_H
#define SPVSLIM_PASSES_CONTROL_GROWTH_H

#include "ir/ir.h"

enum { GROWTH_ALLOWANCE = 16 << 10, GROWTH_FACTOR = 2 };

/* Its size in the binary, where debug info counts for nothing. */
static inline uint32_t code_words(const Inst *inst)
{
    return ir_is_debug_info(inst) ? 0 : ir_word_count(inst);
}

/* In words, for one pass that aims at speed. */
static inline int64_t growth_budget(const Module *module)
{
    int64_t words = 0;

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        words += code_words(inst);
    return GROWTH_ALLOWANCE + GROWTH_FACTOR * words;
}

#endif
