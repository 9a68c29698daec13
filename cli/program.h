/* What sets one program apart from the others. */
#ifndef SPVSLIM_CLI_PROGRAM_H
#define SPVSLIM_CLI_PROGRAM_H

#include "spvslim.h"

typedef struct {
    const char *name;
    SpvslimTool tool;
    const char *default_output; /* null if it has none */
    const char *usage;
} Program;

/* Returns the exit status. */
int program_run(const Program *program, char **arguments);

#endif
