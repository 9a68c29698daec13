#include "compare.h"

#include "messages.h"

bool run_comparison(const Command *command)
{
    File files[2];

    if (command->inputs.count != COUNT_OF(files))
        command_refuse(command, "--compare needs two files: the original, then the changed one");
    if (command->output || command->out_dir || command->reflect || command->debug_out ||
        command->embed)
        command_refuse(command, "--compare writes no files");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = command->inputs.items[i];
        files[i] = read_file(command->arena, path);
        files[i].path = is_standard_stream(path) ? "<stdin>" : path;
    }

    Text messages = text_create(command->arena);
    SpvslimResult *result =
        spvslim_compare(command->options, files[0].path, files[0].data, files[0].size,
                        files[1].path, files[1].data, files[1].size);
    bool has_succeeded = spvslim_result_status(result) == SPVSLIM_OK;
    append_result(&messages, command, files[1].path, result);
    show(messages.chars);
    spvslim_result_destroy(result);
    return has_succeeded;
}
