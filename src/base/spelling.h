/* Finds the name that a misspelt word was meant to be. */
#ifndef SPVSLIM_BASE_SPELLING_H
#define SPVSLIM_BASE_SPELLING_H

#include <stddef.h>

typedef struct {
    const char *word;
    size_t length;
    const char *best; /* null while no candidate is near enough */
    size_t distance;  /* that a better candidate must stay below */
} Suggestion;

Suggestion suggestion_for(const char *word, size_t length);
void suggestion_consider(Suggestion *suggestion, const char *candidate);

/* What a flag starts with: -o and -Os, but --ship. */
static inline const char *flag_dashes(const char *name)
{
    return name[0] == 'O' || !name[1] ? "-" : "--";
}

#endif
