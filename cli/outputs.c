/* With one input, flags name files. In a batch they name folders, and each file is named after its
 * input. Clashes are found before anything is written, by sorting the hashes of the paths. */
#include "outputs.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/text.h"
#include "files.h"
#include "os/os.h"

static bool names_folders(const Command *command)
{
    return command->is_batch || command->out_dir;
}

/* Replaces the old extension, or follows any other ending. */
static void set_extension(Text *path, const char *old, const char *extension)
{
    if (has_extension(path->chars, old))
        path->length -= strlen(old);
    text_append(path, extension);
}

/* A null extension leaves the input's name as it is. */
static const char *path_in(Arena *arena, const char *folder, const Input *input,
                           const char *extension)
{
    Text path = text_create(arena);

    text_append(&path, folder);
    text_append(&path, *path_name(folder) ? "/" : "");
    text_append(&path, input->folder->subpath);
    text_append(&path, input->name);
    if (extension)
        set_extension(&path, ".spv", extension);
    return path.chars;
}

static const char *main_path(Arena *arena, const Command *command, const Input *input)
{
    if (command->out_dir)
        return path_in(arena, command->out_dir, input, command->embed ? ".h" : NULL);
    return command->output ? command->output : command->program->default_output;
}

/* Standard output, a device or a pipe. */
static bool is_stream(Arena *arena, const char *path)
{
    OsTarget target;

    return is_standard_stream(path) ||
           (os_find_target(arena, path, &target) == 0 && target.is_stream);
}

/* `given` is the value of the output's flag, and empty if it had none. */
static const char *side_path(Arena *arena, const Command *command, const Input *input,
                             const char *given, const char *extension)
{
    if (!given || (*given && !names_folders(command)))
        return given;
    if (names_folders(command))
        return path_in(arena, *given ? given : command->out_dir, input, extension);
    if (!command->output || is_stream(arena, command->output))
        return "-";

    Text path = text_create(arena);
    text_append(&path, command->output);
    set_extension(&path, command->embed ? ".h" : ".spv", extension);
    return path.chars;
}

Destinations destinations_of(Arena *arena, const Command *command, const Input *input)
{
    const Destination all[MOST_DESTINATIONS] = {
        {SPVSLIM_OUTPUT_REFLECTION, side_path(arena, command, input, command->reflect, ".json")},
        {SPVSLIM_OUTPUT_DEBUG_MODULE,
         side_path(arena, command, input, command->debug_out, ".dbg.spv")},
        /* Last, because it may replace the input, from which the others can be made again. */
        {SPVSLIM_OUTPUT_MAIN, main_path(arena, command, input)},
    };
    Destinations destinations = {.makes_folders = names_folders(command)};

    for (size_t i = 0; i < MOST_DESTINATIONS; i++)
        if (all[i].path)
            destinations.items[destinations.count++] = all[i];
    return destinations;
}

/* However the two are spelt, and whether or not the file exists yet. */
static bool is_same_place(Arena *arena, const char *a, const char *b)
{
    if (is_standard_stream(a) || is_standard_stream(b))
        return strcmp(a, b) == 0;
    if (os_is_same_file(a, b))
        return !is_stream(arena, a);
    return strcmp(path_name(a), path_name(b)) == 0 &&
           os_is_same_file(folder_of(arena, a), folder_of(arena, b));
}

static void check_one_input(const Command *command, const Input *input)
{
    Arena *arena = command->arena;
    Destinations destinations = destinations_of(arena, command, input);
    const char *source = input_path(arena, input);

    for (uint32_t i = 0; i < destinations.count; i++) {
        const char *path = destinations.items[i].path;
        if (destinations.items[i].kind != SPVSLIM_OUTPUT_MAIN && !is_standard_stream(path) &&
            is_same_place(arena, path, source))
            command_refuse(command, "'%s' is the input, which only -o may replace", path);
        for (uint32_t j = 0; j < i; j++)
            if (is_same_place(arena, path, destinations.items[j].path))
                command_refuse(command, "two outputs would be written to '%s'", path);
    }
}

/* One output of one input, in little memory. */
typedef struct {
    uint32_t hash;
    uint32_t input : 30, destination : 2;
} Claim;

static int compare_claims(const void *left, const void *right)
{
    const Claim *a = left, *b = right;

    return a->hash != b->hash ? (a->hash < b->hash ? -1 : 1) : (int)a->input - (int)b->input;
}

/* A spelling that is the same for all paths that the file system takes as the same. */
static const char *normal_form(Arena *arena, const char *path)
{
    char *normal = arena_copy(arena, path, strlen(path) + 1);

    for (size_t i = 0; OS_IGNORES_CASE && normal[i]; i++)
        normal[i] = (char)tolower((unsigned char)normal[i]);
    return normal;
}

static const char *claimed_path(const Command *command, const Inputs *inputs, Claim claim)
{
    Destinations destinations =
        destinations_of(command->arena, command, inputs->items[claim.input]);

    return destinations.items[claim.destination].path;
}

static void check_claims(const Command *command, const Inputs *inputs, Claim first, Claim second)
{
    Arena *arena = command->arena;
    const char *path = claimed_path(command, inputs, first);

    if (strcmp(normal_form(arena, path),
               normal_form(arena, claimed_path(command, inputs, second))) == 0)
        command_refuse(command, "'%s' and '%s' would both be written to '%s'",
                       input_path(arena, inputs->items[first.input]),
                       input_path(arena, inputs->items[second.input]), path);
}

static void check_batch(const Command *command, const Inputs *inputs)
{
    Arena *arena = command->arena;
    Claim *claims = arena_allocate(arena, sizeof(Claim) * MOST_DESTINATIONS * inputs->count);
    size_t count = 0;

    for (uint32_t input = 0; input < inputs->count; input++) {
        ArenaMark mark = arena_mark(arena);
        if (input_is_standard_stream(inputs->items[input]))
            command_refuse(command, "standard input has no name to give its output; use -o");
        Destinations destinations = destinations_of(arena, command, inputs->items[input]);
        for (uint32_t i = 0; i < destinations.count; i++) {
            const char *path = normal_form(arena, destinations.items[i].path);
            claims[count++] = (Claim){hash_bytes(path, strlen(path)), input, i};
        }
        arena_rewind(arena, mark);
    }
    qsort(claims, count, sizeof(Claim), compare_claims);
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count && claims[j].hash == claims[i].hash; j++)
            check_claims(command, inputs, claims[i], claims[j]);
}

static bool lacks_folder(const Command *command, const char *given)
{
    return given && (*given ? is_standard_stream(given) : !command->out_dir);
}

static void check_flags(const Command *command)
{
    bool may_lack_output = command->program->default_output || command->reflect ||
                           command_has_flag(command, "--stats");
    const char *hint =
        command->reflect || command->debug_out || command->embed
            ? " (a value of --reflect, --debug-out or --embed follows =, not a space)"
            : "";

    if (command->is_batch && command->program->tool != SPVSLIM_OPTIMIZER)
        command_refuse(command, "the input must be one file");
    if (command->output && command->out_dir)
        command_refuse(command, "-o and --out-dir cannot be used together");
    if (command->is_batch && !command->out_dir && (command->output || !may_lack_output))
        command_refuse(command, "a folder, a list or several inputs need --out-dir%s", hint);
    if (!command->output && !command->out_dir && !may_lack_output)
        command_refuse(command, "no output is named; use -o FILE, or -o - for standard output");
    if (names_folders(command) &&
        (lacks_folder(command, command->reflect) || lacks_folder(command, command->debug_out)))
        command_refuse(command, "in a batch, --reflect and --debug-out need a folder or --out-dir");
}

void check_destinations(const Command *command, const Inputs *inputs)
{
    if (command->program->tool == SPVSLIM_VALIDATOR)
        return;
    check_flags(command);
    if (names_folders(command))
        check_batch(command, inputs);
    else
        check_one_input(command, inputs->items[0]);
}
