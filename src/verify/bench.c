/* A pair of runs counts if the original finishes, and the changed module either agrees with it or
 * is surely wrong. */
#include "verify/bench.h"

#include "base/text.h"
#include "verify/settings.h"

/* A changed module is taken never to end once its loops have gone round this much more often than
 * the original's. How long it takes says nothing, since a pass may add phis and copies. */
enum { MORE_ITERATIONS = 4, SPARE_ITERATIONS = 1000 };

/* It is given up, with no verdict, at this many times the cost. */
enum { MORE_COST = 32 };

static Side side_create(Arena *arena, Module *module)
{
    uint32_t goals = goal_of(module->id_limit, GOAL_BLOCK);

    return (Side){module, .machine_arena = arena_create(module->context),
                  .reached = bitset_create(arena, goals), .settled = bitset_create(arena, goals)};
}

void bench_create(Bench *bench, Module *original, Module *changed, const CompareOptions *options)
{
    *bench = (Bench){arena_create(original->context), arena_create(original->context), options};
    bench->lore = lore_of_module(original, &bench->arena);
    bench->sides[ORIGINAL] = side_create(&bench->arena, original);
    bench->sides[CHANGED] = side_create(&bench->arena, changed);
}

void bench_destroy(Bench *bench)
{
    for (SideName name = ORIGINAL; name < SIDES; name++)
        arena_clear(&bench->sides[name].machine_arena);
    arena_clear(&bench->run_arena);
    arena_clear(&bench->arena);
}

void bench_load(Bench *bench, const Input *input)
{
    arena_clear(&bench->run_arena);
    bench->input = *input;
    bench->has_run[ORIGINAL] = bench->has_run[CHANGED] = false;
    bench->world =
        (World){&bench->lore,          input->seed,
                input->data_seed,      bench->sides[ORIGINAL].entry->stage & STAGES_WITH_WORKGROUPS,
                input->shares_buffers, input->is_crowded};
    world_apply(&bench->world, &bench->run_arena, &input->settings);
    bench->cost += input->settings.count;
}

Machine *bench_machine(Bench *bench, SideName name)
{
    Side *side = &bench->sides[name];

    if (!side->machine || !machine_suits(side->machine, side->entry, &bench->world)) {
        arena_clear(&side->machine_arena);
        side->machine =
            machine_create(side->module, &side->machine_arena, side->entry, &bench->world);
        bench->cost += machine_cost(side->machine);
    }
    return side->machine;
}

static bool is_visible(const SlotSet *visible, Place place, uint64_t component)
{
    if (place.storage != StorageClassOutput)
        return true;
    if (place.naming == NAMED_BY_BUILT_IN)
        return slot_set_has_built_in(visible, place.first);
    return place.naming != NAMED_BY_LOCATION ||
           slot_set_has_component(visible, place.second & LOCATION_OF_PATCH, place.first,
                                  (uint32_t)component % LOCATION_COMPONENTS);
}

static void keep_visible(const SlotSet *visible, Writes *writes)
{
    uint32_t kept = 0;

    vec_for_each (write, writes)
        if (is_visible(visible, write.address.place, write.address.offset))
            writes->items[kept++] = write;
    writes->count = kept;
}

static const Trace *run(Bench *bench, SideName name, Launch launch)
{
    Side *side = &bench->sides[name];
    Trace *trace = &bench->traces[name];

    launch.entry = side->entry;
    launch.world = &bench->world;
    launch.settled = launch.settled ? launch.settled : &side->settled;
    *trace = machine_run(bench_machine(bench, name), &bench->run_arena, &launch);
    if (side->entry->stage & bench->options->stage_of_outputs)
        keep_visible(bench->options->visible_outputs, &trace->writes);
    bench->cost += trace->cost;
    bench->has_run[name] = true;
    return trace;
}

const Trace *bench_run(Bench *bench, SideName name, uint64_t cost_limit, Words path)
{
    Bitset settled = bench->sides[name].settled;

    settled.words =
        arena_copy(&bench->run_arena, settled.words, (settled.size / 64 + 1) * sizeof(uint64_t));
    vec_for_each (goal, &path)
        bitset_remove(&settled, goal);
    return run(bench, name, (Launch){.cost_limit = cost_limit, UINT64_MAX, &settled});
}

/* Always false. */
static bool discount(Bench *bench, const char *who, const char *reason)
{
    if (bench->obstacle && !bench->was_cut_short)
        return false;
    bench->obstacle =
        arena_printf(&bench->arena, "with seed %u, the %s %s", bench->input.seed, who, reason);
    bench->was_cut_short = bench->traces[ORIGINAL].ending == ENDING_TOO_COSTLY;
    return false;
}

static const char *describe_input(Bench *bench)
{
    const char *settings = settings_spell(&bench->run_arena, &bench->input.settings);
    Text text = text_create(&bench->run_arena);

    text_printf(&text, "seed %u", bench->input.seed);
    if (bench->input.shares_buffers)
        text_append(&text, " with one buffer at all bindings that may alias");
    if (*settings)
        text_printf(&text, " %s %s", bench->input.shares_buffers ? "and" : "with", settings);
    return text.chars;
}

/* Invocations that meet in memory may have done so in another order. */
static bool may_be_luck(const Trace *expected, const Trace *actual)
{
    return expected->depends_on_schedule || (expected->atomic_tally == actual->atomic_tally &&
                                             expected->atomic_order != actual->atomic_order);
}

bool bench_judge(Bench *bench, uint64_t cost_limit)
{
    Arena *arena = &bench->run_arena;
    const Trace *expected = &bench->traces[ORIGINAL], *actual = &bench->traces[CHANGED];

    if (!bench->has_run[ORIGINAL])
        bench_run(bench, ORIGINAL, cost_limit, NO_WORDS);
    if (expected->ending != ENDING_FINISHED)
        return discount(bench, "original", trace_ending(arena, expected));
    if (!bench->has_run[CHANGED])
        run(bench, CHANGED,
            (Launch){.cost_limit = MAX(2 * cost_limit, MORE_COST * expected->cost),
                     MORE_ITERATIONS * expected->iterations +
                         (uint64_t)SPARE_ITERATIONS * expected->width});
    if (actual->ending == ENDING_UNSUPPORTED || actual->ending == ENDING_TOO_COSTLY)
        return discount(bench, "changed module", trace_ending(arena, actual));

    const char *difference =
        actual->ending == ENDING_FINISHED
            ? trace_difference(arena, expected, actual)
            : arena_printf(arena, "only the changed module %s", trace_ending(arena, actual));
    if (difference && may_be_luck(expected, actual))
        return discount(bench, "original", "depends on the order in which its invocations run");
    if (difference)
        bench->difference =
            arena_printf(&bench->arena, "%s: %s", describe_input(bench), difference);
    bench->cost += expected->writes.count + expected->events.count;
    bench->runs++;
    return true;
}
