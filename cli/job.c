#include "job.h"

#include <stdlib.h>

#include "messages.h"
#include "os/os.h"
#include "replacing.h"
#include "writing.h"

static void *allocate(void *user, size_t size)
{
    (void)user;
    return os_allocate(size);
}

static void release(void *user, void *memory)
{
    (void)user;
    free(memory);
}

const Allocator module_allocator = {allocate, release, NULL};

static Text *messages_of(Job *job)
{
    if (!job->messages.chars)
        job->messages = text_create(job->arena);
    return &job->messages;
}

static const char *name_of(const Job *job)
{
    return input_is_standard_stream(job->input) ? "<stdin>" : input_path(job->arena, job->input);
}

static void report_failure(void *argument)
{
    Job *job = argument;

    append_message(messages_of(job), job->command, SPVSLIM_ERROR, name_of(job),
                   job->arena->context->failure_message);
}

static void attempt(Job *job, void (*step)(void *job))
{
    Context *context = job->arena->context;

    if (job->has_failed || context_protect(context, step, job) == FAILURE_NONE)
        return;
    job->has_failed = true;
    job->has_lost_messages = context_protect(context, report_failure, job) != FAILURE_NONE;
}

static void read_source(void *argument)
{
    Job *job = argument;
    const char *path = input_path(job->arena, job->input);

    if (job->input->folder->error && !job->input->name[0])
        context_fail(job->arena->context, FAILURE_REFUSED, "cannot list '%s': %s", path,
                     strerror(job->input->folder->error));
    if (!job->input->name[0] && os_is_folder(path))
        context_fail(job->arena->context, FAILURE_REFUSED, "'%s' holds no module", path);
    job->source = read_file(job->arena, path);
}

void job_read(Job *job)
{
    attempt(job, read_source);
}

static void list_outputs(Job *job)
{
    job->destinations = destinations_of(job->arena, job->command, job->input);
    vec_for_each (destination, &job->destinations) {
        size_t size;
        const void *data = spvslim_result_output(job->result, destination.kind, &size);
        job->outputs[job->output_count++] = (File){destination.path, data, size};
    }
}

static SpvslimResult *run_with_own_array_name(const Job *job)
{
    const char *flag =
        arena_printf(job->arena, "--embed=%s", array_name_of(job->arena, job->command, job->input));

    return command_run_with(job->command, "", (const char *[]){flag, NULL}, &job->source);
}

static void run_tool(void *argument)
{
    Job *job = argument;
    const File *source = &job->source;
    const char *name = is_standard_stream(source->path) ? "<stdin>" : source->path;

    job->result = job->input->has_namesake
                      ? run_with_own_array_name(job)
                      : spvslim_run(job->command->options, name, source->data, source->size);
    if (spvslim_result_diagnostic(job->result, 0) ||
        spvslim_result_output(job->result, SPVSLIM_OUTPUT_REPORT, NULL))
        append_result(messages_of(job), job->command, name, job->result);
    job->has_failed = spvslim_result_status(job->result) != SPVSLIM_OK;
    if (job->has_failed)
        return;
    list_outputs(job);
    if (job->command->wants_totals)
        job->measure = measure_result(source->size, job->result);
}

void job_process(Job *job)
{
    attempt(job, run_tool);
}

static void drop_result(Job *job)
{
    spvslim_result_destroy(job->result);
    job->result = NULL;
}

static void copy_outputs(void *argument)
{
    Job *job = argument;

    for (File *file = job->outputs; file < job->outputs + job->output_count; file++)
        file->data = arena_copy(job->arena, file->data, file->size);
}

void job_set_aside(Job *job)
{
    attempt(job, copy_outputs);
    drop_result(job);
}

static void write_outputs(void *argument)
{
    Job *job = argument;
    const char *warning = review_replacements(job);

    if (warning)
        append_message(messages_of(job), job->command, SPVSLIM_WARNING, name_of(job), warning);
    write_files(job->arena, job->outputs, job->output_count,
                (Writing){.makes_folders = job->destinations.makes_folders,
                          .flushes = job->input->is_replaced});
}

void job_write(Job *job)
{
    if (job->output_count)
        attempt(job, write_outputs);
    drop_result(job);
}
