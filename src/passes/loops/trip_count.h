/* What the loop passes ask about a structured loop. */
#ifndef SPVSLIM_PASSES_LOOPS_TRIP_COUNT_H
#define SPVSLIM_PASSES_LOOPS_TRIP_COUNT_H

#include "ir/ir.h"

/* The block that has the back edge. */
Block *loop_latch(Module *module, const Construct *loop);

/* As many as are worth counting. */
enum { LOOP_MOST_TRIPS = 1024 };

typedef struct {
    Inst *test;              /* a conditional branch that every iteration comes to */
    uint32_t trips;          /* how often it stays in the loop before it leaves */
    uint32_t counting_words; /* of the instructions that work that out */
} TripCount;

/* False unless constants alone make some test leave the loop after at most LOOP_MOST_TRIPS. */
bool loop_count_trips(Module *module, const Construct *loop, TripCount *count);

/* Whether it is sure to end, if the loops in it do. */
bool loop_ends(Module *module, const Constructs *constructs, const Construct *loop);

#endif
