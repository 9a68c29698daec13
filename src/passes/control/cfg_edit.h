/* The one module that edits terminators, merge instructions and the edges of phis. What
 * they are made into must keep to forms.h.
 *
 * Edits come in batches. Each costs no more than what it touches, and may leave unreachable blocks
 * and phis with the wrong parents behind. One cfg_remove_dead_branches or cfg_simplify after the
 * batch, linear in the function, makes it valid again. */
#ifndef SPVSLIM_PASSES_CONTROL_CFG_EDIT_H
#define SPVSLIM_PASSES_CONTROL_CFG_EDIT_H

#include "ir/ir.h"

/* False for a declaration, and where an instruction that we do not know may refer to its blocks,
 * or from outside to its values. Nothing below may be used on such a function. */
bool cfg_is_editable(Module *module, const Function *function);

#define BLOCKS_OF(vec) ((Blocks){(vec)->items, (vec)->count})

/* In a kernel, merge instructions are only hints. */
static inline bool cfg_is_structured(Module *module)
{
    return ir_has_capability(module, CapabilityShader);
}

/* The block's OpLoopMerge, or null. */
static inline Inst *cfg_loop_merge(const Block *block)
{
    Inst *merge = ir_merge_inst(block);

    return merge && merge->opcode == OpLoopMerge ? merge : NULL;
}

bool cfg_branches_to(const Block *source, const Block *target);

/* Where the block's conditional branch goes for this value of its condition. */
Block *cfg_target_if(const Module *module, const Block *block, bool condition);

/* Where it goes when it does not go to `target`. */
Block *cfg_other_target(const Module *module, const Block *block, const Block *target);

/* Null unless there is exactly one. */
Block *cfg_only_predecessor(Module *module, const Block *block);

/* The construct that the block's code is in: a selection's header is outside it, a loop's inside.
 */
static inline const Construct *cfg_scope_of(const Constructs *constructs, const Block *block)
{
    const Construct *construct = constructs_innermost(constructs, block);

    return construct && ir_merge_inst(block) && !cfg_loop_merge(block) ? construct->parent
                                                                       : construct;
}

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

/* The same, and joins the blocks that always run together, and drops trivial phis. */
void cfg_merge_blocks(Module *module, Function *function);

/* The same, and removes empty blocks, and constructs that are not needed. */
void cfg_simplify(Module *module, Function *function, uint32_t nesting_limit);

/* Branches */

/* Makes a conditional branch or a switch always go to one of its targets. */
void cfg_fold_branch(Module *module, Block *block, const Block *target);

/* Makes a selection, switch or loop header branch straight to its merge block. Its other
 * instructions stay. */
void cfg_remove_construct(Module *module, Block *header);

/* Makes the terminator an OpBranch, and leaves any merge instruction as it is. */
void cfg_set_branch(Module *module, Block *block, const Block *target);

/* Makes the block's edges to one target lead to another. */
void cfg_redirect(Module *module, const Block *block, const Block *from, const Block *to);

/* Makes an OpBranch `if (condition == when) {}`, and gives the empty arm. The branch's target
 * becomes the merge block, so it must have no such role yet. */
Block *cfg_insert_if(Module *module, Block *block, const Inst *condition, bool when);

/* Makes an OpBranch a selection between two arms that exist. */
void cfg_make_selection(Module *module, Block *block, const Inst *condition, const Block *if_true,
                        const Block *if_false, const Block *merge);

/* A break leaves one construct, so one from deeper stops at a merge block that ends in OpBranch.
 * This adds `if (came from one of the breakers) {}` there, and gives the empty arm to break from.
 * `others` are the remaining predecessors. */
Block *cfg_relay_break(Module *module, Block *block, Blocks breakers, Blocks others);

/* Makes an OpBranch a switch that has only a default: a construct to break from. */
void cfg_make_breakable(Module *module, Block *block, const Block *merge);

/* The same with a selector, and an empty case for each value below `case_count`. Those follow the
 * block in order. All of them, and the default, go where the block went. */
void cfg_make_switch(Module *module, Block *block, const Inst *selector, uint32_t case_count);

/* Gives a switch another selector of the same type, and one more case. That comes first, so as
 * not to stand in the way of a fall-through. */
void cfg_add_case(Module *module, const Block *block, const Inst *selector, uint32_t value,
                  const Block *target);

/* Makes a block that ends in OpBranch the header of a loop that is not continued yet, and gives
 * its continue target. */
Block *cfg_make_loop(Module *module, Block *block, const Block *merge);

/* For a loop of which its hints and promises no longer hold. */
void cfg_clear_loop_control(Module *module, const Block *header);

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

/* The same for the edges from some predecessors only, and with no change of role. */
Block *cfg_split_edges(Module *module, Blocks sources, Block *block);

/* Gives a loop a new continue target that nothing branches to. */
Block *cfg_detach_continue(Module *module, Block *header);

/* Phis */

/* What a phi takes from a predecessor, or `none`. */
Inst *cfg_phi_value(const Module *module, const Inst *phi, const Block *parent);

/* Appends pairs of value and parent. */
void cfg_extend_phi(Module *module, Inst *phi, Words pairs);

/* Makes the phis that name one block as a parent name another. */
void cfg_rename_parent(Module *module, const Block *from, const Block *to);

#endif
