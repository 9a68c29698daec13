/* Runs passes, and lets no bad module out.
 *
 *     read -> validate -> [ pass -> validate, check the interface ]* -> write -> re-read, validate
 *
 * Anything amiss unwinds, with context->pass naming the pass to blame. */
#ifndef SPVSLIM_PASSES_MANAGER_H
#define SPVSLIM_PASSES_MANAGER_H

#include "ir/analysis/interface.h"
#include "passes/pass.h"
#include "val/val.h"

typedef struct {
    const Pass *pass;
    const char *argument;
} PassStep;

typedef enum { PASS_STARTS, PASS_ENDED, PASS_CHECKED } PassEvent;

typedef struct {
    PassOptions passes; /* the manager fills in environment, argument, for_size and legalizes */
    ValOptions validator;
    bool skip_validation;
    bool validate_after_all; /* also re-read the bytes and audit the IR after every pass */
    bool wants_twin;
    bool legalizes; /* some pass to come has PASS_LEGALIZES */

    /* Told of every pass, those in recipes included. May be null. */
    void (*observe)(void *observer, PassEvent event, const Pass *pass, Module *module);
    void *observer;
} PipelineOptions;

typedef struct {
    const Pass *pass;
    PassOptions options;
    uint64_t revision; /* that it left the module at */
} PassRun;

struct Pipeline {
    Module *module;
    PipelineOptions options;
    Words input;
    Words twin; /* if wanted: the module as it was before the strips, which must come last */
    VEC(PassRun) history;      /* the passes that have run, those in recipes included */
    uint64_t checked_revision; /* of the module when it was last validated */
    Interface *interface;      /* that passes must keep; null until one needs it */
    bool has_sound_structure;
    bool is_illegal_hlsl; /* so only its structure is checked between passes */
    bool requires_stripped_output;
};

/* Reads and validates the input, which must outlive the pipeline. */
Pipeline pipeline_start(Context *context, const uint32_t *words, size_t count,
                        const PipelineOptions *options);

/* Runs a pass or a recipe, and returns whether the module changed. */
bool pipeline_step(Pipeline *pipeline, PassStep step);

/* The same for a recipe's own use: the pass that has this function. It is skipped if nothing has
 * changed since it last ran. */
bool pipeline_run(Pipeline *pipeline, PassFunction *function);

/* Undoes all but the first passes of the history, by running those again on the input. That is
 * slow, but costs nothing until it is needed. `module` becomes another, in which ids mean
 * the same. */
void pipeline_rewind(Pipeline *pipeline, uint32_t history_length);

/* From here on the full rules hold for the output, whatever --before-hlsl-legalization said. */
void pipeline_end_legalizing(Pipeline *pipeline);

/* The module as it stands, in the context's arena, validated afresh from those very words. */
Words pipeline_output(Pipeline *pipeline);

#endif
