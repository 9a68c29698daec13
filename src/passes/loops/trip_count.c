/* A trip count is found by running the loop's test on scalars, so it holds for any type, step
 * and comparison that folds exactly, and wraps as the device would. */
#include "passes/loops/trip_count.h"

#include "ir/fold.h"

enum {
    MOST_COUNTERS = 4,
    MOST_STEPS = 32, /* for one trip; this also bounds the recursion */
};

/* A phi of the header that the test depends on. */
typedef struct {
    const Inst *phi;
    Scalar value;
} Counter;

typedef struct {
    Module *module;
    const Loop *loop, *outer;
    Counter counters[MOST_COUNTERS];
    uint32_t counter_count;
    uint32_t steps, words; /* taken in this trip */
} Run;

static bool evaluate(Run *run, const Inst *inst, Scalar *value);

/* NOLINTBEGIN(misc-no-recursion): MOST_STEPS bounds it. */

/* Every counter is met in the first trip, as each trip evaluates the same instructions. */
static bool read_counter(Run *run, const Inst *phi, Scalar *value)
{
    for (uint32_t i = 0; i < run->counter_count; i++) {
        if (run->counters[i].phi == phi) {
            *value = run->counters[i].value;
            return true;
        }
    }
    const Loop *owner = phi->block == run->loop->header ? run->loop : run->outer;
    const Inst *initial =
        owner && phi->block == owner->header ? loop_initial_value(owner, phi) : NULL;
    if (!initial || !evaluate(run, initial, value) || run->counter_count == MOST_COUNTERS)
        return false;
    if (owner == run->loop)
        run->counters[run->counter_count++] = (Counter){phi, *value};
    return true;
}

static bool evaluate(Run *run, const Inst *inst, Scalar *value)
{
    Words ids = arguments_of(inst);
    Scalar arguments[MOST_ARGUMENTS] = {0};

    if (!type_is(inst->type, T_BOOL | T_INT | T_IEEE_FLOAT | T_SCALAR) || ++run->steps > MOST_STEPS)
        return false;
    *value = (Scalar){.width = MAX(type_width(run->module, inst->type), 1)};
    if (!inst->block)
        return ir_scalar_bits(inst, &value->bits);
    if (inst->opcode == OpPhi)
        return read_counter(run, inst, value);
    if (ids.count > MOST_ARGUMENTS || !effects_are_pure(ir_effects(run->module, inst)))
        return false;
    for (uint32_t i = 0; i < ids.count; i++)
        if (!evaluate(run, ir_def(run->module, ids.items[i]), &arguments[i]))
            return false;
    run->words += ir_word_count(inst);
    return scalar_evaluate(operation_of(inst), arguments, value) == OUTCOME_EXACT;
}

/* NOLINTEND(misc-no-recursion) */

static bool advance(Run *run)
{
    Scalar next[MOST_COUNTERS] = {0};

    for (uint32_t i = 0; i < run->counter_count; i++)
        if (!evaluate(run, cfg_phi_value(run->module, run->counters[i].phi, run->loop->latch),
                      &next[i]))
            return false;
    for (uint32_t i = 0; i < run->counter_count; i++)
        run->counters[i].value = next[i];
    return true;
}

static bool run_test(Run run, uint32_t most, TripCount *count)
{
    for (count->trips = count->counting_words = 0; count->trips <= most; count->trips++) {
        run.steps = run.words = 0;
        Scalar condition;
        if (!evaluate(&run, count->test.condition, &condition))
            return false;
        if ((condition.bits != 0) == count->test.leaves_if)
            return true;
        if (!run.counter_count || !advance(&run))
            return false;
        count->counting_words = run.words;
    }
    return false;
}

bool loop_exit_test(const Loop *loop, Block *exit, ExitTest *test)
{
    Module *module = loop->module;
    Blocks sources = cfg_predecessors(loop->cfg, exit);
    Block *block = exit->last->opcode == OpBranch && sources.count == 1 ? sources.items[0] : exit;

    if (block->last->opcode != OpBranchConditional || !loop->latch ||
        !cfg_dominates(loop->cfg, block, loop->latch) ||
        constructs_innermost(loop->constructs, block)->loop != loop->construct)
        return false;
    *test = (ExitTest){block, exit, ir_operand(module, block->last, BRANCH_CONDITIONAL_CONDITION),
                       cfg_target_if(module, block, true) == (block == exit ? loop->merge : exit)};
    return true;
}

bool loop_count_trips(const Loop *loop, const Loop *outer, uint32_t most, TripCount *count)
{
    Blocks exits = cfg_predecessors(loop->cfg, loop->merge);

    vec_for_each (exit, &exits)
        if (loop_exit_test(loop, exit, &count->test) &&
            run_test((Run){loop->module, loop, outer}, most, count))
            return true;
    return false;
}

bool loop_decides(const Loop *loop, const Inst *value)
{
    Run run = {loop->module, loop};

    return evaluate(&run, value, &(Scalar){0}) && run.counter_count && advance(&run);
}

bool loop_is_while_loop(const Loop *loop, ExitTest *test)
{
    Blocks exits = cfg_predecessors(loop->cfg, loop->merge);

    if (exits.count != 1 || !loop_exit_test(loop, exits.items[0], test) ||
        test->block != test->exit)
        return false;
    for (const Block *block = test->block; loop_contains(loop, block->label);
         block = cfg_immediate_dominator(loop->cfg, block)) {
        if (block == loop->latch || !loop_is_top_level(loop, block))
            return false;
        for (const Inst *inst = ir_next(block->label); inst != block->last; inst = ir_next(inst))
            if (inst->opcode != OpLoopMerge && !ir_is_debug_info(inst) &&
                !ir_is_removable(loop->module, inst))
                return false;
    }
    return true;
}

bool loop_find_change(const Loop *loop, const Inst *condition, uint32_t trips, bool *first,
                      uint32_t *change)
{
    Run run = {loop->module, loop};

    *change = 0;
    for (uint32_t trip = 0; trip < trips; trip++) {
        run.steps = 0;
        Scalar value;
        if (!evaluate(&run, condition, &value) || !advance(&run))
            return false;
        *first = trip ? *first : value.bits != 0;
        if ((value.bits != 0) == *first && *change)
            return false;
        if ((value.bits != 0) != *first && !*change)
            *change = trip;
    }
    return *change;
}

uint64_t loop_step_of(const Loop *loop, const Inst *phi)
{
    Module *module = loop->module;
    uint64_t step = 0;

    if (phi->opcode != OpPhi || phi->block != loop->header)
        return 0;
    const Inst *next = cfg_phi_value(module, phi, loop->latch);
    if ((next->opcode != OpIAdd && next->opcode != OpISub) ||
        next->words[IADD_OPERAND_1] != phi->id ||
        !ir_int_value(ir_operand(module, next, IADD_OPERAND_2), &step))
        return 0;
    return next->opcode == OpIAdd ? step : -step;
}

/* The same for a phi, or for its next value. */
static uint64_t step_of_counter(const Loop *loop, const Inst *counter)
{
    const Inst *phi = ir_operand(loop->module, counter, IADD_OPERAND_1);

    if (counter->opcode != OpIAdd && counter->opcode != OpISub)
        return loop_step_of(loop, counter);
    return loop_step_of(loop, phi) && cfg_phi_value(loop->module, phi, loop->latch) == counter
               ? loop_step_of(loop, phi)
               : 0;
}

/* Whether the test leaves when its operand at `side` is that far from the other. */
static bool leaves_at(const ExitTest *test, uint32_t side, Scalar limit, uint64_t distance)
{
    Scalar arguments[MOST_ARGUMENTS] = {limit, limit};
    Scalar result = {.width = 1};

    arguments[side].bits = truncate_to_width(limit.bits + distance, limit.width);
    return scalar_evaluate(test->condition->opcode, arguments, &result) == OUTCOME_EXACT &&
           (result.bits != 0) == test->leaves_if;
}

/* A counter wraps around, so it goes on until it lands where the test leaves. Steps of one land on
 * any limit. Longer ones cannot pass over a range that is as long as they are. */
static bool reaches_limit(const Loop *loop, const ExitTest *test, uint32_t side)
{
    const Inst *bound = ir_operand(loop->module, test->condition, 1 - side);
    Scalar limit = {.width = type_width(loop->module, bound->type)};
    uint64_t step = step_of_counter(loop, ir_operand(loop->module, test->condition, side));
    uint64_t stride =
        MIN(truncate_to_width(step, limit.width), truncate_to_width(-step, limit.width));

    if (!stride || loop_contains(loop, bound))
        return false;
    if (stride == 1 && leaves_at(test, side, limit, 0))
        return true;
    return ir_int_value(bound, &limit.bits) &&
           ((leaves_at(test, side, limit, 1) && leaves_at(test, side, limit, stride)) ||
            (leaves_at(test, side, limit, -UINT64_C(1)) && leaves_at(test, side, limit, -stride)));
}

static bool compares_integers(const Inst *inst)
{
    return inst->opcode >= OpIEqual && inst->opcode <= OpSLessThanEqual;
}

bool loop_ends(const Loop *loop)
{
    Blocks exits = cfg_predecessors(loop->cfg, loop->merge);
    TripCount count;

    vec_for_each (exit, &exits)
        if (loop_exit_test(loop, exit, &count.test) && compares_integers(count.test.condition) &&
            (reaches_limit(loop, &count.test, IEQUAL_OPERAND_1) ||
             reaches_limit(loop, &count.test, IEQUAL_OPERAND_2)))
            return true;
    return loop_count_trips(loop, NULL, LOOP_MOST_TRIPS, &count);
}
