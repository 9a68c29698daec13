/* Which resources share a binding by design, and which only because a pass has moved them. */
#ifndef SPVSLIM_PASSES_DESCRIPTORS_BINDINGS_H
#define SPVSLIM_PASSES_DESCRIPTORS_BINDINGS_H

#include "passes/pass.h"

static inline bool is_descriptor(Module *module, const Inst *inst)
{
    return opcode_is(inst->opcode, FAMILY_VARIABLE) &&
           ir_decoration(module, inst, DecorationDescriptorSet) &&
           ir_decoration(module, inst, DecorationBinding);
}

/* Records that a new variable, which has its binding, stands for a part of a descriptor. */
void note_split_resource(Module *module, const PassOptions *options, const Inst *part,
                         const Inst *whole);

/* After the last pass: refuses a module in which one pipeline may use two resources at one set and
 * binding, unless the input had them there together. */
void require_no_new_clash(Module *module, const PassOptions *options);

#endif
