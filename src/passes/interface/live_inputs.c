#include "passes/interface/live_inputs.h"

#include <stdlib.h>

#include "ir/analysis/novelty.h"

static const BuiltIn vertex_built_ins[] = {BuiltInPosition, BuiltInPointSize, BuiltInClipDistance,
                                           BuiltInCullDistance};

bool built_in_passes_between_shaders(BuiltIn built_in)
{
    for (size_t i = 0; i < COUNT_OF(vertex_built_ins); i++)
        if (vertex_built_ins[i] == built_in)
            return true;
    return false;
}

void add_live_inputs(SlotSet *live, Varyings *varyings, const EntryPoint *entry)
{
    Module *module = varyings->module;
    const InstVec inputs = listed_variables(module, entry, StorageClassInput);
    const FunctionVec called = call_graph_closure(module, ir_call_graph(module), entry->function);
    Bitset functions = bitset_create(&module->scratch, module->function_limit);
    bool may_read_anything = ir_novelty(module) != NOVELTY_NONE;

    vec_for_each (function, &called)
        bitset_add(&functions, function->index);
    vec_for_each (variable, &inputs) {
        const IoVariable io = io_variable(module, entry->stage, variable);
        if (may_read_anything ||
            ir_variable_has_decoration(module, variable, DecorationPassthroughNV))
            slots_add(live, varyings, &io.whole);
        slots_add_reads(live, varyings, &io, &functions);
    }
    for (size_t i = 0; entry->stage == STAGE_FRAGMENT && i < COUNT_OF(vertex_built_ins); i++)
        slot_set_add_built_in(live, varyings->arena, vertex_built_ins[i]);
}

static int compare_words(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

    return (a > b) - (a < b);
}

void list_live_inputs(Module *module, Arena *arena, WordVec *locations, WordVec *built_ins)
{
    Varyings varyings = {module, arena};
    SlotSet *live = ARENA_NEW(arena, SlotSet);

    vec_for_each (entry, ir_entry_points(module))
        add_live_inputs(live, &varyings, entry);
    for (uint32_t location = 0; location < MOST_LOCATIONS; location++)
        if (live->components[false][location] || live->components[true][location])
            vec_push(arena, locations, location);
    *built_ins = live->built_ins;
    if (built_ins->count > 1)
        qsort(built_ins->items, built_ins->count, sizeof(uint32_t), compare_words);
}
