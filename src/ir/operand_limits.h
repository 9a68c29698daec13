/* Operands that cannot take every value of their type.
 *
 * Some may have any value at run time, but not every constant, so code that never runs can be valid
 * until it is folded. And memory may be accessed through a copy of any logical pointer, but not
 * straight through every one. A copy in between makes either valid:
 *
 *     OpCopyMemorySized %to %from %zero    =>    %size = OpCopyObject %zero
 *                                                OpCopyMemorySized %to %from %size */
#ifndef SPVSLIM_IR_OPERAND_LIMITS_H
#define SPVSLIM_IR_OPERAND_LIMITS_H

#include "ir/module.h"

/* Whether the operand may be this value of the right type. A doubt counts as no. */
bool ir_operand_may_take(Module *module, const Inst *inst, uint32_t index, const Inst *value);

/* Puts a copy before each operand of a changed instruction that may not take what it was given. It
 * is for the end of a pass, so that no instruction appears behind the pass's back. */
void ir_shield_operands(Module *module);

#endif
