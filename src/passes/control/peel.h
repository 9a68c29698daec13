/* Unrolls a loop that has no branch but its test, as most do, without making a block or a phi. */
#ifndef SPVSLIM_PASSES_CONTROL_PEEL_H
#define SPVSLIM_PASSES_CONTROL_PEEL_H

#include "passes/control/loops.h"

/* Copies each whole trip in front of the loop, which is left to run up to its test and leave. The
 * header must be bare, and cfg_tidy must follow. False, with nothing changed, for any other loop.
 */
bool peel_straight_loop(Module *module, const Cfg *structural, const Construct *loop,
                        TripCount count);

#endif
