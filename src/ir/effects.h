/* What an instruction in a function does beside giving its result. All passes ask here. */
#ifndef SPVSLIM_IR_EFFECTS_H
#define SPVSLIM_IR_EFFECTS_H

#include "ir/types.h"

/* The row of its opcode, or of its extended instruction. */
static inline const OpcodeFacts *ir_facts(const Inst *inst)
{
    return inst->opcode == OpExtInst
               ? ext_inst_facts(inst->ext_set, ir_word(inst, EXT_INST_INSTRUCTION))
               : opcode_facts(inst->opcode);
}

Effects ir_effects_in_full(Module *module, const Inst *inst);

/* Those of its opcode, and what its operands add: volatile accesses and cooperative types.
 * Debug info is EFFECT_BOUND and no more, so that it blocks nothing. */
static inline Effects ir_effects(Module *module, const Inst *inst)
{
    Effects effects = opcode_effects(inst->opcode);
    bool is_whole_story = effects_are_pure(effects) && !(inst->flags & INST_UNKNOWN) &&
                          !(inst->type->traits & T_COOP_MATRIX);

    return is_whole_story ? effects : ir_effects_in_full(module, inst);
}

/* Whether it may go once it has no strong use. Debug info may not: nothing ever uses it. */
static inline bool ir_is_removable(Module *module, const Inst *inst)
{
    if (effects_are_pure(opcode_effects(inst->opcode)))
        return !(inst->flags & INST_UNKNOWN);
    return (inst->opcode == OpExtInst || !(opcode_effects(inst->opcode) & EFFECT_WRITES)) &&
           !ir_is_debug_info(inst) &&
           !(ir_effects_in_full(module, inst) & (EFFECT_WRITES | EFFECT_VOLATILE));
}

/* Whether it may execute where it would not have. That includes constant access chains and loads
 * through them from the invocation's own memory; the caller must not move a load past a write. */
bool ir_is_speculatable(Module *module, const Inst *inst);

/* For an instruction that takes over from another in a different place or width. A decoration such
 * as Uniform or NoSignedWrap is a promise that holds only where it stands. */
void ir_copy_all_but_promises(Module *module, const Inst *from, const Inst *to);

/* Such an output must be computed by the same instructions in every shader that has the same
 * expression for it. So no rewrite in the module may depend on what else the shader does, such as
 * whether a value has a second user. */
bool ir_has_invariant_output(Module *module);

#endif
