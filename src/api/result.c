/* The boundary that failures unwind to, where they become a status and diagnostics. */
#include "api/result.h"

#include <stdio.h>

#include "api/boundary.h"
#include "base/messages.h"

enum { LARGE_INPUT = 256 << 10 };

static const SpvslimDiagnostic out_of_memory = {SPVSLIM_ERROR, "out of memory"};

const char *spvslim_version(void)
{
    return SPVSLIM_VERSION;
}

const char *spvslim_grammar_version(void)
{
    return GRAMMAR_RELEASE;
}

static SpvslimDiagnostic publish(const Diagnostic *diagnostic)
{
    static const SpvslimSeverity severities[] = {[SEVERITY_ERROR] = SPVSLIM_ERROR,
                                                 [SEVERITY_WARNING] = SPVSLIM_WARNING,
                                                 [SEVERITY_NOTE] = SPVSLIM_NOTE};

    return (SpvslimDiagnostic){.severity = severities[diagnostic->severity],
                               .message = diagnostic->message,
                               .vuid = diagnostic->vuid,
                               .option = diagnostic->option,
                               .pass = diagnostic->pass,
                               .instruction = diagnostic->instruction,
                               .word_offset = diagnostic->word_offset,
                               .source_file = diagnostic->source_file,
                               .source_text = diagnostic->source_text,
                               .line = diagnostic->line,
                               .column = diagnostic->column,
                               .input = diagnostic->input};
}

static void publish_diagnostics(void *argument)
{
    const Job *job = argument;
    SpvslimResult *result = job->result;
    Context *context = &result->context;

    if (result->status != SPVSLIM_OK && context->failure_message[0])
        diagnose(context, SEVERITY_ERROR, "%s%s",
                 result->status == SPVSLIM_INTERNAL_ERROR ? "internal error: " : "",
                 context->failure_message);

    uint32_t count = context->diagnostics.count;
    if (count == 0)
        return;
    SpvslimDiagnostic *published = ARENA_ARRAY(&context->arena, SpvslimDiagnostic, count);
    Text messages = text_create(&context->arena);
    for (uint32_t i = 0; i < count; i++) {
        published[i] = publish(context->diagnostics.items[i]);
        append_diagnostic(&messages, job->name, context->diagnostics.items[i]);
    }
    result->diagnostics = published;
    result->diagnostic_count = count;
    result->outputs[SPVSLIM_OUTPUT_MESSAGES] = bytes_of_text(messages);
}

static void report_out_of_memory(const Job *job)
{
    SpvslimResult *result = job->result;

    snprintf(result->last_words, sizeof result->last_words, "%.200s: error: out of memory\n",
             job->name);
    result->status = SPVSLIM_OUT_OF_MEMORY;
    result->diagnostics = &out_of_memory;
    result->diagnostic_count = 1;
    result->outputs[SPVSLIM_OUTPUT_MESSAGES] =
        (Bytes){result->last_words, strlen(result->last_words)};
}

static void withhold_products(SpvslimResult *result)
{
    result->words = NO_WORDS;
    result->live_inputs = NULL;
    for (int output = 0; output < OUTPUT_COUNT; output++)
        if (output != SPVSLIM_OUTPUT_MESSAGES && output != SPVSLIM_OUTPUT_REPORT)
            result->outputs[output] = (Bytes){0};
}

static uint64_t input_size(const Job *job)
{
    uint64_t size = (uint64_t)job->input.size + job->original.size + job->options->next_stage.size;

    for (size_t i = 0; i < job->linked_count; i++)
        size += job->linked[i].size;
    return size;
}

/* The last defence against a small input that asks for much. It is far above what the passes'
 * own budgets allow, but --print-all holds the module's text once for each pass. */
static uint64_t memory_limit(const Job *job)
{
    enum { ALLOWANCE = 128 << 20, FACTOR = 512 };

    return job->options->report.prints_all ? 0 : ALLOWANCE + FACTOR * input_size(job);
}

static SpvslimResult *perform(void (*work)(void *job), Job job)
{
    static const SpvslimStatus statuses[] = {[FAILURE_NONE] = SPVSLIM_OK,
                                             [FAILURE_REFUSED] = SPVSLIM_REFUSED,
                                             [FAILURE_LIMIT] = SPVSLIM_OVER_LIMIT,
                                             [FAILURE_MEMORY] = SPVSLIM_OUT_OF_MEMORY,
                                             [FAILURE_INTERNAL] = SPVSLIM_INTERNAL_ERROR};

    if (!job.options)
        return NULL;
    const Allocator *allocator = &job.options->context.allocator;
    SpvslimResult *result = allocator->allocate(allocator->user, sizeof *result);
    if (!result)
        return NULL;
    *result = (SpvslimResult){0};
    context_init(&result->context, allocator);
    result->report.arena = &result->context.arena;

    job.result = result;
    result->context.most_bytes = memory_limit(&job);
    result->context.expects_much = input_size(&job) >= LARGE_INPUT;
    result->status = statuses[enter_library(&result->context, work, &job)];
    result->context.most_bytes = 0;
    result->outputs[SPVSLIM_OUTPUT_REPORT] = bytes_of_text(result->report);
    if (result->status == SPVSLIM_OUT_OF_MEMORY ||
        context_protect(&result->context, publish_diagnostics, &job) != FAILURE_NONE)
        report_out_of_memory(&job);
    if (result->status != SPVSLIM_OK)
        withhold_products(result);
    return result;
}

SpvslimResult *spvslim_run(const SpvslimOptions *options, const char *name, const void *input,
                           size_t size)
{
    return perform(job_run, (Job){options, name ? name : "<input>", given_bytes(input, size)});
}

SpvslimResult *spvslim_compare(const SpvslimOptions *options, const char *original_name,
                               const void *original, size_t original_size, const char *changed_name,
                               const void *changed, size_t changed_size)
{
    Job job = {.options = options,
               .name = changed_name ? changed_name : "<input>",
               .input = given_bytes(changed, changed_size),
               .original_name = original_name ? original_name : "<original>",
               .original = given_bytes(original, original_size)};

    return perform(job_compare, job);
}

SpvslimResult *spvslim_link(const SpvslimOptions *options, const char *name,
                            const SpvslimInput *inputs, size_t count)
{
    return perform(job_link, (Job){options, name ? name : "<output>", .linked = inputs,
                                   .linked_count = inputs ? count : 0});
}

SpvslimResult *spvslim_parse(const SpvslimOptions *options, const char *name, const void *input,
                             size_t size)
{
    return perform(job_parse, (Job){options, name ? name : "<input>", given_bytes(input, size)});
}

SpvslimVerdict spvslim_result_verdict(const SpvslimResult *result)
{
    return result ? result->verdict : SPVSLIM_NOT_COMPARED;
}

void spvslim_result_destroy(SpvslimResult *result)
{
    if (result) {
        context_release(&result->context);
        result->context.allocator.release(result->context.allocator.user, result);
    }
}

SpvslimStatus spvslim_result_status(const SpvslimResult *result)
{
    return result ? result->status : SPVSLIM_OUT_OF_MEMORY;
}

const uint32_t *spvslim_result_words(const SpvslimResult *result, size_t *count)
{
    Words words = result ? result->words : NO_WORDS;

    if (count)
        *count = words.count;
    return words.items;
}

const void *spvslim_result_output(const SpvslimResult *result, SpvslimOutput output, size_t *size)
{
    static const char no_memory[] = "error: out of memory\n";
    Bytes bytes = {0};

    if (result && (unsigned)output < OUTPUT_COUNT)
        bytes = result->outputs[output];
    else if (output == SPVSLIM_OUTPUT_MESSAGES)
        bytes = (Bytes){no_memory, sizeof no_memory - 1};
    if (size)
        *size = bytes.size;
    return bytes.data;
}

const SpvslimDiagnostic *spvslim_result_diagnostic(const SpvslimResult *result, size_t index)
{
    if (!result)
        return index == 0 ? &out_of_memory : NULL;
    return index < result->diagnostic_count ? &result->diagnostics[index] : NULL;
}
