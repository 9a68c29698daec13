#include "ir/analysis/cfg.h"

typedef struct {
    Module *module;
    EdgeVec edges;
    uint32_t
        *last_source; /* by target: one more than the index of the last block to branch there */
} EdgeList;

static inline void add_edge_to(EdgeList *list, const Block *from, uint32_t to)
{
    if (list->last_source[to] == from->index + 1)
        return;
    list->last_source[to] = from->index + 1;
    vec_push(&list->module->scratch, &list->edges, (Edge){from->index, to});
}

static inline void add_edge(EdgeList *list, const Block *from, const Inst *inst, uint32_t index)
{
    const Block *to = ir_operand_block(list->module, inst, index);

    /* A target that is no block of this function is for the validator to report. */
    if (to && to->function == from->function)
        add_edge_to(list, from, to->index);
}

/* What the search takes first comes last in forward order. */
static void add_structural_edges(EdgeList *list, const Block *block)
{
    const Inst *merge = ir_merge_inst(block);

    if (merge)
        add_edge(list, block, merge, 0);
    if (merge && merge->opcode == OpLoopMerge)
        add_edge(list, block, merge, 1);
}

static void add_branch_edges(EdgeList *list, const Block *block)
{
    const Inst *terminator = block->last;
    uint32_t first = ir_first_target_index(terminator);

    for (uint32_t index = terminator->count; index-- > first;)
        if (kind_is_id(terminator->kinds[index]))
            add_edge(list, block, terminator, index);
}

static void copy_branch_edges(EdgeList *list, const Cfg *real, const Block *block)
{
    const Adjacency *successors = &real->graph.successors;

    for (uint32_t i = successors->starts[block->index]; i < successors->starts[block->index + 1];
         i++)
        add_edge_to(list, block, successors->targets[i]);
}

static Block **blocks_at(Arena *arena, const Cfg *cfg, const uint32_t *indexes, uint32_t count)
{
    Block **blocks = arena_allocate(arena, count * sizeof(Block *));

    for (uint32_t i = 0; i < count; i++)
        blocks[i] = cfg->blocks[indexes[i]];
    return blocks;
}

/* The structural one, if the real one is given. */
static Cfg *build(Module *module, Function *function, const Cfg *real)
{
    Arena *arena = &module->analyses;
    ArenaMark mark = arena_mark(&module->scratch);
    EdgeList list = {module, {0}, ARENA_ARRAY(&module->scratch, uint32_t, function->block_limit)};
    Cfg *cfg = ARENA_NEW(arena, Cfg);

    vec_reserve(&module->scratch, &list.edges, 2 * function->block_limit);
    cfg->function = function;
    cfg->blocks = ARENA_ARRAY(arena, Block *, function->block_limit);
    ir_for_each_block (block, function) {
        cfg->blocks[block->index] = block;
        if (real) {
            add_structural_edges(&list, block);
            copy_branch_edges(&list, real, block);
        } else {
            add_branch_edges(&list, block);
        }
    }
    uint32_t root = function->first_block ? function->first_block->index : NO_NODE;
    cfg->graph = graph_create(arena, function->block_limit, &list.edges);
    cfg->dominators = graph_dominators(&cfg->graph, root, arena, &module->scratch);

    uint32_t reachable = cfg->dominators.reachable_count;
    cfg->successors = blocks_at(arena, cfg, cfg->graph.successors.targets, list.edges.count);
    cfg->predecessors = blocks_at(arena, cfg, cfg->graph.predecessors.targets, list.edges.count);
    cfg->forward = (Blocks){blocks_at(arena, cfg, cfg->dominators.forward, reachable), reachable};
    cfg->preorder = (Blocks){blocks_at(arena, cfg, cfg->dominators.preorder, reachable), reachable};
    arena_rewind(&module->scratch, mark);
    return cfg;
}

const Cfg *ir_cfg(Module *module, Function *function)
{
    if (!function->cfg)
        function->cfg = build(module, function, NULL);
    return function->cfg;
}

static bool has_header(const Function *function)
{
    ir_for_each_block (block, function)
        if (ir_merge_inst(block))
            return true;
    return false;
}

const Cfg *ir_structural_cfg(Module *module, Function *function)
{
    ir_cfg(module, function);

    Cfg *cfg = function->cfg;
    if (!cfg->structural)
        cfg->structural = has_header(function) ? build(module, function, cfg) : cfg;
    return cfg->structural;
}
