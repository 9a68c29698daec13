/* What the rules for code share. Each runs after its opcode's signature has been checked. */
#ifndef SPVSLIM_VAL_CODE_CODE_H
#define SPVSLIM_VAL_CODE_CODE_H

#include "val/code/signature.h"
#include "val/rules.h"

/* scopes.c: operands of the subject. */

/* Returns whether the value is known before specialization. */
bool val_expect_scope(Validator *v, uint32_t index, Scope *scope);
void val_expect_execution_scope(Validator *v, uint32_t index);
void val_expect_memory_scope(Validator *v, uint32_t index);
void val_expect_semantics(Validator *v, uint32_t index, uint32_t scope_index);

/* float_controls.c */
void val_check_fast_math(Validator *v, uint32_t mask);
InstructionRule val_check_fast_math_default;
void val_check_rounded(Validator *v, const Inst *inst, const Decor *rounding_mode);

/* The subject is for these stages only, and their modes must let it move invocations if it does. */
void val_expect_reached_from(Validator *v, Stages allowed);

/* The subject takes derivatives, so all entry points that reach it must group invocations. */
void val_expect_derivatives(Validator *v);

/* Whether types are the same but for the decorations of their arrays and structs. */
bool val_types_match_logically(Validator *v, const Inst *a, const Inst *b);

/* Whether cooperative matrices agree in all but their component types, and in what the subject
 * may change if it is a conversion. */
bool val_matrices_match(const Validator *v, const Inst *a, const Inst *b);

static inline const Inst *val_parameter_type(const Validator *v, const Inst *function_type,
                                             uint32_t number)
{
    return val_operand(v, function_type, TYPE_FUNCTION_PARAMETER_0_TYPE + number);
}

static inline void val_expect_capability(Validator *v, Capability capability, const Inst *type)
{
    val_require(v, val_has(v, capability), NULL, "%s on %s needs the %s capability",
                val_spell_opcode(v->inst), val_spell_type(v, type),
                enumerant_name(KindCapability, capability));
}

#endif
