/* How much of a module the runs have reached, and where they got no further. */
#ifndef SPVSLIM_VERIFY_COVERAGE_H
#define SPVSLIM_VERIFY_COVERAGE_H

#include "exec/trace.h"

enum { LEAST_PERCENT = 80 };

/* The blocks are those that an entry point leads to, but for the ones that must never run. */
typedef struct {
    Bitset counted; /* their goals */
    uint32_t blocks, reached;
} Coverage;

Coverage coverage_create(Module *module, Arena *arena);

/* For a goal that has been reached for the first time. */
static inline void coverage_add(Coverage *coverage, Goal goal)
{
    coverage->reached += bitset_has(&coverage->counted, goal);
}

static inline uint32_t coverage_percent(const Coverage *coverage)
{
    return coverage->blocks ? (uint32_t)(UINT64_C(100) * coverage->reached / coverage->blocks)
                            : 100;
}

static inline bool coverage_suffices(const Coverage *coverage)
{
    return coverage_percent(coverage) >= LEAST_PERCENT;
}

/* How many blocks of its function can be reached only by way of a goal. */
uint32_t blocks_behind(Module *module, Goal goal);

typedef struct {
    const Inst *branch; /* null if there is none */
    const Block *target;
} Crossing;

/* The first edge from a block that was reached to one that was not. One that guards a good part of
 * what was missed comes before any that does not. */
Crossing first_blocked_edge(Module *module, const Bitset *reached);

#endif
