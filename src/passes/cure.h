/* Compilers write debug info that is not valid, and that must not block its own removal. */
#ifndef SPVSLIM_PASSES_CURE_H
#define SPVSLIM_PASSES_CURE_H

#include "passes/manager.h"

/* What to strip before all else. */
typedef struct Cure {
    char flags[40];
    unsigned traits; /* that some pass of the run must have */
    unsigned keep;   /* in addition to the user's */
} Cure;

/* For an input that has just failed check_input, with the errors from `first_error` on. If it is
 * valid without what the run strips anyway, one warning takes their place. Otherwise this refuses
 * it, and names any flag that would get past them. */
const Cure *find_cure(Pipeline *pipeline, uint32_t first_error);

void apply_cure(const Cure *cure, Module *module, PassOptions options);

/* For observers: the strip that it does, or the first of the two. */
const Pass *cure_as_pass(const Cure *cure);

#endif
