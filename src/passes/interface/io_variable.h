/* Everything that code does with an input or an output, and which slots that touches. */
#ifndef SPVSLIM_PASSES_INTERFACE_IO_VARIABLE_H
#define SPVSLIM_PASSES_INTERFACE_IO_VARIABLE_H

#include "ir/analysis/varyings.h"
#include "passes/pass.h"

typedef struct {
    Inst *inst;
    Words path; /* the ids of the indexes that lead to it from the variable */
} IoPointer;

typedef struct {
    Inst *user; /* anything that takes the pointer, other than to derive another */
    uint32_t operand;
    IoPointer pointer;
} IoAccess;

typedef struct {
    Inst *variable;
    Varying whole;
    bool is_arrayed;         /* so a path starts with the vertex */
    VEC(IoPointer) pointers; /* the variable, and then each chain or copy after its base */
    VEC(IoAccess) accesses;  /* in the module's order */
} IoVariable;

/* In scratch memory. */
IoVariable io_variable(Module *module, Stages stage, Inst *variable);

/* Those of one storage class that an entry point lists, each once. */
InstVec listed_variables(Module *module, const EntryPoint *entry, StorageClass storage);

/* The same, without those that a pass cannot change: one that is untyped or linked, or that an
 * entry point of another stage lists too. */
InstVec editable_variables(Module *module, const EntryPoint *entry, StorageClass storage);

static inline bool io_access_is_store(const IoAccess *access)
{
    return access->user->opcode == OpStore && access->operand == STORE_POINTER;
}

/* The part that a pointer is sure to lie in: a dynamic index ends the descent. Returns whether it
 * points to just that part, of one vertex. */
bool io_find_target(Varyings *varyings, const IoVariable *io, const IoPointer *pointer,
                    Varying *target);

/* Where a varying's place is not known, these take it to have every location. */
void slots_add(SlotSet *set, Varyings *varyings, const Varying *varying);
bool slots_meet(const SlotSet *set, Varyings *varyings, const Varying *varying);

/* Adds what any access but a store may read, in the given functions or else in all. */
void slots_add_reads(SlotSet *set, Varyings *varyings, const IoVariable *io,
                     const Bitset *functions);

#endif
