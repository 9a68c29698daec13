#include "passes/manager.h"

#include "ir/locations.h"
#include "ir/operand_limits.h"
#include "passes/descriptors/bindings.h"
#include "passes/passes.h"

static void notify(const Pipeline *pipeline, PassEvent event, const Pass *pass)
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
    check_input(&pipeline.checker, pipeline.module, options->legalizes);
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
    } else if (pipeline->twin.count && !(pass->traits & PASS_STRIPS)) {
        context_fail(pipeline->module->context, FAILURE_REFUSED,
                     "--debug-out needs the strips to come after all other passes, as in --ship");
    }
}

static void run_pass(Pipeline *pipeline, const Pass *pass)
{
    Module *module = pipeline->module;

    if (pipeline->options.wants_twin)
        save_twin_before(pipeline, pass);
    module->context->pass = pass->name;
    notify(pipeline, PASS_STARTS, pass);
    check_before_pass(&pipeline->checker, module, pass);
    if (pass->traits & PASS_SEES_MARKERS)
        ir_place_locations(module);
    else
        ir_attach_locations(module);
    notify(pipeline, PASS_PREPARED, pass);

    pass->run(module, &pipeline->options.passes);
    if (module->revision != pipeline->checker.revision) {
        if (pipeline->checker.trust != TRUST_NOTHING)
            ir_shield_operands(module);
        keep_ids_within_bound(pipeline);
    }
    vec_push(&module->context->arena, &pipeline->history,
             (PassRun){pass->run, pipeline->options.passes.for_size, module->revision});
    notify(pipeline, PASS_ENDED, pass);

    check_after_pass(&pipeline->checker, module, pass);
    notify(pipeline, PASS_CHECKED, pass);
    ir_end_pass(module);
    module->context->pass = NULL;
}

bool pipeline_step(Pipeline *pipeline, PassStep step)
{
    uint64_t revision = pipeline->module->revision;

    pipeline->options.passes.argument = step.argument;
    if (step.pass->recipe) {
        pipeline->recipe = step.pass;
        step.pass->recipe(pipeline);
    } else {
        run_pass(pipeline, step.pass);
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
    notify(pipeline, PIPELINE_SAVED, pipeline->recipe);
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
    notify(pipeline, PIPELINE_RESTORED, pipeline->recipe);
}

Words pipeline_output(Pipeline *pipeline)
{
    require_no_new_clash(pipeline->module, &pipeline->options.passes);

    Words words = write_module(pipeline);

    check_output(&pipeline->checker, pipeline->module, words);
    if (!pipeline->twin.count)
        pipeline->twin = words;
    return words;
}
