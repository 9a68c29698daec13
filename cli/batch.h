#ifndef SPVSLIM_CLI_BATCH_H
#define SPVSLIM_CLI_BATCH_H

#include "base/text.h"
#include "inputs.h"

/* For all that grows with a module. */
extern const Allocator module_allocator;

/* Runs the tool on every input, writes its outputs and shows its messages. Returns how many inputs
 * failed. */
uint32_t run_batch(const Command *command, const Inputs *inputs);

/* Appends one line that is safe for a terminal. */
void append_error(Text *text, const char *program, const char *message);

#endif
