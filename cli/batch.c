/* Threads take inputs in order, and each writes its own outputs. What an input has to say waits
 * until all earlier inputs have spoken, so messages do not depend on the number of threads. */
#include "batch.h"

#include <stdlib.h>

#include "base/text.h"
#include "files.h"
#include "os/os.h"
#include "outputs.h"
#include "writing.h"

typedef struct {
    const Command *command;
    const Inputs *inputs;
    bool shows_progress;

    /* Under the lock */
    char **messages; /* by input; null until it is finished */
    uint32_t taken, finished, shown, failed;
    uint32_t percent_shown;
    bool has_progress_line;
} Batch;

typedef struct {
    const Command *command;
    const Input *input;
    Context context;
    const char *name;
    SpvslimResult *result;
    const char *fault; /* in reading or writing */
    char *messages;
} Job;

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

/* The two messages that take no memory. */
static char silence[] = "";
static char no_memory[] = "error: out of memory\n";

static void write_outputs(Job *job)
{
    Arena *arena = &job->context.arena;
    Destinations destinations = destinations_of(arena, job->command, job->input);
    File files[MOST_DESTINATIONS];

    for (uint32_t i = 0; i < destinations.count; i++) {
        files[i].path = destinations.items[i].path;
        files[i].data =
            spvslim_result_output(job->result, destinations.items[i].kind, &files[i].size);
    }
    write_files(arena, files, destinations.count, destinations.makes_folders);
}

static void process(void *argument)
{
    Job *job = argument;
    const char *path = input_path(&job->context.arena, job->input);

    job->name = is_standard_stream(path) ? "<stdin>" : path;
    if (job->input->folder->error && !job->input->name[0])
        context_fail(&job->context, FAILURE_REFUSED, "cannot list '%s': %s", path,
                     strerror(job->input->folder->error));

    File file = read_file(&job->context.arena, path);
    job->result = spvslim_run(job->command->options, job->name, file.data, file.size);
    if (spvslim_result_status(job->result) == SPVSLIM_OK)
        write_outputs(job);
}

static void append_output(Text *text, const SpvslimResult *result, SpvslimOutput kind)
{
    size_t size;
    const char *output = spvslim_result_output(result, kind, &size);

    if (output)
        text_append_bytes(text, output, size);
}

static void collect_messages(void *argument)
{
    Job *job = argument;
    Text text = text_create(&job->context.arena);

    if (job->result || !job->fault) {
        append_output(&text, job->result, SPVSLIM_OUTPUT_REPORT);
        append_output(&text, job->result, SPVSLIM_OUTPUT_MESSAGES);
    }
    if (job->fault)
        append_error(&text, job->command->program->name, job->fault);

    char *copy = text.length ? malloc(text.length + 1) : silence;
    if (copy && text.length)
        memcpy(copy, text.chars, text.length + 1);
    job->messages = copy ? copy : no_memory;
}

/* Returns whether it succeeded. */
static bool run_job(const Batch *batch, uint32_t index, char **messages)
{
    Job job = {
        .command = batch->command, .input = batch->inputs->items[index], .messages = no_memory};

    context_init(&job.context, &module_allocator);
    if (context_protect(&job.context, process, &job) != FAILURE_NONE)
        job.fault = job.context.failure_message;
    context_protect(&job.context, collect_messages, &job);

    bool has_succeeded = !job.fault && spvslim_result_status(job.result) == SPVSLIM_OK;
    *messages = job.messages;
    spvslim_result_destroy(job.result);
    context_release(&job.context);
    return has_succeeded;
}

static void clear_progress(Batch *batch)
{
    if (batch->has_progress_line)
        fputs("\r\033[K", stderr);
    batch->has_progress_line = false;
}

static void show_progress(Batch *batch)
{
    uint32_t percent = (uint32_t)(UINT64_C(100) * batch->finished / batch->inputs->count);

    if (!batch->shows_progress || (batch->has_progress_line && percent == batch->percent_shown))
        return;
    fprintf(stderr, "\r%s: %u of %u", batch->command->program->name, batch->finished,
            batch->inputs->count);
    batch->percent_shown = percent;
    batch->has_progress_line = true;
}

static void show_messages_that_are_due(Batch *batch)
{
    while (batch->shown < batch->inputs->count && batch->messages[batch->shown]) {
        char *messages = batch->messages[batch->shown++];
        if (messages == silence)
            continue;
        clear_progress(batch);
        fputs(messages, stderr);
        if (messages != no_memory)
            free(messages);
    }
}

static void work(void *argument)
{
    Batch *batch = argument;

    os_lock();
    while (batch->taken < batch->inputs->count) {
        uint32_t index = batch->taken++;
        char *messages;

        os_unlock();
        bool has_succeeded = run_job(batch, index, &messages);
        os_lock();

        batch->messages[index] = messages;
        batch->finished++;
        batch->failed += !has_succeeded;
        show_messages_that_are_due(batch);
        show_progress(batch);
    }
    os_unlock();
}

uint32_t run_batch(const Command *command, const Inputs *inputs)
{
    Batch batch = {.command = command,
                   .inputs = inputs,
                   .shows_progress = inputs->count > 1 && os_is_terminal(stderr),
                   .messages = ARENA_ARRAY(command->arena, char *, inputs->count)};
    unsigned threads = 1;

    if (inputs->count > 1)
        threads = command->jobs ? command->jobs : os_core_count();
    os_run_in_parallel(MIN(threads, inputs->count), work, &batch);
    clear_progress(&batch);
    return batch.failed;
}

void append_error(Text *text, const char *program, const char *message)
{
    text_printf(text, "%s: error: ", program);
    text_append_printable(text, message, strlen(message));
    text_append_char(text, '\n');
}
