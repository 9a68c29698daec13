/* Which operations have a precision to lower. */
#ifndef SPVSLIM_PASSES_FEATURES_RELAX_FLOATS_H
#define SPVSLIM_PASSES_FEATURES_RELAX_FLOATS_H

#include "ir/module.h"

/* Whether it gives or compares 32-bit floats, and does not depend on their very bits. */
bool can_relax_precision(const Module *module, const Inst *inst);

#endif
