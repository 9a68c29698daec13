#include "job.h"

#include <stdlib.h>

#include "os/os.h"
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

void append_error(Text *text, const char *program, const char *message)
{
    text_printf(text, "%s: error: ", program);
    text_append_printable(text, message, strlen(message));
    text_append_char(text, '\n');
}

static Text *messages_of(Job *job)
{
    if (!job->messages.chars)
        job->messages = text_create(job->arena);
    return &job->messages;
}

static void report_failure(void *argument)
{
    Job *job = argument;

    append_error(messages_of(job), job->command->program->name,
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
    job->source = read_file(job->arena, path);
}

void job_read(Job *job)
{
    attempt(job, read_source);
}

static void keep_messages(Job *job, SpvslimOutput kind)
{
    size_t size;
    const char *text = spvslim_result_output(job->result, kind, &size);

    if (size)
        text_append_bytes(messages_of(job), text, size);
}

static void list_outputs(Job *job)
{
    Destinations destinations = destinations_of(job->arena, job->command, job->input);

    job->makes_folders = destinations.makes_folders;
    vec_for_each (destination, &destinations) {
        size_t size;
        const void *data = spvslim_result_output(job->result, destination.kind, &size);
        job->outputs[job->output_count++] = (File){destination.path, data, size};
    }
}

static void run_tool(void *argument)
{
    Job *job = argument;
    const File *source = &job->source;

    job->result = spvslim_run(job->command->options,
                              is_standard_stream(source->path) ? "<stdin>" : source->path,
                              source->data, source->size);
    keep_messages(job, SPVSLIM_OUTPUT_REPORT);
    keep_messages(job, SPVSLIM_OUTPUT_MESSAGES);
    job->has_failed = spvslim_result_status(job->result) != SPVSLIM_OK;
    if (!job->has_failed)
        list_outputs(job);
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
    const Job *job = argument;

    write_files(job->arena, job->outputs, job->output_count, job->makes_folders);
}

void job_write(Job *job)
{
    if (job->output_count)
        attempt(job, write_outputs);
    drop_result(job);
}
