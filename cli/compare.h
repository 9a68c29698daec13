/* --compare, the one command that takes two inputs together. */
#ifndef SPVSLIM_CLI_COMPARE_H
#define SPVSLIM_CLI_COMPARE_H

#include "command.h"

/* Prints the verdict, and returns whether the comparison succeeded. */
bool run_comparison(const Command *command);

#endif
