/* Every pass and recipe. table.c gives each its flag. */
#ifndef SPVSLIM_PASSES_PASSES_H
#define SPVSLIM_PASSES_PASSES_H

#include "passes/pass.h"

/* recipes.c */

/* strip/ */
PassFunction pass_compact_ids;

/* control/ */

/* variables/ */

/* values/ */

/* dead/ */

#endif
