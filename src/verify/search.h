/* The search for inputs on which two modules differ. It is deterministic. */
#ifndef SPVSLIM_VERIFY_SEARCH_H
#define SPVSLIM_VERIFY_SEARCH_H

#include "verify/bench.h"
#include "verify/coverage.h"

/* Tries inputs on the bench's entry points, which are one of `entry_count`, until they differ or
 * more inputs would tell little. Returns how many runs counted. */
uint32_t search_inputs(Bench *bench, Coverage *coverage, uint32_t entry_count);

#endif
