/* Every pass and recipe. table.c gives each its flag. */
#ifndef SPVSLIM_PASSES_PASSES_H
#define SPVSLIM_PASSES_PASSES_H

#include "passes/pass.h"

/* recipes.c */

/* strip/ */
PassFunction pass_strip_debug;
PassFunction pass_strip_non_semantic;
PassFunction pass_compact_ids;

/* control/ */

/* variables/ */

/* values/ */

/* dead/ */

#endif
