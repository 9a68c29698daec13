#include "outputs.h"

#include "base/text.h"
#include "files.h"

Destinations destinations_of(Arena *arena, const Command *command, const Input *input)
{
    const char *path = command->output ? command->output : command->program->default_output;

    if (command->out_dir)
        path =
            arena_printf(arena, "%s/%s%s", command->out_dir, input->folder->subpath, input->name);
    return (Destinations){{{SPVSLIM_OUTPUT_MAIN, path}}, path != NULL};
}

void check_destinations(const Command *command, const Inputs *inputs)
{
    if (command->program->tool == SPVSLIM_VALIDATOR)
        return;
    if (command->output && command->out_dir)
        command_refuse(command, "-o and --out-dir cannot be used together");
    if (inputs->is_batch && !command->out_dir)
        command_refuse(command, "several inputs need --out-dir");
    if (!command->output && !command->out_dir && !command->program->default_output)
        command_refuse(command, "no output is named; use -o FILE, or -o - for standard output");
}
