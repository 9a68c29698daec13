/* --verify, which watches a pipeline, and the comparison of two given modules. */
#ifndef SPVSLIM_VERIFY_VERIFIER_H
#define SPVSLIM_VERIFY_VERIFIER_H

#include "passes/manager.h"
#include "verify/compare.h"

typedef enum { VERIFY_OFF, VERIFY_ON, VERIFY_STRICT } VerifyMode;

typedef struct {
    VerifyMode mode;
    CompareOptions compare;
} VerifyOptions;

/* Fill in the first five fields. */
typedef struct {
    Context *context;
    VerifyOptions options;
    Words input;
    const PassStep *steps;
    uint32_t step_count;

    PipelineOptions next; /* as they were, with the observer that was there first */

    /* The module that the passes since must behave like, and whether any of them has changed it. */
    Words baseline;
    bool is_ahead_of_baseline;
    uint64_t revision; /* as the current pass found it */

    bool checks_each_pass;
    Comparison result;               /* the worst so far */
    VEC(const Pass *) exempt_passes; /* those that changed something */
} Verifier;

/* Makes the options call the verifier, which must not move afterwards. */
void verifier_attach(Verifier *verifier, PipelineOptions *options);

Comparison verifier_finish(Verifier *verifier, Words output);

/* For two valid modules from anywhere, whose entry points may differ too. */
Comparison verify_pair(Module *original, Module *changed, const CompareOptions *options);

/* Gives the verdict as a diagnostic, and unwinds if the output must not be written. */
void verify_announce(Context *context, Comparison result, VerifyMode mode);

#endif
