/* The flag, traits and help of each pass. */
#include "passes/passes.h"

enum { OUTSIDE_CODE = PASS_NEEDS_NO_STRUCTURE | PASS_SEES_MARKERS };

/* clang-format off */
const Pass pass_table[] = {
    /* Recipes */

    /* Stripping */
    {"compact-ids", pass_compact_ids, OUTSIDE_CODE,
     "Renumber ids from 1 with no gaps."},

    /* Control flow */

    /* Variables */

    /* Values */

    /* Dead code */

};
/* clang-format on */

const size_t pass_count = COUNT_OF(pass_table);

const Pass *pass_by_name(const char *name)
{
    for (size_t i = 0; i < pass_count; i++)
        if (strcmp(pass_table[i].name, name) == 0)
            return &pass_table[i];
    return NULL;
}
