/* What --stats says of a whole batch. */
#ifndef SPVSLIM_CLI_TOTALS_H
#define SPVSLIM_CLI_TOTALS_H

#include "base/text.h"
#include "inputs.h"

/* All zero for an input that failed. */
typedef struct {
    uint64_t hash; /* of the output */
    uint32_t before, after;
} Measure;

Measure measure_result(size_t input_size, const SpvslimResult *result);

/* The measures are by input, and are left in another order. */
void append_totals(Text *text, const Command *command, const Inputs *inputs, Measure *measures);

#endif
