/* Removes empty blocks, by sending their predecessors straight on. Debug records do not count:
 * a block that has only those is empty. */
#include "ir/debug_info.h"
#include "passes/control/structure.h"

/* Sharing a merge block copies its phis' operands outward, which a deep nest would do over and
 * over. */
enum { MOST_SHARED_EDGES = 8 };

typedef struct {
    Structure *structure;
    Module *module;
    Block *target;
    BlockVec pending; /* its predecessors, past and present */
    InstVec removed;  /* what the target's phis may still name */
    Map values;       /* by phi: what it takes from the block in hand */
} Bypass;

static bool has_only_phis(const Block *block)
{
    if (block->last->opcode != OpBranch)
        return false;
    for (const Inst *inst = ir_prev(block->last); inst != block->label; inst = ir_prev(inst))
        if (inst->opcode != OpPhi && !ir_is_debug_info(inst))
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

static void remove_block(Bypass *bypass, Block *empty, const Block *dominator)
{
    Module *module = bypass->module;
    Cursor cursor = ir_before_terminator(module, dominator);

    ir_for_each_use (use, module, empty->label)
        if (opcode_is(use->user->opcode, FAMILY_BRANCH))
            ir_set_operand(module, use->user, ir_use_index(use), bypass->target->label->id);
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

/* A case may lead straight to the merge block of its switch, but to no other exit. */
static bool may_branch_to(const Structure *structure, const Block *source, const Block *target)
{
    if (source->last->opcode != OpSwitch || !structure->is_structured)
        return true;
    return ir_merge_inst(source)->words[MERGE_BLOCK] == target->label->id;
}

static void skip_plain_block(Bypass *bypass, Block *empty)
{
    Module *module = bypass->module;
    Block *source = cfg_only_predecessor(module, empty);

    if (!source || source == empty || ir_next_phi(empty->label) ||
        !may_branch_to(bypass->structure, source, bypass->target))
        return;
    EdgeMatch match = match_edges(bypass, source, empty);
    if (match == EDGE_DIFFERS)
        return;
    if (match == EDGE_IS_NEW)
        cfg_rename_parent(module, empty, source);
    remove_block(bypass, empty, source);
    if (source->last->opcode != OpSwitch) {
        fold_branch(bypass->structure, source);
        vec_push(&module->scratch, &bypass->pending, source);
    }
}

static bool can_share_exit(Bypass *bypass, const Block *empty, const Block *header)
{
    if (header->last->opcode != OpBranchConditional || cfg_loop_merge(header) ||
        !cfg_branches_to(header, empty) || structure_as_continue(bypass->structure, empty) ||
        !structure_is_exit(bypass->structure, bypass->target))
        return false;
    if (cfg_loop_merge(bypass->target)) /* this may be its back edge, of which there can be one */
        return false;
    ir_for_each_phi (phi, empty)
        if (ir_decoration(bypass->module, phi, DecorationNonUniform))
            return false;
    const BlockVec *sources = structure_predecessors(bypass->structure, empty);
    if (sources->count > MOST_SHARED_EDGES)
        return false;
    vec_for_each (source, sources)
        if (cfg_branches_to(source, bypass->target))
            return false;
    return true;
}

static void spread_phi(Bypass *bypass, Inst *phi, const Block *empty, const BlockVec *sources)
{
    Module *module = bypass->module;
    const Inst *value = cfg_phi_value(module, phi, empty);
    Id pairs[2 * MOST_SHARED_EDGES];
    uint32_t count = 0;

    vec_for_each (source, sources) {
        pairs[count++] = (value->block == empty ? cfg_phi_value(module, value, source) : value)->id;
        pairs[count++] = source->label->id;
    }
    cfg_extend_phi(module, phi, (Words){pairs, count});
}

/* `if (c) { ... }` right before an exit needs no construct: it is `if (!c) exit; ...`. */
static void share_exit(Bypass *bypass, Block *empty, Inst *merge)
{
    Module *module = bypass->module;
    const Block *header = merge->block;

    if (!can_share_exit(bypass, empty, header))
        return;
    if (cfg_only_predecessor(module, bypass->target)) {
        /* The empty block dominates the target, so its phis may be used beyond. */
        Cursor cursor = ir_after(module, bypass->target->label);
        if (ir_next_phi(bypass->target->label))
            return;
        for (Inst *phi = NULL; (phi = ir_next_phi(empty->label));)
            ir_move(&cursor, phi);
        for (Inst *record = NULL; (record = ir_next(empty->label)) != empty->last;)
            ir_move(&cursor, record);
    } else {
        const BlockVec *sources = structure_predecessors(bypass->structure, empty);
        ir_for_each_phi (phi, bypass->target)
            spread_phi(bypass, phi, empty, sources);
    }
    ir_erase(module, merge);
    remove_block(bypass, empty, header);
}

void remove_empty_blocks(Structure *structure, Block *target, TidyLevel level)
{
    Module *module = structure->module;
    Bypass bypass = {.structure = structure, .module = module, .target = target};
    const BlockVec *predecessors = structure_predecessors(structure, target);
    bool may_share = level == TIDY_SMALLEST && predecessors->count <= MOST_SHARED_EDGES;

    vec_for_each (predecessor, predecessors)
        if (predecessor != target && has_only_phis(predecessor))
            vec_push(&module->scratch, &bypass.pending, predecessor);
    vec_for_each (block, &bypass.pending) {
        Inst *merge = structure_as_merge(structure, block);
        if (block == target || !has_only_phis(block))
            continue;
        if (!structure_has_role(structure, block))
            skip_plain_block(&bypass, block);
        else if (merge && may_share)
            share_exit(&bypass, block, merge);
    }
    if (bypass.removed.count) {
        structure_repair_phis(structure, target);
        ir_erase_all(module, &bypass.removed);
    }
}
