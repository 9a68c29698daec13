/* The loops whose trips fission and fusion may reorder: `while` loops that surely end, with no
 * other branch, and with no effect but plain loads and stores. */
#ifndef SPVSLIM_PASSES_LOOPS_SIMPLE_LOOP_H
#define SPVSLIM_PASSES_LOOPS_SIMPLE_LOOP_H

#include "passes/loops/trip_count.h"
#include "passes/values/gvn/places.h"

/* So that a set of them is one word. */
enum { MOST_LOOP_ACCESSES = 64 };

typedef struct {
    Inst *inst; /* OpLoad or OpStore */
    const Inst *pointer;
    const Place *place;
} LoopAccess;

typedef struct {
    ExitTest test;
    BlockVec blocks;
    InstVec code;             /* in the order that it runs, without phis, branches and debug info */
    VEC(LoopAccess) accesses; /* to memory that can change */
} SimpleLoop;

/* False if it is no such loop. */
bool simple_loop_of(const Loop *loop, Places *places, SimpleLoop *simple);

/* Whether their order matters. */
static inline bool accesses_conflict(LoopAccess a, LoopAccess b)
{
    return (a.inst->opcode == OpStore || b.inst->opcode == OpStore) &&
           places_may_overlap(a.place, b.place);
}

/* An estimate of the registers that it needs: the most values that are live at once. */
uint32_t simple_loop_pressure(const Loop *loop, const SimpleLoop *simple);

#endif
