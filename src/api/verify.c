/* The output is compared with the input once. Only if they differ does the pipeline run again, with
 * a comparison after each pass, to find the one to blame.
 *
 * A pass that exists to change the interface or the results splits the pipeline: what led up to it
 * is verified, and its output is the baseline for what follows. */
#include "api/verify.h"

#include "ir/analysis/interface.h"
#include "ir/binary.h"
#include "text/input.h"

static Context *context_of(const Verifier *verifier)
{
    return &verifier->job->result->context;
}

static void compare_with_baseline(Verifier *verifier, Module *module)
{
    Module *baseline =
        ir_read(context_of(verifier), verifier->baseline.items, verifier->baseline.count);
    Comparison comparison = compare_modules(baseline, module);

    if (comparison.verdict > verifier->result.verdict ||
        (comparison.verdict == verifier->result.verdict && verifier->result.runs == 0))
        verifier->result = comparison;
    ir_module_destroy(baseline);
}

static void follow(Verifier *verifier, PassEvent event, const Pass *pass, Module *module)
{
    bool is_exempt = pass->traits & (PASS_CHANGES_INTERFACE | PASS_CHANGES_RESULTS);

    if (event == PASS_STARTS) {
        verifier->revision = module->revision;
        if (is_exempt && verifier->is_ahead_of_baseline)
            compare_with_baseline(verifier, module);
        verifier->is_ahead_of_baseline &= !is_exempt;
    }
    if (event != PASS_CHECKED || module->revision == verifier->revision)
        return;
    if (is_exempt) {
        verifier->baseline = ir_write(module, &context_of(verifier)->arena);
        vec_push(&context_of(verifier)->arena, &verifier->exempt_passes, pass);
    } else if (verifier->checks_each_pass) {
        compare_with_baseline(verifier, module);
        verifier->guilty_pass = verifier->result.verdict == VERDICT_DIFFERENT ? pass->name : NULL;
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

void verifier_attach(Verifier *verifier, const Job *job, Words input, PipelineOptions *options)
{
    *verifier = (Verifier){job, input, *options, input};
    if (job->options->verify == VERIFY_OFF)
        return;
    if (options->skip_validation)
        context_fail(context_of(verifier), FAILURE_REFUSED,
                     "--verify needs valid modules, so it cannot go with --skip-validation");
    options->observe = observe;
    options->observer = verifier;
}

/* Null if no single pass shows the difference. */
static const char *find_guilty_pass(Verifier *verifier)
{
    Context *context = context_of(verifier);
    PipelineOptions options = verifier->job->options->pipeline;
    uint32_t said = context->diagnostics.count;
    Verifier search;

    verifier_attach(&search, verifier->job, verifier->input, &options);
    search.checks_each_pass = true;
    Pipeline pipeline =
        pipeline_start(context, verifier->input.items, verifier->input.count, &options);
    vec_for_each (step, &verifier->job->options->steps)
        pipeline_step(&pipeline, step);
    context->diagnostics.count = said;
    if (search.guilty_pass)
        verifier->result = search.result;
    return search.guilty_pass;
}

static void announce(const Job *job, Comparison result, const char *guilty_pass)
{
    static const SpvslimVerdict verdicts[] = {[VERDICT_SAME] = SPVSLIM_SAME,
                                              [VERDICT_INCONCLUSIVE] = SPVSLIM_INCONCLUSIVE,
                                              [VERDICT_DIFFERENT] = SPVSLIM_DIFFERENT};
    Context *context = &job->result->context;
    bool is_strict = job->options->verify == VERIFY_STRICT;

    job->result->verdict = verdicts[result.verdict];
    if (result.verdict == VERDICT_DIFFERENT)
        diagnose(context, SEVERITY_ERROR, "different: %s", result.detail)->pass = guilty_pass;
    else if (result.verdict == VERDICT_INCONCLUSIVE)
        diagnose(context, is_strict ? SEVERITY_ERROR : SEVERITY_WARNING, "inconclusive: %s",
                 result.detail);
    else if (result.runs == 0)
        diagnose(context, SEVERITY_NOTE, "same: there is no change to test");
    else
        diagnose(context, SEVERITY_NOTE, "same: in %u run%s, which reached %u of %u block%s (%u%%)",
                 result.runs, result.runs == 1 ? "" : "s", result.blocks_run, result.blocks,
                 result.blocks == 1 ? "" : "s",
                 (uint32_t)(UINT64_C(100) * result.blocks_run / result.blocks));
    if (result.verdict == VERDICT_DIFFERENT || (result.verdict != VERDICT_SAME && is_strict))
        context_abandon(context, FAILURE_REFUSED);
}

void verifier_finish(Verifier *verifier, Words output)
{
    Context *context = context_of(verifier);

    if (verifier->job->options->verify == VERIFY_OFF)
        return;
    if (verifier->result.verdict != VERDICT_DIFFERENT && !words_equal(output, verifier->baseline)) {
        Module *module = ir_read(context, output.items, output.count);
        compare_with_baseline(verifier, module);
        ir_module_destroy(module);
    }
    vec_for_each (pass, &verifier->exempt_passes)
        diagnose(context, SEVERITY_NOTE, "--%s changes the module on purpose, and is not verified",
                 pass->name);

    const char *guilty_pass =
        verifier->result.verdict == VERDICT_DIFFERENT ? find_guilty_pass(verifier) : NULL;
    announce(verifier->job, verifier->result, guilty_pass);
}

static Module *read_valid(const Job *job, Bytes bytes)
{
    Context *context = &job->result->context;
    Words words = input_words(context, bytes);
    Module *module = ir_read(context, words.items, words.count);

    if (!val_validate(module, &job->options->pipeline.validator))
        context_abandon(context, FAILURE_REFUSED);
    return module;
}

void job_compare(void *argument)
{
    Job *job = argument;
    const char *name = job->name;

    if (job->options->tool != SPVSLIM_OPTIMIZER || job->options->steps.count > 0 ||
        job->options->pipeline.skip_validation)
        context_fail(&job->result->context, FAILURE_REFUSED,
                     "a comparison runs no passes, and cannot skip validation");

    /* Messages go by the job's name, so it is the original's while that is being read. */
    job->name = job->original_name;
    Module *original = read_valid(job, job->original);
    job->name = name;
    Module *changed = read_valid(job, job->input);

    const char *change = ir_interface_change(
        ir_remember_interface(original, &original->arena, INTERFACE_OF_ENTRY_POINTS), changed);
    announce(job,
             change ? (Comparison){VERDICT_DIFFERENT, change} : compare_modules(original, changed),
             NULL);
}
