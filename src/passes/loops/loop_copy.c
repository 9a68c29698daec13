#include "passes/loops/loop_copy.h"

bool loop_afford_copy(const Loop *loop, const BlockVec *blocks, Budget *budget)
{
    Cost total = {0};

    vec_for_each (block, blocks) {
        Cost cost = block_cost(block);
        total.growth += cost.growth;
        total.copied += cost.copied;
    }
    return budget_spend(budget, loop->module, loop->options->for_size, total);
}

LoopCopy loop_copy(const Loop *loop, const BlockVec *blocks)
{
    Module *module = loop->module;
    const Cfg *structural = loop->constructs->cfg;
    LoopCopy copy = {loop, cfg_split_predecessors(module, structural, loop->header)};
    BlockVec copied = {0};

    copy.preheader = cfg_split_predecessors(module, structural, loop->header);
    copy.exit = cfg_split_predecessors(module, structural, loop->merge);
    vec_push(&module->scratch, &copied, copy.preheader);
    vec_append(&module->scratch, &copied, blocks);
    vec_push(&module->scratch, &copied, copy.exit);

    vec_for_each (block, &copied)
        for (const Inst *inst = block->label; inst->block == block; inst = ir_next(inst))
            if (inst->id)
                map_at(&module->scratch, &copy.remap, inst->id)->number = ir_new_id(module);
    Cursor cursor = ir_after(module, copy.before->last);
    vec_for_each (block, &copied)
        for (const Inst *inst = block->label; inst->block == block; inst = ir_next(inst))
            ir_clone(&cursor, inst, &copy.remap);
    return copy;
}

/* Gives each phi of a block, for the edge from the copy's exit, the copy of a phi of `source`. */
static void extend_phis(const LoopCopy *copy, const Block *block, const Block *source)
{
    const Inst *value = source->label;

    ir_for_each_phi (phi, block) {
        value = ir_next_phi(value);
        cfg_extend_phi(
            copy->loop->module, phi,
            WORDS(loop_copy_of(copy, value)->id, loop_copy_of(copy, copy->exit->label)->id));
    }
}

void loop_run_copy_if(const LoopCopy *copy, const Inst *condition)
{
    cfg_make_selection(copy->loop->module, copy->before, condition,
                       loop_copy_of(copy, copy->preheader->label)->block, copy->preheader,
                       copy->loop->merge);
    extend_phis(copy, copy->loop->merge, copy->exit);
}

void loop_run_copy_first(const LoopCopy *copy, bool resumes)
{
    Module *module = copy->loop->module;

    cfg_set_branch(module, copy->before, loop_copy_of(copy, copy->preheader->label)->block);
    cfg_set_branch(module, loop_copy_of(copy, copy->exit->label)->block, copy->preheader);
    extend_phis(copy, copy->preheader, resumes ? copy->loop->header : copy->preheader);
}
