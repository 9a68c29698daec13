/* What the rules for cooperative matrices, cooperative vectors and tensors share. */
#ifndef SPVSLIM_VAL_CODE_COOPERATIVE_H
#define SPVSLIM_VAL_CODE_COOPERATIVE_H

#include "val/code/code.h"

/* Returns the OpTypeFunction of an operand, which must be a function with this result type. */
const Inst *val_expect_callback(Validator *v, uint32_t index, const Inst *result, uint32_t arity);

/* Cooperative vectors are read from, and written to, arrays of numbers. */
void val_expect_array_pointer(Validator *v, uint32_t index);

/* The subject declares a type, whose first operand must be a type of this class. */
static inline void val_expect_component(Validator *v, TypeClass wanted)
{
    const Inst *component = val_operand(v, v->inst, TYPE_VECTOR_COMPONENT_TYPE);

    val_require(v, type_is(component, wanted), NULL, "the %s of %s must be %s, but is %s",
                val_spell_operand(v->inst, TYPE_VECTOR_COMPONENT_TYPE), val_spell_opcode(v->inst),
                val_spell_class(v, wanted), val_spell_type(v, component));
}

#endif
