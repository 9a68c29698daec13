#include "passes/control/structure.h"

void structure_note_merge(Structure *structure, Inst *merge)
{
    const Block *block = ir_operand_block(structure->module, merge, MERGE_BLOCK);

    if (block->index < structure->block_limit)
        structure->roles[block->index].as_merge = merge;
    if (merge->opcode != OpLoopMerge)
        return;
    block = ir_operand_block(structure->module, merge, LOOP_MERGE_CONTINUE_TARGET);
    if (block->index < structure->block_limit)
        structure->roles[block->index].as_continue = merge;
}

static inline void reach_labels(Structure *structure, const Inst *inst, BlockVec *reached)
{
    ir_for_each_id_operand (index, inst) {
        Block *target = ir_operand_block(structure->module, inst, index);
        if (target && structure_mark(structure, target))
            vec_push(&structure->module->scratch, reached, target);
    }
}

/* A header that nothing leads to may name any block as its merge, which then has no such role. */
static void note_merges(Structure *structure)
{
    BlockVec reached = {0};

    vec_reserve(&structure->module->scratch, &reached, structure->block_limit + 1);
    vec_push(&structure->module->scratch, &reached, structure->function->first_block);
    vec_for_each (block, &reached) {
        Inst *merge = ir_merge_inst(block);
        reach_labels(structure, block->last, &reached);
        if (merge) {
            reach_labels(structure, merge, &reached);
            structure_note_merge(structure, merge);
            structure->spare_nesting -= structure->spare_nesting > 0;
            structure->has_loose_merges = !structure->is_structured;
        }
    }
    vec_for_each (block, &reached)
        structure->marks[block->index] = false;
}

void structure_admit_new_blocks(Structure *structure)
{
    Arena *arena = &structure->module->scratch;
    uint32_t needed = structure->function->block_limit;

    if (needed <= structure->block_limit)
        return;
    uint32_t limit = MAX(needed, 2 * structure->block_limit);
    BlockRoles *roles = ARENA_ARRAY(arena, BlockRoles, limit);
    for (uint32_t i = 0; i < structure->block_limit; i++)
        roles[i] = structure->roles[i];
    structure->roles = roles;
    structure->marks = ARENA_ARRAY(arena, bool, limit);
    structure->block_limit = limit;
}

Structure structure_create(Module *module, Function *function, uint32_t nesting_limit)
{
    Structure structure = {.module = module,
                           .function = function,
                           .is_structured = cfg_is_structured(module),
                           .spare_nesting = nesting_limit};

    structure_admit_new_blocks(&structure);
    note_merges(&structure);
    return structure;
}

bool structure_is_exit(const Structure *structure, const Block *target)
{
    const Inst *loop = structure_as_continue(structure, target);

    return structure_as_merge(structure, target) || (loop && loop->block != target);
}

void structure_set_merge(Structure *structure, Block *header, const Block *merge)
{
    Cursor cursor = ir_before(structure->module, header->last);
    Inst *inst = ir_merge_inst(header);

    if (inst)
        ir_set_operand(structure->module, inst, MERGE_BLOCK, merge->label->id);
    else
        inst = ir_emit(&cursor, OpSelectionMerge, NULL, WORDS(merge->label->id, 0));
    structure_note_merge(structure, inst);
}

const BlockVec *structure_predecessors(Structure *structure, const Block *block)
{
    BlockVec *found = &structure->predecessors;

    found->count = 0;
    ir_for_each_use (use, structure->module, block->label)
        if (opcode_is(use->user->opcode, FAMILY_BRANCH) &&
            structure_mark(structure, use->user->block))
            vec_push(&structure->module->scratch, found, use->user->block);
    vec_for_each (predecessor, found)
        structure->marks[predecessor->index] = false;
    return found;
}

/* Whether the block was marked. It no longer is. */
static bool take_mark(Structure *structure, const Block *block)
{
    bool was_marked = structure->marks[block->index];

    structure->marks[block->index] = false;
    return was_marked;
}

static void push_pair(Structure *structure, Id value, Id parent)
{
    vec_push(&structure->module->scratch, &structure->words, value);
    vec_push(&structure->module->scratch, &structure->words, parent);
}

static void repair_phi(Structure *structure, Inst *phi, const BlockVec *predecessors)
{
    Module *module = structure->module;

    structure->words.count = 0;
    vec_for_each (predecessor, predecessors)
        structure_mark(structure, predecessor);
    for (uint32_t at = 0; at < phi->count; at += 2)
        if (take_mark(structure, ir_operand_block(module, phi, at + 1)))
            push_pair(structure, phi->words[at], phi->words[at + 1]);
    if (structure->words.count == phi->count && phi->count == 2 * predecessors->count)
        return;
    vec_for_each (predecessor, predecessors)
        if (take_mark(structure, predecessor))
            push_pair(structure, ir_undef(module, phi->type)->id, predecessor->label->id);
    if (predecessors->count)
        ir_rewrite(module, phi, OpPhi, WORDS_OF(&structure->words));
    else
        ir_replace(module, phi, ir_undef(module, phi->type));
}

void structure_repair_phis(Structure *structure, const Block *block)
{
    if (!ir_next_phi(block->label))
        return;
    const BlockVec *predecessors = structure_predecessors(structure, block);
    ir_for_each_phi (phi, block)
        repair_phi(structure, phi, predecessors);
}

static void follow_branch(const Structure *structure, Spine *spine, const Inst *branch)
{
    bool leaves = false;

    ir_for_each_target (index, branch) {
        Block *target = ir_operand_block(structure->module, branch, index);
        if (target == spine->goal) {
            leaves = true;
        } else if (!structure_is_exit(structure, target)) {
            spine->forks |= spine->block && spine->block != target;
            spine->block = target;
        }
    }
    spine->exits += leaves;
    if (leaves && branch->opcode == OpBranchConditional && !spine->first_break)
        spine->first_break = branch->block;
}

void spine_step(const Structure *structure, Spine *spine)
{
    const Inst *merge = ir_merge_inst(spine->block);

    spine->last = spine->block;
    spine->block = NULL;
    if (merge && merge != spine->ignored)
        spine->block = ir_operand_block(structure->module, merge, MERGE_BLOCK);
    else
        follow_branch(structure, spine, spine->last->last);

    /* Only a module that skipped validation has a spine that runs in a circle. */
    spine->forks |= ++spine->length > structure->block_limit;
    if (spine->forks)
        spine->block = NULL;
}

Spine spine_start(const Structure *structure, Block *target, const Block *goal)
{
    return (Spine){.goal = goal,
                   .block = target == goal || structure_is_exit(structure, target) ? NULL : target,
                   .exits = target == goal};
}

void spine_finish(const Structure *structure, Spine *spine)
{
    while (spine->block)
        spine_step(structure, spine);
}

Spine spine_of_arm(const Structure *structure, Block *target, const Block *goal)
{
    Spine spine = spine_start(structure, target, goal);

    spine_finish(structure, &spine);
    return spine;
}
