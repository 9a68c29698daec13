/* What must be known of all inputs and outputs together, before any is worked on. */
#ifndef SPVSLIM_CLI_CLASHES_H
#define SPVSLIM_CLI_CLASHES_H

#include "inputs.h"

/* Refuses a run in which two outputs are one file, or an output would replace a file that is read,
 * other than its own input. Marks the inputs that are replaced. */
void check_files_clash(const Command *command, const Inputs *inputs);

/* Marks the inputs whose arrays need their folders to be told apart, and refuses if even that does
 * not do. */
void separate_array_names(const Command *command, const Inputs *inputs);

#endif
