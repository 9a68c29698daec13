/* Rewrites single instructions into cheaper ones. No rule changes the CFG. */
#ifndef SPVSLIM_PASSES_VALUES_SIMPLIFY_SIMPLIFIER_H
#define SPVSLIM_PASSES_VALUES_SIMPLIFY_SIMPLIFIER_H

#include "ir/fold.h"

typedef struct {
    Module *module;
    Folder folder;
    const Cfg *cfg; /* of the function at hand */
    bool reduces_strength;
    bool keeps_invariance; /* see ir_has_invariant_output */

    InstVec pending; /* to look at again, because something near them changed */
    Map is_pending;  /* by id */
    bool is_settling;
    InstVec released; /* what has just lost a use */
    WordVec words;    /* for a rule to build operands in */

    struct Candidates *candidates[32]; /* for algebra.c: buckets, by operation */
} Simplifier;

Simplifier simplifier_create(Module *module);

/* For a function: enter it, simplify each instruction after those that dominate it, then settle.
 * Simplifying may erase the instruction, and anything that only it needed. */
const Cfg *simplifier_enter(Simplifier *simplifier, Function *function);
void simplify_inst(Simplifier *simplifier, Inst *inst);

/* Afterwards `pending` lists all that it looked at. */
void simplifier_settle(Simplifier *simplifier);

/* Has the instruction simplified once more while settling. */
void simplifier_look_again(Simplifier *simplifier, Inst *inst);

/* Creates an instruction, and has it simplified while settling. */
Inst *simplifier_emit(Simplifier *simplifier, Cursor *cursor, Opcode opcode, Inst *type,
                      Words operands);

/* The edits. Each erases what it leaves unused, and returns whether it was allowed. */
bool simplifier_replace(Simplifier *simplifier, Inst *inst, Inst *value);
bool simplifier_rewrite(Simplifier *simplifier, Inst *inst, Opcode opcode, Words operands);
bool simplifier_set_operand(Simplifier *simplifier, Inst *inst, uint32_t index, const Inst *value);
bool simplifier_erase(Simplifier *simplifier, Inst *inst);

/* Sets `words` to the two runs, one after the other. */
Words simplifier_join(Simplifier *simplifier, Words first, Words second);

/* Rules ask these two who else needs a value. To keep invariance, both always say no. */
bool has_one_user(const Simplifier *simplifier, const Inst *value);

/* Whether it has at most `most` strong uses, each as the first operand of the given opcode. */
bool is_used_only_by(const Simplifier *simplifier, const Inst *value, Opcode opcode, uint32_t most);

/* One lane of a vector or, with NO_LANE, a scalar. */
typedef struct {
    Inst *value;
    uint32_t index;
} Lane;

/* Where an instruction or a constant takes the lane from. The value is null if that is unknown. */
Lane lane_source(Module *module, Lane lane);

static inline Words words_but_last(Words words)
{
    return (Words){words.items, words.count - 1};
}

static inline Inst *extract_source(const Module *module, const Inst *extract)
{
    return ir_operand(module, extract, COMPOSITE_EXTRACT_COMPOSITE);
}

static inline Words extract_path(const Inst *extract)
{
    return ir_words_from(extract, COMPOSITE_EXTRACT_INDEXES);
}

/* The operands that would extract what its last index selects from. */
static inline Words extract_parent_operands(const Inst *extract)
{
    return words_but_last(ir_words(extract));
}

/* Whether it extracts the part with this index from what `first` extracts a part of. */
bool extracts_sibling(const Inst *inst, const Inst *first, uint32_t index);

/* The type that an extract's last index selects from. */
Inst *extract_parent_type(const Module *module, const Inst *extract);

enum { CONSTRUCT_WORDS_WITHOUT_PARTS = 3 };

/* The families of rules. Each returns whether it changed the instruction. */
bool simplify_algebra(Simplifier *simplifier, Inst *inst);
bool simplify_extract(Simplifier *simplifier, Inst *extract);
bool simplify_insert(Simplifier *simplifier, Inst *insert);
bool simplify_construct(Simplifier *simplifier, Inst *construct);
bool simplify_vector(Simplifier *simplifier, Inst *builder);
bool simplify_matrix(Simplifier *simplifier, Inst *matrix);
bool simplify_matrix_by_vector(Simplifier *simplifier, Inst *product);
bool simplify_matrix_by_matrix(Simplifier *simplifier, Inst *product);
bool simplify_by_opcode(Simplifier *simplifier, Inst *inst);

#endif
