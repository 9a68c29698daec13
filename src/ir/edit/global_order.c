/* Sorts the globals topologically, by a depth-first walk that moves as little as it can. */
#include "base/bitset.h"
#include "ir/edit.h"

typedef struct {
    Inst *inst;
    uint32_t next; /* the operand to look at, counting the result type as the first */
} Frame;

typedef struct {
    Module *module;
    Bitset declared; /* by id: those that are in place, or on the stack */
    VEC(Frame) stack;
} Sorter;

/* The next global that the frame's instruction needs and that is not in place; null at the end. */
static Inst *next_missing(Sorter *sorter, Frame *frame)
{
    const Inst *user = frame->inst;

    while (frame->next <= user->count) {
        uint32_t at = frame->next++;
        if (at && !kind_is_id(user->kinds[at - 1]))
            continue;
        Inst *needed = at ? ir_operand(sorter->module, user, at - 1) : user->type;

        /* Extended instructions keep their order, forward references included. */
        if (needed->section == SECTION_GLOBALS && !opcode_is(needed->opcode, FAMILY_EXT_INST) &&
            bitset_add(&sorter->declared, needed->id))
            return needed;
    }
    return NULL;
}

static void gather_before(Sorter *sorter, Inst *global)
{
    Module *module = sorter->module;
    Cursor cursor = ir_before(module, global);

    bitset_add(&sorter->declared, global->id);
    vec_push(&module->scratch, &sorter->stack, (Frame){global, 0});
    while (sorter->stack.count) {
        Inst *missing = next_missing(sorter, &vec_last(&sorter->stack));
        if (missing)
            vec_push(&module->scratch, &sorter->stack, (Frame){missing, 0});
        else if (--sorter->stack.count)
            ir_move(&cursor, sorter->stack.items[sorter->stack.count].inst);
    }
}

void ir_sort_globals(Module *module)
{
    Sorter sorter = {module, bitset_create(&module->scratch, module->id_limit)};

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (global->opcode == OpTypeForwardPointer)
            bitset_add(&sorter.declared, ir_word(global, TYPE_FORWARD_POINTER_TYPE));
        else
            gather_before(&sorter, global);
    }
}
