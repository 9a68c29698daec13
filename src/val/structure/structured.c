/* Structured control flow, in time linear in the function.
 *
 * The specification defines each construct as a set of blocks, and nested sets are quadratic. But
 * once every header dominates its merge block, continue target and cases, the constructs form a
 * tree, and an edge can be judged by the innermost construct at each of its ends. */
#include "val/rules.h"

typedef struct {
    const Block *merge_of;   /* the header whose merge block this is */
    const Block *back_edge;  /* of a loop header: the block that branches back to it */
    const Block *falls_to;   /* of a case: the case that it falls through to */
    const Block *falls_from; /* and the reverse */
    bool is_announced;       /* an earlier merge instruction or choice named it */
} BlockFacts;

typedef struct {
    Validator *v;
    const Cfg *cfg; /* the structural one */
    const Constructs *constructs;
    BlockFacts *facts; /* by block index */
    BlockVec loop_headers;
} Flow;

static const char construct_names[][20] = {
    [CONSTRUCT_SELECTION] = "selection",
    [CONSTRUCT_SWITCH] = "switch",
    [CONSTRUCT_CASE] = "case",
    [CONSTRUCT_LOOP] = "loop",
    [CONSTRUCT_CONTINUE] = "continue construct",
};

static const char *spell_block(const Flow *flow, const Block *block)
{
    return val_spell_id(flow->v, block->label);
}

static Block *target_at(const Flow *flow, const Inst *inst, uint32_t index)
{
    return val_operand(flow->v, inst, index)->block;
}

static void check_merge_block(const Flow *flow, const Block *header, const Inst *merge)
{
    const Block *block = target_at(flow, merge, MERGE_BLOCK);
    BlockFacts *facts = &flow->facts[block->index];

    if (facts->merge_of)
        val_fail_at(flow->v, merge, NULL, "%s is already the merge block of %s",
                    spell_block(flow, block), spell_block(flow, facts->merge_of));
    facts->merge_of = header;
    if (merge->opcode == OpLoopMerge &&
        (block == header || block == target_at(flow, merge, LOOP_MERGE_CONTINUE_TARGET)))
        val_fail_at(flow->v, merge, NULL, "a loop's merge block cannot also be its %s",
                    block == header ? "header" : "continue target");
}

static void require_dominated(const Flow *flow, const Inst *inst, const Block *block,
                              const char *role)
{
    if (block == inst->block || !cfg_dominates(flow->cfg, inst->block, block))
        val_fail_at(flow->v, inst, NULL,
                    "the header %s must strictly dominate its %s %s, which can be reached "
                    "without passing through it",
                    spell_block(flow, inst->block), role, spell_block(flow, block));
}

static void check_header(const Flow *flow, const Block *header, const Inst *merge)
{
    require_dominated(flow, merge, target_at(flow, merge, MERGE_BLOCK), "merge block");
    if (merge->opcode == OpLoopMerge &&
        target_at(flow, merge, LOOP_MERGE_CONTINUE_TARGET) != header)
        require_dominated(flow, merge, target_at(flow, merge, LOOP_MERGE_CONTINUE_TARGET),
                          "continue target");
    if (header->last->opcode == OpSwitch)
        ir_for_each_target (index, header->last)
            require_dominated(flow, header->last, target_at(flow, header->last, index), "case");
}

/* A choice needs no merge block of its own if all ways but one lead somewhere already arranged. */
static void check_choice(const Flow *flow, const Block *block)
{
    const Inst *merge = ir_merge_inst(block);
    const Inst *branch = block->last;
    uint32_t new_targets = 0;

    if (merge)
        ir_for_each_id_operand (index, merge)
            flow->facts[target_at(flow, merge, index)->index].is_announced = true;
    if (branch->opcode == OpBranch)
        return;
    ir_for_each_target (index, branch) {
        BlockFacts *facts = &flow->facts[target_at(flow, branch, index)->index];
        new_targets += !facts->is_announced;
        facts->is_announced = true;
    }
    if ((new_targets > 1 || branch->opcode == OpSwitch) &&
        !(merge && merge->opcode == OpSelectionMerge))
        val_fail_at(flow->v, branch, NULL, "%s starts a selection, so it needs an OpSelectionMerge",
                    val_spell_opcode(branch));
}

/* The construct that a block is in, leaving aside the one that it heads. */
static const Construct *construct_around(const Flow *flow, const Block *block)
{
    const Construct *innermost = constructs_innermost(flow->constructs, block);

    return ir_merge_inst(block) ? innermost->parent : innermost;
}

static bool is_loop_header(const Block *block)
{
    return ir_merge_inst(block) && ir_merge_inst(block)->opcode == OpLoopMerge;
}

static void require_loop_header(const Flow *flow, const Block *from, const Block *header)
{
    if (!is_loop_header(header))
        val_fail_at(flow->v, from->last, NULL,
                    "the branch to %s closes a cycle, so that block must be a loop header",
                    spell_block(flow, header));
}

static void check_back_edge(const Flow *flow, const Block *from, const Block *header)
{
    const Inst *merge = ir_merge_inst(header);
    const Construct *source = constructs_innermost(flow->constructs, from);
    BlockFacts *facts = &flow->facts[header->index];

    require_loop_header(flow, from, header);
    if (facts->back_edge && facts->back_edge != from)
        val_fail_at(flow->v, from->last, NULL,
                    "the loop %s must have one back edge, but has one from %s and one from %s",
                    spell_block(flow, header), spell_block(flow, facts->back_edge),
                    spell_block(flow, from));
    facts->back_edge = from;

    const Block *continue_target = target_at(flow, merge, LOOP_MERGE_CONTINUE_TARGET);
    if (continue_target == header
            ? from != header
            : !source || source->kind != CONSTRUCT_CONTINUE || source->entry != continue_target)
        val_fail_at(flow->v, from->last, NULL,
                    "the back edge to %s must come from the end of its continue construct, %s",
                    spell_block(flow, header), spell_block(flow, continue_target));
}

static void note_fall_through(const Flow *flow, const Inst *branch, const Block *from,
                              const Block *to)
{
    const Block **falls_to = &flow->facts[from->index].falls_to;
    const Block **falls_from = &flow->facts[to->index].falls_from;

    if (*falls_to && *falls_to != to)
        val_fail_at(flow->v, branch, NULL, "the case %s falls through to both %s and %s",
                    spell_block(flow, from), spell_block(flow, *falls_to), spell_block(flow, to));
    if (*falls_from && *falls_from != from)
        val_fail_at(flow->v, branch, NULL, "the cases %s and %s both fall through to %s",
                    spell_block(flow, *falls_from), spell_block(flow, from), spell_block(flow, to));
    *falls_to = to;
    *falls_from = from;
}

static bool is_exit(const Construct *source, const Block *to)
{
    const Construct *loop = source->loop;

    return to == source->merge || (source->breakable && to == source->breakable->merge) ||
           (loop && (to == loop->merge || to == loop->continue_target));
}

static void check_forward_edge(const Flow *flow, const Block *from, const Block *to)
{
    const Construct *source = constructs_innermost(flow->constructs, from);
    const Construct *target = construct_around(flow, to);

    if (source == target || (source && is_exit(source, to)))
        return;
    if (source && target && target->kind == CONSTRUCT_CASE && target->entry == to) {
        if (from == target->parent->entry)
            return;
        if (source->kind == CONSTRUCT_CASE && source->parent == target->parent) {
            note_fall_through(flow, from->last, source->entry, to);
            return;
        }
    }
    if (target && (!source || construct_contains(flow->constructs, source, to)))
        val_fail_at(flow->v, from->last, NULL, "the branch to %s enters the %s at %s from outside",
                    spell_block(flow, to), construct_names[target->kind],
                    spell_block(flow, target->entry));
    val_fail_at(flow->v, from->last, NULL,
                "the branch to %s leaves the %s at %s, but is no merge, break or continue for it",
                spell_block(flow, to), construct_names[source->kind],
                spell_block(flow, source->entry));
}

static void check_edges(const Flow *flow, const Block *from)
{
    const DominatorNode *nodes = flow->cfg->dominators.nodes;

    ir_for_each_target (index, from->last) {
        const Block *to = target_at(flow, from->last, index);
        if (nodes[to->index].rank <= nodes[from->index].rank)
            check_back_edge(flow, from, to);
        else
            check_forward_edge(flow, from, to);
    }
}

/* Every way through a continue construct leads to the back edge, and only there may it be left. */
static void check_continue_block(const Flow *flow, const Block *block, const Construct *construct)
{
    const Construct *loop = construct->loop;
    bool is_in_own = cfg_dominates(flow->cfg, loop->continue_target, block) &&
                     loop->continue_target != loop->entry;
    bool is_last = flow->facts[loop->entry->index].back_edge == block;
    bool escapes = cfg_successors(flow->cfg, block).count == 0;

    ir_for_each_target (index, block->last) {
        const Block *to = target_at(flow, block->last, index);
        if (is_in_own && (is_last ? to != loop->merge && to != loop->entry : to == loop->merge))
            escapes = true;
    }
    if (escapes)
        val_fail_at(flow->v, block->last, NULL,
                    "a continue construct must run to its loop's back edge and end there, but "
                    "the block %s has another way on",
                    spell_block(flow, block));
}

/* A case that falls through is listed directly before its successor. The default has no place in
 * the list unless it shares a case's label, so falling into it counts as falling through it. */
static void check_case_order(const Flow *flow, const Inst *branch)
{
    const Block *unlisted = target_at(flow, branch, SWITCH_DEFAULT);
    const Block *previous = NULL;
    const Block *expected = NULL;

    ir_for_each_target (index, branch)
        if (index > SWITCH_DEFAULT && target_at(flow, branch, index) == unlisted)
            unlisted = NULL;
    ir_for_each_target (index, branch) {
        const Block *current = target_at(flow, branch, index);
        if (index == SWITCH_DEFAULT || current == previous)
            continue;
        if (expected && current != expected)
            break;
        previous = current;
        expected = flow->facts[current->index].falls_to;
        if (expected && expected == unlisted)
            expected = flow->facts[unlisted->index].falls_to;
    }
    if (expected)
        val_fail_at(
            flow->v, branch, NULL,
            "the case %s falls through to %s, so OpSwitch must list it directly before that",
            spell_block(flow, previous), spell_block(flow, expected));
}

/* What needs all edges to have been seen. */
static void check_in_construct(const Flow *flow, const Block *block, const Construct *construct)
{
    const Inst *merge = ir_merge_inst(block);
    uint32_t limit = flow->v->options->limits.control_flow_depth;

    if (construct->is_in_continue)
        check_continue_block(flow, block, construct);
    if (block->last->opcode == OpSwitch)
        check_case_order(flow, block->last);
    if (!merge)
        val_expect_within(flow->v, "--max-control-flow-nesting-depth", "the depth of control flow",
                          construct->depth, limit);
}

/* Orders all blocks by a search from a made-up root, which takes no edge into a loop header. */
static DominatorTree order_without_loops(const Flow *flow)
{
    const Cfg *cfg = flow->cfg;
    Arena *arena = flow->v->arena;
    uint32_t root = cfg->graph.node_count;
    EdgeVec edges = {0};

    ir_for_each_block (block, cfg->function) {
        Blocks successors = cfg_successors(cfg, block);
        vec_push(arena, &edges, (Edge){root, block->index});
        vec_for_each (successor, &successors)
            if (!is_loop_header(successor))
                vec_push(arena, &edges, (Edge){block->index, successor->index});
    }
    Graph graph = graph_create(arena, root + 1, &edges);
    return graph_dominators(&graph, root, arena, &flow->v->module->scratch);
}

/* Unreachable blocks are in no construct, but each of their cycles must still pass a
 * loop header. */
static void check_unreachable(const Flow *flow)
{
    const DominatorNode *nodes = order_without_loops(flow).nodes;

    ir_for_each_block (block, flow->cfg->function) {
        if (cfg_is_reachable(flow->cfg, block))
            continue;
        ir_for_each_target (index, block->last) {
            const Block *to = target_at(flow, block->last, index);
            if (nodes[to->index].rank <= nodes[block->index].rank)
                require_loop_header(flow, block, to);
        }
    }
}

static void check_loops_close(const Flow *flow)
{
    vec_for_each (block, &flow->loop_headers)
        if (cfg_is_reachable(flow->cfg,
                             target_at(flow, ir_merge_inst(block), LOOP_MERGE_CONTINUE_TARGET)) &&
            !flow->facts[block->index].back_edge)
            val_fail_at(flow->v, ir_merge_inst(block), NULL, "the loop %s has no back edge",
                        spell_block(flow, block));
}

void val_check_structured_flow(Validator *v, Function *function)
{
    Flow flow = {v, .facts = ARENA_ARRAY(v->arena, BlockFacts, function->block_limit)};

    ir_for_each_block (block, function) {
        if (ir_merge_inst(block))
            check_merge_block(&flow, block, ir_merge_inst(block));
        if (is_loop_header(block))
            vec_push(v->arena, &flow.loop_headers, block);
    }
    if (!val_has(v, CapabilityShader))
        return;

    flow.cfg = ir_structural_cfg(v->module, function);
    vec_for_each (block, &flow.cfg->forward) {
        if (ir_merge_inst(block))
            check_header(&flow, block, ir_merge_inst(block));
        check_choice(&flow, block);
    }
    flow.constructs = ir_constructs(v->module, function);
    vec_for_each (block, &flow.cfg->forward)
        check_edges(&flow, block);
    vec_for_each (block, &flow.cfg->forward)
        if (constructs_innermost(flow.constructs, block))
            check_in_construct(&flow, block, constructs_innermost(flow.constructs, block));
    if (flow.cfg->forward.count < function->block_count)
        check_unreachable(&flow);
    check_loops_close(&flow);
}
