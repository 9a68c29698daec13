/* Dominators by Lengauer and Tarjan's algorithm, in its simple form with path compression. Unlike
 * the iterative algorithms, it stays fast on deep nests and on blocks with many predecessors. */
#include "ir/analysis/graph.h"

/* A counting sort. The counts sit two places up, so that filling moves each start in place. */
Graph graph_create(Arena *arena, uint32_t node_count, const EdgeVec *edges)
{
    size_t start_count = (size_t)node_count + 2;
    uint32_t *leaving = ARENA_ARRAY(arena, uint32_t, 2 * start_count);
    uint32_t *entering = leaving + start_count;
    uint32_t *targets = arena_allocate(arena, 2 * sizeof *targets * edges->count);
    uint32_t *sources = targets + edges->count;

    vec_for_each (edge, edges) {
        leaving[edge.from + 2]++;
        entering[edge.to + 2]++;
    }
    for (uint32_t node = 2; node <= node_count; node++) {
        leaving[node] += leaving[node - 1];
        entering[node] += entering[node - 1];
    }
    vec_for_each (edge, edges) {
        targets[leaving[edge.from + 1]++] = edge.to;
        sources[entering[edge.to + 1]++] = edge.from;
    }
    return (Graph){node_count, {leaving, targets}, {entering, sources}};
}

/* A reachable node. These are numbered from 1 as the search finds them, and refer to each other by
 * that number, with 0 for none. */
typedef struct {
    uint32_t node;
    uint32_t parent;    /* in the search */
    uint32_t next_edge; /* to follow from it */
    uint32_t semi, dominator;
    uint32_t ancestor, best;         /* the compressed forest, and the least semi on the way up */
    uint32_t bucket, next_in_bucket; /* those whose semidominator it is */
} Vertex;

typedef struct {
    const Graph *graph;
    Vertex *vertices;
    uint32_t *numbers; /* by node */
    uint32_t *path;
    uint32_t count;
} Search;

static inline uint32_t discover(Search *search, uint32_t node, uint32_t parent)
{
    uint32_t number = ++search->count;

    search->numbers[node] = number;
    search->vertices[number] = (Vertex){.node = node,
                                        .parent = parent,
                                        .next_edge = search->graph->successors.starts[node],
                                        .semi = number,
                                        .best = number};
    return number;
}

/* Fills in the reverse postorder from its end, and returns where it starts. */
static uint32_t *search_depth_first(Search *search, uint32_t root, uint32_t *end)
{
    const Adjacency *successors = &search->graph->successors;

    for (uint32_t current = discover(search, root, 0); current;) {
        Vertex *vertex = &search->vertices[current];
        if (vertex->next_edge == successors->starts[vertex->node + 1]) {
            *--end = vertex->node;
            current = vertex->parent;
        } else {
            uint32_t target = successors->targets[vertex->next_edge++];
            if (!search->numbers[target])
                current = discover(search, target, current);
        }
    }
    return end;
}

static uint32_t least_semi_above(Search *search, uint32_t number)
{
    Vertex *vertices = search->vertices;
    uint32_t length = 0;

    for (uint32_t at = number; vertices[vertices[at].ancestor].ancestor; at = vertices[at].ancestor)
        search->path[length++] = at;
    while (length > 0) {
        Vertex *vertex = &vertices[search->path[--length]];
        const Vertex *ancestor = &vertices[vertex->ancestor];
        if (vertices[ancestor->best].semi < vertices[vertex->best].semi)
            vertex->best = ancestor->best;
        vertex->ancestor = ancestor->ancestor;
    }
    return vertices[number].best;
}

static uint32_t find_semidominator(Search *search, uint32_t number)
{
    const Adjacency *predecessors = &search->graph->predecessors;
    const Vertex *vertices = search->vertices;
    const uint32_t *starts = &predecessors->starts[vertices[number].node];
    uint32_t least = vertices[number].parent;

    if (starts[1] - starts[0] == 1)
        return least;
    for (uint32_t edge = starts[0]; edge < starts[1]; edge++) {
        uint32_t source = search->numbers[predecessors->targets[edge]];
        uint32_t semi = source > number ? vertices[least_semi_above(search, source)].semi : source;
        if (source && semi < least)
            least = semi;
    }
    return least;
}

static void find_dominators(Search *search, DominatorTree *tree)
{
    Vertex *vertices = search->vertices;

    for (uint32_t number = search->count; number > 1; number--) {
        Vertex *vertex = &vertices[number];
        Vertex *parent = &vertices[vertex->parent];
        vertex->dominator = vertex->semi = find_semidominator(search, number);

        /* Most have their parent, and then no vertex is in between to say otherwise. */
        if (vertex->semi != vertex->parent) {
            vertex->next_in_bucket = vertices[vertex->semi].bucket;
            vertices[vertex->semi].bucket = number;
        }
        vertex->ancestor = vertex->parent;
        for (; parent->bucket; parent->bucket = vertices[parent->bucket].next_in_bucket) {
            Vertex *waiting = &vertices[parent->bucket];
            uint32_t best = least_semi_above(search, parent->bucket);
            waiting->dominator = vertices[best].semi < waiting->semi ? best : vertex->parent;
        }
    }
    for (uint32_t number = 2; number <= search->count; number++) {
        Vertex *vertex = &vertices[number];
        if (vertex->dominator != vertex->semi)
            vertex->dominator = vertices[vertex->dominator].dominator;
        tree->nodes[vertex->node].parent = vertices[vertex->dominator].node;
    }
}

/* A dominator comes before what it dominates in forward order, so two sweeps lay the tree out. */
static void lay_out(DominatorTree *tree, uint32_t *next_child_place)
{
    for (uint32_t rank = tree->reachable_count; rank-- > 0;) {
        DominatorNode *node = &tree->nodes[tree->forward[rank]];
        node->rank = rank;
        node->size++;
        if (rank > 0)
            tree->nodes[node->parent].size += node->size;
    }
    for (uint32_t rank = 0; rank < tree->reachable_count; rank++) {
        uint32_t index = tree->forward[rank];
        DominatorNode *node = &tree->nodes[index];
        node->first = rank > 0 ? next_child_place[node->parent] : 0;
        if (rank > 0)
            next_child_place[node->parent] += node->size;
        next_child_place[index] = node->first + 1;
        tree->preorder[node->first] = index;
    }
}

DominatorTree graph_dominators(const Graph *graph, uint32_t root, Arena *arena, Arena *scratch)
{
    size_t count = graph->node_count;
    DominatorTree tree = {.nodes = arena_allocate(arena, count * sizeof(DominatorNode)),
                          .node_count = graph->node_count,
                          .forward = arena_allocate(arena, count * sizeof(uint32_t)),
                          .preorder = arena_allocate(arena, count * sizeof(uint32_t))};
    ArenaMark mark = arena_mark(scratch);
    Search search = {.graph = graph,
                     .vertices = arena_allocate(scratch, (count + 1) * sizeof(Vertex)),
                     .numbers = ARENA_ARRAY(scratch, uint32_t, count),
                     .path = arena_allocate(scratch, count * sizeof(uint32_t))};

    search.vertices[0] = (Vertex){.node = NO_NODE};
    for (size_t node = 0; node < count; node++)
        tree.nodes[node] = (DominatorNode){NO_NODE, NO_NODE, 0, NO_NODE};
    if (root < count) {
        tree.forward = search_depth_first(&search, root, tree.forward + count);
        tree.reachable_count = search.count;
        find_dominators(&search, &tree);
        lay_out(&tree, search.path);
    }
    arena_rewind(scratch, mark);
    return tree;
}
