#ifndef SPVSLIM_CLI_BATCH_H
#define SPVSLIM_CLI_BATCH_H

#include "totals.h"

/* Runs the tool on every input, writes its outputs and shows its messages. Returns how many inputs
 * failed. The measures, which may be null, are filled in by input. */
uint32_t run_batch(const Command *command, const Inputs *inputs, Measure *measures);

#endif
