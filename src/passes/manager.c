#include "passes/manager.h"

#include "ir/locations.h"
#include "ir/operand_limits.h"
#include "passes/cure.h"
#include "passes/descriptors/bindings.h"
#include "passes/newer.h"
#include "passes/passes.h"
#include "passes/trial.h"

void pipeline_notify(const Pipeline *pipeline, PassEvent event, const Pass *pass)
{
    if (pipeline->options.observe)
        pipeline->options.observe(pipeline->options.observer, event, pass, pipeline->module);
}

Pipeline pipeline_start(Context *context, const uint32_t *words, size_t count,
                        const PipelineOptions *options)
{
    Pipeline pipeline = {.module = ir_read(context, words, count),
                         .options = *options,
                         .checker = {options->validator,
                                     options->skip_validation,
                                     options->validate_after_all,
                                     {words, (uint32_t)count}}};
    PassOptions *passes = &pipeline.options.passes;

    pipeline.revision_of_input = pipeline.module->revision;
    passes->environment = options->validator.environment;
    passes->nesting_limit = options->validator.limits.control_flow_depth;
    passes->legalizes = options->legalizes;
    passes->origins = ARENA_NEW(&context->arena, Map);
    passes->identities = ARENA_NEW(&context->arena, Map);
    if (ir_first_unknown_feature(pipeline.module)) {
        pipeline.novelty = ir_novelty(pipeline.module);
        if (!options->skip_validation)
            warn_of_novelty(pipeline.module);
    }

    uint32_t first_error = context->diagnostics.count;
    if (!check_input(&pipeline.checker, pipeline.module, options->legalizes))
        pipeline.cure = find_cure(&pipeline, first_error);
    return pipeline;
}

static void keep_ids_within_bound(const Pipeline *pipeline)
{
    Module *module = pipeline->module;
    uint32_t limit = pipeline->options.validator.limits.id_bound;

    if (module->written_bound > limit)
        pass_compact_ids(module, &pipeline->options.passes);
    if (module->written_bound > limit)
        context_fail(module->context, FAILURE_LIMIT,
                     "the module needs an id bound of %u, but --max-id-bound is %u",
                     module->written_bound, limit);
}

static Words write_module(const Pipeline *pipeline)
{
    ir_place_locations(pipeline->module);
    keep_ids_within_bound(pipeline);
    return ir_write(pipeline->module, &pipeline->module->context->arena);
}

/* Stripping the twin must give the output, so nothing else may happen to the module after it. */
static void save_twin_before(Pipeline *pipeline, const Pass *pass)
{
    if (!pipeline->twin.count && (pass->traits & PASS_STRIPS)) {
        pipeline->twin = write_module(pipeline);
        check_written(&pipeline->checker, pipeline->module, pipeline->twin);
        pipeline->twin_snapshot = ir_snapshot(pipeline->module, &pipeline->module->context->arena);
    } else if (pipeline->twin.count && (pass->traits & PASS_RENUMBERS)) {
        pipeline->twin_is_outdated = true;
    } else if (pipeline->twin.count && !(pass->traits & PASS_STRIPS)) {
        context_fail(pipeline->module->context, FAILURE_REFUSED,
                     "--debug-out needs the strips to come after all other passes, as in --ship");
    }
}

void pipeline_run_pass(Pipeline *pipeline, const Pass *pass)
{
    Module *module = pipeline->module;

    module->context->pass = pass->name;
    pipeline_notify(pipeline, PASS_STARTS, pass);
    check_before_pass(&pipeline->checker, module, pass);
    if (pass->traits & PASS_SEES_MARKERS)
        ir_place_locations(module);
    else
        ir_attach_locations(module);
    pipeline_notify(pipeline, PASS_PREPARED, pass);

    if (pipeline->novelty == NOVELTY_NONE)
        pass->run(module, &pipeline->options.passes);
    else
        run_around_unknown(pass, module, &pipeline->options.passes);
    if (module->revision != pipeline->checker.revision) {
        if (pipeline->checker.trust != TRUST_NOTHING)
            ir_shield_operands(module);
        keep_ids_within_bound(pipeline);
    }
    vec_push(&module->context->arena, &pipeline->history,
             (PassRun){pass->run, pipeline->options.passes.for_size, module->revision});
    pipeline_notify(pipeline, PASS_ENDED, pass);

    check_after_pass(&pipeline->checker, module, pass);
    pipeline_notify(pipeline, PASS_CHECKED, pass);
    ir_end_pass(module);
    module->context->pass = NULL;
}

static void take_step(Pipeline *pipeline, const Pass *pass)
{
    if (pipeline->options.wants_twin)
        save_twin_before(pipeline, pass);
    if (pipeline->novelty == NOVELTY_NONE || (pass->traits & PASS_STRIPS))
        pipeline_run_pass(pipeline, pass);
    else if (pass_to_try(pass, pipeline->novelty))
        try_pass(pipeline, pass_to_try(pass, pipeline->novelty));
}

bool pipeline_step(Pipeline *pipeline, PassStep step)
{
    if (pipeline->cure)
        cure_input(pipeline);

    uint64_t revision = pipeline->module->revision;
    pipeline->options.passes.argument = step.argument;
    if (step.pass->recipe) {
        pipeline->recipe = step.pass;
        step.pass->recipe(pipeline);
    } else {
        take_step(pipeline, step.pass);
    }
    return pipeline->module->revision != revision;
}

static bool has_seen_module(const Pipeline *pipeline, PassFunction *function)
{
    for (uint32_t i = pipeline->history.count; i-- > 0;) {
        const PassRun *run = &pipeline->history.items[i];
        if (run->revision != pipeline->module->revision)
            break;
        if (run->function == function && run->for_size == pipeline->options.passes.for_size)
            return true;
    }
    return false;
}

bool pipeline_run(Pipeline *pipeline, PassFunction *function)
{
    size_t row = 0;

    if (has_seen_module(pipeline, function))
        return false;
    while (row < pass_count && pass_table[row].run != function)
        row++;
    ir_require(pipeline->module, row < pass_count);
    return pipeline_step(pipeline, (PassStep){&pass_table[row], NULL});
}

Checkpoint pipeline_save(Pipeline *pipeline)
{
    Module *module = pipeline->module;
    Checkpoint checkpoint = {.diagnostic_count = module->context->diagnostics.count};

    /* An unchanged module can be read from the input again. */
    if (module->revision != pipeline->revision_of_input) {
        ir_place_locations(module);
        checkpoint.snapshot = ir_snapshot(module, &module->context->arena);
    }
    pipeline_notify(pipeline, PIPELINE_SAVED, pipeline->recipe);
    return checkpoint;
}

void pipeline_restore(Pipeline *pipeline, const Checkpoint *checkpoint)
{
    Context *context = pipeline->module->context;
    Words input = pipeline->checker.input;

    ir_module_destroy(pipeline->module);
    pipeline->module = checkpoint->snapshot.words.count
                           ? ir_restore(context, &checkpoint->snapshot)
                           : ir_read(context, input.items, input.count);
    pipeline->revision_of_input = UINT64_MAX;
    pipeline->history.count = 0;
    context->diagnostics.count = checkpoint->diagnostic_count;
    context->pass = NULL;
    check_anew(&pipeline->checker, pipeline->module);
    pipeline_notify(pipeline, PIPELINE_RESTORED, pipeline->recipe);
}

/* The ids that the output lacks come after its own. */
static void renumber_twin(Pipeline *pipeline)
{
    const Module *output = pipeline->module;
    Module *twin = ir_restore(output->context, &pipeline->twin_snapshot);
    uint32_t *numbers = ARENA_ARRAY(&twin->scratch, uint32_t, twin->id_limit);
    uint32_t bound = output->written_bound;

    ir_for_each_inst (inst, twin)
        if (inst->id)
            numbers[inst->id] =
                ir_def(output, inst->id)->id ? ir_written_id(output, inst->id) : bound++;
    ir_set_written_ids(twin, numbers, bound);
    pipeline->twin = ir_write(twin, &output->context->arena);
    check_written(&pipeline->checker, twin, pipeline->twin);
    ir_module_destroy(twin);
}

Words pipeline_output(Pipeline *pipeline)
{
    require_no_new_clash(pipeline->module, &pipeline->options.passes);

    Words words = write_module(pipeline);

    check_output(&pipeline->checker, pipeline->module, words);
    if (!pipeline->twin.count)
        pipeline->twin = words;
    else if (pipeline->twin_is_outdated && pipeline->novelty == NOVELTY_NONE)
        renumber_twin(pipeline);
    return words;
}
