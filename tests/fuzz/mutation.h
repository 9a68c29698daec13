/* One change to a module in the making. The IR is only read: edits go to the words. */
#ifndef SPVSLIM_TESTS_MUTATION_H
#define SPVSLIM_TESTS_MUTATION_H

#include "fuzz.h"
#include "ir/binary.h"
#include "ir/ir.h"

enum { MOST_TRIES = 24 };

typedef struct {
    Context context;
    Sample *sample;
    Random *random;
    Module *module;
    InstVec insts;
    WordVec built; /* new instructions */
} Mutation;

/* In the sample. A null instruction stands for the header. */
uint32_t *words_of(const Mutation *m, const Inst *inst);
uint32_t *operands_of(const Mutation *m, const Inst *inst);

uint32_t number_of(const Mutation *m, const Inst *inst);
uint32_t new_number(const Mutation *m);

void build(Mutation *m, Opcode opcode, Words rest);
void build_copy(Mutation *m, const Inst *inst);

/* Puts what was built before an instruction, or in its place. All that follows it moves, so several
 * edits must go from the end of the module to its start. */
void place(Mutation *m, const Inst *inst, bool replaces);

/* Makes the later uses of one value, or about half of them, use another. */
void redirect(const Mutation *m, const Inst *from, uint32_t to, uint32_t after, bool all);

typedef bool Likeness(const Inst *a, const Inst *b);
Likeness is_like, is_boolean;

Inst *pick_any(const Mutation *m);

/* Code, mostly. */
Inst *pick_subject(const Mutation *m);

/* An id that the user might have in place of the model; the model's own if there is no other. */
uint32_t pick_id(const Mutation *m, const Inst *user, const Inst *model, Likeness *fits);
uint32_t pick_literal(const Mutation *m, uint32_t old);
uint32_t pick_operand(const Mutation *m, const Inst *user, OperandKind kind, uint32_t old,
                      const Inst *model);

/* mutate_routes.c */
typedef void Change(Mutation *m);
Change route_through_variable, route_through_struct, route_through_choice, route_through_loop;
Change move_to_function;

#endif
