/* Threads take inputs in order, and each writes its own outputs. What an input has to say waits
 * until all earlier inputs have spoken, so messages do not depend on the number of threads.
 *
 * Small inputs go in groups: all are read, then all processed, then all written. Otherwise our code
 * and the system's would take turns to push each other out of the processor's caches. */
#include "batch.h"

#include <stdio.h>
#include <stdlib.h>

#include "job.h"
#include "messages.h"
#include "os/os.h"

enum { MOST_IN_GROUP = 32, GROUP_BYTES = 64 << 10, LEAST_GROUPS_PER_THREAD = 4 };

typedef struct {
    const Command *command;
    const Inputs *inputs;
    uint32_t group_size;
    bool shows_progress;
    Measure *measures; /* by input, with --stats */

    /* Under the lock */
    char **messages; /* by input; null until it is finished */
    uint32_t taken, finished, shown, failed;
    uint32_t percent_shown;
    bool has_progress_line;
} Batch;

typedef struct {
    Job jobs[MOST_IN_GROUP];
    uint32_t indexes[MOST_IN_GROUP]; /* among the inputs */
    uint32_t count;
} Group;

/* The two messages that take no memory. */
static char silence[1], no_memory[1];

static void clear_progress(Batch *batch)
{
    if (batch->has_progress_line)
        show("\r\033[K");
    batch->has_progress_line = false;
}

static void show_progress(Batch *batch)
{
    uint32_t percent = (uint32_t)(UINT64_C(100) * batch->finished / batch->inputs->count);
    char line[64];

    if (!batch->shows_progress || (batch->has_progress_line && percent == batch->percent_shown))
        return;
    snprintf(line, sizeof line, "\r%s: %u of %u", batch->command->program->name, batch->finished,
             batch->inputs->count);
    show(line);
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
        show(messages == no_memory ? out_of_memory_message(batch->command) : messages);
        if (messages != no_memory)
            free(messages);
    }
}

static char *copy_messages(const Job *job)
{
    const Text *text = &job->messages;

    if (!text->length && !job->has_lost_messages)
        return silence;

    char *copy = job->has_lost_messages ? NULL : malloc(text->length + 1);
    return copy ? memcpy(copy, text->chars, text->length + 1) : no_memory;
}

static bool take_input(Batch *batch, uint32_t *index)
{
    os_lock();
    *index = batch->taken;
    batch->taken += *index < batch->inputs->count;
    os_unlock();
    return *index < batch->inputs->count;
}

static void read_group(Batch *batch, Group *group, Arena *arena)
{
    size_t bytes = 0;

    for (group->count = 0; group->count < batch->group_size && bytes < GROUP_BYTES &&
                           take_input(batch, &group->indexes[group->count]);
         group->count++) {
        Job *job = &group->jobs[group->count];
        *job = (Job){batch->command, batch->inputs->items[group->indexes[group->count]], arena};
        job_read(job);
        bytes += job->source.size;
    }
}

static void report_group(Batch *batch, const Group *group)
{
    os_lock();
    for (uint32_t i = 0; i < group->count; i++) {
        char *messages = batch->messages[group->indexes[i]] = copy_messages(&group->jobs[i]);
        if (batch->measures && !group->jobs[i].has_failed)
            batch->measures[group->indexes[i]] = group->jobs[i].measure;
        batch->finished++;
        batch->failed += group->jobs[i].has_failed || messages == no_memory;
        show_messages_that_are_due(batch);
        show_progress(batch);
    }
    os_unlock();
}

static void work(void *argument)
{
    Batch *batch = argument;
    Group group;

    do {
        Context context;

        context_init(&context, &module_allocator);
        read_group(batch, &group, &context.arena);
        for (uint32_t i = 0; i < group.count; i++) {
            job_process(&group.jobs[i]);
            if (i + 1 < group.count)
                job_set_aside(&group.jobs[i]);
        }
        for (uint32_t i = 0; i < group.count; i++)
            job_write(&group.jobs[i]);
        report_group(batch, &group);
        context_release(&context);
    } while (group.count > 0);
}

uint32_t run_batch(const Command *command, const Inputs *inputs, Measure *measures)
{
    Batch batch = {.command = command,
                   .inputs = inputs,
                   .shows_progress = inputs->count > 1 && !command->wants_json &&
                                     os_is_terminal(OS_STANDARD_ERROR),
                   .measures = measures,
                   .messages = ARENA_ARRAY(command->arena, char *, inputs->count)};
    unsigned threads = 1;

    if (inputs->count > 1)
        threads = command->jobs ? command->jobs : os_core_count();
    batch.group_size = MIN(1 + inputs->count / threads / LEAST_GROUPS_PER_THREAD, MOST_IN_GROUP);
    os_run_in_parallel(MIN(threads, inputs->count), work, &batch);
    clear_progress(&batch);
    return batch.failed;
}
