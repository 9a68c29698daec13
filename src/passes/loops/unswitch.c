/* Loop unswitching: a branch that every trip takes the same way is taken once, outside the loop.
 *
 *     for (...) {                            if (uniforms.fog)
 *         a;                                     for (...) { a; b; }
 *         if (uniforms.fog) b;      =>       else
 *     }                                          for (...) { a; }
 *
 * The condition must be the same in all invocations too, so that none part that ran together. */
#include "passes/loops/loop_copy.h"
#include "passes/passes.h"

enum { MOST_CONDITION_STEPS = 32 };

/* The condition may now be tested where it never was, so nothing in it may give poison. */
static bool is_plain_step(Module *module, const Inst *inst)
{
    switch (inst->opcode) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpLoad:
    case OpCompositeExtract:
    case OpBitcast:
    case OpBitwiseAnd:
    case OpBitwiseOr: return !(ir_effects(module, inst) & EFFECT_VOLATILE);
    default: return type_is(inst->type, T_BOOL | T_SCALAR) && ir_is_speculatable(module, inst);
    }
}

/* Rays that run together may have come through different shader records. */
static bool is_uniform_source(Module *module, const Inst *def)
{
    StorageClass storage = type_storage_class(def->type);

    if (def->opcode != OpVariable)
        return opcode_is(def->opcode, FAMILY_CONSTANT);
    return storage != StorageClassInput && storage != StorageClassShaderRecordBufferKHR &&
           ir_is_read_only(module, def);
}

/* Lists what the condition is computed from, each time before its operands. False unless it comes
 * of constants and uniforms alone, and the loop's share of it can move out. */
static bool trace_condition(const Loop *loop, Inst *condition, InstVec *steps)
{
    Module *module = loop->module;

    steps->count = 0;
    vec_push(&module->scratch, steps, condition);
    vec_for_each (step, steps) {
        if (!step->block && is_uniform_source(module, step))
            continue;
        if (!step->block || steps->count > MOST_CONDITION_STEPS || !is_plain_step(module, step) ||
            (loop_contains(loop, step) && !ir_is_speculatable(module, step)))
            return false;
        ir_for_each_id_operand (index, step)
            vec_push(&module->scratch, steps, ir_operand(module, step, index));
    }
    return !ir_is_fixed_constant(condition);
}

static Block *find_invariant_branch(const Loop *loop, const BlockVec *blocks, InstVec *steps)
{
    vec_for_each (block, blocks)
        if (block->last->opcode == OpBranchConditional && ir_merge_inst(block) &&
            !cfg_loop_merge(block) &&
            trace_condition(
                loop, ir_operand(loop->module, block->last, BRANCH_CONDITIONAL_CONDITION), steps))
            return block;
    return NULL;
}

static LoopChange unswitch(const Loop *loop, void *budget)
{
    Module *module = loop->module;
    const BlockVec blocks = loop_blocks(loop);
    InstVec steps = {0};
    Block *header = find_invariant_branch(loop, &blocks, &steps);

    if (!header || !loop_may_nest(loop, &blocks, 1) || !loop_can_close(loop, &blocks) ||
        !loop_afford_copy(loop, &blocks, budget))
        return LOOP_UNCHANGED;

    loop_close(loop, &blocks);
    Cursor cursor = ir_before_terminator(
        module, cfg_split_predecessors(module, loop->constructs->cfg, loop->header));
    for (uint32_t i = steps.count; i-- > 0;)
        if (loop_contains(loop, steps.items[i]))
            ir_move(&cursor, steps.items[i]);

    const LoopCopy copy = loop_copy(loop, &blocks);
    Block *copied = loop_copy_of(&copy, header->label)->block;
    loop_run_copy_if(&copy, steps.items[0]);
    cfg_fold_branch(module, copied, cfg_target_if(module, copied, true));
    cfg_fold_branch(module, header, cfg_target_if(module, header, false));
    return LOOP_CHANGED;
}

void pass_unswitch_loops(Module *module, const PassOptions *options)
{
    if (!ir_has_invariant_output(module))
        transform_loops(module, options, unswitch, &(Budget){0});
}
