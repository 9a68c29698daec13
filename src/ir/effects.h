/* What an instruction in a function does beside giving its result. All passes ask here. */
#ifndef SPVSLIM_IR_EFFECTS_H
#define SPVSLIM_IR_EFFECTS_H

#include "grammar/effects.h"
#include "ir/module.h"

/* Those of its opcode, and what its operands add: volatile accesses, volatile built-ins, and
 * cooperative types. Debug info is EFFECT_BOUND and no more, so that it blocks nothing. */
Effects ir_effects(Module *module, const Inst *inst);

/* Whether it may go once it has no strong use. Debug info may not: nothing ever uses it. */
bool ir_is_removable(Module *module, const Inst *inst);

/* Whether it may execute where it would not have. That includes constant access chains and loads
 * through them from the invocation's own memory; the caller must not move a load past a write. */
bool ir_is_speculatable(Module *module, const Inst *inst);

/* Whether each access through the pointer counts, whatever its memory operands say. */
bool ir_pointer_is_volatile(Module *module, const Inst *pointer);

/* A typed access chain with no Element operand. */
static inline bool ir_is_plain_chain(const Inst *inst)
{
    return inst->opcode == OpAccessChain || inst->opcode == OpInBoundsAccessChain;
}

/* The operand index of an access chain's base. Its indexes follow. */
static inline uint32_t ir_chain_base_index(const Inst *chain)
{
    return chain->type->opcode == OpTypeUntypedPointerKHR ? 1 : 0;
}

/* What a pointer derives from by access chains and copies: often a variable. It follows a bounded
 * number of steps, so any result but a variable means that the origin is not known. */
Inst *ir_pointer_root(const Module *module, const Inst *pointer);

#endif
