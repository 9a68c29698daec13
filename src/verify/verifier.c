/* The output is compared with the input once. Only if they differ does the pipeline run again, with
 * a comparison after each pass, to find the one to blame.
 *
 * A pass that exists to change the interface or the results splits the pipeline: what led up to it
 * is verified, and its output is the baseline for what follows. */
#include "verify/verifier.h"

#include "ir/analysis/interface.h"
#include "ir/binary.h"
#include "passes/interface/stage_pair.h"
#include "passes/passes.h"

static void compare_with_baseline(Verifier *verifier, Module *module)
{
    Module *baseline =
        ir_read(verifier->context, verifier->baseline.items, verifier->baseline.count);
    Comparison comparison = compare_modules(baseline, module, &verifier->options.compare);

    if (comparison.verdict > verifier->result.verdict ||
        (comparison.verdict == verifier->result.verdict && !verifier->result.detail))
        verifier->result = comparison;
    ir_module_destroy(baseline);
}

/* From here on, what the next stage cannot see does not count. */
static void hide_unread_outputs(Verifier *verifier, Module *module)
{
    const NextStage *next = verifier->next.passes.next_stage;

    if (!next || !next_stage_is_understood(next))
        return;

    const StagePair *pair = find_stage_pair(module, next, &verifier->context->arena);
    verifier->options.compare.visible_outputs = &pair->visible;
    verifier->options.compare.stage_of_outputs = pair->producer->stage;
}

static void follow(Verifier *verifier, PassEvent event, const Pass *pass, Module *module)
{
    bool is_exempt = (pass->traits & (PASS_CHANGES_INTERFACE | PASS_CHANGES_RESULTS)) &&
                     !(pass->traits & PASS_KEEPS_SLOTS);

    if (event == PASS_STARTS) {
        verifier->revision = module->revision;
        if (pass->run == pass_next_stage)
            hide_unread_outputs(verifier, module);
        if (is_exempt && verifier->is_ahead_of_baseline)
            compare_with_baseline(verifier, module);
        verifier->is_ahead_of_baseline &= !is_exempt;
    }
    if (event != PASS_CHECKED || module->revision == verifier->revision)
        return;
    if (is_exempt) {
        verifier->baseline = ir_write(module, &verifier->context->arena);
        vec_push(&verifier->context->arena, &verifier->exempt_passes, pass);
    } else if (verifier->checks_each_pass) {
        compare_with_baseline(verifier, module);
        verifier->result.about.pass =
            verifier->result.verdict == VERDICT_DIFFERENT ? pass->name : NULL;
    } else {
        verifier->is_ahead_of_baseline = true;
    }
}

static void observe(void *observer, PassEvent event, const Pass *pass, Module *module)
{
    Verifier *verifier = observer;

    if (verifier->result.verdict != VERDICT_DIFFERENT)
        follow(verifier, event, pass, module);
    if (verifier->next.observe)
        verifier->next.observe(verifier->next.observer, event, pass, module);
}

void verifier_attach(Verifier *verifier, PipelineOptions *options)
{
    if (options->skip_validation)
        context_fail(verifier->context, FAILURE_REFUSED,
                     "--verify needs valid modules, so it cannot go with --skip-validation");
    verifier->next = *options;
    verifier->baseline = verifier->input;
    options->observe = observe;
    options->observer = verifier;
}

/* The result stays as it is if no single pass shows the difference. */
static void find_guilty_pass(Verifier *verifier)
{
    Context *context = verifier->context;
    PipelineOptions options = verifier->next;
    uint32_t said = context->diagnostics.count;
    Verifier search = {context, verifier->options, verifier->input, .checks_each_pass = true};

    options.observe = NULL;
    verifier_attach(&search, &options);
    Pipeline pipeline =
        pipeline_start(context, verifier->input.items, verifier->input.count, &options);
    for (uint32_t i = 0; i < verifier->step_count; i++)
        pipeline_step(&pipeline, verifier->steps[i]);
    context->diagnostics.count = said;
    if (search.result.about.pass)
        verifier->result = search.result;
}

Comparison verifier_finish(Verifier *verifier, Words output)
{
    Context *context = verifier->context;

    if (verifier->result.verdict != VERDICT_DIFFERENT && !words_equal(output, verifier->baseline)) {
        Module *module = ir_read(context, output.items, output.count);
        compare_with_baseline(verifier, module);
        ir_module_destroy(module);
    }
    vec_for_each (pass, &verifier->exempt_passes)
        diagnose(context, SEVERITY_NOTE, "--%s changes the module on purpose, and is not verified",
                 pass->name);
    if (verifier->result.verdict == VERDICT_DIFFERENT)
        find_guilty_pass(verifier);
    return verifier->result;
}

Comparison verify_pair(Module *original, Module *changed, const CompareOptions *options)
{
    const char *change = ir_interface_change(
        ir_remember_interface(original, &original->arena, INTERFACE_OF_ENTRY_POINTS), changed);

    return change ? (Comparison){VERDICT_DIFFERENT, change}
                  : compare_modules(original, changed, options);
}

void verify_announce(Context *context, Comparison result, VerifyMode mode)
{
    static const char *const names[] = {[VERDICT_SAME] = "same",
                                        [VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [VERDICT_DIFFERENT] = "different"};
    bool fails = result.verdict == VERDICT_DIFFERENT ||
                 (result.verdict == VERDICT_INCONCLUSIVE && mode == VERIFY_STRICT);
    Severity severity = fails                            ? SEVERITY_ERROR
                        : result.verdict == VERDICT_SAME ? SEVERITY_NOTE
                                                         : SEVERITY_WARNING;
    Diagnostic *diagnostic = diagnose(context, severity, "%s: %s", names[result.verdict],
                                      result.detail ? result.detail : "there is no change to test");

    result.about.severity = severity;
    result.about.message = diagnostic->message;
    *diagnostic = result.about;
    if (fails)
        context_abandon(context, FAILURE_REFUSED);
}
