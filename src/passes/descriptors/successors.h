/* What the passes that put several resource variables in the place of one have in common. */
#ifndef SPVSLIM_PASSES_DESCRIPTORS_SUCCESSORS_H
#define SPVSLIM_PASSES_DESCRIPTORS_SUCCESSORS_H

#include "passes/pass.h"

typedef struct {
    Module *module;
    Map *origins; /* of PassOptions */
    InstVec retired;
    Map by_variable; /* an InstVec for each retired variable, by its id */
} Successors;

static inline bool is_descriptor(Module *module, const Inst *inst)
{
    return opcode_is(inst->opcode, FAMILY_VARIABLE) &&
           ir_decoration(module, inst, DecorationDescriptorSet) &&
           ir_decoration(module, inst, DecorationBinding);
}

/* Names a part after the whole, if that has a name. */
void name_part(Module *module, const Inst *part, const char *whole_name, const char *suffix);

/* Notes what takes a variable's place, which may be nothing. Those may be retired in turn. */
void successors_retire(Successors *successors, Inst *variable, InstVec parts);

/* Makes the entry points list the successors, and erases the retired variables. */
void successors_finish(Successors *successors);

#endif
