/* A second version of a whole loop, to run instead of the original or before it. */
#ifndef SPVSLIM_PASSES_LOOPS_LOOP_COPY_H
#define SPVSLIM_PASSES_LOOPS_LOOP_COPY_H

#include "passes/control/growth.h"
#include "passes/loops/loop.h"

/* before -> preheader -> loop -> exit -> the old merge block. The middle three are copied. */
typedef struct {
    const Loop *loop;
    Block *before, *preheader, *exit;
    Map remap;
} LoopCopy;

/* Takes the cost of a copy from the budget, if that has it. */
bool loop_afford_copy(const Loop *loop, const BlockVec *blocks, Budget *budget);

/* Nothing leads to the copy yet. */
LoopCopy loop_copy(const Loop *loop, const BlockVec *blocks);

static inline Inst *loop_copy_of(const LoopCopy *copy, const Inst *original)
{
    return ir_def(copy->loop->module, ir_remapped(&copy->remap, original->id));
}

/* Runs the copy where the condition is true, and the original where it is false. The loop must
 * have been closed before it was copied. */
void loop_run_copy_if(const LoopCopy *copy, const Inst *condition);

/* Runs the copy first. The original then starts afresh, or `resumes` the trip that the copy left.
 */
void loop_run_copy_first(const LoopCopy *copy, bool resumes);

#endif
