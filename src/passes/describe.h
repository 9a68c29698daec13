/* How the passes' warnings speak of a variable or a function. */
#ifndef SPVSLIM_PASSES_DESCRIBE_H
#define SPVSLIM_PASSES_DESCRIBE_H

#include "ir/ir.h"

/* Its name in quotes, or else its number. In scratch memory. */
const char *describe_id(Module *module, const Inst *inst);

#endif
