/* What the manager puts right after any pass, so that no pass has to think of it. */
#ifndef SPVSLIM_PASSES_MEND_H
#define SPVSLIM_PASSES_MEND_H

#include "ir/ir.h"

/* Memory may be accessed through a copy of any logical pointer, but not straight through every
 * one, such as an OpUndef. Where a replacement has made it so, this puts a copy in between. */
void mend_inaccessible_pointers(Module *module);

/* Some operands may have any value at run time, but not every constant: a mesh shader's counts, the
 * size of a copy, an Element, ray flags, and a kernel's scopes and semantics. Code that never runs
 * can thus be valid until it is folded. This lists the changed instructions that have a constant
 * there. */
InstVec mend_find_judged_constants(Module *module);

/* Puts a copy between those instructions and those constants. */
void mend_hide_constants(Module *module, const InstVec *insts);

#endif
