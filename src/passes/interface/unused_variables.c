/* Takes the variables that an entry point does not use off its list, outputs included. */
#include "ir/analysis/pipeline_needs.h"
#include "ir/analysis/used_globals.h"
#include "passes/passes.h"

static bool stays_unused(Module *module, const Inst *variable)
{
    return type_storage_class(variable->type) != StorageClassOutput &&
           ir_pipeline_need(module, variable) >= NEEDED_IF_LISTED;
}

void pass_unlist_unused_variables(Module *module, const PassOptions *options)
{
    const EntryPoints *entries = ir_entry_points(module);
    UsedGlobals *search = ir_used_globals(module, &module->scratch);
    const EntryPoint **last_user =
        ARENA_ARRAY(&module->scratch, const EntryPoint *, module->id_limit);
    WordVec *lists = ARENA_ARRAY(&module->scratch, WordVec, entries->count);

    (void)options;
    for (uint32_t number = 0; number < entries->count; number++) {
        const EntryPoint *entry = entries->items[number];
        const InstVec used = used_globals_possibly(search, entry->function);
        const Words listed = entry_point_interface(entry);
        vec_for_each (variable, &used)
            last_user[variable->id] = entry;
        vec_for_each (id, &listed)
            if (last_user[id] == entry || stays_unused(module, ir_def(module, id)))
                vec_push(&module->scratch, &lists[number], id);
    }

    /* Afterwards, because each edit would have the call graph rebuilt. */
    for (uint32_t number = 0; number < entries->count; number++)
        ir_set_interface(module, entries->items[number], WORDS_OF(&lists[number]));
}
