/* What the loop passes share: a view of one structured loop, and the order to take them in. */
#ifndef SPVSLIM_PASSES_LOOPS_LOOP_H
#define SPVSLIM_PASSES_LOOPS_LOOP_H

#include "passes/control/cfg_edit.h"
#include "passes/pass.h"

/* A snapshot, like the CFG. It holds while other loops are changed, but for those inside it. */
typedef struct {
    Module *module;
    const Cfg *cfg;
    const Constructs *constructs;
    const Construct *construct;
    Block *header, *merge;
    Block *latch;               /* the block that has the back edge */
    const PassOptions *options; /* of the pass, for a loop that transform_loops offers */
} Loop;

/* For a function that has not been edited since the snapshots were taken. */
Loop loop_at(Module *module, const Cfg *cfg, const Constructs *constructs, Block *header);

static inline bool loop_contains(const Loop *loop, const Inst *inst)
{
    return ir_is_in_block(inst) &&
           construct_contains(loop->constructs, loop->construct, inst->block);
}

/* Whether no selection, switch or other loop inside the loop holds the block. */
bool loop_is_top_level(const Loop *loop, const Block *block);

static inline uint32_t loop_control(const Loop *loop)
{
    return cfg_loop_merge(loop->header)->words[LOOP_MERGE_LOOP_CONTROL];
}

/* Whether its control says something of its trips, which would not hold for other trips. */
static inline bool loop_makes_promises(const Loop *loop)
{
    return loop_control(loop) & ~(uint32_t)(LoopControlUnrollMask | LoopControlDontUnrollMask);
}

/* Header first, and each after its dominators. */
static inline BlockVec loop_blocks(const Loop *loop)
{
    return construct_blocks(loop->module, loop->constructs, loop->construct);
}

/* The value that all ways into the loop give a phi of its header, or null. */
Inst *loop_initial_value(const Loop *loop, const Inst *phi);

/* Whether its constructs may be put so many levels deeper. */
bool loop_may_nest(const Loop *loop, const BlockVec *blocks, uint32_t levels);

/* Puts the loop in loop-closed SSA form: what follows it takes its values through phis of the merge
 * block, so that a copy of the loop can supply them too. Not every value may go through a phi. */
bool loop_can_close(const Loop *loop, const BlockVec *blocks);
void loop_close(const Loop *loop, const BlockVec *blocks);

typedef enum {
    LOOP_UNCHANGED,
    LOOP_CHANGED,
    LOOP_CHANGED_DOMINANCE, /* so that ssa_restore_dominance must follow */
} LoopChange;

/* It may edit the loop, its merge block and the edges into it, as one batch of cfg_edit.h. */
typedef LoopChange LoopTransform(const Loop *loop, void *state);

/* Offers each loop to the transform, after those inside it and those that follow it. The loops
 * around one that changed wait for another round, which offers all again. */
void transform_loops(Module *module, const PassOptions *options, LoopTransform *transform,
                     void *state);

#endif
