#include "link.h"

#include "inputs.h"
#include "messages.h"
#include "outputs.h"
#include "writing.h"

static bool is_among(const char *path, const Strings *paths)
{
    vec_for_each (other, paths)
        if (!is_standard_stream(path) && !is_standard_stream(other) && is_same_file(path, other))
            return true;
    return false;
}

static Strings find_paths(Command *command)
{
    Strings paths = {0}, warnings = {0};
    Text messages = text_create(command->arena);

    if (command->inputs.count == 0)
        command_refuse(command, "no input is named; - is standard input");

    const Inputs inputs = find_inputs(command, &warnings);
    vec_for_each (input, &inputs)
        vec_push(command->arena, &paths, input_path(command->arena, input));
    vec_for_each (warning, &warnings)
        append_message(&messages, command, SPVSLIM_WARNING, NULL, warning);
    show(messages.chars);
    return paths;
}

static const SpvslimInput *read_inputs(Arena *arena, const Strings *paths)
{
    SpvslimInput *inputs = ARENA_ARRAY(arena, SpvslimInput, paths->count);

    vec_for_each (path, paths) {
        File file = read_file(arena, path);
        inputs[path_index] =
            (SpvslimInput){is_standard_stream(path) ? "<stdin>" : path, file.data, file.size};
    }
    return inputs;
}

typedef struct {
    const Command *command;
    const char *name;
    const SpvslimResult *result;
    File output;
    bool replaces_input;
} Delivery;

static void deliver(void *argument)
{
    Delivery *delivery = argument;
    Arena *arena = delivery->command->arena;
    File *output = &delivery->output;
    Text messages = text_create(arena);

    append_result(&messages, delivery->command, delivery->name, delivery->result);
    show(messages.chars);
    output->data = spvslim_result_output(delivery->result, SPVSLIM_OUTPUT_MAIN, &output->size);
    if (output->data)
        write_files(arena, output, 1, (Writing){.flushes = delivery->replaces_input});
}

bool run_link(Command *command)
{
    Context *context = command->arena->context;
    const char *path = command->output ? command->output : command->program->default_output;
    const Strings paths = find_paths(command);
    Delivery delivery = {command, is_standard_stream(path) ? "<stdout>" : path, .output = {path},
                         .replaces_input = is_among(path, &paths)};

    check_takes_binary(command, path);
    if (is_among(path, &command->lists_and_configs) ||
        (delivery.replaces_input && !command->output))
        command_refuse(command, "the output would replace '%s', which this command reads", path);

    SpvslimResult *result = spvslim_link(command->options, delivery.name,
                                         read_inputs(command->arena, &paths), paths.count);
    delivery.result = result;
    Failure failure = context_protect(context, deliver, &delivery);
    spvslim_result_destroy(result);
    if (failure != FAILURE_NONE)
        context_propagate(context);
    return delivery.output.data != NULL;
}
