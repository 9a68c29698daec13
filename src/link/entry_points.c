/* Keeps each entry point what it was, now that it has neighbours and calls code from elsewhere. */
#include "ir/analysis/used_globals.h"
#include "link/linker.h"
#include "passes/describe.h"

static const Unit *unit_of_entry(const Linker *linker, const EntryPoint *entry)
{
    return link_unit_of(linker, entry->function->inst);
}

void link_check_entry_point_names(Linker *linker)
{
    HashSet seen = {0};

    vec_for_each (entry, ir_entry_points(linker->module)) {
        uint32_t hash = entry_point_hash(entry);
        const EntryPoint *first = hash_set_find(&seen, hash, entry_points_match, entry);
        if (first)
            link_conflict(linker, unit_of_entry(linker, entry), NULL,
                          "the %s entry point \"%s\" is both here and in %s",
                          enumerant_name(KindExecutionModel, entry->model), entry->name,
                          unit_of_entry(linker, first)->name);
        else
            hash_set_add(&linker->module->scratch, &seen, hash, entry);
    }
}

/* Those of an input or an output that say where it is; else those of its block. */
static uint32_t hash_slot(Module *module, const Inst *variable)
{
    static const Decoration placing[] = {DecorationBuiltIn, DecorationLocation, DecorationComponent,
                                         DecorationIndex,   DecorationPatch,    DecorationStream};
    uint32_t hash = 0;

    if (!ir_decoration(module, variable, DecorationBuiltIn) &&
        !ir_decoration(module, variable, DecorationLocation))
        return ir_hash_decorations(module, ir_variable_block(module, variable));
    for (size_t i = 0; i < COUNT_OF(placing); i++) {
        const Decor *decor = ir_decoration(module, variable, placing[i]);
        hash = hash_word(hash, decor ? decor_word(decor, 0) + 1 : 0);
    }
    return hash;
}

/* Input, Output and push-constant variables, and resources: where the pipeline finds one.
 * 0 for any other variable. */
static uint64_t hash_place(Module *module, const Inst *variable)
{
    StorageClass storage = type_storage_class(variable->type);

    if (storage == StorageClassInput || storage == StorageClassOutput)
        return map_pair_key(storage + 1, hash_slot(module, variable));
    if (storage == StorageClassPushConstant)
        return map_pair_key(storage + 1, 0);
    return ir_decoration(module, variable, DecorationBinding)
               ? map_pair_key(storage + 1, ir_hash_decorations(module, variable))
               : 0;
}

/* Vulkan lets only resources share a place. */
static void share_place(Linker *linker, const EntryPoint *entry, const Inst *first,
                        const Inst *second)
{
    Module *module = linker->module;

    if (unify(&linker->unifier, first, second) || linker->job->skip_validation ||
        linker->job->rules.environment->api != API_VULKAN ||
        ir_decoration(module, second, DecorationBinding))
        return;
    link_conflict(linker, link_unit_of(linker, second), NULL,
                  "the %s variable %s takes the same place in \"%s\" as %s of %s, but has another "
                  "type or other decorations",
                  enumerant_name(KindStorageClass, type_storage_class(second->type)),
                  describe_id(module, second), entry->name, describe_id(module, first),
                  link_unit_of(linker, first)->name);
}

/* All that it lists or uses, some of them twice. */
static InstVec variables_of(UsedGlobals *used, const EntryPoint *entry)
{
    const Words listed = entry_point_interface(entry);
    const InstVec reached = used_globals_of(used, entry->function);
    InstVec variables = {0};

    vec_for_each (id, &listed)
        vec_push(used->arena, &variables, ir_def(used->module, id));
    vec_append(used->arena, &variables, &reached);
    return variables;
}

/* A shader and its library may each declare gl_FragCoord, or the push constants, but an entry
 * point may have only one. Variables that no entry point has together stay apart. */
void link_share_pipeline_variables(Linker *linker)
{
    Module *module = linker->module;
    UsedGlobals *used = ir_used_globals(module, &module->scratch);

    vec_for_each (entry, ir_entry_points(module)) {
        const InstVec variables = variables_of(used, entry);
        Map by_place = {0};
        vec_for_each (variable, &variables) {
            uint64_t place = hash_place(module, variable);
            if (!place)
                continue;
            MapValue *first = map_at(&module->scratch, &by_place, place);
            if (!first->pointer)
                first->pointer = variable;
            else if (link_unit_of(linker, first->pointer) != link_unit_of(linker, variable))
                share_place(linker, entry, first->pointer, variable);
        }
    }
}

static bool must_be_listed(const Module *module, const Inst *variable)
{
    StorageClass storage = type_storage_class(variable->type);

    return module->version >= SPIRV_VERSION(1, 4) || storage == StorageClassInput ||
           storage == StorageClassOutput;
}

void link_complete_interfaces(Linker *linker)
{
    Module *module = linker->module;
    UsedGlobals *used = ir_used_globals(module, &module->scratch);
    const EntryPoints *entries = ir_entry_points(module);
    const EntryPoint **listed_by =
        ARENA_ARRAY(&module->scratch, const EntryPoint *, module->id_limit);

    vec_for_each (entry, entries) {
        const InstVec variables = variables_of(used, entry);
        WordVec interface = {0};
        vec_for_each (variable, &variables) {
            if (listed_by[variable->id] != entry && must_be_listed(module, variable))
                vec_push(&module->scratch, &interface, variable->id);
            listed_by[variable->id] = entry;
        }
        ir_set_interface(module, entry, WORDS_OF(&interface));
    }
}
