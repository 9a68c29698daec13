/* Removes empty blocks, by sending their predecessors straight on, where forms.h allows it. Debug
 * records do not count: a block that has only those is empty. */
#include "ir/debug_info.h"
#include "passes/control/structure.h"

typedef struct {
    Structure *structure;
    Module *module;
    Block *target;
    BlockVec pending; /* its predecessors, past and present */
    InstVec removed;  /* what the target's phis may still name */
    Map values;       /* by phi: what it takes from the block in hand */
} Bypass;

static bool is_empty(const Block *block)
{
    if (block->last->opcode != OpBranch)
        return false;
    for (const Inst *inst = ir_prev(block->last); inst != block->label; inst = ir_prev(inst))
        if (!ir_is_debug_info(inst))
            return false;
    return true;
}

static bool is_phi_of(const Use *use, const Block *block)
{
    return use->user->opcode == OpPhi && use->user->block == block;
}

static Id value_beside(const Use *parent)
{
    return parent->user->words[ir_use_index(parent) - 1];
}

typedef enum { EDGE_IS_NEW, EDGE_AGREES, EDGE_DIFFERS } EdgeMatch;

/* What the target's phis would make of an edge from `source` that stood for the one from `empty`.
 * The labels' uses lead to the right operands, however wide the phis are. */
static EdgeMatch match_edges(Bypass *bypass, const Block *source, const Block *empty)
{
    Module *module = bypass->module;
    EdgeMatch match = EDGE_IS_NEW;

    ir_for_each_use (use, module, empty->label)
        if (is_phi_of(use, bypass->target))
            map_at(&module->scratch, &bypass->values, use->user->id)->number = value_beside(use);
    ir_for_each_use (use, module, source->label) {
        if (!is_phi_of(use, bypass->target))
            continue;
        if (map_get(&bypass->values, use->user->id).number != value_beside(use))
            return EDGE_DIFFERS;
        match = EDGE_AGREES;
    }
    return match;
}

/* A variable that changed on one path alone has no known value where the paths meet, unless a
 * later record gives it one. */
static void pass_record_on(Bypass *bypass, Inst *record)
{
    Module *module = bypass->module;
    Cursor cursor = ir_after_phis(module, bypass->target);

    ir_release_observer(module, record, DEBUG_RECORD_VALUE);
    ir_move(&cursor, record);
}

static void remove_block(Bypass *bypass, Block *empty, const Block *source)
{
    Module *module = bypass->module;
    Cursor cursor = ir_before_terminator(module, source);

    cfg_redirect(module, source, empty, bypass->target);
    ir_erase(module, empty->last);
    vec_push(&module->scratch, &bypass->removed, empty->label);
    for (Inst *inst = ir_next(empty->label), *next = NULL; inst->block == empty; inst = next) {
        next = ir_next(inst);
        if (ir_is_debug_inst(inst, DebugValue))
            pass_record_on(bypass, inst);
        else if (ir_is_debug_inst(inst, DebugDeclare) &&
                 ir_operand(module, inst, DEBUG_RECORD_VALUE)->block != empty)
            ir_move(&cursor, inst);
        else
            vec_push(&module->scratch, &bypass->removed, inst);
    }
}

static bool has_test(Structure *structure, const Block *loop_merge)
{
    const BlockVec *exits = structure_predecessors(structure, loop_merge);

    vec_for_each (exit, exits)
        if (exit->last->opcode != OpBranch)
            return true;
    return false;
}

/* `while (true) { if (c) break; ... }` is `while (!c) { ... }`. */
static bool can_become_test(const Bypass *bypass, const Block *selection)
{
    const Inst *loop = structure_as_merge(bypass->structure, bypass->target);

    return loop && loop->opcode == OpLoopMerge &&
           cfg_only_predecessor(bypass->module, selection) == loop->block &&
           !has_test(bypass->structure, bypass->target);
}

/* `if (c) continue; continue;` decides nothing. */
static bool is_twin(Bypass *bypass, const Block *other, const Block *empty)
{
    return is_empty(other) && cfg_branches_to(other, bypass->target) &&
           match_edges(bypass, other, empty) != EDGE_DIFFERS;
}

/* Whether the source may branch straight to the target. Its selection goes if it must for that. */
static bool clear_way(Bypass *bypass, const Block *source, const Block *empty)
{
    Module *module = bypass->module;
    Inst *merge = ir_merge_inst(source);
    bool is_selection = merge && merge->opcode == OpSelectionMerge;

    if (!bypass->structure->is_structured || (!merge && source->last->opcode == OpBranch))
        return true;
    /* A case goes there only with the default, and is then dropped: naga mistakes a shared label
     * for an empty case that falls through. */
    if (is_selection && merge->words[MERGE_BLOCK] == bypass->target->label->id)
        return source->last->opcode != OpSwitch ||
               source->last->words[SWITCH_DEFAULT] == empty->label->id ||
               source->last->words[SWITCH_DEFAULT] == merge->words[MERGE_BLOCK];
    if (source->last->opcode != OpBranchConditional)
        return false;
    Block *other = cfg_other_target(module, source, empty);
    if (other == bypass->target)
        return true;
    if (!is_selection || structure_as_merge(bypass->structure, other) != merge ||
        cfg_only_predecessor(module, other) != source)
        return false;
    if (is_twin(bypass, other, empty))
        vec_push(&module->scratch, &bypass->pending, other);
    else if (!can_become_test(bypass, source))
        return false;
    ir_erase(module, merge);
    return true;
}

static void skip_block(Bypass *bypass, Block *empty)
{
    Module *module = bypass->module;
    Block *source = cfg_only_predecessor(module, empty);

    if (!source || source == empty)
        return;
    EdgeMatch match = match_edges(bypass, source, empty);
    if (match == EDGE_DIFFERS || !clear_way(bypass, source, empty))
        return;
    if (match == EDGE_IS_NEW)
        cfg_rename_parent(module, empty, source);
    remove_block(bypass, empty, source);
    if (source->last->opcode != OpSwitch) {
        fold_branch(bypass->structure, source);
        vec_push(&module->scratch, &bypass->pending, source);
    }
}

static bool follows_empty_block(const Structure *structure, const Block *target)
{
    ir_for_each_use (use, structure->module, target->label)
        if (use->user->opcode == OpBranch && is_empty(use->user->block) &&
            !structure_has_role(structure, use->user->block))
            return true;
    return false;
}

void remove_empty_blocks(Structure *structure, Block *target)
{
    if (!follows_empty_block(structure, target))
        return;

    Module *module = structure->module;
    Bypass bypass = {.structure = structure, .module = module, .target = target};
    const BlockVec *predecessors = structure_predecessors(structure, target);

    vec_for_each (predecessor, predecessors)
        if (is_empty(predecessor))
            vec_push(&module->scratch, &bypass.pending, predecessor);
    vec_for_each (block, &bypass.pending)
        if (block != target && is_empty(block) && cfg_branches_to(block, target) &&
            !structure_has_role(structure, block))
            skip_block(&bypass, block);
    if (bypass.removed.count) {
        structure_repair_phis(structure, target);
        ir_erase_all(module, &bypass.removed);
    }
}
