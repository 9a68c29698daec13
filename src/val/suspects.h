/* Which parts of a module need checking: all of it, or what its edits may have made invalid. */
#ifndef SPVSLIM_VAL_SUSPECTS_H
#define SPVSLIM_VAL_SUSPECTS_H

#include "ir/ir.h"

/* Neighbours in one section. */
typedef struct {
    const Inst *first, *end;
} Range;

typedef enum {
    SUSPECT_NOTHING,
    SUSPECT_SOME, /* the rules of the whole module run too */
    SUSPECT_EVERYTHING,
} SuspectExtent;

typedef struct {
    SuspectExtent extent;
    VEC(Range) ranges; /* in order */
    Bitset listed;     /* by order: all that the ranges hold of a rerouted function */
    Bitset functions;  /* by index: those that hold a suspect */

    /* Their control flow is suspect, and with it the place of all their other instructions. */
    FunctionVec rerouted;
    bool entry_points;
} Suspects;

/* Aggregates and pointers may be declared again, because they may be decorated differently. */
static inline bool val_type_may_repeat(Opcode opcode)
{
    return opcode == OpTypePointer || opcode == OpTypeStruct || opcode == OpTypeArray ||
           opcode == OpTypeRuntimeArray || opcode == OpTypeUntypedPointerKHR ||
           opcode == OpTypeNodePayloadArrayAMDX;
}

Suspects val_suspect_everything(Module *module, Arena *arena);

/* From the module's record of changes. */
Suspects val_find_suspects(Module *module, Arena *arena);

static inline bool suspects_touch(const Suspects *suspects, const Function *function)
{
    return suspects->extent == SUSPECT_EVERYTHING ||
           bitset_has(&suspects->functions, function->index);
}

#endif
