/* Proves that two globals are the same, and later makes them one. */
#ifndef SPVSLIM_LINK_UNIFIER_H
#define SPVSLIM_LINK_UNIFIER_H

#include "ir/module.h"

typedef struct {
    const Inst *left, *right;
} InstPair;

typedef struct {
    Id id, parent;
} OldParent;

typedef struct {
    Module *module;
    Id *parents; /* by id: an earlier one that it is the same as, or 0 */
    VEC(InstPair) pending;
    VEC(OldParent) trail; /* what to undo if the attempt fails */
    InstPair difference;  /* why the last one did */
} Unifier;

/* The module may gain no ids until the last unifier_apply. */
Unifier unifier_create(Module *module);

/* The first of all that are known to be the same as this one. */
Id unifier_find(Unifier *unifier, Id id);

/* Whether they have the same opcode, literals and decorations, and in turn the same type and
 * operands. If so, all those pairs are remembered. Names do not count. */
bool unify(Unifier *unifier, const Inst *left, const Inst *right);

/* Replaces each global with the first that is the same. */
void unifier_apply(Unifier *unifier);

#endif
