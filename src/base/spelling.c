#include "base/spelling.h"

#include <string.h>

#include "base/macros.h"

enum { LONGEST_WORD = 63 };

Suggestion suggestion_for(const char *word, size_t length)
{
    /* About one mistake in three letters still reads as the same word. */
    return (Suggestion){word, length, NULL, length > LONGEST_WORD ? 0 : (length + 1) / 3 + 1};
}

/* Levenshtein's distance, one row at a time. */
static size_t edit_distance(const char *word, size_t length, const char *candidate)
{
    size_t row[LONGEST_WORD + 1];

    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *candidate; candidate++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (word[i - 1] != *candidate);
            diagonal = row[i];
            row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    if (suggestion->distance == 0)
        return;
    size_t distance = edit_distance(suggestion->word, suggestion->length, candidate);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}
