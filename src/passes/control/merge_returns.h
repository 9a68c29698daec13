/* Bringing a function's returns together, which inlining needs first. */
#ifndef SPVSLIM_PASSES_CONTROL_RETURNS_H
#define SPVSLIM_PASSES_CONTROL_RETURNS_H

#include "ir/ir.h"

/* Whether there is more than one return, or one inside a construct. */
bool has_early_return(Module *module, Function *function);

/* False where no phi may hold the result, a value cannot be carried, or no construct may
 * be added. */
bool can_merge_returns(Module *module, Function *function, uint32_t nesting_limit);

/* Leaves one return, outside all constructs. The function must have no dead branches. */
void merge_returns(Module *module, Function *function, uint32_t nesting_limit);

#endif
