/* What each tool does with its input. */
#include "api/result.h"
#include "ir/binary.h"

static Words input_words(const Job *job)
{
    Context *context = &job->result->context;
    Bytes input = job->input;

    if (input.size % sizeof(uint32_t))
        context_fail(context, FAILURE_REFUSED, "%zu bytes are not a whole number of words",
                     input.size);
    return (Words){arena_copy(&context->arena, input.data, input.size),
                   (uint32_t)(input.size / sizeof(uint32_t))};
}

static void optimize(const Job *job)
{
    SpvslimResult *result = job->result;
    Words input = input_words(job);
    Pipeline pipeline =
        pipeline_start(&result->context, input.items, input.count, &job->options->pipeline);

    vec_for_each (step, &job->options->steps)
        pipeline_step(&pipeline, step);
    result->words = pipeline_output(&pipeline);
    result->outputs[SPVSLIM_OUTPUT_MAIN] = bytes_of_words(result->words);
}

static void validate(const Job *job)
{
    Context *context = &job->result->context;
    Words input = input_words(job);

    if (!val_validate(ir_read(context, input.items, input.count),
                      &job->options->pipeline.validator))
        context_abandon(context, FAILURE_REFUSED);
}

void job_run(void *argument)
{
    const Job *job = argument;

    switch (job->options->tool) {
    case SPVSLIM_OPTIMIZER: optimize(job); break;
    case SPVSLIM_VALIDATOR: validate(job); break;
    default: context_fail(&job->result->context, FAILURE_REFUSED, "this release has no such tool");
    }
}
