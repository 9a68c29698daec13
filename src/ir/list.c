/* Keeps the instruction list, and the blocks and functions that are ranges of it.
 *
 * Structure follows from the instructions: a label starts a block, so inserting one splits a block
 * and removing one joins two. */
#include "ir/internal.h"

static void link_block(Block *block, Function *function, Block *prev)
{
    Block **forward = prev ? &prev->next : &function->first_block;

    function->has_dense_blocks &= !*forward;
    function->block_count++;
    block->prev = prev;
    block->next = *forward;
    *(block->next ? &block->next->prev : &function->last_block) = block;
    *forward = block;
    if (block->function != function)
        block->index = function->block_limit++;
    block->function = function;
}

static void unlink_block(Block *block)
{
    block->function->has_dense_blocks = false;
    block->function->block_count--;
    *(block->prev ? &block->prev->next : &block->function->first_block) = block->next;
    *(block->next ? &block->next->prev : &block->function->last_block) = block->prev;
}

/* Hands the instructions from `first` to the end of one block over to another. */
static void hand_over(Inst *first, const Block *from, Block *to)
{
    for (Inst *inst = first; inst->block == from; inst = inst->next) {
        inst->block = to;
        to->last = inst;
    }
}

static Block *create_block(Module *module)
{
    enum { LARGEST_BATCH = 1024 };

    if (!module->spare_block_count) {
        module->spare_block_count = MIN(module->block_count + 1, LARGEST_BATCH);
        module->spare_blocks = ARENA_ARRAY(&module->arena, Block, module->spare_block_count);
    }
    module->block_count++;
    module->spare_block_count--;
    return module->spare_blocks++;
}

static void open_block(Module *module, Inst *label)
{
    Block *split = label->prev->block;
    Block *block = create_block(module);
    const Inst *before = label->prev;

    while (!ir_is_in_block(before) && before->opcode != OpFunction)
        before = before->prev;
    link_block(block, split->function, ir_is_in_block(before) ? before->block : NULL);
    block->label = block->last = label;
    label->block = block;
    if (split->label) {
        hand_over(label->next, split, block);
        split->last = label->prev;
    }
}

static void open_function(Module *module, Inst *inst)
{
    Function *function = ARENA_NEW(&module->arena, Function);
    const Inst *before = inst->prev;

    while (!before->block && !(before->flags & INST_SECTION_HEAD))
        before = before->prev;
    function->prev = before->block ? before->block->function : NULL;
    if (!function->prev && inst->section > SECTION_FUNCTIONS)
        function->prev = module->last_function;

    Function **forward = function->prev ? &function->prev->next : &module->first_function;
    function->next = *forward;
    *(function->next ? &function->next->prev : &module->last_function) = function;
    *forward = function;
    function->inst = inst;
    function->has_dense_blocks = true;
    function->frame.function = function;
    function->index = module->function_limit++;
    inst->block = &function->frame;
}

static void unlink_function(Module *module, Function *function)
{
    *(function->prev ? &function->prev->next : &module->first_function) = function->next;
    *(function->next ? &function->next->prev : &module->last_function) = function->prev;
}

void ir_list_add_boundary(Module *module, Inst *inst)
{
    Function *function = ir_function_of(inst);

    if (inst->opcode == OpFunction) {
        open_function(module, inst);
    } else if (function && inst->opcode == OpLabel) {
        open_block(module, inst);
    } else if (function) {
        inst->block = &function->frame;
        function->end = inst;
    }
}

void ir_list_remove(Module *module, Inst *inst)
{
    Block *block = inst->block;

    inst->prev->next = inst->next;
    inst->next->prev = inst->prev;
    if (!block)
        return;
    if (inst->opcode == OpFunction) {
        unlink_function(module, block->function);
    } else if (inst->opcode == OpLabel) {
        hand_over(inst->next, block, block->prev ? block->prev : &block->function->frame);
        unlink_block(block);
    } else if (block->last == inst) {
        block->last = inst->prev;
    }
}

void ir_list_move_block(Module *module, Block *block, Block *after)
{
    Inst *first = block->label;
    Inst *last = block->last;

    module->last_order = 0;
    after->function->may_call |= block->function->may_call;
    first->prev->next = last->next;
    last->next->prev = first->prev;
    first->prev = after->last;
    last->next = after->last->next;
    first->prev->next = first;
    last->next->prev = last;
    unlink_block(block);
    link_block(block, after->function, after);
}
