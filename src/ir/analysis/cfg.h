/* A function's control-flow graph and its dominators.
 *
 * It is a snapshot. Editing a label, terminator or merge makes the next ir_cfg build a new one, at
 * a cost linear in the blocks; one in hand stays readable to the end of the pass, and takes blocks
 * made since for unreachable. */
#ifndef SPVSLIM_IR_ANALYSIS_CFG_H
#define SPVSLIM_IR_ANALYSIS_CFG_H

#include "ir/analysis/graph.h"
#include "ir/module.h"

typedef struct {
    Block **items;
    uint32_t count;
} Blocks;

/* The graph's nodes are block indexes. Two blocks have at most one edge in each direction. */
typedef struct Cfg {
    Function *function;
    Block **blocks; /* by index */
    Graph graph;
    DominatorTree dominators;
    Block **successors, **predecessors; /* the graph's targets, as blocks */
    Blocks forward;                     /* the reachable blocks in reverse postorder */
    Blocks preorder;                    /* the same in preorder of the dominator tree */

    struct Cfg *structural;        /* cached: ask ir_structural_cfg */
    struct Constructs *constructs; /* cached: ask ir_constructs */
} Cfg;

/* With the edges that execution can take: the one for SSA. */
const Cfg *ir_cfg(Module *module, Function *function);

/* With an edge from each header to its merge block and continue target as well: the one that the
 * rules of structured control flow speak of. Its forward order is the order of the source: a
 * construct's blocks come before its continue target, and those before its merge block. */
const Cfg *ir_structural_cfg(Module *module, Function *function);

/* The operand index of a terminator's first label. Each id operand from there on is a target. */
static inline uint32_t ir_first_target_index(const Inst *terminator)
{
    if (!opcode_is(terminator->opcode, FAMILY_BRANCH))
        return terminator->count;
    return terminator->opcode == OpBranch ? 0 : 1;
}

/* The operand index of each of a terminator's labels. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ir_for_each_target(index, terminator)                                                      \
    for (uint32_t index = ir_first_target_index(terminator); index < (terminator)->count; index++) \
        if (kind_is_id((terminator)->kinds[index]))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline Blocks cfg_neighbours(const Cfg *cfg, const Adjacency *adjacency, Block **targets,
                                    const Block *block)
{
    if (block->index >= cfg->graph.node_count)
        return (Blocks){NULL, 0};
    const uint32_t *starts = &adjacency->starts[block->index];
    return (Blocks){targets + starts[0], starts[1] - starts[0]};
}

static inline Blocks cfg_successors(const Cfg *cfg, const Block *block)
{
    return cfg_neighbours(cfg, &cfg->graph.successors, cfg->successors, block);
}

/* The unreachable ones included. */
static inline Blocks cfg_predecessors(const Cfg *cfg, const Block *block)
{
    return cfg_neighbours(cfg, &cfg->graph.predecessors, cfg->predecessors, block);
}

static inline bool cfg_is_reachable(const Cfg *cfg, const Block *block)
{
    return dominators_reach(&cfg->dominators, block->index);
}

/* In constant time. A block dominates itself; an unreachable one takes no part. */
static inline bool cfg_dominates(const Cfg *cfg, const Block *above, const Block *below)
{
    return dominators_dominate(&cfg->dominators, above->index, below->index);
}

/* Null for the entry block and for the unreachable. */
static inline Block *cfg_immediate_dominator(const Cfg *cfg, const Block *block)
{
    uint32_t parent =
        cfg_is_reachable(cfg, block) ? cfg->dominators.nodes[block->index].parent : NO_NODE;

    return parent == NO_NODE ? NULL : cfg->blocks[parent];
}

/* The block and all that it dominates, in preorder. */
static inline Blocks cfg_dominated(const Cfg *cfg, const Block *block)
{
    if (!cfg_is_reachable(cfg, block))
        return (Blocks){NULL, 0};
    const DominatorNode *node = &cfg->dominators.nodes[block->index];
    return (Blocks){cfg->preorder.items + node->first, node->size};
}

#endif
