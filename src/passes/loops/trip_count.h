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

/* Whether a scalar of the loop is a constant in each trip, since counters alone give it. */
bool loop_decides(const Loop *loop, const Inst *value);

/* False unless the loop's only exit is a test that nothing with an effect comes before. */
bool loop_is_while_loop(const Loop *loop, ExitTest *test);

/* False unless constants alone make a condition change just once in the first `trips` trips. Then
 * `first` is its value in all of them before `change`. */
bool loop_find_change(const Loop *loop, const Inst *condition, uint32_t trips, bool *first,
                      uint32_t *change);

/* The constant that each trip adds to a phi of the header; 0 for anything else. */
uint64_t loop_step_of(const Loop *loop, const Inst *phi);

/* Whether it is sure to end, if the loops in it do. */
bool loop_ends(const Loop *loop);

#endif
