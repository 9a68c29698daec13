/* Everything that is done with a variable, through any depth of access chains. */
#ifndef SPVSLIM_PASSES_VARIABLES_ACCESSES_H
#define SPVSLIM_PASSES_VARIABLES_ACCESSES_H

#include "passes/pass.h"

/* Where a load, a store, an access chain and a copy all have the pointer that they start from. */
enum { ACCESSED_POINTER = LOAD_POINTER };

typedef struct {
    InstVec pointers; /* the variable, and then each chain or copy after its base */
    InstVec loads, stores;
    InstVec declares; /* DebugDeclare of the variable itself */
    InstVec others;   /* any other user, a volatile access or a store of the pointer included */
} Accesses;

/* Refills `accesses`, in scratch memory. */
void find_accesses(Module *module, Inst *variable, Accesses *accesses);

/* The ids of the indexes that lead from a variable to one of its pointers. Refills `path`. */
void find_access_path(Module *module, const Inst *pointer, WordVec *path);

/* Appends the function's variables. */
void find_local_variables(Module *module, const Function *function, InstVec *variables);

/* Turns each plain OpCopyMemory to or from a local variable into a load and a store. */
void lower_local_copies(Module *module, const Function *function);

/* Whether `a` has always run before `b` does. Instructions must have been numbered. */
static inline bool runs_before(const Cfg *cfg, const Inst *a, const Inst *b)
{
    return a->block == b->block ? a->order < b->order : cfg_dominates(cfg, a->block, b->block);
}

#endif
