/* What becomes of one input: it is read, the tool runs on it, and its outputs are written. */
#ifndef SPVSLIM_CLI_JOB_H
#define SPVSLIM_CLI_JOB_H

#include "base/text.h"
#include "files.h"
#include "outputs.h"
#include "totals.h"

/* For all that grows with a module. */
extern const Allocator module_allocator;

/* It starts with its first three fields, and keeps all that it needs in the arena. */
typedef struct {
    const Command *command;
    const Input *input;
    Arena *arena;

    File source;
    SpvslimResult *result; /* it holds the outputs, unless the job was set aside */
    File outputs[MOST_DESTINATIONS];
    uint32_t output_count;
    Destinations destinations; /* of those outputs, until their review */
    Measure measure;           /* with --stats */

    Text messages;
    bool has_failed;
    bool has_lost_messages; /* for want of memory */
} Job;

/* The steps, in order. None unwinds, and each does nothing once the job has failed. */
void job_read(Job *job);
void job_process(Job *job);
void job_write(Job *job);

/* Between the last two steps: frees the module's memory for the next job, which finds it warm. */
void job_set_aside(Job *job);

#endif
