/* Looks at the files that a module's outputs would replace, so that nothing is lost with them. */
#ifndef SPVSLIM_CLI_REPLACING_H
#define SPVSLIM_CLI_REPLACING_H

#include "job.h"

/* Takes out of the job the outputs that need not be written. Unwinds if one of the others would
 * replace a file that cannot be made again. Returns a warning, or null. */
const char *review_replacements(Job *job);

#endif
