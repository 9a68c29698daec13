/* Inputs come from three places, in turn:
 *
 *   - a fresh seed;
 *   - a variation of an input that has been of use, with other data and a few other knobs;
 *   - a try at a target, which is a goal that some input has missed. The input that came nearest
 *     gets one knob moved, and stays the base for further tries until another comes nearer.
 *
 * A try runs only the module whose goal it is, unless it finds something new. An input that ends in
 * undefined behaviour is repaired by the same moves. */
#include "verify/search.h"

#include "verify/moves.h"
#include "verify/settings.h"

enum {
    ENOUGH_RUNS = 14,
    ENOUGH_KERNEL_RUNS = 40,
    IDS_PER_RUN = 4,
    IDS_PER_KERNEL_RUN = 12,
    PATIENCE = 24, /* fresh seeds and variations in a row that reach nothing new */
    MOST_SEEDS = 400,
    MOST_TRIES = 48,   /* at one target, and as many again for each doubling of its weight */
    MOST_REPAIRS = 24, /* of one input */
    MOST_HITS = 6,
    TRIES_PER_TURN = 3,
};

/* In the units of a trace's cost. A module's ids earn more, which its entry points share. */
enum {
    EFFORT = 1000 * 1000,
    EFFORT_PER_ID = 6000,
    KERNEL_EFFORT_PER_ID = 2000,
    WORKGROUP_EFFORT = 14 * 1000 * 1000,
    MOST_ENTRY_POINTS = 8, /* that get the full effort */
    OVERTIME = 3,          /* times the effort, while the verdict is inconclusive */
    RUN_LIMIT = 2000 * 1000,
    RUNS_PER_EFFORT = 4,
};

typedef struct {
    SideName side;
    Miss miss;
    Input input;
    uint64_t cost;  /* of its run */
    uint64_t spent; /* on tries */
    Words path;     /* the goals that it reached */
    bool is_telling;
    bool is_stuck; /* all moves have been tried from this input */
    Suspects suspects;
    uint32_t cursor, tries, hits;
    uint32_t weight; /* how much code it guards */
} Target;

/* An input that has reached something new. */
typedef struct {
    Input input;
    Knobs parameters;
    uint64_t cost;
} Find;

typedef struct {
    Bench *bench;
    Coverage *coverage;
    Arena arena;
    uint64_t start, last_news, effort, run_limit; /* by the bench's cost */
    uint32_t first_run;
    Settings base;         /* of every fresh seed */
    uint32_t crowd_period; /* one input in so many is crowded; 0 for none */
    uint32_t seeds, variations, idle_turns;
    uint32_t next_constant; /* each specialization constant is varied once, in order */
    VEC(Target *) targets;
    Map targets_by_goal;
    VEC(Find) finds;
    uint64_t least_cost;    /* of those */
    Map probes;             /* digests of the inputs that have been tried on each side */
    Setting workgroup_size; /* if specialization has to give one; or zeroed */
    uint32_t slow_runs;
    Map accidents; /* instruction -> how often it has ended a run */
} Search;

static uint32_t runs_of(const Search *search)
{
    return search->bench->runs - search->first_run;
}

/* Once the verdict is in hand, a third of the effort without any news ends the search too. */
static bool has_time(const Search *search)
{
    uint64_t now = search->bench->cost;

    if (search->bench->difference)
        return false;
    if (!runs_of(search) || !coverage_suffices(search->coverage))
        return now - search->start < MAX(OVERTIME * search->effort, search->run_limit);
    return now - search->start < search->effort &&
           (runs_of(search) < ENOUGH_RUNS || now - search->last_news < search->effort / 3);
}

/* Many inputs make a run far longer without making it tell more. So the limit starts low. */
static uint64_t usual_limit(const Search *search)
{
    enum { STAGES = 3, SPREAD = 4 };
    uint64_t least = search->run_limit / SPREAD;

    if (search->finds.count == 0)
        return least << MIN(search->slow_runs, STAGES);
    return MAX(least, MIN(SPREAD * search->least_cost, least << STAGES));
}

static Input with_knob(Search *search, Input input, const Knob *knob, double number)
{
    input.settings =
        settings_with(&search->arena, &input.settings, (Setting){knob->setting.address, number});
    return input;
}

/* Learning from runs */

/* Whether a fault in it would probably have shown. */
static bool is_telling(const Trace *trace)
{
    return !trace->depends_on_schedule && trace_count_results(trace) > 0;
}

static uint32_t worth_of(const Search *search, const Target *target)
{
    bool is_new = !bitset_has(&search->bench->sides[target->side].reached, target->miss.goal);

    return is_new ? 1 + highest_bit(1 + (uint64_t)target->weight) : 1;
}

static bool has_tries(const Search *search, const Target *target)
{
    return target->tries < MOST_TRIES * worth_of(search, target);
}

static Target *target_for(Search *search, SideName side, Goal goal)
{
    MapValue *slot = map_at(&search->arena, &search->targets_by_goal, map_pair_key(side, goal));

    if (!slot->pointer) {
        Target *target = slot->pointer = ARENA_NEW(&search->arena, Target);
        *target = (Target){side,
                           {goal, .gap = INFINITY},
                           .weight = blocks_behind(search->bench->sides[side].module, goal)};
        vec_push(&search->arena, &search->targets, target);
    }
    return slot->pointer;
}

/* What the original computes, the changed module mostly computes too. But it may have lost a
 * choice. */
static bool is_choice(const Module *module, Goal goal)
{
    Opcode opcode = ir_def(module, goal / GOAL_KINDS)->opcode;

    return opcode == OpLabel || opcode == OpSelect;
}

static void learn_misses(Search *search, SideName side, bool tells)
{
    Bench *bench = search->bench;
    const Trace *trace = &bench->traces[side];
    Words path = NO_WORDS;

    vec_for_each (miss, &trace->misses) {
        if (!miss.sources || bitset_has(&trace->has_reached, miss.goal) ||
            bitset_has(&bench->sides[side].settled, miss.goal))
            continue;
        if (side == ORIGINAL && !is_choice(bench->sides[side].module, miss.goal))
            continue;
        Target *target = target_for(search, side, miss.goal);
        if (!has_tries(search, target) ||
            (tells == target->is_telling ? !miss_is_nearer(&miss, &target->miss) : !tells))
            continue;
        if (!path.items)
            path = (Words){arena_copy(&search->arena, trace->reached.items,
                                      trace->reached.count * sizeof(Goal)),
                           trace->reached.count};
        target->path = path;
        target->miss = miss;
        target->input = bench->input;
        target->cost = trace->cost;
        target->is_telling = tells;
        target->suspects = find_suspects(&trace->knobs, &miss);
        target->cursor = 0;
        target->is_stuck = false;
        bench->cost += trace->knobs.count;
    }
}

static bool has_news(const Search *search, SideName side, bool tells)
{
    const Side *known = &search->bench->sides[side];

    vec_for_each (goal, &search->bench->traces[side].reached)
        if (!bitset_has(tells ? &known->settled : &known->reached, goal))
            return true;
    return false;
}

static void keep_find(Search *search)
{
    const Trace *trace = &search->bench->traces[ORIGINAL];
    Find find = {search->bench->input, .cost = trace->cost};

    vec_for_each (knob, &trace->knobs)
        if (knob.purpose == PURPOSE_PARAMETER)
            vec_push(&search->arena, &find.parameters, knob);
    search->least_cost = search->finds.count ? MIN(search->least_cost, find.cost) : find.cost;
    vec_push(&search->arena, &search->finds, find);
}

/* Until a run tells, any specialization that gets further is kept for all inputs. */
static void adopt_specialization(Search *search)
{
    vec_for_each (setting, &search->bench->input.settings) {
        if (setting.address.place.naming != NAMED_BY_SPEC_ID || search->finds.count)
            continue;
        search->base = settings_with(&search->arena, &search->base, setting);
        vec_for_each (target, &search->targets)
            target->input.settings =
                settings_with(&search->arena, &target->input.settings, setting);
    }
}

static void judge(Search *search, uint64_t cost_limit)
{
    Bench *bench = search->bench;

    if (!bench_judge(bench, cost_limit) || bench->difference)
        return;
    bool tells = is_telling(&bench->traces[ORIGINAL]);
    if (has_news(search, ORIGINAL, tells) || has_news(search, CHANGED, tells)) {
        search->idle_turns = 0;
        search->last_news = bench->cost;
        if (tells) {
            adopt_specialization(search);
            keep_find(search);
        }
    }
    for (SideName side = ORIGINAL; side < SIDES; side++) {
        vec_for_each (goal, &bench->traces[side].reached) {
            if (bitset_add(&bench->sides[side].reached, goal) && side == CHANGED)
                coverage_add(search->coverage, goal);
            if (tells)
                bitset_add(&bench->sides[side].settled, goal);
        }
        learn_misses(search, side, tells);
    }
}

/* Repairs */

/* Its loops may just be too long. Returns false if there is nothing to shorten. */
static bool shrink(Search *search, Input *input, const Suspects *suspects)
{
    enum { FACTOR = 4 };
    bool has_shrunk = false;

    vec_for_each (knob, suspects) {
        if (!knob_is_specialized(&knob) && knob.setting.address.place.naming != NAMED_BY_BUILT_IN &&
            fabs(knob.setting.number) > FACTOR) {
            *input = with_knob(search, *input, &knob, floor(fabs(knob.setting.number) / FACTOR));
            has_shrunk = true;
        }
    }
    return has_shrunk;
}

/* What stands in the way of the input that is on the bench. */
static Target obstacle_of(const Search *search, SideName side)
{
    const Trace *trace = &search->bench->traces[side];
    Target obstacle = {side, trace->obstacle, search->bench->input, trace->cost};

    obstacle.suspects = find_suspects(&trace->knobs, &obstacle.miss);
    obstacle.miss.progress = trace->reached.count;
    return obstacle;
}

/* Leaves on the bench an input near the one that is there, with a run that finishes. Returns false
 * if it finds none. */
static bool repair(Search *search, SideName side, uint32_t tries)
{
    Bench *bench = search->bench;
    const Trace *trace = &bench->traces[side];
    Target obstacle = obstacle_of(search, side);
    bool is_slow = trace->ending == ENDING_TOO_COSTLY;

    for (; tries > 0 && trace->ending != ENDING_FINISHED && has_time(search); tries--) {
        Input input = obstacle.input;
        bool has_shrunk = is_slow && shrink(search, &input, &obstacle.suspects);
        if (!has_shrunk) {
            double number;
            const Knob *knob =
                next_move(&obstacle.suspects, &obstacle.miss, &obstacle.cursor, &number);
            if (!knob)
                return false;
            input = with_knob(search, input, knob, number);
        }
        bench_load(bench, &input);
        bench_run(bench, side, is_slow ? usual_limit(search) : search->run_limit, NO_WORDS);
        if (!is_slow && trace->reached.count > obstacle.miss.progress * 3 / 2)
            adopt_specialization(search);
        if (trace->ending == ENDING_TOO_COSTLY)
            tries = MIN(tries, has_shrunk ? 2 : 1 + tries / 4);
        if (has_shrunk || trace->reached.count > obstacle.miss.progress) {
            obstacle = obstacle_of(search, side);
            is_slow = trace->ending == ENDING_TOO_COSTLY;
        }
    }
    return trace->ending == ENDING_FINISHED;
}

/* Fresh seeds and variations */

static bool is_crowded(const Search *search, uint32_t turn)
{
    return search->crowd_period && turn % search->crowd_period == 0;
}

static void try_input(Search *search, const Input *input, uint32_t repairs)
{
    Bench *bench = search->bench;

    search->idle_turns++;
    bench_load(bench, input);
    judge(search, usual_limit(search));

    Ending ending = bench->traces[ORIGINAL].ending;
    if (ending != ENDING_FINISHED &&
        repair(search, ORIGINAL, ending == ENDING_TOO_COSTLY ? MIN(repairs, 2) : repairs))
        judge(search, search->run_limit);
    else
        search->slow_runs += ending == ENDING_TOO_COSTLY;
}

static void try_seed(Search *search)
{
    uint32_t seed = ++search->seeds;
    Input input = {seed, seed, .settings = search->base};

    if (search->workgroup_size.number && search->finds.count == 0) {
        static const double sizes[] = {128, 64, 256, 32};
        search->workgroup_size.number = sizes[seed % COUNT_OF(sizes)];
        input.settings = settings_with(&search->arena, &input.settings, search->workgroup_size);
    }
    input.shares_buffers = search->bench->lore.aliases.count > 1 && seed % 8 == 4;
    input.is_crowded = is_crowded(search, seed + 1);
    try_input(search, &input, search->finds.count ? MOST_REPAIRS / 8 : MOST_REPAIRS);
}

/* Of two, the cheaper. */
static const Find *choose_find(const Search *search, uint64_t *random)
{
    const Find *a = &search->finds.items[draw(random, search->finds.count)];
    const Find *b = &search->finds.items[draw(random, search->finds.count)];

    return a->cost <= b->cost ? a : b;
}

static bool has_constant_to_vary(const Search *search)
{
    const Knobs *knobs = search->finds.count ? &search->finds.items[0].parameters : NULL;

    return knobs && search->next_constant < knobs->count &&
           knob_is_specialized(&knobs->items[search->next_constant]);
}

static void try_variation(Search *search)
{
    uint64_t random = mix(++search->variations, 0);
    const Find *find = choose_find(search, &random);
    const Knobs *knobs = &find->parameters;
    Input input = find->input;

    input.data_seed = MOST_SEEDS + search->variations;
    input.is_crowded = is_crowded(search, search->variations);
    if (has_constant_to_vary(search) && search->variations % 2) {
        const Knob *knob = &knobs->items[search->next_constant++];
        input = with_knob(search, input, knob, vary_knob(knob, &search->bench->lore, random));
    } else {
        for (uint32_t count = 1 + draw(&random, 3); count > 0 && knobs->count; count--) {
            const Knob *knob = &knobs->items[draw(&random, knobs->count)];
            if (!knob_is_specialized(knob) || !has_constant_to_vary(search))
                input = with_knob(search, input, knob,
                                  vary_knob(knob, &search->bench->lore, mix(random, count)));
        }
    }
    try_input(search, &input, 0);
}

/* Targets */

/* A goal such as an early return is never reached in a run that tells. */
static bool is_achieved(const Search *search, const Target *target)
{
    return target->hits >= MOST_HITS ||
           bitset_has(&search->bench->sides[target->side].settled, target->miss.goal);
}

static bool is_open(const Search *search, const Target *target)
{
    return !target->is_stuck && has_tries(search, target) && !is_achieved(search, target);
}

/* The changed module's blocks decide the verdict, and it runs faster. */
static uint64_t delay_of(const Search *search, const Target *target)
{
    uint64_t worth = worth_of(search, target);

    return (target->spent + target->cost) * (target->side == CHANGED ? 4 : 16) / (worth * worth);
}

static Target *choose_target(const Search *search)
{
    Target *best = NULL;

    vec_for_each (target, &search->targets)
        if (is_open(search, target) && (!best || delay_of(search, target) < delay_of(search, best)))
            best = target;
    search->bench->cost += search->targets.count;
    return best;
}

static const Miss *miss_of(const Trace *trace, Goal goal)
{
    for (uint32_t i = 0; i < trace->misses.count; i++)
        if (trace->misses.items[i].goal == goal)
            return &trace->misses.items[i];
    return NULL;
}

static bool is_untried(Search *search, SideName side, const Input *input)
{
    uint64_t digest =
        mix(map_pair_key(input->seed, input->data_seed), side + 2U * input->is_crowded);

    vec_for_each (setting, &input->settings)
        digest += mix(address_key(&setting.address), encode_float(setting.number, FLOAT32));
    return map_at(&search->arena, &search->probes, map_key(digest))->number++ == 0;
}

/* Undefined behaviour in the changed module is mostly the original's too. That is checked only the
 * first few times at each instruction. */
static bool is_new_accident(Search *search, const Trace *trace)
{
    enum { CHECKS = 2 };

    return map_at(&search->arena, &search->accidents, (uintptr_t)trace->last)->number++ < CHECKS;
}

/* Returns its trace if it finished, but did not reach the goal in a telling way. */
static const Trace *probe(Search *search, Target *target, const Input *input)
{
    enum { GROWTH = 16, REPAIRS = 4 };
    Bench *bench = search->bench;
    SideName side = target->side;
    const Trace *trace = &bench->traces[side];
    uint64_t limit = GROWTH * target->cost + search->run_limit / GROWTH;

    if (!has_time(search) || !is_untried(search, side, input))
        return NULL;
    target->tries++;
    bench_load(bench, input);
    bench_run(bench, side, MIN(limit, search->run_limit), target->path);
    bool has_hit = bitset_has(&trace->has_reached, target->miss.goal);
    target->hits += has_hit;
    if (has_hit && trace->ending == ENDING_TOO_COSTLY && limit < search->run_limit)
        bench_run(bench, side, search->run_limit, NO_WORDS);
    if (trace->ending == ENDING_UNDEFINED && side == CHANGED && is_new_accident(search, trace))
        judge(search, search->run_limit);
    if (trace->ending != ENDING_FINISHED && !(has_hit && repair(search, side, REPAIRS)))
        return NULL;
    if (has_news(search, side, is_telling(trace)))
        judge(search, 2 * search->run_limit);
    else
        learn_misses(search, side, is_telling(trace));
    return has_hit && is_telling(trace) ? NULL : trace;
}

/* Moves a knob, and then again to where the outcome says that it should go. `miss` is the target's
 * own, or one on the way there. */
static const Trace *try_move(Search *search, Target *target, const Input *base, const Miss *miss,
                             Knob knob, double number)
{
    Input input = with_knob(search, *base, &knob, number);
    const Trace *trace = probe(search, target, &input);
    const Miss *after = trace ? miss_of(trace, miss->goal) : NULL;

    if (!after || !interpolate(&knob, miss, number, after, &number))
        return trace;
    input = with_knob(search, *base, &knob, number);
    return probe(search, target, &input);
}

/* A move has turned the run off the target's path at another branch. The other knobs of that
 * branch may bring it back. */
static void try_detour(Search *search, Target *target, Words path, const Trace *trace)
{
    enum { MOVES = 4 };
    const Miss *turn = NULL;

    for (uint32_t i = 0; i < path.count && !turn; i++)
        turn =
            bitset_has(&trace->has_reached, path.items[i]) ? NULL : miss_of(trace, path.items[i]);
    if (!turn || turn->goal / GOAL_KINDS == target->miss.goal / GOAL_KINDS)
        return;
    Miss miss = *turn;
    Input base = search->bench->input;
    Suspects suspects = find_suspects(&trace->knobs, &miss);
    uint32_t cursor = 0;
    double number;

    drop_suspect(&suspects, &vec_last(&base.settings).address);
    for (uint32_t i = 0; i < MAX(MOVES, suspects.count) && !is_achieved(search, target); i++) {
        const Knob *knob = next_move(&suspects, &miss, &cursor, &number);
        if (knob)
            try_move(search, target, &base, &miss, *knob, number);
    }
}

/* Where no knob is left to move, made-up results may still fall otherwise. */
static void try_target(Search *search, Target *target)
{
    enum { DATA_TRIES = 8 };
    Target before = *target;
    uint64_t start = search->bench->cost;
    double number;
    const Knob *knob = next_move(&before.suspects, &before.miss, &target->cursor, &number);

    if (knob) {
        const Trace *trace = try_move(search, target, &before.input, &before.miss, *knob, number);
        bool has_hit = trace && bitset_has(&trace->has_reached, before.miss.goal);
        if (has_hit ? before.is_telling : trace && !miss_of(trace, before.miss.goal))
            try_detour(search, target, before.path, trace);
    } else if (before.miss.sources & MADE_UP_SOURCE) {
        before.input.data_seed = MOST_SEEDS + ++search->variations;
        probe(search, target, &before.input);
        target->tries += MOST_TRIES / DATA_TRIES;
    } else {
        target->is_stuck = true;
    }
    target->spent += search->bench->cost - start;
}

/* Defaults are often no setting that a pipeline could have. Constants that share a SpecId get the
 * same value there, GLSL gives every workgroup the size 1, and no device has tiny matrices. */
static void replace_placeholders(Search *search, const Knobs *constants)
{
    enum { LEAST_MATRIX_SIDE = 8, USUAL_MATRIX_SIDE = 16 };
    Map largest = {0};

    for (uint32_t i = 0; i < constants->count; i++) {
        Setting *own = &constants->items[i].setting;
        MapValue *slot = map_at(&search->arena, &largest, map_key(address_key(&own->address)));
        if (!slot->pointer || own->number > ((const Setting *)slot->pointer)->number)
            slot->pointer = own;
    }
    vec_for_each (knob, constants) {
        Setting setting =
            *(const Setting *)map_get(&largest, map_key(address_key(&knob.setting.address)))
                 .pointer;
        if (world_setting(&search->bench->world, &setting.address))
            continue;
        if (knob.sizing == SIZES_MATRIX && setting.number < LEAST_MATRIX_SIDE)
            setting.number = USUAL_MATRIX_SIDE;
        if (knob.sizing == SIZES_WORKGROUP && setting.number == 1)
            search->workgroup_size = setting;
        if (setting.number != knob.setting.number)
            vec_push(&search->arena, &search->base, setting);
    }
}

/* Invocations that cooperate must all be there. But in a quad that parts, samples are undefined and
 * hide faults, so most fragments run alone. Any workgroup may have races. */
static uint32_t choose_crowd_period(Stages stage, bool cooperates)
{
    enum { NOW_AND_THEN = 4 };

    if (cooperates)
        return stage == STAGE_FRAGMENT ? NOW_AND_THEN : 1;
    return stage & STAGES_WITH_WORKGROUPS ? NOW_AND_THEN : 0;
}

static Search search_create(Bench *bench, Coverage *coverage, uint32_t entry_count)
{
    const Side *original = &bench->sides[ORIGINAL];
    Search search = {bench,       coverage,    arena_create(original->module->context),
                     bench->cost, bench->cost, .first_run = bench->runs};

    bench_load(bench, &(Input){.settings = bench->options->settings});
    const Machine *machine = bench_machine(bench, ORIGINAL);
    vec_append(&search.arena, &search.base, &bench->options->settings);
    replace_placeholders(&search, machine_knobs(machine));
    bool cooperates =
        machine_cooperates(machine) || machine_cooperates(bench_machine(bench, CHANGED));
    search.crowd_period = choose_crowd_period(original->entry->stage, cooperates);

    uint64_t fixed = cooperates && bench->world.is_kernel ? WORKGROUP_EFFORT : EFFORT;
    uint64_t per_id = bench->world.is_kernel ? KERNEL_EFFORT_PER_ID : EFFORT_PER_ID;
    uint64_t earned = per_id * original->module->id_limit / entry_count;
    search.effort = fixed * MIN(entry_count, MOST_ENTRY_POINTS) / entry_count + earned;
    search.run_limit = MAX(RUN_LIMIT, (fixed + earned) / RUNS_PER_EFFORT);
    return search;
}

/* Arithmetic needs more variety than branches do, if there is much of it or it is on indexes. */
static bool has_seen_enough(const Search *search)
{
    uint32_t ids = search->bench->sides[ORIGINAL].module->id_limit;
    uint32_t least = search->bench->world.is_kernel
                         ? MAX(ENOUGH_KERNEL_RUNS, ids / IDS_PER_KERNEL_RUN)
                         : MAX(ENOUGH_RUNS, ids / IDS_PER_RUN);

    return runs_of(search) >= least && !has_constant_to_vary(search) &&
           (search->coverage->reached == search->coverage->blocks ||
            search->idle_turns >= PATIENCE);
}

uint32_t search_inputs(Bench *bench, Coverage *coverage, uint32_t entry_count)
{
    Search search = search_create(bench, coverage, entry_count);

    for (uint32_t turn = 0; has_time(&search) && search.seeds < MOST_SEEDS; turn++) {
        if (turn % 2 && search.finds.count)
            try_variation(&search);
        else
            try_seed(&search);

        Target *target = NULL;
        for (uint32_t i = 0; i < TRIES_PER_TURN && turn > 1 && has_time(&search) &&
                             (target = choose_target(&search)) != NULL;
             i++)
            try_target(&search, target);
        if (!target && has_seen_enough(&search))
            break;
    }
    arena_clear(&search.arena);
    return runs_of(&search);
}
