/* The only way to change a module. Each function keeps the uses and the indexes current, records
 * that something changed, and drops the analyses that it outdates. */
#ifndef SPVSLIM_IR_EDIT_H
#define SPVSLIM_IR_EDIT_H

#include "ir/analysis/entry_points.h"
#include "ir/module.h"

/* A place between two instructions. It moves past what is put there, and it survives the erasing
 * of its neighbours. */
typedef struct {
    Module *module;
    Inst *after;
    uint32_t location; /* given to what is emitted */
} Cursor;

/* These two take on the instruction's location. Before a label is the end of the block above. */
static inline Cursor ir_after(Module *module, Inst *inst)
{
    return (Cursor){module, inst, inst->location};
}

static inline Cursor ir_before(Module *module, Inst *inst)
{
    return (Cursor){module, inst->prev, inst->location};
}

static inline Cursor ir_at_section_end(Module *module, Section section)
{
    return (Cursor){module, module->heads[section + 1].prev, 0};
}

Cursor ir_after_phis(Module *module, const Block *block);

/* Before the terminator, and before the merge instruction that goes with it. */
Cursor ir_before_terminator(Module *module, const Block *block);

/* An id for a later ir_emit_as or ir_clone. Operands may refer to it meanwhile. */
Id ir_new_id(Module *module);

/* Creates an instruction, with a new result id if its opcode has one. `type` is null if it has
 * none. OpFunction starts a function. OpLabel starts a block, which takes over the rest of the
 * block that the cursor is in, at a cost in proportion to that rest. */
Inst *ir_emit(Cursor *cursor, Opcode opcode, Inst *type, Words operands);
Inst *ir_emit_as(Cursor *cursor, Id id, Opcode opcode, Inst *type, Words operands);

/* An access chain to the part, of this type, that literal indexes select. It is as non-uniform as
 * its base. */
Inst *ir_emit_chain(Cursor *cursor, const Inst *base, const Inst *part_type, Words indexes);

/* A variable at the top of a function. If it holds buffer addresses, it says that they
 * may alias. */
Inst *ir_add_local_variable(Module *module, const Function *function, Inst *pointer_type);

static inline Id ir_remapped(const Map *remap, Id id)
{
    Id replacement = remap ? (Id)map_get(remap, id).number : 0;

    return replacement ? replacement : id;
}

/* Copies an instruction with its decorations and location. Ids that `remap` has, the result
 * included, are replaced by the number there; any other result is new. `remap` may be null. */
Inst *ir_clone(Cursor *cursor, const Inst *original, const Map *remap);

/* Not for labels or the ends of a function. */
void ir_move(Cursor *cursor, Inst *inst);

/* Puts a block after another, which may be in another function. */
void ir_move_block(Module *module, Block *block, Block *after);

/* Sets an id, or a literal that has no bearing on the other operands' kinds. */
void ir_set_operand(Module *module, Inst *inst, uint32_t index, uint32_t word);
void ir_set_type(Module *module, Inst *inst, Inst *type);

/* Makes it another instruction in place, with the same result id, type, uses and decorations. The
 * operands may be a part of its old ones. */
void ir_rewrite(Module *module, Inst *inst, Opcode opcode, Words operands);

/* Redirects strong uses and observers. Names and decorations stay where they are. */
void ir_replace_uses(Module *module, Inst *from, Inst *to);

/* Erases an instruction with its names and decorations, and lets its observers know. A strong use
 * that remains is an internal error. Erasing a label joins its block to the one above. */
void ir_erase(Module *module, Inst *inst);

/* The same for instructions that may use each other. Repeats do no harm. */
void ir_erase_all(Module *module, const InstVec *insts);
void ir_erase_function(Module *module, Function *function);

/* For what no instruction with a meaning may use: unknown words with its number are literals. */
void ir_drop_unknown_uses(Module *module, const Inst *def);

/* ir_replace_uses, then ir_erase. */
void ir_replace(Module *module, Inst *from, Inst *to);

/* For a pass that made globals refer to later ones, such as new types and constants: moves each in
 * front of its first user. It is linear in the globals, so call it once, at the end. */
void ir_sort_globals(Module *module);

/* For a pass that changed a struct's members or an array's length, which the types that hold them
 * record in their traits. */
void ir_refresh_types(Module *module);

/* Makes an entry point list these variables. */
void ir_set_interface(Module *module, const EntryPoint *entry, Words variables);

/* The version in the header. */
void ir_set_version(Module *module, uint32_t version);

/* Declares an extension, unless the module has it; or takes it back. */
void ir_add_extension(Module *module, Extension extension);
void ir_remove_extension(Module *module, Extension extension);

/* Sets the numbers that the binary will have: numbers[id], all distinct and below the bound.
 * It refuses a module that is newer than the grammar. */
void ir_set_written_ids(Module *module, const uint32_t *numbers, uint32_t bound);

/* Lowers the header's bound to just above the highest id that is still defined or used. */
void ir_lower_id_bound(Module *module);

/* Appends a string operand. */
void ir_push_string(Arena *arena, WordVec *words, const char *string);

#endif
