/* What the files behind cfg_remove_dead_branches and cfg_simplify share: a view of one function's
 * structure that, unlike the CFG, stays true while they edit it.
 *
 * The spine of a construct's arm is the blocks that are directly in it, in order. It steps over a
 * nested construct from header to merge block, and ends at an exit: a branch to the merge block or
 * continue target of a construct around it. */
#ifndef SPVSLIM_PASSES_CONTROL_STRUCTURE_H
#define SPVSLIM_PASSES_CONTROL_STRUCTURE_H

#include "passes/control/cfg_edit.h"

typedef struct {
    Inst *as_merge, *as_continue; /* the merge instructions that last named the block */
} BlockRoles;

typedef struct {
    Module *module;
    Function *function;
    bool is_structured;
    bool has_loose_merges;  /* merge instructions in a kernel, which follow no rules */
    bool strands_handles;   /* a phi of a sampled image went, as illegal HLSL has them */
    uint32_t spare_nesting; /* at least so many levels may be added to any construct */
    uint32_t block_limit;
    BlockRoles *roles;     /* by block index */
    BlockVec predecessors; /* the latest answer of structure_predecessors */
    bool *marks;           /* by block index; all false between calls */
    WordVec words;         /* for building operands */
} Structure;

/* The limit may be 0 where no nesting is added. */
Structure structure_create(Module *module, Function *function, uint32_t nesting_limit);

/* Returns whether it was not marked before. */
static inline bool structure_mark(Structure *structure, const Block *block)
{
    bool is_new = !structure->marks[block->index];

    structure->marks[block->index] = true;
    return is_new;
}

/* To be called after blocks were added. */
void structure_admit_new_blocks(Structure *structure);

static inline Inst *merge_if_it_names(Inst *merge, uint32_t index, const Block *block)
{
    return merge && !ir_is_erased(merge) && merge->words[index] == block->label->id ? merge : NULL;
}

/* The instruction that makes the block a merge block or a continue target, or null. */
static inline Inst *structure_as_merge(const Structure *structure, const Block *block)
{
    return merge_if_it_names(structure->roles[block->index].as_merge, MERGE_BLOCK, block);
}

static inline Inst *structure_as_continue(const Structure *structure, const Block *block)
{
    return merge_if_it_names(structure->roles[block->index].as_continue, LOOP_MERGE_CONTINUE_TARGET,
                             block);
}

static inline bool structure_has_role(const Structure *structure, const Block *block)
{
    return structure_as_merge(structure, block) || structure_as_continue(structure, block);
}

/* Whether a forward branch to the block leaves a construct. */
bool structure_is_exit(const Structure *structure, const Block *target);

/* Makes the block a selection header, or gives one another merge block. */
void structure_set_merge(Structure *structure, Block *header, const Block *merge);

/* To be told of a merge instruction that was changed in another way. */
void structure_note_merge(Structure *structure, Inst *merge);

/* Each once. The next call overwrites them. */
const BlockVec *structure_predecessors(Structure *structure, const Block *block);

/* Gives the block's phis one value for each predecessor. */
void structure_repair_phis(Structure *structure, const Block *block);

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

/* At the start of the arm that a header's branch to `target` begins. */
Spine spine_start(const Structure *structure, Block *target, const Block *goal);

void spine_step(const Structure *structure, Spine *spine);
void spine_finish(const Structure *structure, Spine *spine);

/* spine_start, and then spine_finish. */
Spine spine_of_arm(const Structure *structure, Block *target, const Block *goal);

/* dead_branches.c */

/* Simplifies the block's branch if it has a known target, or cases that equal the default. */
void fold_branch(Structure *structure, Block *block);

/* cfg_remove_dead_branches, short of putting the blocks in order. */
void remove_dead_branches(Structure *structure);

/* Fewer edges mean more dominators, and a block must come after its dominators. */
void order_blocks(Module *module, Function *function);

/* redundant_constructs.c */

/* Removes or narrows the construct that ends at this block, if it can. */
void remove_redundant_construct(Structure *structure, Block *merge_block);

/* empty_blocks.c */

/* Removes the empty blocks that lead to this one. */
void remove_empty_blocks(Structure *structure, Block *target);

#endif
