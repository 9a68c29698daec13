/* One run of a tool, and what it leaves behind. */
#ifndef SPVSLIM_API_RESULT_H
#define SPVSLIM_API_RESULT_H

#include "api/options.h"
#include "base/text.h"
#include "text/input.h"

enum { OUTPUT_COUNT = SPVSLIM_OUTPUT_DEBUG_MODULE + 1 };

struct SpvslimResult {
    Context context;
    SpvslimStatus status;
    SpvslimVerdict verdict;
    Words words;
    Bytes outputs[OUTPUT_COUNT];
    Text report;
    const SpvslimLiveSet *live_inputs;
    const SpvslimDiagnostic *diagnostics;
    size_t diagnostic_count;
    char last_words[256]; /* the messages, when there is no memory for them */
};

typedef struct {
    const SpvslimOptions *options;
    const char *name;
    Bytes input;
    SpvslimResult *result;

    /* What the input is compared with */
    const char *original_name;
    Bytes original;
} Job;

static inline Bytes bytes_of_words(Words words)
{
    return (Bytes){words.items, words.count * sizeof(uint32_t)};
}

static inline Bytes bytes_of_text(Text text)
{
    return (Bytes){text.chars, text.length};
}

/* Does the work of a Job's tool, and unwinds if that fails. */
void job_run(void *argument);

/* The same for comparing its input with its original. */
void job_compare(void *argument);

#endif
