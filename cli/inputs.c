/* Expands folders and @lists.
 *
 * The validator is the release gate, so it takes every module that a folder leads to. The optimizer
 * writes files, so it takes only what is named as a module and is in the folder itself. It makes
 * the same search, in order to name the rest. */
#include "inputs.h"

#include <stdlib.h>

#include "base/magic.h"
#include "base/text.h"
#include "files.h"
#include "places.h"

typedef enum { TAKEN, OMITTED_FOR_NAME, OMITTED_FOR_LINK, OMITTED_AS_TWIN } Omission;

typedef VEC(Folder *) Folders;

typedef struct {
    Command *command;
    Arena *arena;
    bool takes_all;
    OsStatus output_folders[2];
    Inputs inputs;

    /* In the current tree */
    Folders unlisted, links;
    HashSet listed; /* of OsFileId */

    /* The folder of the last files that were named, for the next one to share */
    const Folder *shared;
    uint32_t sharers;
    bool spv_names_are_files; /* known of every name in it that ends as a module's does */
} Search;

char *input_path(Arena *arena, const Input *input)
{
    Text path = text_create(arena);

    text_append(&path, input->folder->path);
    text_append(&path, input->name);
    return path.chars;
}

char *input_path_under(Arena *arena, const char *folder, const Input *input)
{
    Text path = text_create(arena);

    text_append(&path, folder);
    text_append(&path, *path_name(folder) ? "/" : "");
    text_append(&path, input->folder->subpath);
    text_append(&path, input->name);
    return path.chars;
}

bool input_is_standard_stream(const Input *input)
{
    return !*input->folder->path && is_standard_stream(input->name);
}

static Input *add_input(Search *search, const Folder *folder, const char *name)
{
    size_t size = strlen(name) + 1;
    Input *input = arena_allocate(search->arena, MAX(sizeof *input, offsetof(Input, name) + size));

    *input = (Input){folder};
    memcpy(input->name, name, size);
    vec_push(search->arena, &search->inputs, input);
    return input;
}

static Folder *create_folder(Arena *arena, const char *path, size_t root_length)
{
    return arena_copy(arena, &(Folder){path, path + root_length}, sizeof(Folder));
}

const char *module_ending(const char *name)
{
    return has_ending(name, ".spv") ? ".spv" : has_ending(name, ".spirv") ? ".spirv" : "";
}

/* The gate must not pass a file because it could not be read. */
static bool may_be_module(const Search *search, const Folder *folder, const char *name)
{
    ArenaMark mark = arena_mark(search->arena);
    char start[MAGIC_SIZE];
    size_t size = 0;
    int file, error = os_open(arena_printf(search->arena, "%s%s", folder->path, name),
                              OS_OPEN_TO_READ, &file);

    arena_rewind(search->arena, mark);
    if (!error) {
        error = os_read(file, start, sizeof start, &size);
        os_close(file);
    }
    return error ? search->takes_all : starts_with_magic(start, size);
}

static void add_file_entry(Search *search, const Folder *folder, const char *name)
{
    bool has_usual_name = *module_ending(name);

    if (!has_usual_name && !may_be_module(search, folder, name))
        return;
    Input *input = add_input(search, folder, name);
    if (!search->takes_all && (folder->is_behind_link || !has_usual_name))
        input->omission = folder->is_behind_link ? OMITTED_FOR_LINK : OMITTED_FOR_NAME;
}

static void add_entry(Search *search, const Folder *parent, OsEntry entry)
{
    Arena *arena = search->arena;

    if (entry.is_file)
        add_file_entry(search, parent, entry.name);
    if (!entry.is_folder || strcmp(entry.name, ".") == 0 || strcmp(entry.name, "..") == 0)
        return;
    const char *path = arena_printf(arena, "%s%s/", parent->path, entry.name);
    Folder *folder = create_folder(arena, path, (size_t)(parent->subpath - parent->path));
    folder->is_behind_link = parent->is_behind_link || entry.is_link;
    vec_push(arena, entry.is_link ? &search->links : &search->unlisted, folder);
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
    const Input *a = *(Input *const *)left, *b = *(Input *const *)right;

    return a->folder == b->folder ? strcmp(a->name, b->name)
                                  : strcmp(a->folder->path, b->folder->path);
}

static bool is_id(const void *id, const void *wanted)
{
    return os_is_same_id(*(const OsFileId *)id, *(const OsFileId *)wanted);
}

/* What an earlier run wrote inside an input folder is not input. */
static bool holds_outputs(const Search *search, OsFileId id)
{
    for (size_t i = 0; i < COUNT_OF(search->output_folders); i++)
        if (search->output_folders[i].kind == OS_FOLDER &&
            os_is_same_id(search->output_folders[i].id, id))
            return true;
    return false;
}

/* A second visit ends a loop of links. A file system that has no numbers for its files gives 0. */
static bool needs_listing(Search *search, const Folder *folder)
{
    OsStatus status = os_status(folder->path);
    uint32_t hash = hash_file_id(status.id);

    if (*folder->subpath && holds_outputs(search, status.id))
        return false;
    if (status.id.number && hash_set_find(&search->listed, hash, is_id, &status.id))
        return !folder->is_behind_link && !search->takes_all;
    hash_set_add(search->arena, &search->listed, hash,
                 arena_copy(search->arena, &status.id, sizeof status.id));
    return true;
}

/* Links to folders are left for later. */
static void list_all_below(Search *search, Folder *top)
{
    vec_push(search->arena, &search->unlisted, top);
    while (search->unlisted.count > 0) {
        Folder *folder = vec_pop(&search->unlisted);
        if (needs_listing(search, folder))
            folder->error = list_folder(search, folder);
        if (folder->error && (search->takes_all || !folder->is_behind_link))
            add_input(search, folder, "");
    }
}

static int compare_folders(const void *left, const void *right)
{
    return strcmp((*(Folder *const *)left)->path, (*(Folder *const *)right)->path);
}

/* A folder that several paths lead to goes by the one with the fewest links, then the first. */
static void add_tree(Search *search, const char *path)
{
    Arena *arena = search->arena;
    const char *root_path = arena_printf(arena, "%s%s", path, *path_name(path) ? "/" : "");
    Folder *root = create_folder(arena, root_path, strlen(root_path));
    Inputs *inputs = &search->inputs;
    uint32_t first = inputs->count;

    search->listed = (HashSet){0};
    list_all_below(search, root);
    while (search->links.count > 0) {
        Folders links = search->links;
        search->links = (Folders){0};
        qsort(links.items, links.count, sizeof(Folder *), compare_folders);
        vec_for_each (link, &links)
            list_all_below(search, link);
    }
    if (inputs->count > first)
        qsort(inputs->items + first, inputs->count - first, sizeof(Input *), compare_inputs);
    else if (search->takes_all)
        add_input(search, root, "");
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
        if (entry.name && !entry.is_file && *module_ending(entry.name))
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
        is_standard_stream(path) ||
        (search->spv_names_are_files && *module_ending(path) && is_in_shared_folder(search, path));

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

    vec_push(search->arena, &search->command->lists_and_configs, list);
    for (char *line; (line = take_line(&text));) {
        const char *path = trim(line);
        if (*path)
            add_path(search, path);
    }
    search->command->is_batch = true;
}

static bool is_own_place_under(Arena *arena, const char *folder, const Input *input)
{
    return folder && is_same_file(input_path(arena, input), input_path_under(arena, folder, input));
}

/* It would be stripped in place, or it lies where this run's twins go. */
static bool is_earlier_twin(const Command *command, const Input *input)
{
    return command->is_batch && has_ending(input->name, TWIN_ENDING) &&
           (is_own_place_under(command->arena, command->out_dir, input) ||
            is_own_place_under(command->arena, command->debug_out, input));
}

static Inputs leave_out_omitted(const Search *search, Strings *warnings)
{
    static const char *const reasons[] = {
        [OMITTED_FOR_NAME] = "only *.spv and *.spirv are taken from a folder",
        [OMITTED_FOR_LINK] = "it is behind a link to a folder",
        [OMITTED_AS_TWIN] = "it is named as a debug twin, and keeps its debug info",
    };
    Arena *arena = search->arena;
    Inputs taken = {search->inputs.items, 0, search->inputs.capacity};

    vec_for_each (input, &search->inputs) {
        if (input->omission == TAKEN && is_earlier_twin(search->command, input))
            input->omission = OMITTED_AS_TWIN;
        if (input->omission == TAKEN)
            taken.items[taken.count++] = input;
        else
            vec_push(arena, warnings,
                     arena_printf(arena, "passed over the module '%s': %s",
                                  input_path(arena, input), reasons[input->omission]));
    }
    return taken;
}

Inputs find_inputs(Command *command, Strings *warnings)
{
    Search search = {command, command->arena, command->program->tool == SPVSLIM_VALIDATOR};

    if (command->out_dir)
        search.output_folders[0] = os_status(command->out_dir);
    if (command->debug_out)
        search.output_folders[1] = os_status(command->debug_out);
    command->is_batch = command->inputs.count > 1;
    if (command->inputs.count == 0)
        add_file(&search, "-");
    vec_for_each (argument, &command->inputs) {
        if (argument[0] == '@')
            add_list(&search, argument + 1);
        else
            add_path(&search, argument);
    }
    if (search.takes_all && search.inputs.count == 0)
        command_refuse(command, "the lists name no file");
    return leave_out_omitted(&search, warnings);
}
