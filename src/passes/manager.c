#include "passes/manager.h"

#include "ir/audit.h"
#include "ir/binary.h"
#include "ir/locations.h"
#include "passes/mend.h"
#include "passes/passes.h"

static void notify(const Pipeline *pipeline, PassEvent event, const Pass *pass)
{
    if (pipeline->options.observe)
        pipeline->options.observe(pipeline->options.observer, event, pass, pipeline->module);
}

/* Nothing is reported. */
static bool is_valid_under(Module *module, ValOptions rules)
{
    Diagnostics *diagnostics = &module->context->diagnostics;
    uint32_t reported = diagnostics->count;

    rules.max_errors = 1;
    bool is_valid = val_validate(module, &rules);
    diagnostics->count = reported;
    return is_valid;
}

/* Whether it is valid with no allowance for HLSL. */
static bool is_legal(const Pipeline *pipeline)
{
    ValOptions rules = pipeline->options.validator;

    rules.before_hlsl_legalization = false;
    return is_valid_under(pipeline->module, rules);
}

static void check_input(Pipeline *pipeline)
{
    ValOptions rules = pipeline->options.validator;

    if (pipeline->options.legalizes) {
        if (is_legal(pipeline))
            return;
        pipeline->is_illegal_hlsl = true;
        rules.before_hlsl_legalization = rules.awaits_legalization = true;
    }
    if (!val_validate(pipeline->module, &rules))
        context_abandon(pipeline->module->context, FAILURE_REFUSED);
}

Pipeline pipeline_start(Context *context, const uint32_t *words, size_t count,
                        const PipelineOptions *options)
{
    Module *module = ir_read(context, words, count);
    Pipeline pipeline = {.module = module,
                         .options = *options,
                         .input = {words, (uint32_t)count},
                         .checked_revision = module->revision,
                         .has_sound_structure = !options->skip_validation};

    module->nesting_limit = options->validator.limits.control_flow_depth;
    pipeline.options.passes.environment = options->validator.environment;
    pipeline.options.passes.legalizes = options->legalizes;

    /* The release gate is for what comes out, not for what goes in. */
    pipeline.options.validator.require_stripped = false;
    pipeline.requires_stripped_output = options->validator.require_stripped;
    if (!options->skip_validation)
        check_input(&pipeline);
    return pipeline;
}

/* --skip-validation waives the rules, but not what keeps a pass within its memory. */
static void require_sound_structure(Pipeline *pipeline)
{
    Module *module = pipeline->module;

    if (!pipeline->has_sound_structure &&
        !val_validate_structure(module, &pipeline->options.validator))
        context_fail(module->context, FAILURE_REFUSED,
                     "this pass cannot work on such a module, even with --skip-validation");
    pipeline->has_sound_structure = true;
}

static void require_valid(const Pipeline *pipeline, Module *module)
{
    bool (*validate)(Module *, const ValOptions *) =
        module == pipeline->module ? val_revalidate : val_validate;

    /* Inlining illegal calls breaks even the relaxed rules, until the pointers' types are fixed. */
    if (pipeline->is_illegal_hlsl)
        validate = val_validate_structure;
    if (pipeline->options.skip_validation || validate(module, &pipeline->options.validator))
        return;
    if (vec_last(&module->context->diagnostics)->cause == CAUSE_LIMIT)
        context_fail(module->context, FAILURE_LIMIT,
                     "the module has grown past a limit, so nothing is written");
    if (vec_last(&module->context->diagnostics)->cause == CAUSE_LATENT)
        context_fail(module->context, FAILURE_REFUSED,
                     "this error was hidden in the input, so nothing is written");
    context_fail(module->context, FAILURE_INTERNAL,
                 "a valid module was made invalid, so nothing is written");
}

static void audit(const Pipeline *pipeline)
{
    Module *module = pipeline->module;
    Words words = ir_write(module, &module->scratch);
    Module *reread = ir_read_without_shortcuts(module->context, words.items, words.count);
    Pipeline thorough = *pipeline;

    ir_audit(module, reread);
    thorough.options.validator.takes_no_shortcuts = true;
    require_valid(&thorough, reread);
    ir_module_destroy(reread);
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

/* The same where the module is to blame. */
static void refuse_if_invalid(const Pipeline *pipeline, const char *reason)
{
    Context *context = pipeline->module->context;

    if (pipeline->options.skip_validation ||
        val_validate(pipeline->module, &pipeline->options.validator))
        return;

    /* To waive a rule is no cure for what was asked to be made legal. */
    vec_for_each (diagnostic, &context->diagnostics)
        diagnostic->option = NULL;
    context_fail(context, FAILURE_REFUSED, "%s, so nothing is written", reason);
}

static void check(Pipeline *pipeline, const Pass *pass)
{
    Module *module = pipeline->module;

    if (module->revision == pipeline->checked_revision)
        return;
    keep_ids_within_bound(pipeline);
    if ((pass->traits & PASS_REVEALS_ERRORS) && !pipeline->is_illegal_hlsl)
        refuse_if_invalid(pipeline, "the module is not valid with this change");
    if (pipeline->options.validate_after_all)
        audit(pipeline);
    require_valid(pipeline, module);
    ir_forget_changes(module);
    pipeline->has_sound_structure = !pipeline->options.skip_validation;
    pipeline->checked_revision = module->revision;
}

static bool equals_input(const Pipeline *pipeline, Words words)
{
    return words.count == pipeline->input.count &&
           memcmp(words.items, pipeline->input.items, words.count * sizeof(uint32_t)) == 0;
}

static Words write_checked(const Pipeline *pipeline)
{
    Context *context = pipeline->module->context;

    ir_place_locations(pipeline->module);
    keep_ids_within_bound(pipeline);

    Words words = ir_write(pipeline->module, &context->arena);
    if (!pipeline->options.skip_validation && !equals_input(pipeline, words)) {
        Module *reread = ir_view(context, words.items, words.count);
        require_valid(pipeline, reread);
        ir_module_destroy(reread);
    }
    return words;
}

/* Stripping the twin must give the output, so nothing else may happen to the module after it. */
static void save_twin_before(Pipeline *pipeline, const Pass *pass)
{
    if (!pipeline->twin.count && (pass->traits & PASS_STRIPS))
        pipeline->twin = write_checked(pipeline);
    else if (pipeline->twin.count && !(pass->traits & PASS_STRIPS))
        context_fail(pipeline->module->context, FAILURE_REFUSED,
                     "--debug-out needs the strips to come after all other passes, as in --ship");
}

/* Strips seldom touch the interface, so while nothing else has run it is left in the input. */
static bool has_only_stripped(const Pipeline *pipeline)
{
    vec_for_each (run, &pipeline->history)
        if (!(run.pass->traits & PASS_STRIPS))
            return false;
    return !pipeline->options.skip_validation;
}

static void remember_interface(Pipeline *pipeline, Module *source)
{
    pipeline->interface =
        ir_remember_interface(source, &pipeline->module->arena, INTERFACE_IN_FULL);
}

static void prepare_interface(Pipeline *pipeline, const Pass *pass)
{
    if (pass->traits & PASS_CHANGES_INTERFACE)
        pipeline->interface = NULL;
    else if (!pipeline->interface && pipeline->has_sound_structure && !has_only_stripped(pipeline))
        remember_interface(pipeline, pipeline->module);
}

static void require_same_interface(Pipeline *pipeline)
{
    if (!pipeline->interface && has_only_stripped(pipeline)) {
        Module *input =
            ir_view(pipeline->module->context, pipeline->input.items, pipeline->input.count);
        remember_interface(pipeline, input);
        ir_module_destroy(input);
    }

    const char *change =
        pipeline->interface ? ir_interface_change(pipeline->interface, pipeline->module) : NULL;

    if (change)
        context_fail(pipeline->module->context, FAILURE_INTERNAL, "%s, so nothing is written",
                     change);
}

static void mend(const Pipeline *pipeline)
{
    Module *module = pipeline->module;

    mend_inaccessible_pointers(module);
    if (pipeline->options.skip_validation || pipeline->is_illegal_hlsl)
        return;

    const InstVec suspects = mend_find_judged_constants(module);
    if (suspects.count && !is_valid_under(module, pipeline->options.validator))
        mend_hide_constants(module, &suspects);
}

static void perform(const Pipeline *pipeline, PassRun *run)
{
    Module *module = pipeline->module;

    if (run->pass->traits & PASS_SEES_MARKERS)
        ir_place_locations(module);
    else
        ir_attach_locations(module);
    run->pass->run(module, &run->options);
    mend(pipeline);
    run->revision = module->revision;
}

static void run_pass(Pipeline *pipeline, const Pass *pass)
{
    Module *module = pipeline->module;

    if (pipeline->options.wants_twin)
        save_twin_before(pipeline, pass);
    module->context->pass = pass->name;
    notify(pipeline, PASS_STARTS, pass);
    if (!(pass->traits & PASS_NEEDS_NO_STRUCTURE))
        require_sound_structure(pipeline);
    vec_push(&module->context->arena, &pipeline->history,
             (PassRun){pass, pipeline->options.passes});
    prepare_interface(pipeline, pass);
    perform(pipeline, &vec_last(&pipeline->history));
    notify(pipeline, PASS_ENDED, pass);

    /* Validation empties the list of changes. */
    bool touches_interface = ir_changes_touch_interface(module);
    check(pipeline, pass);
    if (touches_interface)
        require_same_interface(pipeline);
    notify(pipeline, PASS_CHECKED, pass);
    ir_end_pass(module);
    module->context->pass = NULL;
}

bool pipeline_step(Pipeline *pipeline, PassStep step)
{
    uint64_t revision = pipeline->module->revision;

    pipeline->options.passes.argument = step.argument;
    if (step.pass->recipe)
        step.pass->recipe(pipeline);
    else
        run_pass(pipeline, step.pass);
    return pipeline->module->revision != revision;
}

static bool has_seen_module(const Pipeline *pipeline, PassFunction *function)
{
    for (uint32_t i = pipeline->history.count; i-- > 0;) {
        const PassRun *run = &pipeline->history.items[i];
        if (run->revision != pipeline->module->revision)
            break;
        if (run->pass->run == function &&
            run->options.for_size == pipeline->options.passes.for_size)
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

void pipeline_rewind(Pipeline *pipeline, uint32_t history_length)
{
    Module *module =
        ir_read(pipeline->module->context, pipeline->input.items, pipeline->input.count);

    pipeline->module = module;
    pipeline->interface = NULL;
    pipeline->history.count = history_length;
    for (uint32_t i = 0; i < history_length; i++) {
        perform(pipeline, &pipeline->history.items[i]);
        keep_ids_within_bound(pipeline);
        ir_end_pass(module);
    }
    ir_forget_changes(module);
    pipeline->checked_revision = module->revision;
}

void pipeline_end_legalizing(Pipeline *pipeline)
{
    pipeline->options.validator.before_hlsl_legalization = false;

    /* If it is not legal yet, a later pass may make it so. */
    if (pipeline->is_illegal_hlsl && is_legal(pipeline))
        pipeline->is_illegal_hlsl = false;
}

static void require_stripped(const Pipeline *pipeline)
{
    ValOptions gate = pipeline->options.validator;

    gate.require_stripped = true;
    if (!val_validate(pipeline->module, &gate))
        context_abandon(pipeline->module->context, FAILURE_REFUSED);
}

Words pipeline_output(Pipeline *pipeline)
{
    if (pipeline->is_illegal_hlsl) {
        ir_place_locations(pipeline->module);
        refuse_if_invalid(pipeline, "the passes could not make the module legal");
        pipeline->is_illegal_hlsl = false;
    }

    Words words = write_checked(pipeline);
    if (pipeline->requires_stripped_output)
        require_stripped(pipeline);
    if (!pipeline->twin.count)
        pipeline->twin = words;
    return words;
}
