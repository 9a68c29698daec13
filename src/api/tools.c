/* What each tool does with its input. */
#include "api/stages.h"
#include "ir/binary.h"
#include "reflect/reflect.h"
#include "report/report.h"
#include "text/embed.h"
#include "text/input.h"

static Module *read_module(const Job *job)
{
    Words input = input_words(&job->result->context, job->input);

    return ir_view(&job->result->context, input.items, input.count);
}

static void deliver_module(const Job *job, Words words)
{
    SpvslimResult *result = job->result;
    const char *name = job->options->embedded_name;

    result->words = words;
    result->outputs[SPVSLIM_OUTPUT_MAIN] =
        name ? bytes_of_text(embed_module(&result->context.arena, words, name, job->name))
             : bytes_of_words(words);
}

static void deliver_verdict(const Job *job, Comparison comparison)
{
    static const SpvslimVerdict verdicts[] = {[VERDICT_SAME] = SPVSLIM_SAME,
                                              [VERDICT_INCONCLUSIVE] = SPVSLIM_INCONCLUSIVE,
                                              [VERDICT_DIFFERENT] = SPVSLIM_DIFFERENT};

    job->result->verdict = verdicts[comparison.verdict];
    verify_announce(&job->result->context, comparison, job->options->verify.mode);
}

static void run_passes(void *argument)
{
    Job *job = argument;
    Context *context = &job->result->context;
    PipelineOptions options = job->options->pipeline;
    Words input = input_words(context, job->input);
    Report report = {job->options->report, job->name, &job->result->report};
    Verifier verifier = {context, job->options->verify, input, job->options->steps.items,
                         job->options->steps.count};

    options.passes.next_stage = read_next_stage(job);
    report_attach(&report, &options);
    if (verifier.options.mode != VERIFY_OFF)
        verifier_attach(&verifier, &options);
    Pipeline pipeline = pipeline_start(context, input.items, input.count, &options);
    const Reflection *reflection =
        job->options->wants_reflection ? reflect_input(pipeline.module, &context->arena) : NULL;
    report_input(&report, pipeline.module);
    vec_for_each (step, &job->options->steps)
        pipeline_step(&pipeline, step);
    deliver_module(job, pipeline_output(&pipeline));
    if (options.wants_twin)
        job->result->outputs[SPVSLIM_OUTPUT_DEBUG_MODULE] = bytes_of_words(pipeline.twin);
    if (reflection)
        job->result->outputs[SPVSLIM_OUTPUT_REFLECTION] = bytes_of_text(
            reflect_finish(reflection, pipeline.module, pipeline.options.passes.origins));
    report_output(&report, &pipeline);
    if (job->options->wants_live_inputs)
        deliver_live_inputs(job, pipeline.module);
    if (verifier.options.mode != VERIFY_OFF)
        deliver_verdict(job, verifier_finish(&verifier, job->result->words));
}

static void optimize(Job *job)
{
    Context *context = &job->result->context;
    Failure failure = context_protect(context, run_passes, job);

    if (failure == FAILURE_INTERNAL && job->options->pipeline.skip_validation)
        blame_unchecked_input(context, input_words(context, job->input),
                              &job->options->pipeline.validator);
    if (failure != FAILURE_NONE)
        context_propagate(context);
}

static void validate(const Job *job)
{
    if (!val_validate(read_module(job), &job->options->pipeline.validator))
        context_abandon(&job->result->context, FAILURE_REFUSED);
}

static void disassemble(const Job *job)
{
    SpvslimResult *result = job->result;

    result->outputs[SPVSLIM_OUTPUT_MAIN] = bytes_of_text(
        text_disassemble(read_module(job), &job->options->disassembly, &result->context.arena));
}

static void assemble(const Job *job)
{
    Context *context = &job->result->context;

    if (job->input.size == 0)
        context_fail(context, FAILURE_REFUSED, "the input is empty");
    if (input_is_binary(job->input))
        context_fail(context, FAILURE_REFUSED, "this is a SPIR-V binary, not assembly text");
    deliver_module(
        job, text_assemble(context, job->input.data, job->input.size, &job->options->assembly));
}

void job_link(void *argument)
{
    const Job *job = argument;
    const PipelineOptions *pipeline = &job->options->pipeline;
    Context *context = &job->result->context;
    LinkInput *inputs = ARENA_ARRAY(&context->arena, LinkInput, job->linked_count);

    for (size_t i = 0; i < job->linked_count; i++) {
        const SpvslimInput *given = &job->linked[i];
        inputs[i] = (LinkInput){given->name ? arena_printf(&context->arena, "%s", given->name)
                                            : arena_printf(&context->arena, "<input %zu>", i + 1),
                                given_bytes(given->data, given->size)};
    }
    deliver_module(job, link_modules(context, &(LinkJob){inputs, (uint32_t)job->linked_count,
                                                         job->options->link, pipeline->validator,
                                                         pipeline->skip_validation}));
}

static void link_alone(Job job)
{
    job.linked = &(SpvslimInput){job.name, job.input.data, job.input.size};
    job.linked_count = 1;
    job_link(&job);
}

void job_run(void *argument)
{
    Job *job = argument;

    switch (job->options->tool) {
    case SPVSLIM_OPTIMIZER: optimize(job); break;
    case SPVSLIM_VALIDATOR: validate(job); break;
    case SPVSLIM_DISASSEMBLER: disassemble(job); break;
    case SPVSLIM_ASSEMBLER: assemble(job); break;
    case SPVSLIM_LINKER: link_alone(*job); break;
    default: context_fail(&job->result->context, FAILURE_REFUSED, "this release has no such tool");
    }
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

    deliver_verdict(job, verify_pair(original, changed, &job->options->verify.compare));
}
