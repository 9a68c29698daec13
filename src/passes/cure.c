/* A misplaced record can be reported at the code that follows it, so the errors themselves do not
 * show whose fault they are. Stripping a copy and validating that does. */
#include "passes/cure.h"

#include "base/text.h"
#include "ir/keep.h"
#include "passes/passes.h"

/* The mildest first. Names stay if they can, since messages and --struct-packing use them. */
static const Cure cures[] = {
    {"--strip-debug", PASS_STRIPS_DEBUG, KEEP_NAMES},
    {"--strip-nonsemantic", PASS_STRIPS_NON_SEMANTIC},
    {"--strip-debug", PASS_STRIPS_DEBUG},
    {"--strip-debug --strip-nonsemantic", PASS_STRIPS},
};

typedef struct {
    const Pipeline *pipeline;
    const Cure *cure;
    Checker checker;
    Module *copy;
} Trial;

void apply_cure(const Cure *cure, Module *module, PassOptions options)
{
    options.keep |= cure->keep;
    if (cure->traits & PASS_STRIPS_DEBUG)
        pass_strip_debug(module, &options);
    if (cure->traits & PASS_STRIPS_NON_SEMANTIC)
        pass_strip_non_semantic(module, &options);
    ir_forget_changes(module);
}

const Pass *cure_as_pass(const Cure *cure)
{
    return pass_by_name(cure->traits & PASS_STRIPS_DEBUG ? "strip-debug" : "strip-nonsemantic");
}

static void strip_and_check(void *argument)
{
    Trial *trial = argument;
    const PipelineOptions *options = &trial->pipeline->options;

    apply_cure(trial->cure, trial->copy, options->passes);
    if (!check_input(&trial->checker, trial->copy, options->legalizes))
        context_abandon(trial->copy->context, FAILURE_REFUSED);
}

/* If not, the errors that remain follow the others. */
static bool works(Pipeline *pipeline, const Cure *cure)
{
    Context *context = pipeline->module->context;
    Words input = pipeline->checker.input;
    Trial trial = {pipeline, cure, pipeline->checker, ir_read(context, input.items, input.count)};
    Failure failure = context_protect(context, strip_and_check, &trial);

    if (failure == FAILURE_MEMORY || failure == FAILURE_LIMIT)
        context_propagate(context);
    context->failure_message[0] = '\0';
    ir_module_destroy(trial.copy);
    if (failure == FAILURE_NONE)
        pipeline->checker.trust = trial.checker.trust;
    return failure == FAILURE_NONE;
}

static bool is_in_run(const Pipeline *pipeline, const Cure *cure)
{
    return !pipeline->options.wants_twin && !(cure->traits & ~pipeline->options.strips);
}

static const Cure *first_that_works(Pipeline *pipeline, bool in_run)
{
    Diagnostics *diagnostics = &pipeline->module->context->diagnostics;
    uint32_t reported = diagnostics->count;

    for (const Cure *cure = cures; cure < cures + COUNT_OF(cures); cure++) {
        if (is_in_run(pipeline, cure) != in_run)
            continue;
        bool has_worked = works(pipeline, cure);
        diagnostics->count = reported;
        if (has_worked)
            return cure;
    }
    return NULL;
}

/* Faulty debug info may have stopped the validator before the errors that matter. */
static void show_hidden_errors(Pipeline *pipeline, uint32_t first_error)
{
    Diagnostics *diagnostics = &pipeline->module->context->diagnostics;
    uint32_t end = diagnostics->count, count = first_error;

    works(pipeline, cures);
    for (uint32_t i = first_error; i < end; i++) {
        if (diagnostics->count == end ||
            strcmp(diagnostics->items[i]->message, diagnostics->items[end]->message) == 0) {
            diagnostics->count = end;
            return;
        }
    }
    for (uint32_t i = end; i < diagnostics->count; i++) {
        diagnostics->items[i]->word_offset = 0; /* it is one in the stripped copy */
        diagnostics->items[count++] = diagnostics->items[i];
    }
    diagnostics->count = count;
}

const Cure *find_cure(Pipeline *pipeline, uint32_t first_error)
{
    Context *context = pipeline->module->context;
    const Cure *cure = first_that_works(pipeline, true);

    if (cure) {
        Diagnostic *first = context->diagnostics.items[first_error];
        first->severity = SEVERITY_WARNING;
        first->option = NULL;
        first->message =
            arena_printf(&context->arena, "what %s removes is not valid, so it goes first: %s",
                         cure->flags, first->message);
        context->diagnostics.count = first_error + 1;
        return cure;
    }
    cure = first_that_works(pipeline, false);
    if (cure)
        diagnose(context, SEVERITY_NOTE, "every error is in what %s removes, so %s gets past them",
                 cure->flags,
                 !pipeline->options.wants_twin ? "adding that" : "that without --debug-out");
    else if (is_in_run(pipeline, cures))
        show_hidden_errors(pipeline, first_error);
    context_abandon(context, FAILURE_REFUSED);
}
