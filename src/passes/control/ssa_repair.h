/* Keeping values usable when the control flow between them and their users changes. */
#ifndef SPVSLIM_PASSES_CONTROL_SSA_REPAIR_H
#define SPVSLIM_PASSES_CONTROL_SSA_REPAIR_H

#include "ir/ir.h"

/* Whether a phi may choose between values of this type. */
bool phi_may_carry(Module *module, const Inst *type);

/* Where a definition no longer dominates a use, though it still runs before it, carries the value
 * over in a variable. What a variable cannot hold is computed again, as is a pointer that
 * would now escape its construct. */
void ssa_restore_dominance(Module *module, Function *function);

/* False if a storage-only number outlives its block: no variable may hold one, and memory may have
 * changed since it was loaded. */
bool ssa_can_restore_dominance(Module *module, Blocks definers);

/* What may stand for `from`: `to`, or a copy of it that is NonUniform where only `from` is. */
Inst *ssa_keep_non_uniform(Cursor *cursor, const Inst *from, Inst *to);

/* An OpSampledImage, and a load of an image or a sampler, must be in the block that consumes it. */
bool ssa_belongs_with_user(const Module *module, const Inst *def);

/* Gives each block that consumes one of those its own. */
void ssa_rematerialize_handles(Module *module, const Function *function);

#endif
