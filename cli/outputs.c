/* With one input, flags name files. In a batch they name folders, and each file is named after its
 * input. */
#include "outputs.h"

#include "base/array_name.h"
#include "base/text.h"
#include "clashes.h"
#include "files.h"
#include "os/os.h"

static bool names_folders(const Command *command)
{
    return command->is_batch || command->out_dir;
}

/* Replaces the old ending, or follows any other. */
static const char *with_ending(Arena *arena, const char *path, const char *old, const char *ending)
{
    Text text = text_create(arena);

    text_append_bytes(&text, path, strlen(path) - (has_ending(path, old) ? strlen(old) : 0));
    text_append(&text, ending);
    return text.chars;
}

static const char *path_in(Arena *arena, const char *folder, const Input *input, const char *ending)
{
    const char *path = input_path_under(arena, folder, input);

    return ending ? with_ending(arena, path, module_ending(path), ending) : path;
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
                             const char *given, const char *ending)
{
    const char *output = command->output;

    if (!given || (*given && !names_folders(command)))
        return given;
    if (names_folders(command))
        return path_in(arena, *given ? given : command->out_dir, input, ending);
    if (!output || is_stream(arena, output))
        return "-";
    return with_ending(arena, output, command->embed ? ".h" : module_ending(output), ending);
}

Destinations destinations_of(Arena *arena, const Command *command, const Input *input)
{
    bool in_folders = names_folders(command);
    const Destination all[MOST_DESTINATIONS] = {
        {SPVSLIM_OUTPUT_REFLECTION, side_path(arena, command, input, command->reflect, ".json"),
         in_folders || (command->reflect && !*command->reflect)},
        {SPVSLIM_OUTPUT_DEBUG_MODULE,
         side_path(arena, command, input, command->debug_out, TWIN_ENDING), in_folders},
        /* Last, because it may replace the input, from which the others can be made again. */
        {SPVSLIM_OUTPUT_MAIN, main_path(arena, command, input), in_folders && command->embed},
    };
    Destinations destinations = {.makes_folders = in_folders};

    for (size_t i = 0; i < MOST_DESTINATIONS; i++)
        if (all[i].path)
            destinations.items[destinations.count++] = all[i];
    return destinations;
}

const char *array_name_of(Arena *arena, const Command *command, const Input *input)
{
    char *name =
        arena_printf(arena, "%s%s", input->has_namesake ? input->folder->subpath : "", input->name);

    for (char *separator; (separator = strpbrk(name, OS_SEPARATORS));)
        *separator = '_';
    return array_name(arena, command->embed, name);
}

void check_takes_binary(const Command *command, const char *path)
{
    if (goes_to_terminal(path))
        command_refuse(command,
                       "'%s' is a terminal, which cannot show a binary module; name a file, or "
                       "pipe it to spvslim-dis",
                       path);
}

static void check_terminals(const Command *command, const Input *input)
{
    Destinations destinations = destinations_of(command->arena, command, input);
    bool main_is_text = command->embed || command->program->tool == SPVSLIM_DISASSEMBLER;

    vec_for_each (destination, &destinations) {
        bool is_text = destination.kind == SPVSLIM_OUTPUT_MAIN
                           ? main_is_text
                           : destination.kind == SPVSLIM_OUTPUT_REFLECTION;
        if (!is_text)
            check_takes_binary(command, destination.path);
    }
}

static bool lacks_folder(const Command *command, const char *given)
{
    return given && (*given ? is_standard_stream(given) : !command->out_dir);
}

static void check_flags(const Command *command)
{
    bool may_lack_output = command->program->default_output || command->reflect ||
                           command_has_flag(command, "--stats") ||
                           command_has_flag(command, "--live-inputs");
    const char *hint = command->reflect || command->embed
                           ? " (a value of --reflect or --embed follows =, not a space)"
                           : "";

    if (command->is_batch && command->program->tool != SPVSLIM_OPTIMIZER)
        command_refuse(command, "the input must be one file");
    if (command->output && command->out_dir)
        command_refuse(command, "-o and --out-dir cannot be used together");
    if (command->is_batch && !command->out_dir && (command->output || !may_lack_output))
        command_refuse(command, "a folder, a list or several inputs need --out-dir%s", hint);
    if (!command->output && !command->out_dir && !may_lack_output)
        command_refuse(command, "no output is named; use -o FILE, or -o - for standard output");
    if (names_folders(command) && lacks_folder(command, command->reflect))
        command_refuse(command, "in a batch, --reflect needs a folder or --out-dir");
    if (names_folders(command) && lacks_folder(command, command->debug_out))
        command_refuse(command, "in a batch, --debug-out needs a folder");
}

void check_destinations(const Command *command, const Inputs *inputs)
{
    if (command->program->tool == SPVSLIM_VALIDATOR)
        return;
    check_flags(command);
    if (!names_folders(command))
        check_terminals(command, inputs->items[0]);
    vec_for_each (input, inputs)
        if (names_folders(command) && input_is_standard_stream(input))
            command_refuse(command, "standard input has no name to give its output; use -o");
    check_files_clash(command, inputs);
    if (command->embed && command->out_dir)
        separate_array_names(command, inputs);
}
