/* What an instruction in a function does beside giving its result. All passes ask here. */
#ifndef SPVSLIM_IR_EFFECTS_H
#define SPVSLIM_IR_EFFECTS_H

#include "grammar/effects.h"
#include "ir/module.h"

/* Those of its opcode, and what its operands add: volatile accesses, promises not to wrap, and
 * cooperative types. Debug info is EFFECT_BOUND and no more, so that it blocks nothing. */
Effects ir_effects(Module *module, const Inst *inst);

/* Whether it may go once it has no strong use. Debug info may not: nothing ever uses it. */
bool ir_is_removable(Module *module, const Inst *inst);

/* Whether it may execute where it would not have. That includes constant access chains and loads
 * through them from the invocation's own memory; the caller must not move a load past a write. */
bool ir_is_speculatable(Module *module, const Inst *inst);

#endif
