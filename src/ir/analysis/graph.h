/* Directed graphs over numbered nodes, and their dominator trees. */
#ifndef SPVSLIM_IR_ANALYSIS_GRAPH_H
#define SPVSLIM_IR_ANALYSIS_GRAPH_H

#include <stdbool.h>

#include "base/vec.h"

#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t from, to;
} Edge;

typedef VEC(Edge) EdgeVec;

/* The edges that leave node n lead to targets[starts[n]] and on, up to starts[n + 1]. */
typedef struct {
    uint32_t *starts, *targets;
} Adjacency;

typedef struct {
    uint32_t node_count;
    Adjacency successors, predecessors; /* each in the order that the edges were given */
} Graph;

Graph graph_create(Arena *arena, uint32_t node_count, const EdgeVec *edges);

typedef struct {
    uint32_t parent; /* the immediate dominator; NO_NODE for the root and for the unreachable */
    uint32_t first;  /* its place in `preorder`; NO_NODE for the unreachable */
    uint32_t size;   /* how many nodes it dominates, itself included; they follow it in preorder */
    uint32_t rank;   /* its place in `forward`; NO_NODE for the unreachable */
} DominatorNode;

typedef struct {
    DominatorNode *nodes;
    uint32_t node_count;
    uint32_t reachable_count; /* the length of both orders */
    uint32_t *forward;        /* reverse postorder of the graph: only back edges run against it */
    uint32_t *preorder;       /* of the tree, with siblings in forward order */
} DominatorTree;

/* Nearly linear, and without recursion. It takes working memory from `scratch`, which must be
 * another arena, and gives it back. */
DominatorTree graph_dominators(const Graph *graph, uint32_t root, Arena *arena, Arena *scratch);

static inline bool dominators_reach(const DominatorTree *tree, uint32_t node)
{
    return node < tree->node_count && tree->nodes[node].first != NO_NODE;
}

/* A node dominates itself. An unreachable one neither dominates nor is dominated. */
static inline bool dominators_dominate(const DominatorTree *tree, uint32_t above, uint32_t below)
{
    return above < tree->node_count && dominators_reach(tree, below) &&
           tree->nodes[below].first - tree->nodes[above].first < tree->nodes[above].size;
}

#endif
