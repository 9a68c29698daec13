#include "api/stages.h"

#include "api/boundary.h"
#include "ir/binary.h"
#include "passes/checks.h"
#include "passes/interface/live_inputs.h"
#include "passes/interface/stage_pair.h"
#include "passes/newer.h"
#include "text/input.h"

typedef struct {
    SpvslimOptions *options;
    const char *name;
    Bytes bytes;
    const SpvslimLiveSet *live;
} Request;

/* As --eliminate-dead-output-stores takes it. A built-in that we do not know is never removed. */
static void append_live_set(Text *text, const SpvslimLiveSet *live)
{
    size_t start = text->length;

    for (size_t i = 0; i < live->location_count; i++)
        text_printf(text, "%s%u", text->length > start ? "," : "", live->locations[i]);
    for (size_t i = 0; i < live->built_in_count; i++)
        if (enumerant_info(KindBuiltIn, live->built_ins[i]))
            text_printf(text, "%s%s", text->length > start ? "," : "",
                        enumerant_name(KindBuiltIn, live->built_ins[i]));
}

static void set_next_stage(void *argument)
{
    const Request *request = argument;
    SpvslimOptions *options = request->options;
    Arena *arena = &options->context.arena;
    const char *name = arena_printf(arena, "%s", request->name);
    const void *data = arena_copy(arena, request->bytes.data, request->bytes.size);

    if (!options->next_stage.data &&
        spvslim_options_set(options, arena_printf(arena, "--next-stage=%s", name)) != SPVSLIM_OK)
        return;
    options->next_stage.name = name;
    options->next_stage.data = data;
    options->next_stage.size = request->bytes.size;
}

static void add_live_outputs(void *argument)
{
    const Request *request = argument;
    Text flag = text_create(&request->options->context.arena);

    text_append(&flag, "--eliminate-dead-output-stores=");
    if (request->live)
        append_live_set(&flag, request->live);
    spvslim_options_set(request->options, flag.chars);
}

static SpvslimStatus serve(void (*work)(void *request), Request request)
{
    if (!request.options)
        return SPVSLIM_OUT_OF_MEMORY;
    request.options->status = SPVSLIM_OK;
    if (enter_library(&request.options->context, work, &request) == FAILURE_MEMORY)
        request.options->status = SPVSLIM_OUT_OF_MEMORY;
    return request.options->status;
}

SpvslimStatus spvslim_options_set_next_stage(SpvslimOptions *options, const char *name,
                                             const void *module, size_t size)
{
    return serve(set_next_stage,
                 (Request){options, name ? name : "<next stage>",
                           module && size ? (Bytes){module, size} : (Bytes){"", 0}});
}

SpvslimStatus spvslim_options_add_live_outputs(SpvslimOptions *options, const SpvslimLiveSet *live)
{
    return serve(add_live_outputs, (Request){options, .live = live});
}

const SpvslimLiveSet *spvslim_result_live_inputs(const SpvslimResult *result)
{
    return result ? result->live_inputs : NULL;
}

/* --skip-validation waives the rules, but not what keeps an analysis within its memory. */
static void require_sound(const Job *job, Module *module)
{
    ValOptions rules = job->options->pipeline.validator;

    rules.require_stripped = false;
    if (!val_validate_structure(module, &rules))
        context_abandon(module->context, FAILURE_REFUSED);
}

static void check_next_stage(const Job *job, NextStage *next)
{
    const PipelineOptions *pipeline = &job->options->pipeline;
    Checker checker = {pipeline->validator, pipeline->skip_validation};

    if (ir_first_unknown_feature(next->module)) {
        next->novelty = ir_novelty(next->module);
        if (!pipeline->skip_validation || next->novelty != NOVELTY_NONE)
            warn_of_newer_next_stage(next->module);
    }
    if (!check_input(&checker, next->module, false))
        context_abandon(next->module->context, FAILURE_REFUSED);
    if (pipeline->skip_validation && next_stage_is_understood(next))
        require_sound(job, next->module);
}

const NextStage *read_next_stage(Job *job)
{
    const SpvslimOptions *options = job->options;
    Context *context = &job->result->context;
    const char *input_name = job->name;

    if (!options->next_stage.data) {
        if (options->next_stage.entry_name)
            context_fail(context, FAILURE_REFUSED, "--next-entry-point needs --next-stage");
        return NULL;
    }

    /* Messages go by the job's name, so it is the next stage's while that is being read. */
    job->name = options->next_stage.name;
    Words words = input_words(context, (Bytes){options->next_stage.data, options->next_stage.size});
    NextStage next = {ir_read(context, words.items, words.count), options->next_stage.name,
                      options->next_stage.entry_name};
    uint32_t reported = context->diagnostics.count;
    check_next_stage(job, &next);
    while (reported < context->diagnostics.count)
        context->diagnostics.items[reported++]->input =
            arena_printf(&context->arena, "%s", next.name);
    job->name = input_name;
    return arena_copy(&context->arena, &next, sizeof next);
}

void deliver_live_inputs(const Job *job, Module *module)
{
    SpvslimResult *result = job->result;
    Arena *arena = &result->context.arena;
    WordVec locations = {0}, built_ins = {0};

    if (job->options->pipeline.skip_validation)
        require_sound(job, module);
    list_live_inputs(module, arena, &locations, &built_ins);

    const SpvslimLiveSet live = {locations.items, locations.count, built_ins.items,
                                 built_ins.count};
    result->live_inputs = arena_copy(arena, &live, sizeof live);
    if (!result->report.chars)
        result->report = text_create(arena);
    text_append_printable(&result->report, job->name, strlen(job->name));
    text_append(&result->report, ": live inputs: ");
    append_live_set(&result->report, &live);
    text_append_char(&result->report, '\n');
}
