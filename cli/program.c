/* The course of every program: read the command, find the inputs, run the batch. */
#include "program.h"

#include <stdlib.h>

#include "batch.h"
#include "compare.h"
#include "files.h"
#include "help.h"
#include "job.h"
#include "link.h"
#include "messages.h"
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
    write_files(command->arena, &(File){"-", text.chars, text.length}, 1, (Writing){0});
}

/* Returns whether all inputs went through. */
static bool run_inputs(Command *command)
{
    Arena *arena = command->arena;
    Strings warnings = {0};
    Inputs inputs = find_inputs(command, &warnings);

    command_complete(command);
    check_destinations(command, &inputs);
    if (inputs.count == 0)
        vec_push(arena, &warnings, "the inputs hold no .spv or .spirv file");

    Measure *measures = command->wants_totals ? ARENA_ARRAY(arena, Measure, inputs.count) : NULL;
    uint32_t failed = run_batch(command, &inputs, measures);
    Text ending = text_create(arena), totals = text_create(arena);

    if (measures)
        append_totals(&totals, command, &inputs, measures);
    if (totals.length)
        append_report(&ending, command, NULL, totals.chars);
    vec_for_each (warning, &warnings)
        append_message(&ending, command, SPVSLIM_WARNING, NULL, warning);
    if (failed > 0 && command->is_batch)
        append_report(&ending, command, NULL,
                      arena_printf(arena, "%s: %u of %u file%s failed\n", command->program->name,
                                   failed, inputs.count, inputs.count == 1 ? "" : "s"));
    show(ending.chars);
    return failed == 0;
}

static bool run_tool(Command *command)
{
    if (command->program->tool == SPVSLIM_LINKER)
        return run_link(command);
    return command->wants_comparison ? run_comparison(command) : run_inputs(command);
}

static void run_command(void *argument)
{
    Run *run = argument;
    Command *command = &run->command;

    command_parse(command, os_start(command->arena, run->arguments));
    if (command->wants_help || command->wants_version)
        print_help_or_version(command);
    else if (!run_tool(command))
        return;
    run->exit_status = EXIT_SUCCESS;
}

static void print_failure(void *argument)
{
    const Command *command = argument;
    Text text = text_create(command->arena);

    append_message(&text, command, SPVSLIM_ERROR, NULL, command->arena->context->failure_message);
    show(text.chars);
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
        show(out_of_memory_message(&run.command));
    spvslim_options_destroy(run.command.options);
    context_release(&context);
    return run.exit_status;
}
