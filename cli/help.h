#ifndef SPVSLIM_CLI_HELP_H
#define SPVSLIM_CLI_HELP_H

#include "base/text.h"
#include "program.h"

void append_help(Text *text, const Program *program);

#endif
