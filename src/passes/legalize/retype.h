/* Corrects the types in code, once those of variables or of struct members have changed. */
#ifndef SPVSLIM_PASSES_LEGALIZE_RETYPE_H
#define SPVSLIM_PASSES_LEGALIZE_RETYPE_H

#include "ir/module.h"

/* Pointers and images take the types that follow from their sources. Structs and arrays keep
 * theirs, and are converted where they meet another layout. */
void retype_code(Module *module);

/* Compilers copy a handle, or a pointer to one, to put NonUniform on it. */
static inline Inst *without_copies(const Module *module, Inst *value)
{
    while (value->opcode == OpCopyObject)
        value = ir_operand(module, value, COPY_OBJECT_OPERAND);
    return value;
}

#endif
