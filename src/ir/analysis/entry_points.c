#include "ir/analysis/entry_points.h"

/* The entry points of one function share its modes, so a module could ask for billions. */
enum { MOST_MODES = 1 << 20 };

static void limit_modes(Module *module, const EntryPoints *entries)
{
    uint64_t modes = 0;

    vec_for_each (entry, entries)
        modes += entry->modes->count;
    if (modes > MOST_MODES)
        context_fail(module->context, FAILURE_LIMIT,
                     "the entry points together have more than the limit of %d execution modes",
                     MOST_MODES);
}

static EntryPoint *describe(Module *module, Inst *inst, InstVec *modes_by_function)
{
    static const InstVec no_modes = {0};
    uint32_t shift = inst->opcode == OpConditionalEntryPointINTEL; /* its condition comes first */
    EntryPoint *entry = ARENA_NEW(&module->analyses, EntryPoint);

    entry->inst = inst;
    entry->model = (ExecutionModel)ir_word(inst, shift + ENTRY_POINT_EXECUTION_MODEL);
    entry->stage = stage_of_model(entry->model);
    entry->function = ir_operand_function(module, inst, shift + ENTRY_POINT_ENTRY_POINT);
    entry->name = ir_string(inst, shift + ENTRY_POINT_NAME);
    entry->first_interface = ir_next_operand(inst, shift + ENTRY_POINT_NAME);
    entry->modes = entry->function ? &modes_by_function[entry->function->index] : &no_modes;
    return entry;
}

const EntryPoints *ir_entry_points(Module *module)
{
    if (module->entry_points)
        return module->entry_points;

    Arena *arena = &module->analyses;
    EntryPoints *entries = ARENA_NEW(arena, EntryPoints);
    InstVec *modes_by_function = ARENA_ARRAY(arena, InstVec, module->function_limit);

    ir_for_each_in_section (inst, module, SECTION_ENTRY_POINTS)
        if (opcode_home(inst->opcode) == SECTION_ENTRY_POINTS)
            vec_push(arena, entries, describe(module, inst, modes_by_function));
    ir_for_each_in_section (inst, module, SECTION_EXECUTION_MODES) {
        const Function *function = ir_operand_function(module, inst, EXECUTION_MODE_ENTRY_POINT);
        if (function && opcode_home(inst->opcode) == SECTION_EXECUTION_MODES)
            vec_push(arena, &modes_by_function[function->index], inst);
    }
    limit_modes(module, entries);
    return module->entry_points = entries;
}

Inst *entry_point_mode(const EntryPoint *entry, ExecutionMode mode)
{
    vec_for_each (inst, entry->modes)
        if (ir_word(inst, EXECUTION_MODE_MODE) == mode)
            return inst;
    return NULL;
}

uint32_t entry_point_hash(const EntryPoint *entry)
{
    return hash_word(hash_bytes(entry->name, strlen(entry->name)), entry->model);
}

bool entry_points_match(const void *object, const void *wanted)
{
    const EntryPoint *a = object, *b = wanted;

    return a->model == b->model && strcmp(a->name, b->name) == 0;
}
