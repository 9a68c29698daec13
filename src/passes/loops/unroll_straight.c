#include "passes/loops/unroll_straight.h"

#include "passes/control/cfg_edit.h"

/* Where a block leads while the loop goes on; null if that is not always the same place. */
static Block *next_in_line(const Module *module, const Construct *loop, const Block *block,
                           const Inst *test)
{
    if (block->last->opcode == OpBranch)
        return ir_operand_block(module, block->last, BRANCH_TARGET_LABEL);
    if (block->last != test || ir_merge_inst(block))
        return NULL;
    bool leaves_if_true = test->words[BRANCH_CONDITIONAL_TRUE_LABEL] == loop->merge->label->id;
    return ir_operand_block(module, test,
                            leaves_if_true ? BRANCH_CONDITIONAL_FALSE_LABEL
                                           : BRANCH_CONDITIONAL_TRUE_LABEL);
}

/* The blocks after the header, in the order that they run; none if the loop is not straight. */
static BlockVec find_line(Module *module, const Construct *loop, const Inst *test)
{
    BlockVec line = {0};

    ir_for_each_phi (phi, loop->entry)
        if (ir_decoration(module, phi, DecorationNonUniform))
            return line;
    for (Block *block = next_in_line(module, loop, loop->entry, test); block != loop->entry;
         block = next_in_line(module, loop, block, test)) {
        if (!block || block == loop->merge || ir_merge_inst(block) || ir_next_phi(block->label))
            return (BlockVec){0};
        vec_push(&module->scratch, &line, block);
    }
    return line;
}

typedef struct {
    Cursor cursor;
    const Block *header;
    BlockVec blocks;
    WordVec carried; /* what each phi of the header holds in the next trip */
    Map remap;       /* to the latest trip */
} Line;

static void copy_trip(Line *line)
{
    Module *module = line->cursor.module;
    uint32_t *carried = line->carried.items;

    ir_for_each_phi (phi, line->header)
        map_at(&module->scratch, &line->remap, phi->id)->number = *carried++;
    vec_for_each (block, &line->blocks) {
        for (const Inst *inst = ir_next(block->label); inst != block->last; inst = ir_next(inst)) {
            if (inst->id)
                map_at(&module->scratch, &line->remap, inst->id)->number = ir_new_id(module);
            ir_clone(&line->cursor, inst, &line->remap);
        }
    }
    carried = line->carried.items;
    ir_for_each_phi (phi, line->header)
        *carried++ =
            ir_remapped(&line->remap, cfg_phi_value(module, phi, vec_last(&line->blocks))->id);
}

bool unroll_straight_loop(Module *module, const Cfg *structural, const Construct *loop,
                          TripCount count)
{
    Line line = {.header = loop->entry, .blocks = find_line(module, loop, count.test)};

    if (!line.blocks.count)
        return false;
    const Block *landing = cfg_split_predecessors(module, structural, loop->entry);
    ir_for_each_phi (phi, landing)
        vec_push(&module->scratch, &line.carried, phi->id);
    line.cursor = ir_before_terminator(module, landing);
    for (uint32_t trip = 0; trip < count.trips; trip++)
        copy_trip(&line);

    const uint32_t *carried = line.carried.items;
    ir_for_each_phi (phi, loop->entry)
        ir_set_operand(module, phi, phi->count - 2U, *carried++); /* the landing's pair is last */
    cfg_fold_branch(module, count.test->block, loop->merge);
    return true;
}
