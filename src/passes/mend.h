/* What the manager puts right after any pass, so that no pass has to think of it. */
#ifndef SPVSLIM_PASSES_MEND_H
#define SPVSLIM_PASSES_MEND_H

#include "ir/ir.h"

/* Memory may be accessed through a copy of an undefined logical pointer, but not through the
 * OpUndef itself. Where a replacement has made it so, this puts a copy in between. */
void mend_undefined_pointers(Module *module);

#endif
