/* How often a loop runs, and whether it ends. */
#ifndef SPVSLIM_PASSES_LOOPS_TRIP_COUNT_H
#define SPVSLIM_PASSES_LOOPS_TRIP_COUNT_H

#include "passes/loops/loop.h"

/* As many as are worth counting. */
enum { LOOP_MOST_TRIPS = 1024 };

/* A conditional branch that every trip comes to, and that may leave the loop: the loop's own test,
 * or `if (c) { ...; break; }`. */
typedef struct {
    Block *block;
    Block *exit; /* the predecessor of the merge block: the same block, or the arm that breaks */
    Inst *condition;
    bool leaves_if;
} ExitTest;

/* False if this predecessor of the merge block belongs to no such branch. */
bool loop_exit_test(const Loop *loop, Block *exit, ExitTest *test);

typedef struct {
    ExitTest test;
    uint32_t trips;          /* how often it stays in the loop before it leaves */
    uint32_t counting_words; /* of the instructions that work that out */
} TripCount;

/* False unless constants alone make some test leave the loop after at most `most` trips. With an
 * `outer` loop, it is for the first trip of that. */
bool loop_count_trips(const Loop *loop, const Loop *outer, uint32_t most, TripCount *count);

/* Whether it is sure to end, if the loops in it do. */
bool loop_ends(Module *module, const Constructs *constructs, const Construct *construct);

#endif
