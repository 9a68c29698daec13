/* spvslim-link: all inputs make one output. */
#ifndef SPVSLIM_CLI_LINK_H
#define SPVSLIM_CLI_LINK_H

#include "command.h"

/* Returns whether the module was written. */
bool run_link(Command *command);

#endif
