/* Tests whether one module does what another does, by running both in the same worlds. */
#ifndef SPVSLIM_VERIFY_COMPARE_H
#define SPVSLIM_VERIFY_COMPARE_H

#include "exec/world.h"
#include "ir/analysis/varyings.h"

/* From best to worst. */
typedef enum { VERDICT_SAME, VERDICT_INCONCLUSIVE, VERDICT_DIFFERENT } Verdict;

/* All of it may be zero. */
typedef struct {
    Settings settings;              /* the user's own values, from which the search starts */
    const SlotSet *visible_outputs; /* the only outputs that are compared ... */
    Stages stage_of_outputs;        /* ... in this stage */
} CompareOptions;

/* Its strings are in the context's arena. */
typedef struct {
    Verdict verdict;
    const char *detail; /* null if it is the same and nothing had to be run */
    Diagnostic about;   /* the guilty pass, or the line of the branch that no input got past */
} Comparison;

/* Both modules must be valid. `changed` may define what `original` leaves undefined. */
Comparison compare_modules(Module *original, Module *changed, const CompareOptions *options);

#endif
