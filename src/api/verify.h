/* --verify, which watches a pipeline, and the comparison of two given modules. */
#ifndef SPVSLIM_API_VERIFY_H
#define SPVSLIM_API_VERIFY_H

#include "api/result.h"
#include "exec/compare.h"

typedef struct {
    const Job *job;
    Words input;
    PipelineOptions next; /* for the observer that was there first */

    /* The module that the passes since must behave like, and whether any of them has changed it. */
    Words baseline;
    bool is_ahead_of_baseline;
    uint64_t revision; /* as the current pass found it */

    bool checks_each_pass;
    Comparison result; /* the worst so far */
    const char *guilty_pass;
    VEC(const Pass *) exempt_passes; /* those that changed something */
} Verifier;

/* Makes the options call the verifier, which must not move afterwards. Neither function does
 * anything without --verify. */
void verifier_attach(Verifier *verifier, const Job *job, Words input, PipelineOptions *options);

/* Gives the verdict, and unwinds if the output must not be written. */
void verifier_finish(Verifier *verifier, Words output);

/* Compares the job's input with its original. */
void job_compare(void *argument);

#endif
