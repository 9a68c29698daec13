/* The rules for instructions that compute. code.c checks an instruction's signature, and then calls
 * the family that knows what a signature cannot say. */
#ifndef SPVSLIM_VAL_CODE_CODE_H
#define SPVSLIM_VAL_CODE_CODE_H

#include "val/code/signature.h"

/* Each ignores the opcodes that are not its own. */
InstructionRule val_signature_rules;
InstructionRule val_arithmetic_rules;
InstructionRule val_conversion_rules;
InstructionRule val_composite_rules;
InstructionRule val_select_rules;
InstructionRule val_atomic_rules;
InstructionRule val_group_rules;
InstructionRule val_stage_rules;
InstructionRule val_cooperative_rules;
InstructionRule val_tensor_rules;
InstructionRule val_graph_rules;
InstructionRule val_miscellaneous_rules;

/* scopes.c: operands of the subject. */

/* Returns whether the value is known before specialization. */
bool val_expect_scope(Validator *v, uint32_t index, Scope *scope);
void val_expect_execution_scope(Validator *v, uint32_t index);
void val_expect_memory_scope(Validator *v, uint32_t index);
void val_expect_semantics(Validator *v, uint32_t index, uint32_t scope_index);

/* The subject takes derivatives, so all entry points that reach it must group invocations. */
void val_expect_derivatives(Validator *v);

/* Whether types are the same but for the decorations of their arrays and structs. */
bool val_types_match_logically(Validator *v, const Inst *a, const Inst *b);

/* Whether cooperative matrices agree in all but their component types. */
bool val_matrices_match(const Validator *v, const Inst *a, const Inst *b);

static inline void val_expect_capability(Validator *v, Capability capability, const Inst *type)
{
    val_require(v, val_has(v, capability), NULL, "%s on %s needs the %s capability",
                val_spell_opcode(v->inst), val_spell_type(v, type),
                enumerant_name(KindCapability, capability));
}

#endif
