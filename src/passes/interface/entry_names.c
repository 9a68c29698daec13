#include "passes/interface/entry_names.h"

#include "base/text.h"

static bool answers_to(const EntryPoint *entry, const char *name)
{
    size_t length = strlen(entry->name);

    return strncmp(name, entry->name, length) == 0 &&
           (name[length] == '\0' ||
            (name[length] == ':' &&
             strcmp(name + length + 1, stage_short_name(entry->model)) == 0));
}

EntryPoints entry_points_named(Module *module, const char *name)
{
    EntryPoints found = {0};

    vec_for_each (entry, ir_entry_points(module))
        if (!name || answers_to(entry, name))
            vec_push(&module->scratch, &found, entry);
    return found;
}

const char *describe_entry_points(Module *module)
{
    Text text = text_create(&module->scratch);

    vec_for_each (entry, ir_entry_points(module)) {
        text_append(&text, entry_index ? ", " : "");
        text_append_printable(&text, entry->name, strlen(entry->name));
        text_printf(&text, ":%s", stage_short_name(entry->model));
    }
    return text.length ? text.chars : "none";
}
