/* What the files behind cfg_prune and cfg_tidy share: a view of one function's structure that,
 * unlike the CFG, stays true while they edit it.
 *
 * The spine of a construct's arm is the blocks that are directly in it, in order. It steps over a
 * nested construct from header to merge block, and ends at an exit: a branch to the merge block or
 * continue target of a construct around it. */
#ifndef SPVSLIM_PASSES_CONTROL_OUTLINE_H
#define SPVSLIM_PASSES_CONTROL_OUTLINE_H

#include "passes/control/cfg_edit.h"

typedef struct {
    Inst *as_merge, *as_continue; /* the merge instructions that last named the block */
} BlockRoles;

typedef struct {
    Module *module;
    Function *function;
    bool is_structured;
    bool has_loose_merges; /* merge instructions in a kernel, which follow no rules */
    uint32_t block_limit;
    BlockRoles *roles;     /* by block index */
    BlockVec predecessors; /* the latest answer of outline_predecessors */
    Bitset marks;          /* by block index; empty between calls */
    WordVec words;         /* for building operands */
} Outline;

Outline outline_create(Module *module, Function *function);

/* The instruction that makes the block a merge block or a continue target, or null. */
Inst *outline_as_merge(const Outline *outline, const Block *block);
Inst *outline_as_continue(const Outline *outline, const Block *block);

static inline bool outline_has_role(const Outline *outline, const Block *block)
{
    return outline_as_merge(outline, block) || outline_as_continue(outline, block);
}

/* Whether a forward branch to the block leaves a construct. */
bool outline_is_exit(const Outline *outline, const Block *target);

/* Makes the block a selection header, or gives one another merge block. */
void outline_set_merge(Outline *outline, Block *header, const Block *merge, uint32_t control);

/* To be told of a merge instruction that was changed in another way. */
void outline_note_merge(Outline *outline, Inst *merge);

/* Each once. The next call overwrites them. */
const BlockVec *outline_predecessors(Outline *outline, const Block *block);

/* Gives the block's phis one value for each predecessor. */
void outline_repair_phis(Outline *outline, const Block *block);

/* A walk along a spine, which counts the branches to one exit. */
typedef struct {
    const Block *goal;
    const Inst *ignored; /* a merge instruction to walk as if it were gone */
    Block *block;        /* the next to be taken; null at the end */
    Block *last;         /* the last that was taken */
    Block *first_break;  /* the first that branches to the goal conditionally */
    uint32_t exits;
    uint32_t length;
    bool forks; /* it ended at a branch with two ways on and no merge instruction */
} Spine;

void spine_step(const Outline *outline, Spine *spine);

/* Walks the whole of the arm that a header's branch to `target` begins. */
Spine spine_of_arm(const Outline *outline, Block *target, const Block *goal);

/* prune.c */

/* Simplifies the block's branch if it has a known target, or cases that equal the default. */
void outline_fold(Outline *outline, Block *block);

/* cfg_prune, short of putting the blocks in order. */
void outline_prune(Outline *outline);

/* Fewer edges mean more dominators, and a block must come after its dominators. */
void outline_order_blocks(Module *module, Function *function);

/* unnest.c */

/* Removes or narrows the construct that ends at this block, if it can. */
void outline_unnest(Outline *outline, Block *merge_block);

/* bypass.c */

/* Removes the empty blocks that lead to this one. */
void outline_bypass(Outline *outline, Block *target, TidyLevel level);

#endif
