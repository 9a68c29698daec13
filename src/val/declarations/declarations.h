/* What the rules for declarations share with each other. */
#ifndef SPVSLIM_VAL_DECLARATIONS_DECLARATIONS_H
#define SPVSLIM_VAL_DECLARATIONS_DECLARATIONS_H

#include "val/code/code.h"

/* The subject's literal number at this index, whose width is that of the type. */
void val_check_literal(Validator *v, const Inst *type, uint32_t index);

/* Of a LinkageAttributes decoration, which may be null. */
bool val_is_import(const Decor *linkage);

bool val_is_interlock_mode(ExecutionMode mode);

#endif
