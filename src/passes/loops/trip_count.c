/* A trip count is found by running the loop's test on scalars, so it holds for any type, step
 * and comparison that folds exactly, and wraps as the device would. */
#include "passes/loops/trip_count.h"

#include "ir/fold.h"
#include "passes/control/cfg_edit.h"

Block *loop_latch(Module *module, const Construct *loop)
{
    const Cfg *structural = ir_structural_cfg(module, loop->entry->function);
    Blocks sources = cfg_predecessors(ir_cfg(module, loop->entry->function), loop->entry);

    vec_for_each (source, &sources)
        if (cfg_dominates(structural, loop->entry, source))
            return source;
    return NULL;
}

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
    const Block *header, *latch;
    Counter counters[MOST_COUNTERS];
    uint32_t counter_count;
    uint32_t steps, words; /* taken in this trip */
} Run;

static bool evaluate(Run *run, const Inst *inst, Scalar *value);

/* The value that all ways into the loop give a phi, or null. */
static Inst *initial_value(const Run *run, const Inst *phi)
{
    Inst *found = NULL;

    for (uint32_t at = 0; at < phi->count; at += 2) {
        if (phi->words[at + 1] == run->latch->label->id)
            continue;
        if (found && found->id != phi->words[at])
            return NULL;
        found = ir_operand(run->module, phi, at);
    }
    return found;
}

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
    const Inst *initial = phi->block == run->header ? initial_value(run, phi) : NULL;
    if (!initial || !evaluate(run, initial, value) || run->counter_count == MOST_COUNTERS)
        return false;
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
        if (!evaluate(run, cfg_phi_value(run->module, run->counters[i].phi, run->latch), &next[i]))
            return false;
    for (uint32_t i = 0; i < run->counter_count; i++)
        run->counters[i].value = next[i];
    return true;
}

static bool run_test(Run run, Inst *test, const Block *merge, TripCount *count)
{
    bool leaves_if = test->words[BRANCH_CONDITIONAL_TRUE_LABEL] == merge->label->id;

    *count = (TripCount){.test = test};
    for (; count->trips <= LOOP_MOST_TRIPS; count->trips++) {
        run.steps = run.words = 0;
        Scalar condition;
        if (!evaluate(&run, ir_operand(run.module, test, BRANCH_CONDITIONAL_CONDITION), &condition))
            return false;
        if ((condition.bits != 0) == leaves_if)
            return true;
        if (!run.counter_count || !advance(&run))
            return false;
        count->counting_words = run.words;
    }
    return false;
}

static bool is_test(const Cfg *cfg, const Block *exit, const Block *latch)
{
    return latch && exit->last->opcode == OpBranchConditional && cfg_dominates(cfg, exit, latch);
}

bool loop_count_trips(Module *module, const Construct *loop, TripCount *count)
{
    const Cfg *cfg = ir_cfg(module, loop->entry->function);
    Run run = {module, loop->entry, loop_latch(module, loop)};
    Blocks exits = cfg_predecessors(cfg, loop->merge);

    vec_for_each (block, &exits)
        if (is_test(cfg, block, run.latch) && run_test(run, block->last, loop->merge, count))
            return true;
    return false;
}

/* `for (i = a; i < b; i++)`, with the same b throughout: i comes to b before it can wrap. */
static bool counts_up(Module *module, const Constructs *constructs, const Construct *loop,
                      const Inst *test, const Block *latch)
{
    const Inst *condition = ir_operand(module, test, BRANCH_CONDITIONAL_CONDITION);
    const Inst *counter = ir_operand(module, condition, ULESS_THAN_OPERAND_1);
    const Inst *limit = ir_operand(module, condition, ULESS_THAN_OPERAND_2);
    uint64_t step = 0;

    if ((condition->opcode != OpULessThan && condition->opcode != OpSLessThan) ||
        test->words[BRANCH_CONDITIONAL_FALSE_LABEL] != loop->merge->label->id ||
        counter->opcode != OpPhi || counter->block != loop->entry ||
        (ir_is_in_block(limit) && construct_contains(constructs, loop, limit->block)))
        return false;
    const Inst *next = cfg_phi_value(module, counter, latch);
    return next->opcode == OpIAdd && next->words[IADD_OPERAND_1] == counter->id &&
           ir_int_value(ir_operand(module, next, IADD_OPERAND_2), &step) && step == 1;
}

bool loop_ends(Module *module, const Constructs *constructs, const Construct *loop)
{
    const Cfg *cfg = ir_cfg(module, loop->entry->function);
    const Block *latch = loop_latch(module, loop);
    Blocks exits = cfg_predecessors(cfg, loop->merge);
    TripCount count;

    vec_for_each (block, &exits)
        if (is_test(cfg, block, latch) && counts_up(module, constructs, loop, block->last, latch))
            return true;
    return loop_count_trips(module, loop, &count);
}
