#ifndef SPVSLIM_CLI_BATCH_H
#define SPVSLIM_CLI_BATCH_H

#include "inputs.h"

/* Runs the tool on every input, writes its outputs and shows its messages. Returns how many inputs
 * failed. */
uint32_t run_batch(const Command *command, const Inputs *inputs);

#endif
