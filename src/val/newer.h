/* In a module that is newer than the grammar: which instructions no rule can judge. */
#ifndef SPVSLIM_VAL_NEWER_H
#define SPVSLIM_VAL_NEWER_H

#include "ir/analysis/novelty.h"
#include "val/validator.h"

/* The ids of unknown types and pointers, of what unknown decorations name, and of the globals that
 * depend on those. */
Bitset val_find_unjudged(const Validator *v);

/* Whether it is known, and uses none of those. With an empty set, whether its opcode is known. */
bool val_can_judge(const Validator *v, const Bitset *unjudged, const Inst *inst);

/* Fails if the module declares an unknown extension, which may be what permits `what`. */
void val_blame_unknown_extension(Validator *v, const char *what);

#endif
