/* Runs passes in order, between the checks of passes/checks.h.
 *
 *     read -> validate -> [ pass -> validate, check the interface ]* -> write -> re-read, validate
 */
#ifndef SPVSLIM_PASSES_MANAGER_H
#define SPVSLIM_PASSES_MANAGER_H

#include "ir/analysis/novelty.h"
#include "ir/binary.h"
#include "passes/checks.h"

typedef struct {
    const Pass *pass;
    const char *argument;
} PassStep;

typedef enum {
    PASS_STARTS,
    PASS_PREPARED, /* the line markers are on or off the list, as it wants them */
    PASS_ENDED,
    PASS_CHECKED,
    PIPELINE_SAVED,    /* these two come with the recipe */
    PIPELINE_RESTORED, /* the passes since the last save are undone */
} PassEvent;

typedef struct {
    PassOptions passes; /* the manager fills in what follows from the rest */
    ValOptions validator;
    bool skip_validation;
    bool validate_after_all; /* also re-read the bytes and audit the IR after every pass */
    bool wants_twin;
    bool legalizes;  /* some pass to come has PASS_LEGALIZES */
    unsigned strips; /* the PASS_STRIPS bits of all the passes to come */

    /* Told of every pass, those in recipes included. May be null. */
    void (*observe)(void *observer, PassEvent event, const Pass *pass, Module *module);
    void *observer;
} PipelineOptions;

typedef struct {
    PassFunction *function;
    bool for_size;
    uint64_t revision; /* that it left the module at */
} PassRun;

struct Pipeline {
    Module *module;
    PipelineOptions options;
    Checker checker;
    const Pass *recipe; /* the last that started */
    Words twin; /* if wanted: the module as it was before the strips, which must come last */
    Snapshot twin_snapshot;
    bool twin_is_outdated; /* ids have been renumbered since */
    VEC(PassRun) history;  /* the passes that have run on it, those in recipes included */
    uint64_t revision_of_input;
    const struct Cure *cure; /* that the input needs before the first pass; or null */
    Novelty novelty;
};

typedef struct {
    Snapshot snapshot; /* empty if the module was still the input */
    uint32_t diagnostic_count;
} Checkpoint;

/* Reads and validates the input, which must outlive the pipeline. */
Pipeline pipeline_start(Context *context, const uint32_t *words, size_t count,
                        const PipelineOptions *options);

/* Runs a pass or a recipe, and returns whether the module changed. */
bool pipeline_step(Pipeline *pipeline, PassStep step);

/* The same for a recipe's own use: the pass that has this function. It is skipped if nothing has
 * changed since it last ran. */
bool pipeline_run(Pipeline *pipeline, PassFunction *function);

/* For trial.c: one pass with its checks and nothing else, and a word to the observer. */
void pipeline_run_pass(Pipeline *pipeline, const Pass *pass);
void pipeline_notify(const Pipeline *pipeline, PassEvent event, const Pass *pass);

/* Restoring undoes the passes since, with their warnings. `module` becomes another, in which ids
 * mean the same. */
Checkpoint pipeline_save(Pipeline *pipeline);
void pipeline_restore(Pipeline *pipeline, const Checkpoint *checkpoint);

/* The module as it stands, in the context's arena, validated afresh from those very words. */
Words pipeline_output(Pipeline *pipeline);

#endif
