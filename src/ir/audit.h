#ifndef SPVSLIM_IR_AUDIT_H
#define SPVSLIM_IR_AUDIT_H

#include "ir/module.h"

/* Checks all that the editing functions keep current against what the instructions themselves say,
 * and unwinds with an internal error if they differ. `reread` is the module written and read back,
 * where nothing can be stale. */
void ir_audit(Module *module, Module *reread);

#endif
