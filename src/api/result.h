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
    const SpvslimInstruction *instructions;
    size_t instruction_count;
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

    /* The linker's inputs */
    const SpvslimInput *linked;
    size_t linked_count;
} Job;

static inline Bytes given_bytes(const void *data, size_t size)
{
    return data ? (Bytes){data, size} : (Bytes){"", 0};
}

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

/* The same for spvslim_compare, spvslim_link and spvslim_parse. */
void job_compare(void *argument);
void job_link(void *argument);
void job_parse(void *argument);

#endif
