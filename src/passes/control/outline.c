#include "passes/control/outline.h"

void outline_note_merge(Outline *outline, Inst *merge)
{
    const Block *block = ir_operand_block(outline->module, merge, MERGE_BLOCK);

    if (block->index < outline->block_limit)
        outline->roles[block->index].as_merge = merge;
    if (merge->opcode != OpLoopMerge)
        return;
    block = ir_operand_block(outline->module, merge, LOOP_MERGE_CONTINUE_TARGET);
    if (block->index < outline->block_limit)
        outline->roles[block->index].as_continue = merge;
}

static void reach_labels(Outline *outline, const Inst *inst, BlockVec *reached)
{
    ir_for_each_id_operand (index, inst) {
        Block *target = ir_operand_block(outline->module, inst, index);
        if (target && bitset_add(&outline->marks, target->index))
            vec_push(&outline->module->scratch, reached, target);
    }
}

/* A header that nothing leads to may name any block as its merge, which then has no such role. */
static void note_merges(Outline *outline)
{
    BlockVec reached = {0};

    vec_push(&outline->module->scratch, &reached, outline->function->first_block);
    vec_for_each (block, &reached) {
        Inst *merge = ir_merge_inst(block);
        reach_labels(outline, block->last, &reached);
        if (merge) {
            reach_labels(outline, merge, &reached);
            outline_note_merge(outline, merge);
            outline->has_loose_merges = !outline->is_structured;
        }
    }
    vec_for_each (block, &reached)
        bitset_remove(&outline->marks, block->index);
}

Outline outline_create(Module *module, Function *function)
{
    /* Each loop may get a new continue target meanwhile. */
    uint32_t limit = 2 * function->block_limit;
    Outline outline = {.module = module,
                       .function = function,
                       .is_structured = cfg_is_structured(module),
                       .block_limit = limit,
                       .roles = ARENA_ARRAY(&module->scratch, BlockRoles, limit),
                       .marks = bitset_create(&module->scratch, limit)};

    note_merges(&outline);
    return outline;
}

static Inst *if_still_names(Inst *merge, uint32_t index, const Block *block)
{
    return merge && !ir_is_erased(merge) && merge->words[index] == block->label->id ? merge : NULL;
}

Inst *outline_as_merge(const Outline *outline, const Block *block)
{
    return if_still_names(outline->roles[block->index].as_merge, MERGE_BLOCK, block);
}

Inst *outline_as_continue(const Outline *outline, const Block *block)
{
    return if_still_names(outline->roles[block->index].as_continue, LOOP_MERGE_CONTINUE_TARGET,
                          block);
}

bool outline_is_exit(const Outline *outline, const Block *target)
{
    const Inst *loop = outline_as_continue(outline, target);

    return outline_as_merge(outline, target) || (loop && loop->block != target);
}

void outline_set_merge(Outline *outline, Block *header, const Block *merge, uint32_t control)
{
    Cursor cursor = ir_before(outline->module, header->last);
    Inst *inst = ir_merge_inst(header);

    if (inst)
        ir_set_operand(outline->module, inst, MERGE_BLOCK, merge->label->id);
    else
        inst = ir_emit(&cursor, OpSelectionMerge, NULL, WORDS(merge->label->id, control));
    outline_note_merge(outline, inst);
}

const BlockVec *outline_predecessors(Outline *outline, const Block *block)
{
    BlockVec *found = &outline->predecessors;

    found->count = 0;
    ir_for_each_use (use, outline->module, block->label)
        if (opcode_is(use->user->opcode, FAMILY_BRANCH) &&
            bitset_add(&outline->marks, use->user->block->index))
            vec_push(&outline->module->scratch, found, use->user->block);
    vec_for_each (predecessor, found)
        bitset_remove(&outline->marks, predecessor->index);
    return found;
}

/* Whether the block was marked. It no longer is. */
static bool take_mark(Outline *outline, const Block *block)
{
    bool was_marked = bitset_has(&outline->marks, block->index);

    bitset_remove(&outline->marks, block->index);
    return was_marked;
}

static void push_pair(Outline *outline, Id value, Id parent)
{
    vec_push(&outline->module->scratch, &outline->words, value);
    vec_push(&outline->module->scratch, &outline->words, parent);
}

static void repair_phi(Outline *outline, Inst *phi, const BlockVec *predecessors)
{
    Module *module = outline->module;

    outline->words.count = 0;
    vec_for_each (predecessor, predecessors)
        bitset_add(&outline->marks, predecessor->index);
    for (uint32_t at = 0; at < phi->count; at += 2)
        if (take_mark(outline, ir_operand_block(module, phi, at + 1)))
            push_pair(outline, phi->words[at], phi->words[at + 1]);
    if (outline->words.count == phi->count && phi->count == 2 * predecessors->count)
        return;
    vec_for_each (predecessor, predecessors)
        if (take_mark(outline, predecessor))
            push_pair(outline, ir_undef(module, phi->type)->id, predecessor->label->id);
    if (predecessors->count)
        ir_rewrite(module, phi, OpPhi, WORDS_OF(&outline->words));
    else
        ir_replace(module, phi, ir_undef(module, phi->type));
}

void outline_repair_phis(Outline *outline, const Block *block)
{
    if (!ir_next_phi(block->label))
        return;
    const BlockVec *predecessors = outline_predecessors(outline, block);
    ir_for_each_phi (phi, block)
        repair_phi(outline, phi, predecessors);
}

static void follow_branch(const Outline *outline, Spine *spine, const Inst *branch)
{
    bool leaves = false;

    ir_for_each_target (index, branch) {
        Block *target = ir_operand_block(outline->module, branch, index);
        if (target == spine->goal) {
            leaves = true;
        } else if (!outline_is_exit(outline, target)) {
            spine->forks |= spine->block && spine->block != target;
            spine->block = target;
        }
    }
    spine->exits += leaves;
    if (leaves && branch->opcode == OpBranchConditional && !spine->first_break)
        spine->first_break = branch->block;
}

void spine_step(const Outline *outline, Spine *spine)
{
    const Inst *merge = ir_merge_inst(spine->block);

    spine->last = spine->block;
    spine->block = NULL;
    if (merge && merge != spine->ignored)
        spine->block = ir_operand_block(outline->module, merge, MERGE_BLOCK);
    else
        follow_branch(outline, spine, spine->last->last);

    /* Only a module that skipped validation has a spine that runs in a circle. */
    spine->forks |= ++spine->length > outline->block_limit;
    if (spine->forks)
        spine->block = NULL;
}

Spine spine_of_arm(const Outline *outline, Block *target, const Block *goal)
{
    Spine spine = {.goal = goal, .exits = target == goal};

    if (!outline_is_exit(outline, target))
        spine.block = target;
    while (spine.block)
        spine_step(outline, &spine);
    return spine;
}
