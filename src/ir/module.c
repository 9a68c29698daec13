#include "ir/module.h"

#include <stdlib.h>

Module *ir_module_create(Context *context, Id id_limit)
{
    Arena arena = arena_create(context);
    Module *module = ARENA_NEW(&arena, Module);

    module->context = context;
    module->arena = arena;
    module->innermost_elements = ARENA_NEW(&module->arena, Map);
    module->scratch = arena_create(context);
    module->analyses = arena_create(context);
    module->none.type = module->none.prev = module->none.next = &module->none;
    module->none.section = SECTION_END;
    module->none.sort = SORT_OTHER;
    module->requirements = bitset_create(&module->arena, grammar_requirement_count);
    for (Section section = 0; section <= SECTION_END; section++) {
        Inst *head = &module->heads[section];
        head->prev = section == 0 ? &module->none : head - 1;
        head->next = section == SECTION_END ? head : head + 1;
        head->type = &module->none;
        head->section = (uint8_t)section;
        head->flags = section == SECTION_END ? 0 : INST_SECTION_HEAD;
    }
    module->id_limit = MAX(id_limit, 1);
    module->id_capacity = module->id_limit + module->id_limit / 4;
    module->defs = arena_allocate(&module->arena, module->id_capacity * sizeof(Inst *));
    for (Id id = 0; id < module->id_limit; id++)
        module->defs[id] = &module->none;
    module->written_bound = id_limit;
    return module;
}

void ir_module_destroy(Module *module)
{
    Arena arena = module->arena;

    arena_clear(&module->scratch);
    arena_clear(&module->analyses);
    arena_clear(&arena);
}

uint32_t ir_number_instructions(Module *module)
{
    uint32_t order = 0;

    if (module->last_order)
        return module->last_order;
    ir_for_each_inst (inst, module)
        inst->order = ++order;
    return module->last_order = order;
}

static int compare_order(const void *left, const void *right)
{
    uint32_t a = (*(Inst *const *)left)->order, b = (*(Inst *const *)right)->order;

    return (a > b) - (a < b);
}

void ir_sort_by_order(InstVec *insts)
{
    if (insts->count > 1)
        qsort(insts->items, insts->count, sizeof(Inst *), compare_order);
}
