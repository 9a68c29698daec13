/* Unrolls a loop that has no branch but its test, as most do, without making a block or a phi. */
#ifndef SPVSLIM_PASSES_LOOPS_UNROLL_STRAIGHT_H
#define SPVSLIM_PASSES_LOOPS_UNROLL_STRAIGHT_H

#include "passes/loops/trip_count.h"

/* Copies each whole trip in front of the loop, which is left to run up to its test and leave. The
 * header must be bare, and cfg_tidy must follow. False, with nothing changed, for any other loop.
 */
bool unroll_straight_loop(Module *module, const Cfg *structural, const Construct *loop,
                          TripCount count);

#endif
