#include "passes/descriptors/successors.h"

#include "base/text.h"

void name_part(Module *module, const Inst *part, const char *whole_name, const char *suffix)
{
    Cursor cursor = ir_at_section_end(module, SECTION_NAMES);
    WordVec words = {0};

    if (!whole_name)
        return;
    vec_push(&module->scratch, &words, part->id);
    ir_push_string(&module->scratch, &words,
                   arena_printf(&module->scratch, "%s%s", whole_name, suffix));
    ir_emit(&cursor, OpName, NULL, WORDS_OF(&words));
}

void successors_retire(Successors *successors, Inst *variable, InstVec parts)
{
    Module *module = successors->module;
    Id origin = (Id)map_get(successors->origins, variable->id).number;

    vec_for_each (part, &parts)
        map_at(&module->context->arena, successors->origins, part->id)->number =
            origin ? origin : variable->id;
    vec_push(&module->scratch, &successors->retired, variable);
    map_at(&module->scratch, &successors->by_variable, variable->id)->pointer =
        arena_copy(&module->scratch, &parts, sizeof parts);
}

static void relist(const Successors *successors, const EntryPoint *entry)
{
    Module *module = successors->module;
    const Words before = entry_point_interface(entry);
    WordVec candidates = {0}, listed = {0};

    vec_append(&module->scratch, &candidates, &before);
    vec_for_each (id, &candidates) {
        const InstVec *parts = map_get(&successors->by_variable, id).pointer;
        if (parts)
            vec_for_each (part, parts)
                vec_push(&module->scratch, &candidates, part->id);
        else
            vec_push(&module->scratch, &listed, id);
    }
    ir_set_interface(module, entry, WORDS_OF(&listed));
}

void successors_finish(Successors *successors)
{
    const EntryPoints *entries = ir_entry_points(successors->module);

    if (!successors->retired.count)
        return;
    vec_for_each (entry, entries)
        relist(successors, entry);
    ir_erase_all(successors->module, &successors->retired);
}
