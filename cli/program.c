/* The course of every program: read the command, find the inputs, run the batch. */
#include "program.h"

#include <stdlib.h>

#include "batch.h"
#include "compare.h"
#include "files.h"
#include "help.h"
#include "job.h"
#include "os/os.h"
#include "outputs.h"
#include "writing.h"

typedef struct {
    Command command;
    char **arguments;
    int exit_status;
} Run;

static void print_help_or_version(const Command *command)
{
    Text text = text_create(command->arena);

    if (command->wants_help)
        append_help(&text, command->program);
    else
        text_printf(&text, "%s %s\nSPIR-V grammar %s\n", command->program->name, spvslim_version(),
                    spvslim_grammar_version());
    write_files(command->arena, &(File){"-", text.chars, text.length}, 1, false);
}

static void run_command(void *argument)
{
    Run *run = argument;
    Command *command = &run->command;

    command_parse(command, os_start(command->arena, run->arguments));
    if (command->wants_help || command->wants_version) {
        print_help_or_version(command);
        run->exit_status = EXIT_SUCCESS;
        return;
    }
    if (command->wants_comparison) {
        run->exit_status = run_comparison(command) ? EXIT_SUCCESS : EXIT_FAILURE;
        return;
    }
    Inputs inputs = find_inputs(command);
    command_complete(command);
    check_destinations(command, &inputs);
    if (inputs.count == 0)
        fprintf(stderr, "%s: warning: the inputs hold no .spv file\n", command->program->name);

    uint32_t failed = run_batch(command, &inputs);
    if (failed > 0 && command->is_batch)
        fprintf(stderr, "%s: %u of %u file%s failed\n", command->program->name, failed,
                inputs.count, inputs.count == 1 ? "" : "s");
    run->exit_status = failed > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

static void print_failure(void *argument)
{
    const Command *command = argument;
    Text text = text_create(command->arena);

    append_error(&text, command->program->name, command->arena->context->failure_message);
    fputs(text.chars, stderr);
}

int program_run(const Program *program, char **arguments)
{
    const SpvslimAllocator allocator = {module_allocator.allocate, module_allocator.release, NULL};
    Context context;
    Run run = {{program, &context.arena, spvslim_options_create(program->tool, &allocator)},
               arguments,
               EXIT_FAILURE};

    context_init(&context, NULL);
    if (context_protect(&context, run_command, &run) != FAILURE_NONE &&
        context_protect(&context, print_failure, &run.command) != FAILURE_NONE)
        fprintf(stderr, "%s: error: out of memory\n", program->name);
    spvslim_options_destroy(run.command.options);
    context_release(&context);
    return run.exit_status;
}
