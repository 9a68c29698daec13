/* Loop peeling: the first or last trips get a loop of their own, where that decides a branch.
 *
 *     for (i = 0; i < 9; i++) {              for (i = 0; i < 2; i++) { a; b; }
 *         if (i < 2) a;             =>       for (; i < 9; i++) { b; }
 *         b;
 *     }
 *
 * The trip count is a constant, so all invocations go from one loop to the other together. */
#include "passes/loops/loop_copy.h"
#include "passes/loops/trip_count.h"
#include "passes/passes.h"

enum { DEFAULT_THRESHOLD = 1000 };

typedef struct {
    Block *header;  /* of the selection that is decided */
    bool first;     /* its condition in the peeled trips */
    uint32_t trips; /* how many those are */
} Peel;

static bool is_within_threshold(const Loop *loop, const BlockVec *blocks)
{
    uint32_t threshold = loop->options->peeling_threshold;
    uint32_t count = 0;

    vec_for_each (block, blocks)
        ir_for_each_in_block (inst, block)
            count += !ir_is_debug_info(inst);
    return count <= (threshold ? threshold : DEFAULT_THRESHOLD);
}

static bool find_peel(const Loop *loop, const BlockVec *blocks, const TripCount *count, Peel *peel)
{
    vec_for_each (block, blocks) {
        peel->header = block;
        if (block->last->opcode == OpBranchConditional && ir_merge_inst(block) &&
            !cfg_loop_merge(block) &&
            loop_find_change(loop,
                             ir_operand(loop->module, block->last, BRANCH_CONDITIONAL_CONDITION),
                             count->trips, &peel->first, &peel->trips))
            return true;
    }
    return false;
}

/* Makes the copy leave after so many trips, by a counter of its own. */
static void limit_trips(const LoopCopy *copy, const ExitTest *test, uint32_t trips)
{
    const Loop *loop = copy->loop;
    Module *module = loop->module;
    const Inst *zero = ir_const_uint(module, 0);
    const Block *latch = loop_copy_of(copy, loop->latch->label)->block;
    const Block *tester = loop_copy_of(copy, test->block->label)->block;
    Id next = ir_new_id(module);

    Cursor cursor = ir_after(module, loop_copy_of(copy, loop->header->label));
    const Inst *counter = ir_emit(
        &cursor, OpPhi, zero->type,
        WORDS(zero->id, loop_copy_of(copy, copy->preheader->label)->id, next, latch->label->id));
    cursor = ir_before_terminator(module, latch);
    ir_emit_as(&cursor, next, OpIAdd, zero->type, WORDS(counter->id, ir_const_uint(module, 1)->id));
    cursor = ir_before_terminator(module, tester);
    const Inst *condition =
        ir_emit(&cursor, test->leaves_if ? OpUGreaterThanEqual : OpULessThan, ir_type_bool(module),
                WORDS(counter->id, ir_const_uint(module, trips)->id));
    ir_set_operand(module, tester->last, BRANCH_CONDITIONAL_CONDITION, condition->id);
}

static LoopChange peel_loop(const Loop *loop, void *budget)
{
    Module *module = loop->module;
    TripCount count;
    Peel peel;

    if (loop_makes_promises(loop) || !loop_is_while_loop(loop, &count.test) ||
        !loop_count_trips(loop, NULL, LOOP_MOST_TRIPS, &count))
        return LOOP_UNCHANGED;
    const BlockVec blocks = loop_blocks(loop);
    if (!is_within_threshold(loop, &blocks) || !find_peel(loop, &blocks, &count, &peel) ||
        !loop_afford_copy(loop, &blocks, budget))
        return LOOP_UNCHANGED;

    const LoopCopy copy = loop_copy(loop, &blocks);
    Block *copied = loop_copy_of(&copy, peel.header->label)->block;
    loop_run_copy_first(&copy, true);
    limit_trips(&copy, &count.test, peel.trips);
    cfg_fold_branch(module, copied, cfg_target_if(module, copied, peel.first));
    cfg_fold_branch(module, peel.header, cfg_target_if(module, peel.header, !peel.first));
    return LOOP_CHANGED;
}

void pass_peel_loops(Module *module, const PassOptions *options)
{
    if (!ir_has_invariant_output(module))
        transform_loops(module, options, peel_loop, &(Budget){0});
}
