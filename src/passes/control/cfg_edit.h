/* The one module that edits terminators, merge instructions and the edges of phis.
 *
 * Edits come in batches. Each costs no more than what it touches, and may leave unreachable blocks
 * and phis with the wrong parents behind. One cfg_remove_dead_branches or cfg_tidy after the batch,
 * linear in the function, makes it valid again. */
#ifndef SPVSLIM_PASSES_CONTROL_CFG_EDIT_H
#define SPVSLIM_PASSES_CONTROL_CFG_EDIT_H

#include "ir/ir.h"

/* False for a declaration, and where an instruction that we do not know may refer to its blocks,
 * or from outside to its values. Nothing below may be used on such a function. */
bool cfg_is_editable(Module *module, const Function *function);

/* In a kernel, merge instructions are only hints. */
static inline bool cfg_is_structured(Module *module)
{
    return ir_has_capability(module, CapabilityShader);
}

/* The block's OpLoopMerge, or null. */
Inst *cfg_loop_merge(const Block *block);

bool cfg_branches_to(const Block *source, const Block *target);

/* Null unless there is exactly one. */
Block *cfg_only_predecessor(Module *module, const Block *block);

/* How deep its constructs nest. */
uint32_t cfg_nesting_depth(Module *module, Function *function);

/* The last of what must stay at the top of the entry block, which this gathers there: the label,
 * the variables and DebugFunctionDefinition. */
Inst *cfg_prologue_end(Module *module, const Function *function);

/* The only place that a block's branch can go, given its constant operands; otherwise null. */
Block *cfg_known_target(const Module *module, const Block *block);

/* The same, were its condition or selector this other value. */
Block *cfg_target_for(const Module *module, const Inst *branch, const Inst *condition);

/* Ending a batch */

/* Folds the branches that have a known target, erases the blocks that cannot be reached, and gives
 * each phi one value for each predecessor: undefined, for a new edge. A merge block or continue
 * target that cannot be reached stays, empty. What still used an erased value gets OpUndef. */
void cfg_remove_dead_branches(Module *module, Function *function);

typedef enum {
    TIDY_JOIN,    /* also join the blocks that always run together, and drop trivial phis */
    TIDY_ALL,     /* also remove empty blocks, and constructs that are not needed */
    TIDY_SMALLEST /* also leave a selection by the exit of the construct around it */
} TidyLevel;

/* cfg_remove_dead_branches, and more. */
void cfg_tidy(Module *module, Function *function, TidyLevel level);

/* Branches */

/* Makes a conditional branch or a switch always go to one of its targets. */
void cfg_fold_branch(Module *module, Block *block, const Block *target);

/* The same for a conditional branch that is no back edge, and whose target may be yet to come. */
void cfg_decide_branch(Module *module, Block *block, Id target);

/* Makes a selection, switch or loop header branch straight to its merge block. Its other
 * instructions stay. */
void cfg_remove_construct(Module *module, Block *header);

/* Makes the terminator an OpBranch, and leaves any merge instruction as it is. */
void cfg_set_branch(Module *module, Block *block, const Block *target);

/* Makes an OpBranch go elsewhere when a condition holds. That must be an exit of a construct. */
void cfg_add_break(Module *module, Block *block, const Inst *condition, const Block *exit);

/* Makes an OpBranch a switch that has only a default: a construct to break from. */
void cfg_make_breakable(Module *module, Block *block, const Block *merge);

/* The same with a selector, and an empty case for each value below `case_count`. Those follow the
 * block in order. All of them, and the default, go where the block went. */
void cfg_make_switch(Module *module, Block *block, const Inst *selector, uint32_t case_count);

/* A construct to break from across switches: a loop that is never continued. */
void cfg_make_idle_loop(Module *module, Block *block, const Block *merge);

/* Blocks */

/* With no terminator yet. */
Block *cfg_new_block(Module *module, const Block *after);

/* Moves `first` and what follows it to a new block, which the old one branches to. */
Block *cfg_split_block(Module *module, Inst *first);

/* Appends a block to its only predecessor, which must end in OpBranch. */
void cfg_join_blocks(Module *module, Block *first, Block *second);

/* Puts the blocks of another function before an instruction, which `last` then branches to; null
 * means that none does. Their entry block stays behind: all of it but the terminator must have
 * been moved before the instruction already. */
void cfg_splice_blocks(Module *module, Inst *before, Function *source, Block *last);

/* Leaves a loop header with only its phis, its OpLoopMerge and a branch to a new block that has the
 * rest. A loop that was its own continue target gets a separate one. */
void cfg_open_loop_header(Module *module, Block *header);

/* Puts a new block in front of this one. It takes over all edges but a back edge, with their phi
 * values, and the role of merge block. `structural` need only be current for the block's loop. */
Block *cfg_split_predecessors(Module *module, const Cfg *structural, Block *block);

/* Gives a loop a new continue target that nothing branches to. */
void cfg_detach_continue(Module *module, Block *header);

/* Phis */

/* What a phi takes from a predecessor, or `none`. */
Inst *cfg_phi_value(const Module *module, const Inst *phi, const Block *parent);

/* Appends pairs of value and parent. */
void cfg_extend_phi(Module *module, Inst *phi, Words pairs);

/* Makes the phis that name one block as a parent name another. */
void cfg_rename_parent(Module *module, const Block *from, const Block *to);

#endif
