/* Each entry point gets seeds until enough runs have counted and no new blocks turn up, or until
 * its share of the effort is spent. A run counts if the original finishes it. */
#include "exec/compare.h"

#include "base/text.h"
#include "exec/exec.h"
#include "ir/ir.h"

enum {
    ENOUGH_RUNS = 18, /* once all blocks have been run */
    PATIENCE = 72,    /* otherwise: seeds in a row that reach nothing new */
    MOST_SEEDS = 400,
};

/* Each specialization decodes both modules again, so a large one gets fewer. The most, with the
 * defaults, shares no factor with the number of moods. */
enum {
    MOST_SPECIALIZATIONS = 13,
    IDS_TO_SPECIALIZE = 200 * 1000,
    CELLS_TO_SPECIALIZE = 500 * 1000
};

/* In steps, for each entry point. A module's ids earn more, which its entry points share. */
enum {
    RUN_LIMIT = 400 * 1000,
    EFFORT = 200 * 1000,
    MOST_EFFORT = 8 * EFFORT, /* for all entry points together */
    STEPS_PER_ID = 100,
    MOST_STEPS = 20 * 1000 * 1000, /* in both modules; then no further entry point is started */
    MOST_WASTE = 4,                /* times the run limit, for runs that do not count */
    SLOWDOWN = 4, /* a changed module is taken never to end once it is this much slower */
};

typedef struct {
    Module *module;
    Machine *machines[MOST_SPECIALIZATIONS];
} Side;

typedef struct {
    Context *context;
    Arena arena, run_arena;
    Side original, changed;
    World world;
    uint32_t specializations;
    uint64_t cells; /* of all the machines */
    uint64_t run_limit, effort, steps;
    Bitset blocks_run;
    Comparison result;
} Comparer;

/* The search for one entry point. */
typedef struct {
    const EntryPoint *original, *changed;
    uint32_t runs, last_useful_seed;
    uint64_t steps, wasted_steps;
    const char *obstacle; /* why the first run that did not count did not */
} Search;

static Trace run(Comparer *comparer, Side *side, const EntryPoint *entry, uint64_t limit)
{
    uint32_t choice = (comparer->world.seed - 1) % comparer->specializations;

    if (!side->machines[choice]) {
        side->machines[choice] =
            machine_create(side->module, &comparer->arena, world_specialization(choice));
        comparer->cells += machine_cell_count(side->machines[choice]);
        /* Choices first come up in order, so this keeps all that have been made. */
        if (choice > 0 && comparer->cells > CELLS_TO_SPECIALIZE && side == &comparer->original)
            comparer->specializations = choice + 1;
    }
    Trace trace =
        machine_run(side->machines[choice], &comparer->run_arena, entry, &comparer->world, limit);
    comparer->steps += trace.steps;
    return trace;
}

static void conclude(Comparer *comparer, Verdict verdict, const EntryPoint *entry,
                     const char *detail)
{
    if (verdict <= comparer->result.verdict)
        return;
    comparer->result.verdict = verdict;
    comparer->result.detail =
        arena_printf(&comparer->context->arena, "%s entry point \"%s\"%s",
                     enumerant_name(KindExecutionModel, entry->model), entry->name, detail);
}

static void note_obstacle(Comparer *comparer, Search *search, const char *who, const Trace *trace)
{
    search->wasted_steps += trace->steps;
    if (!search->obstacle)
        search->obstacle =
            arena_printf(&comparer->arena, ": no run counts; with seed %u, the %s %s",
                         comparer->world.seed, who, trace_ending(&comparer->arena, trace));
}

static void count_run(Comparer *comparer, Search *search, const Trace *trace)
{
    search->runs++;
    search->steps += trace->steps;
    comparer->result.runs++;
    vec_for_each (label, &trace->blocks) {
        if (bitset_add(&comparer->blocks_run, label)) {
            comparer->result.blocks_run++;
            search->last_useful_seed = comparer->world.seed;
        }
    }
}

static void try_seed(Comparer *comparer, Search *search)
{
    Arena *arena = &comparer->run_arena;
    Trace expected = run(comparer, &comparer->original, search->original, comparer->run_limit);

    if (expected.ending != ENDING_FINISHED) {
        note_obstacle(comparer, search, "original", &expected);
        return;
    }
    Trace actual = run(comparer, &comparer->changed, search->changed,
                       comparer->run_limit + SLOWDOWN * expected.steps);
    if (actual.ending == ENDING_UNSUPPORTED) {
        note_obstacle(comparer, search, "changed module", &actual);
        return;
    }
    count_run(comparer, search, &expected);

    const char *difference =
        actual.ending == ENDING_FINISHED
            ? trace_difference(arena, &expected, &actual)
            : arena_printf(arena, "only the changed module %s", trace_ending(arena, &actual));
    if (difference)
        conclude(comparer, VERDICT_DIFFERENT, search->original,
                 arena_printf(arena, ", seed %u: %s", comparer->world.seed, difference));
}

static bool wants_another_seed(const Comparer *comparer, const Search *search, uint32_t seed)
{
    const Comparison *result = &comparer->result;

    if (result->verdict == VERDICT_DIFFERENT || seed > MOST_SEEDS)
        return false;
    if (search->steps >= comparer->effort ||
        search->wasted_steps >= MOST_WASTE * comparer->run_limit)
        return false;
    return search->runs < ENOUGH_RUNS ||
           (result->blocks_run < result->blocks && seed <= search->last_useful_seed + PATIENCE);
}

static void compare_entry_point(Comparer *comparer, Search search)
{
    if (comparer->steps >
        MOST_STEPS + 2 * (uint64_t)STEPS_PER_ID * comparer->original.module->id_limit) {
        conclude(comparer, VERDICT_INCONCLUSIVE, search.original,
                 " was not run: those before it took all the steps that are allowed");
        return;
    }
    for (uint32_t seed = 1; wants_another_seed(comparer, &search, seed); seed++) {
        comparer->world.seed = seed;
        try_seed(comparer, &search);
        arena_clear(&comparer->run_arena);
    }
    if (search.runs == 0 && search.obstacle)
        conclude(comparer, VERDICT_INCONCLUSIVE, search.original, search.obstacle);
}

static uint32_t count_reachable_blocks(Module *module)
{
    const CallGraph *calls = ir_call_graph(module);
    uint32_t count = 0;

    ir_for_each_function (function, module)
        if (calls->stages[function->index])
            ir_for_each_block (block, function)
                count++;
    return count;
}

static void compare_entry_points(Comparer *comparer)
{
    HashSet changed = {0};

    vec_for_each (entry, ir_entry_points(comparer->changed.module))
        hash_set_add(&comparer->arena, &changed, entry_point_hash(entry), entry);
    vec_for_each (entry, ir_entry_points(comparer->original.module)) {
        Search search = {
            entry, hash_set_find(&changed, entry_point_hash(entry), entry_points_match, entry)};
        if (search.changed)
            compare_entry_point(comparer, search);
        else
            conclude(comparer, VERDICT_DIFFERENT, entry, " is missing");
    }
}

static uint32_t count_specializations(Module *module)
{
    if (!ir_module_may_have_decoration(module, DecorationSpecId))
        return 1;
    return MIN(2 + IDS_TO_SPECIALIZE / module->id_limit, MOST_SPECIALIZATIONS);
}

Comparison compare_modules(Module *original, Module *changed)
{
    uint32_t entry_count = ir_entry_points(original)->count;

    if (entry_count == 0)
        return (Comparison){VERDICT_INCONCLUSIVE, "there is no entry point to run"};

    uint64_t earned = (uint64_t)STEPS_PER_ID * original->id_limit / entry_count;
    Comparer comparer = {.context = original->context,
                         .arena = arena_create(original->context),
                         .run_arena = arena_create(original->context),
                         .original = {original},
                         .changed = {changed},
                         .specializations = count_specializations(original),
                         .run_limit = RUN_LIMIT + earned,
                         .effort = MIN(EFFORT, 1 + MOST_EFFORT / entry_count) + earned,
                         .result = {.blocks = count_reachable_blocks(original)}};
    comparer.world = world_for_module(original, &comparer.arena);
    comparer.blocks_run = bitset_create(&comparer.arena, original->id_limit);
    compare_entry_points(&comparer);
    arena_clear(&comparer.arena);
    return comparer.result;
}
