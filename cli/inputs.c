/* Expands folders and @lists. Links to folders are not followed inside a folder, so a loop of links
 * is harmless and no file is found twice. */
#include "inputs.h"

#include <stdlib.h>

#include "base/text.h"
#include "files.h"
#include "os/os.h"

typedef struct {
    Command *command;
    Arena *arena;
    Inputs inputs;
    VEC(Folder *) unlisted;

    /* The folder of the last files that were named, for the next one to share */
    const Folder *shared;
    uint32_t sharers;
    bool spv_names_are_files; /* known of every name in it that ends in .spv */
} Search;

char *input_path(Arena *arena, const Input *input)
{
    Text path = text_create(arena);

    text_append(&path, input->folder->path);
    text_append(&path, input->name);
    return path.chars;
}

bool input_is_standard_stream(const Input *input)
{
    return !*input->folder->path && is_standard_stream(input->name);
}

static void add_input(Search *search, const Folder *folder, const char *name)
{
    size_t size = strlen(name) + 1;
    Input *input = arena_allocate(search->arena, sizeof *input + size);

    input->folder = folder;
    memcpy(input->name, name, size);
    vec_push(search->arena, &search->inputs, input);
}

static Folder *create_folder(Arena *arena, const char *path, size_t root_length)
{
    return arena_copy(arena, &(Folder){path, path + root_length}, sizeof(Folder));
}

bool has_extension(const char *name, const char *extension)
{
    const char *dot = strrchr(name, '.');

    return dot && strcmp(dot, extension) == 0;
}

/* What an earlier run wrote inside an input folder is not input. */
static bool holds_outputs(const Command *command, const char *path)
{
    return (command->out_dir && os_is_same_file(path, command->out_dir)) ||
           (command->debug_out && os_is_same_file(path, command->debug_out));
}

static void add_entry(Search *search, const Folder *folder, OsEntry entry)
{
    Arena *arena = search->arena;

    if (entry.is_file && has_extension(entry.name, ".spv"))
        add_input(search, folder, entry.name);
    if (!entry.is_folder || strcmp(entry.name, ".") == 0 || strcmp(entry.name, "..") == 0)
        return;
    const char *path = arena_printf(arena, "%s%s/", folder->path, entry.name);
    if (!holds_outputs(search->command, path))
        vec_push(arena, &search->unlisted,
                 create_folder(arena, path, (size_t)(folder->subpath - folder->path)));
}

static int list_folder(Search *search, const Folder *folder)
{
    OsFolder *listing;
    OsEntry entry;
    int error = os_open_folder(folder->path, &listing);

    if (error)
        return error;
    while ((error = os_read_folder(listing, &entry)) == 0 && entry.name)
        add_entry(search, folder, entry);
    os_close_folder(listing);
    return error;
}

static int compare_inputs(const void *left, const void *right)
{
    const Input *a = *(const Input *const *)left, *b = *(const Input *const *)right;

    return a->folder == b->folder ? strcmp(a->name, b->name)
                                  : strcmp(a->folder->path, b->folder->path);
}

static void add_tree(Search *search, const char *path)
{
    Arena *arena = search->arena;
    const char *root = arena_printf(arena, "%s%s", path, *path_name(path) ? "/" : "");
    Inputs *inputs = &search->inputs;
    uint32_t first = inputs->count;

    vec_push(arena, &search->unlisted, create_folder(arena, root, strlen(root)));
    while (search->unlisted.count > 0) {
        Folder *folder = vec_pop(&search->unlisted);
        folder->error = list_folder(search, folder);
        if (folder->error)
            add_input(search, folder, "");
    }
    if (inputs->count > first)
        qsort(inputs->items + first, inputs->count - first, sizeof(Input *), compare_inputs);
    search->command->is_batch = true;
}

/* Also false if the folder has more entries than that. */
static bool are_all_spv_names_files(const char *path, uint32_t most_entries)
{
    OsFolder *listing;
    OsEntry entry;
    bool is_at_end = false;

    if (os_open_folder(*path ? path : "./", &listing) != 0)
        return false;
    while (!is_at_end && most_entries-- > 0 && os_read_folder(listing, &entry) == 0) {
        is_at_end = !entry.name;
        if (entry.name && !entry.is_file && has_extension(entry.name, ".spv"))
            break;
    }
    os_close_folder(listing);
    return is_at_end;
}

static bool is_in_shared_folder(const Search *search, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);

    return search->shared && strlen(search->shared->path) == length &&
           memcmp(search->shared->path, path, length) == 0;
}

/* Once many files come from one folder, listing it costs far less than asking about each. */
static void add_file(Search *search, const char *path)
{
    enum { MANY = 32, ENTRIES_FOR_EACH = 32 };
    size_t length = (size_t)(path_name(path) - path);

    if (!is_in_shared_folder(search, path)) {
        search->shared = create_folder(
            search->arena, arena_extend(search->arena, path, length, length + 1), length);
        search->sharers = 0;
        search->spv_names_are_files = false;
    }
    add_input(search, search->shared, path + length);

    uint32_t count = ++search->sharers;
    if (!search->spv_names_are_files && count >= MANY && (count & (count - 1)) == 0)
        search->spv_names_are_files =
            are_all_spv_names_files(search->shared->path, count * ENTRIES_FOR_EACH);
}

static void add_path(Search *search, const char *path)
{
    bool is_file =
        is_standard_stream(path) || (search->spv_names_are_files && has_extension(path, ".spv") &&
                                     is_in_shared_folder(search, path));

    if (!is_file && os_is_folder(path))
        add_tree(search, path);
    else
        add_file(search, path);
}

static char *trim(char *line)
{
    char *end = line + strlen(line);

    while (end > line && strchr(" \t", end[-1]))
        *--end = '\0';
    return line + strspn(line, " \t");
}

static void add_list(Search *search, const char *list)
{
    char *text = read_text_file(search->arena, list);

    for (char *line; (line = take_line(&text));) {
        const char *path = trim(line);
        if (*path)
            add_path(search, path);
    }
    search->command->is_batch = true;
}

Inputs find_inputs(Command *command)
{
    Search search = {command, command->arena};

    command->is_batch = command->inputs.count > 1;
    if (command->inputs.count == 0)
        add_file(&search, "-");
    vec_for_each (argument, &command->inputs) {
        if (argument[0] == '@')
            add_list(&search, argument + 1);
        else
            add_path(&search, argument);
    }
    return search.inputs;
}
