/* Which parts of a valid module its edits may have made invalid. */
#ifndef SPVSLIM_VAL_SUSPECTS_H
#define SPVSLIM_VAL_SUSPECTS_H

#include "ir/ir.h"

typedef enum {
    SUSPECT_NOTHING,
    SUSPECT_SOME, /* see suspects_include; the rules of entry points and of the module run too */
    SUSPECT_EVERYTHING,
} SuspectExtent;

typedef struct {
    SuspectExtent extent;
    Bitset functions;  /* by index */
    uint32_t sections; /* a bit for each that may hold one */
    bool all_types;
} Suspects;

/* From the module's record of changes. */
Suspects val_find_suspects(Module *module, Arena *arena);

static inline bool suspects_include(const Suspects *suspects, const Inst *inst)
{
    if (inst->block)
        return bitset_has(&suspects->functions, inst->block->function->index);
    return (inst->flags & INST_CHANGED) ||
           (suspects->all_types &&
            (opcode_is(inst->opcode, FAMILY_TYPE) || inst->opcode == OpTypeForwardPointer));
}

/* The first suspect from `inst` on, or else something that is not before the section `end`. */
const Inst *suspects_seek(const Suspects *suspects, const Module *module, const Inst *inst,
                          Section end);

#endif
