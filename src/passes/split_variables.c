#include "passes/split_variables.h"

#include "base/text.h"
#include "passes/descriptors/bindings.h"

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

static void note_origin(Module *module, const PassOptions *options, const Inst *part,
                        const Inst *whole)
{
    Id origin = (Id)map_get(options->origins, whole->id).number;

    map_at(&module->context->arena, options->origins, part->id)->number =
        origin ? origin : whole->id;
    if (is_descriptor(module, whole))
        note_split_resource(module, options, part, whole);
}

void split_variables_replace(SplitVariables *splits, Inst *whole, InstVec parts)
{
    Module *module = splits->module;

    vec_for_each (part, &parts)
        note_origin(module, splits->options, part, whole);
    vec_push(&module->scratch, &splits->wholes, whole);
    map_at(&module->scratch, &splits->parts, whole->id)->pointer =
        arena_copy(&module->scratch, &parts, sizeof parts);
}

static void relist(const SplitVariables *splits, const EntryPoint *entry)
{
    Module *module = splits->module;
    const Words before = entry_point_interface(entry);
    WordVec candidates = {0}, listed = {0};

    vec_append(&module->scratch, &candidates, &before);
    vec_for_each (id, &candidates) {
        const InstVec *parts = map_get(&splits->parts, id).pointer;
        if (parts)
            vec_for_each (part, parts)
                vec_push(&module->scratch, &candidates, part->id);
        else
            vec_push(&module->scratch, &listed, id);
    }
    ir_set_interface(module, entry, WORDS_OF(&listed));
}

void split_variables_finish(SplitVariables *splits)
{
    const EntryPoints *entries = ir_entry_points(splits->module);

    if (!splits->wholes.count)
        return;
    vec_for_each (entry, entries)
        relist(splits, entry);
    ir_erase_all(splits->module, &splits->wholes);
}
