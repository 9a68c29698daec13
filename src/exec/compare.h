/* Tests whether one module does what another does, by running both in the same worlds. */
#ifndef SPVSLIM_EXEC_COMPARE_H
#define SPVSLIM_EXEC_COMPARE_H

#include "ir/module.h"

/* From best to worst. */
typedef enum { VERDICT_SAME, VERDICT_INCONCLUSIVE, VERDICT_DIFFERENT } Verdict;

typedef struct {
    Verdict verdict;
    const char *detail;          /* unless it is the same; in the context's arena */
    uint32_t runs;               /* those that count */
    uint32_t blocks, blocks_run; /* of the original's functions that entry points reach */
} Comparison;

/* Both modules must be valid. `changed` may define what `original` leaves undefined. */
Comparison compare_modules(Module *original, Module *changed);

#endif
