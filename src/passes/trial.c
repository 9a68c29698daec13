#include "passes/trial.h"

#include "ir/locations.h"
#include "passes/cure.h"
#include "passes/newer.h"

/* Observers are told of a pass that ran out of their sight. */
static void adopt_result(Pipeline *pipeline, const Pass *pass, Module *result)
{
    pipeline_notify(pipeline, PASS_STARTS, pass);
    pipeline_notify(pipeline, PASS_PREPARED, pass);
    result->revision += pipeline->module->revision;
    ir_module_destroy(pipeline->module);
    pipeline->module = result;
    check_anew(&pipeline->checker, result);
    pipeline_notify(pipeline, PASS_ENDED, pass);
    pipeline_notify(pipeline, PASS_CHECKED, pass);
}

static Module *copy_module(Module *module)
{
    ir_place_locations(module);

    const Snapshot snapshot = ir_snapshot(module, &module->scratch);
    Module *copy = ir_restore(module->context, &snapshot);
    ir_end_pass(module);
    return copy;
}

void cure_input(Pipeline *pipeline)
{
    const Cure *cure = pipeline->cure;
    Module *cured = copy_module(pipeline->module);

    pipeline->cure = NULL;
    apply_cure(cure, cured, pipeline->options.passes);
    adopt_result(pipeline, cure_as_pass(cure), cured);
}

typedef struct {
    Pipeline pipeline;
    const Pass *pass;
    bool has_changed;
} Trial;

static void run_trial(void *argument)
{
    Trial *trial = argument;
    Module *module = trial->pipeline.module;

    if (!(trial->pass->traits & PASS_NEEDS_NO_STRUCTURE) &&
        !val_validate_structure(module, &trial->pipeline.checker.rules))
        context_abandon(module->context, FAILURE_REFUSED);
    if (!(trial->pass->traits & PASS_SEES_MARKERS))
        ir_attach_locations(module);

    uint64_t revision = module->revision;
    pipeline_run_pass(&trial->pipeline, trial->pass);
    trial->has_changed = module->revision != revision;
}

void try_pass(Pipeline *pipeline, const Pass *pass)
{
    Context *context = pipeline->module->context;
    uint32_t reported = context->diagnostics.count;
    Trial trial = {*pipeline, pass};
    Module *copy = trial.pipeline.module = copy_module(pipeline->module);

    trial.pipeline.options.observe = NULL;
    trial.pipeline.history.count = trial.pipeline.history.capacity = 0;
    trial.pipeline.checker.has_transformed = pipeline->checker.has_transformed = true;
    check_anew(&trial.pipeline.checker, copy);

    Failure failure = context_protect(context, run_trial, &trial);
    if (failure == FAILURE_INTERNAL && pass_promises_result(pass))
        context_fail(context, FAILURE_REFUSED, "this pass cannot work around what is unknown");
    if (failure == FAILURE_MEMORY || (failure != FAILURE_NONE && pass_promises_result(pass)))
        context_propagate(context);
    context->pass = NULL;
    context->failure_message[0] = '\0';
    if (failure != FAILURE_NONE)
        context->diagnostics.count = reported;
    if (failure == FAILURE_NONE && trial.has_changed) {
        pipeline->checker.trust = trial.pipeline.checker.trust;
        adopt_result(pipeline, pass, copy);
    } else {
        ir_module_destroy(copy);
    }
}
