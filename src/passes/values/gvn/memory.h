/* What is known of memory at each point of a walk down the dominator tree. */
#ifndef SPVSLIM_PASSES_VALUES_GVN_MEMORY_H
#define SPVSLIM_PASSES_VALUES_GVN_MEMORY_H

#include "passes/values/gvn/places.h"
#include "passes/values/simplify/simplifier.h"

/* A state of memory: the last write, and through it all the writes since the function began. */
typedef struct Write Write;

typedef struct {
    Simplifier *simplifier;
    Places places;
    const Block *block;
    Write *state;
    struct BlockMemory *blocks; /* by index */
    BlockVec flood;             /* working memory */
    uint32_t clock;
    uint32_t last_exit; /* the last instruction after which the next one may not run */
    uint32_t last_reads[REGION_COUNT];
} Memory;

Memory memory_create(Simplifier *simplifier);

/* Both follow the simplifier's `cfg`. Blocks are to come in preorder of its dominator tree. */
void memory_enter_function(Memory *memory);
void memory_enter_block(Memory *memory, const Block *block);

/* Takes note of an instruction that reads or writes. It erases or rewrites a load whose value is
 * known, a store that changes nothing, and an earlier store that this one makes useless. */
void memory_visit(Memory *memory, Inst *inst, Effects effects);

/* Whether buffers and images are as they were in a state that dominates the present one. */
bool memory_device_is_unchanged(Memory *memory, const Write *since);

#endif
