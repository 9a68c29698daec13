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
    MOST_EXITS = 8192, /* in all copies together, which a phi must be able to list */
    MOST_PARTIAL_TRIPS = 16 * LOOP_MOST_TRIPS,
    LOOP_WORDS = 20,    /* the merge instruction, test, branches and labels of the least loop */
    CONSTANT_WORDS = 4, /* each copy may need a new one for its counter */
};

typedef struct {
    bool is_selective; /* leave to the driver, which has the hint, what would only grow */
    Budget budget;
} Unroller;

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

/* Whether the counter chooses a part of a local variable, which may then leave memory. */
static bool indexes_local_by_counter(const Loop *loop, const Inst *inst)
{
    StorageClass storage = type_storage_class(inst->type);

    if (ir_is_plain_chain(inst) &&
        (storage == StorageClassFunction || storage == StorageClassPrivate))
        for (uint32_t i = ACCESS_CHAIN_INDEXES; i < inst->count; i++)
            if (loop_decides(loop, ir_operand(loop->module, inst, i)))
                return true;
    return false;
}

/* Copies of straight code give the other passes much to work on. Copies of branches do so only if
 * the counter decides one or indexes a local, and copies of a loop that stays never. */
static bool gains_from_copies(const TripCopier *copier)
{
    const Loop *loop = copier->loop;
    bool has_branch = false;
    bool folds = false;

    vec_for_each (block, &copier->blocks) {
        if (block != loop->header && block != copier->test.block && ir_merge_inst(block)) {
            has_branch = true;
            folds = folds || cfg_loop_merge(block) ||
                    loop_decides(
                        loop, ir_operand(loop->module, block->last, BRANCH_CONDITIONAL_CONDITION));
        }
        ir_for_each_in_block (inst, block)
            folds = folds || indexes_local_by_counter(loop, inst);
    }
    return (folds || !has_branch) && !holds_loop_that_stays(loop, &copier->blocks);
}

/* Of so many whole trips, and what runs before the test in one more, in the place of the loop. */
static Cost weigh(const TripCopier *copier, uint32_t trips, int64_t saved)
{
    const Loop *loop = copier->loop;
    const Block *rest = cfg_target_if(loop->module, copier->test.block, !copier->test.leaves_if);
    int64_t words = 0;
    int64_t words_to_test = 0;
    int64_t copied = 0;

    ir_for_each_phi (phi, loop->header)
        saved += ir_word_count(phi);
    vec_for_each (block, &copier->blocks) {
        Cost cost = block_cost(block);
        words += cost.growth;
        copied += cost.copied;
        if (rest == loop->header || !cfg_dominates(loop->cfg, rest, block))
            words_to_test += cost.growth;
    }
    return (Cost){trips * (MAX(words - saved, 0) + CONSTANT_WORDS) + MAX(words_to_test - saved, 0) -
                      words,
                  trips * copied};
}

static bool afford(Unroller *unroller, const TripCopier *copier, uint32_t trips, Cost cost)
{
    const Loop *loop = copier->loop;

    if (cost.growth > 0 && unroller->is_selective && !gains_from_copies(copier))
        return false;
    return (uint64_t)cfg_predecessors(loop->cfg, loop->merge).count * (trips + 1) <= MOST_EXITS &&
           budget_spend(&unroller->budget, loop->module, loop->options->for_size, cost);
}

static LoopChange unroll_in_full(const Loop *loop, void *unroller)
{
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
    if ((cost.growth > 0 && !is_marked) || !afford(unroller, &copier, count.trips, cost))
        return LOOP_UNCHANGED;

    trip_copier_start(&copier);
    for (uint32_t trip = 0; trip < count.trips; trip++)
        trip_copier_copy(&copier, false);
    cfg_fold_branch(module, count.test.block,
                    cfg_target_if(module, count.test.block, count.test.leaves_if));
    cfg_clear_loop_control(module, loop->header);
    return trip_copier_finish(&copier);
}

/* The trip count says which of the copies leaves, so only that one keeps the test, and no trips
 * are left over. */
static LoopChange unroll_in_part(const Loop *loop, void *unroller)
{
    uint32_t factor = count_argument(loop->options);
    TripCount count;
    TripCopier copier;

    if (factor < 2 || !(loop_control(loop) & LoopControlUnrollMask) ||
        !loop_count_trips(loop, NULL, MOST_PARTIAL_TRIPS, &count))
        return LOOP_UNCHANGED;
    if (count.trips <= factor)
        return unroll_in_full(loop, unroller);
    if (!trip_copier_create(loop, count.test, true, &copier) ||
        !afford(unroller, &copier, factor, weigh(&copier, factor, 0)))
        return LOOP_UNCHANGED;

    trip_copier_start(&copier);
    for (uint32_t trip = 0; trip < factor; trip++)
        trip_copier_copy(&copier, trip == count.trips % factor);
    return trip_copier_finish(&copier);
}

void pass_unroll_loops(Module *module, const PassOptions *options)
{
    transform_loops(module, options, unroll_in_full, &(Unroller){0});
}

/* HLSL may need the copies to be legal, and an invariant output to be the same everywhere. */
void pass_unroll_loops_selectively(Module *module, const PassOptions *options)
{
    Unroller unroller = {!options->legalizes && !ir_has_invariant_output(module)};

    transform_loops(module, options, unroll_in_full, &unroller);
}

void pass_unroll_loops_partially(Module *module, const PassOptions *options)
{
    transform_loops(module, options, unroll_in_part, &(Unroller){0});
}
