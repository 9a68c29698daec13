/* Dominators against their definition, on seeded random graphs. */
#include "base/context.h"
#include "ir/analysis/graph.h"
#include "unit.h"

enum { GRAPHS = 2000, MOST_NODES = 14 };

static uint32_t next_random(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return *state >> 16;
}

/* The nodes that node 0 reaches without passing through `avoided`, as a bit set. */
static uint32_t reachable_without(const EdgeVec *edges, uint32_t avoided)
{
    uint32_t reached = avoided != 0;

    for (uint32_t round = 0; round < MOST_NODES; round++)
        vec_for_each (edge, edges)
            if ((reached >> edge.from & 1) && edge.to != avoided)
                reached |= 1U << edge.to;
    return reached;
}

static bool agrees_with_definition(const EdgeVec *edges, const DominatorTree *tree)
{
    uint32_t reachable = reachable_without(edges, NO_NODE);

    for (uint32_t above = 0; above < tree->node_count; above++) {
        uint32_t dominated = reachable & ~reachable_without(edges, above);
        for (uint32_t below = 0; below < tree->node_count; below++)
            if (dominators_dominate(tree, above, below) != (dominated >> below & 1))
                return false;
    }
    return true;
}

START_TEST(a_dominator_is_on_every_path)
{
    Context context;

    context_init(&context, NULL);
    for (uint32_t seed = 0; seed < GRAPHS; seed++) {
        Arena scratch = arena_create(&context);
        uint32_t state = seed;
        uint32_t nodes = 1 + next_random(&state) % MOST_NODES;
        EdgeVec edges = {0};
        for (uint32_t count = next_random(&state) % (3 * nodes); count > 0; count--) {
            uint32_t from = next_random(&state) % nodes;
            vec_push(&context.arena, &edges, (Edge){from, next_random(&state) % nodes});
        }
        Graph graph = graph_create(&context.arena, nodes, &edges);
        DominatorTree tree = graph_dominators(&graph, 0, &context.arena, &scratch);
        ck_assert_msg(agrees_with_definition(&edges, &tree), "seed %u", seed);
    }
    context_release(&context);
}
END_TEST

UNIT_SUITE(graph, a_dominator_is_on_every_path)
