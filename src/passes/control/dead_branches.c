/* Folds branches and erases what can then not be reached.
 *
 * One search from the entry block folds each branch before following it, so a nest of constant
 * conditions goes at once. Structure needs some blocks that execution does not: those are emptied
 * and kept. */
#include "passes/control/structure.h"

static void drop_default_cases(Structure *structure, Inst *branch)
{
    Module *module = structure->module;
    WordVec *kept = &structure->words;

    kept->count = 0;
    for (uint32_t start = 0, end = 0; start < branch->count; start = end) {
        end = ir_next_operand(branch, start) + 1;
        if (start == 0 || branch->words[end - 1] != branch->words[SWITCH_DEFAULT])
            for (uint32_t i = start; i < end; i++)
                vec_push(&module->scratch, kept, branch->words[i]);
    }
    if (kept->count == SWITCH_TARGET)
        cfg_fold_branch(module, branch->block, ir_operand_block(module, branch, SWITCH_DEFAULT));
    else if (kept->count != branch->count)
        ir_rewrite(module, branch, OpSwitch, WORDS_OF(kept));
}

/* A conditional branch further down the arm may rely on the merge block: it becomes the header. */
static void fold_selection(Structure *structure, Block *header, Block *target)
{
    const Block *merge = ir_operand_block(structure->module, ir_merge_inst(header), MERGE_BLOCK);
    Spine arm = spine_start(structure, target, merge);

    while (arm.block && !arm.first_break)
        spine_step(structure, &arm);
    ir_erase(structure->module, ir_merge_inst(header));
    cfg_set_branch(structure->module, header, target);
    if (arm.first_break || arm.forks)
        structure_set_merge(structure, arm.last, merge);
}

/* A loop must keep its back edge, taken or not. */
static bool drops_back_edge(const Module *module, const Inst *branch, const Block *target)
{
    const Inst *loop = cfg_loop_merge(cfg_other_target(module, branch->block, target));

    return loop && loop->words[MERGE_BLOCK] == target->label->id;
}

/* Whether a branch with no merge instruction chooses between this case and more of its own. It may
 * do so only while the block is a case. */
static bool is_fallen_into_by_choice(Structure *structure, const Block *target)
{
    Module *module = structure->module;

    ir_for_each_use (use, module, target->label) {
        const Inst *branch = use->user;
        if (branch->opcode == OpBranchConditional && !ir_merge_inst(branch->block) &&
            !structure_is_exit(structure, cfg_target_if(module, branch->block, true)) &&
            !structure_is_exit(structure, cfg_target_if(module, branch->block, false)))
            return true;
    }
    return false;
}

static bool needs_its_cases(Structure *structure, const Inst *branch)
{
    bool needs = false;

    ir_for_each_target (index, branch) {
        const Block *target = ir_operand_block(structure->module, branch, index);
        if (!structure_is_exit(structure, target) && structure_mark(structure, target))
            needs = needs || is_fallen_into_by_choice(structure, target);
    }
    ir_for_each_target (index, branch)
        structure->marks[ir_operand_block(structure->module, branch, index)->index] = false;
    return needs;
}

static void fold_choice(Structure *structure, Block *block)
{
    Module *module = structure->module;
    Inst *branch = block->last;

    if (branch->opcode == OpSwitch)
        drop_default_cases(structure, branch);

    Block *target = cfg_known_target(module, block);
    const Inst *merge = ir_merge_inst(block);
    if (!target || (branch->opcode == OpSwitch && merge && needs_its_cases(structure, branch)))
        return;
    if (!merge || merge->opcode == OpLoopMerge) {
        if (branch->opcode == OpSwitch || !drops_back_edge(module, branch, target))
            cfg_set_branch(module, block, target);
    } else if (branch->opcode == OpSwitch && merge->words[MERGE_BLOCK] != target->label->id) {
        cfg_fold_branch(module, block, target);
    } else {
        fold_selection(structure, block, target);
    }
}

void fold_branch(Structure *structure, Block *block)
{
    if (block->last->opcode != OpBranch && !structure->has_loose_merges)
        fold_choice(structure, block);
}

typedef struct {
    bool is_live;
    bool is_placed; /* whether it is in a continue construct is known */
    bool is_in_continue;
    bool is_kept; /* not live, but named by a merge instruction that is */
} Findings;

typedef struct {
    Structure *structure;
    Module *module;
    BlockVec live;
    Findings *of;              /* by block index */
    bool may_keep_unreachable; /* among the live blocks */
    InstVec dead;
} Search;

static inline void place(Search *search, const Block *block, bool is_in_continue)
{
    Findings *found = &search->of[block->index];

    if (!found->is_placed)
        found->is_in_continue = is_in_continue;
    found->is_placed = true;
}

static inline void reach(Search *search, Block *block, bool is_in_continue)
{
    if (search->of[block->index].is_live)
        return;
    place(search, block, is_in_continue);
    search->of[block->index].is_live = true;
    vec_push(&search->module->scratch, &search->live, block);
}

static void visit(Search *search, Block *block)
{
    Module *module = search->module;
    bool is_in_continue = search->of[block->index].is_in_continue;

    fold_branch(search->structure, block);

    const Inst *loop = cfg_loop_merge(block);
    if (loop) {
        Block *merge = ir_operand_block(module, loop, MERGE_BLOCK);
        const Block *continue_target = ir_operand_block(module, loop, LOOP_MERGE_CONTINUE_TARGET);
        place(search, merge, is_in_continue);
        place(search, continue_target, true);
        /* A continue construct must lead to its back edge, even past a loop that never ends. */
        if (is_in_continue)
            reach(search, merge, true);
        search->may_keep_unreachable |= is_in_continue;
        is_in_continue |= continue_target == block;
    }
    ir_for_each_target (index, block->last)
        reach(search, ir_operand_block(module, block->last, index), is_in_continue);
}

static inline bool claim(Search *search, const Block *block)
{
    Findings *found = &search->of[block->index];
    bool is_unclaimed = !found->is_live && !found->is_kept;

    found->is_kept |= is_unclaimed;
    return is_unclaimed;
}

static void keep_continue_target(Search *search, Block *target, const Block *header)
{
    Module *module = search->module;

    if (target->last->opcode != OpBranch ||
        target->last->words[BRANCH_TARGET_LABEL] != header->label->id) {
        cfg_set_branch(module, target, header);
        ir_for_each_phi (phi, header)
            cfg_extend_phi(module, phi, WORDS(phi->id, target->label->id));
    }
    /* A phi that takes itself needs no other value, and is seen to be trivial. */
    ir_for_each_use (use, module, target->label)
        if (use->user->opcode == OpPhi && use->user->block == header)
            ir_set_operand(module, use->user, ir_use_index(use) - 1, use->user->id);
}

static void keep_named_blocks(Search *search, const Block *header)
{
    Module *module = search->module;
    const Inst *merge = ir_merge_inst(header);

    if (!merge)
        return;
    if (merge->opcode == OpLoopMerge) {
        Block *target = ir_operand_block(module, merge, LOOP_MERGE_CONTINUE_TARGET);
        if (claim(search, target))
            keep_continue_target(search, target, header);
    }
    const Block *block = ir_operand_block(module, merge, MERGE_BLOCK);
    if (claim(search, block) && block->last->opcode != OpUnreachable)
        ir_rewrite(module, block->last, OpUnreachable, NO_WORDS);
}

/* The terminator goes at once, so that the block is nobody's predecessor. */
static void condemn(Search *search, const Block *block)
{
    Module *module = search->module;
    bool is_kept = search->of[block->index].is_kept;

    if (!is_kept)
        vec_push(&module->scratch, &search->dead, block->label);
    for (Inst *inst = ir_next(block->label); inst != block->last; inst = ir_next(inst))
        vec_push(&module->scratch, &search->dead, inst);
    if (!is_kept)
        ir_erase(module, block->last);
}

static void condemn_the_rest(Search *search)
{
    vec_for_each (block, &search->live)
        keep_named_blocks(search, block);
    ir_for_each_block (block, search->structure->function)
        if (!search->of[block->index].is_live)
            condemn(search, block);
}

static void undefine_live_uses(Search *search, const Inst *def)
{
    Module *module = search->module;

    ir_for_each_use (use, module, def) {
        Inst *user = use->user;
        if (ir_function_of(user) == search->structure->function &&
            search->of[user->block->index].is_live && ir_use_role(module, use) == ROLE_STRONG)
            ir_set_operand(module, user, ir_use_index(use), ir_undef(module, def->type)->id);
    }
}

/* Where execution never comes, a phi's values need not dominate it, so none may take its place. */
static void undefine_unreachable_phis(Module *module, Function *function)
{
    const Cfg *cfg = ir_cfg(module, function);

    ir_for_each_block (block, function)
        if (!cfg_is_reachable(cfg, block))
            ir_for_each_phi (phi, block)
                ir_replace(module, phi, ir_undef(module, phi->type));
}

void remove_dead_branches(Structure *structure)
{
    Module *module = structure->module;
    Arena *arena = &module->scratch;
    uint32_t limit = structure->function->block_limit;
    Search search = {structure, module, .of = ARENA_ARRAY(arena, Findings, limit)};

    vec_reserve(arena, &search.live, limit);
    reach(&search, structure->function->first_block, false);
    vec_for_each (block, &search.live)
        visit(&search, block);
    if (search.live.count < structure->function->block_count)
        condemn_the_rest(&search);
    if (structure->function->has_new_flow) {
        vec_for_each (block, &search.live) {
            structure_repair_phis(structure, block);
            if (ir_merge_inst(block))
                structure_note_merge(structure, ir_merge_inst(block));
        }
    }
    vec_for_each (inst, &search.dead)
        if (!ir_is_none(inst->type))
            undefine_live_uses(&search, inst);
    ir_erase_all(module, &search.dead);
    if (search.may_keep_unreachable)
        undefine_unreachable_phis(module, structure->function);
}

/* Then each reachable block has a path to it that only runs down the page, and all its dominators
 * are on that path. */
static bool is_reached_in_order(Module *module, const Function *function)
{
    Bitset reached = bitset_create(&module->scratch, function->block_limit);
    Bitset passed = bitset_create(&module->scratch, function->block_limit);

    bitset_add(&reached, function->first_block->index);
    ir_for_each_block (block, function) {
        bitset_add(&passed, block->index);
        if (bitset_has(&reached, block->index))
            ir_for_each_target (index, block->last) {
                uint32_t target = ir_operand_block(module, block->last, index)->index;
                if (bitset_add(&reached, target) && bitset_has(&passed, target))
                    return false;
            }
    }
    return true;
}

void order_blocks(Module *module, Function *function)
{
    if (is_reached_in_order(module, function))
        return;
    Blocks forward = ir_structural_cfg(module, function)->forward;
    for (uint32_t i = 1; i < forward.count; i++)
        ir_move_block(module, forward.items[i], forward.items[i - 1]);
}

void cfg_remove_dead_branches(Module *module, Function *function)
{
    if (function->first_block == function->last_block)
        return;
    Structure structure = structure_create(module, function, 0);
    remove_dead_branches(&structure);
    order_blocks(module, function);
}
