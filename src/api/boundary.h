/* The way into the library for all work that may compute or unwind. */
#ifndef SPVSLIM_API_BOUNDARY_H
#define SPVSLIM_API_BOUNDARY_H

#include <fenv.h>

#include "base/context.h"

/* context_protect, in the default floating-point environment. The caller's may round another way,
 * flush subnormals or trap, and it comes back as it was, flags included. */
static inline Failure enter_library(Context *context, void (*work)(void *argument), void *argument)
{
    fenv_t callers;

    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    Failure failure = context_protect(context, work, argument);
    fesetenv(&callers);
    return failure;
}

#endif
