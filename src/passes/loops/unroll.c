/* Unrolls loops that have a constant trip count: those marked Unroll, and those of one trip.
 *
 *     for (i = 0; i < 2; i++) {              for (;;) {
 *         if (a[i]) break;                       if (a[0]) break;  f(0);
 *         f(i);                     =>           if (a[1]) break;  f(1);
 *     }                                          break;
 *                                            }
 *
 * Each whole trip is copied in front of the loop, which is left to run up to its test and leave.
 * The loop around the copies is there only for their breaks. Partial unrolling makes it repeat. */
#include "passes/control/growth.h"
#include "passes/loops/trip_copier.h"
#include "passes/passes.h"

enum {
    MOST_EXITS = 8192,  /* in all copies together, which a phi must be able to list */
    LOOP_WORDS = 20,    /* the merge instruction, test, branches and labels of the least loop */
    CONSTANT_WORDS = 4, /* each copy may need a new one for its counter */
};

typedef struct {
    bool has_budget;
    int64_t budget, may_copy; /* in words */
} Unroller;

/* Copies of a loop that stays fold nothing. The driver still has the hint. */
static bool holds_loop_that_stays(const Loop *loop, const BlockVec *blocks)
{
    vec_for_each (block, blocks) {
        if (block == loop->header || !cfg_loop_merge(block))
            continue;
        const Loop inner = loop_at(loop->module, loop->cfg, loop->constructs, block);
        TripCount count;
        if (inner.construct->parent->loop == loop->construct &&
            (!(loop_control(&inner) & LoopControlUnrollMask) ||
             !loop_count_trips(&inner, loop, LOOP_MOST_TRIPS, &count)))
            return true;
    }
    return false;
}

typedef struct {
    int64_t growth, copied; /* in words */
} Cost;

/* Of so many whole trips, and what runs before the test in one more, in the place of the loop. */
static Cost weigh(const TripCopier *copier, uint32_t trips, int64_t saved)
{
    const Loop *loop = copier->loop;
    const Block *rest = cfg_target_if(loop->module, copier->test.block, !copier->test.leaves_if);
    int64_t words = 0;
    int64_t words_to_test = 0;
    int64_t copied = 0;

    vec_for_each (block, &copier->blocks) {
        int64_t block_words = ir_word_count(block->label);
        ir_for_each_in_block (inst, block) {
            block_words += code_words(inst);
            copied += ir_word_count(inst);
            saved += block == loop->header && inst->opcode == OpPhi ? ir_word_count(inst) : 0;
        }
        words += block_words;
        if (rest == loop->header || !cfg_dominates(loop->cfg, rest, block))
            words_to_test += block_words;
    }
    return (Cost){trips * (MAX(words - saved, 0) + CONSTANT_WORDS) + MAX(words_to_test - saved, 0) -
                      words,
                  trips * copied};
}

/* Takes the cost from the budgets, if they have it. */
static bool afford(Unroller *unroller, const Loop *loop, uint32_t trips, Cost cost)
{
    if (!unroller->has_budget) {
        unroller->budget = loop->options->for_size ? 0 : growth_budget(loop->module);
        unroller->may_copy = copy_budget(loop->module);
        unroller->has_budget = true;
    }
    if (cost.growth > unroller->budget || cost.copied > unroller->may_copy ||
        (uint64_t)cfg_predecessors(loop->cfg, loop->merge).count * (trips + 1) > MOST_EXITS)
        return false;
    unroller->budget -= MAX(cost.growth, 0);
    unroller->may_copy -= cost.copied;
    return true;
}

static LoopChange unroll_in_full(const Loop *loop, void *state)
{
    Unroller *unroller = state;
    Module *module = loop->module;
    bool is_marked = loop_control(loop) & LoopControlUnrollMask;
    TripCount count;
    TripCopier copier;

    if ((loop_control(loop) & LoopControlDontUnrollMask) ||
        !loop_count_trips(loop, NULL, is_marked ? LOOP_MOST_TRIPS : 1, &count) ||
        cfg_known_target(module, count.test.block) ||
        !trip_copier_create(loop, count.test, false, &copier))
        return LOOP_UNCHANGED;
    Cost cost = weigh(&copier, count.trips, LOOP_WORDS + count.counting_words);
    if (cost.growth > 0 &&
        (!is_marked || (!loop->options->legalizes && holds_loop_that_stays(loop, &copier.blocks))))
        return LOOP_UNCHANGED;
    if (!afford(unroller, loop, count.trips, cost))
        return LOOP_UNCHANGED;

    trip_copier_start(&copier);
    for (uint32_t trip = 0; trip < count.trips; trip++)
        trip_copier_copy(&copier, false);
    cfg_fold_branch(module, count.test.block,
                    cfg_target_if(module, count.test.block, count.test.leaves_if));
    cfg_clear_loop_control(module, loop->header);
    return trip_copier_finish(&copier);
}

void pass_unroll_loops(Module *module, const PassOptions *options)
{
    transform_loops(module, options, unroll_in_full, &(Unroller){0});
}
