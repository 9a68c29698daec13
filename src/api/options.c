/* Finds each flag in the flag table or the pass table and applies it, or says what is wrong. */
#include "api/options.h"

#include "api/boundary.h"
#include "api/flags.h"
#include "base/spelling.h"
#include "base/text.h"

/* "--name=value", taken apart. */
typedef struct {
    SpvslimOptions *options;
    const char *whole;
    const char *name;
    const char *value; /* null without "=" */
} Request;

SpvslimOptions *spvslim_options_create(SpvslimTool tool, const SpvslimAllocator *allocator)
{
    Allocator own = allocator
                        ? (Allocator){allocator->allocate, allocator->release, allocator->user}
                        : allocator_standard();
    SpvslimOptions *options = own.allocate(own.user, sizeof *options);

    if (options) {
        *options = (SpvslimOptions){.tool = tool, .pipeline.validator = val_default_options()};
        options->pipeline.validator.warns = tool == SPVSLIM_VALIDATOR;
        context_init(&options->context, &own);
    }
    return options;
}

void spvslim_options_destroy(SpvslimOptions *options)
{
    if (options) {
        context_release(&options->context);
        options->context.allocator.release(options->context.allocator.user, options);
    }
}

void options_refuse(SpvslimOptions *options, SpvslimStatus status, const char *format, ...)
{
    Text message = text_create(&options->context.arena);
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    options->status = status;
    context_fail(&options->context, FAILURE_REFUSED, "%s", message.chars);
}

static bool is_for_tool(const FlagGroup *group, SpvslimTool tool)
{
    return tool <= SPVSLIM_LINKER && group->tools >> tool & 1;
}

static SpvslimFlag describe_flag(const Flag *flag, const char *group)
{
    return (SpvslimFlag){flag->name, flag->value, flag->value_is_optional, group, flag->help};
}

static SpvslimFlag describe_pass(const Pass *pass)
{
    return (SpvslimFlag){pass->name, pass->argument, !!(pass->traits & PASS_ARGUMENT_IS_OPTIONAL),
                         "Passes, which run in the order given", pass->help};
}

void spvslim_list_flags(SpvslimTool tool, SpvslimFlagVisitor *visit, void *user)
{
    for (size_t i = 0; tool == SPVSLIM_OPTIMIZER && i < pass_count; i++) {
        SpvslimFlag flag = describe_pass(&pass_table[i]);
        visit(user, &flag);
    }
    for (const FlagGroup *group = flag_groups; group < flag_groups + flag_group_count; group++) {
        for (size_t i = 0; is_for_tool(group, tool) && i < group->count; i++) {
            SpvslimFlag flag = describe_flag(&group->flags[i], group->title);
            visit(user, &flag);
        }
    }
}

static const Flag *find_flag(SpvslimTool tool, const char *name)
{
    for (const FlagGroup *group = flag_groups; group < flag_groups + flag_group_count; group++)
        for (size_t i = 0; is_for_tool(group, tool) && i < group->count; i++)
            if (strcmp(group->flags[i].name, name) == 0)
                return &group->flags[i];
    return NULL;
}

static void check_presence_of_value(const Request *request, SpvslimFlag flag)
{
    if (request->value && !flag.value)
        options_refuse(request->options, SPVSLIM_BAD_FLAG, "--%s takes no value", flag.name);
    if (!request->value && flag.value && !flag.value_is_optional)
        options_refuse(request->options, SPVSLIM_MISSING_VALUE, "--%s needs a value: --%s=%s",
                       flag.name, flag.name, flag.value);
}

static _Noreturn void refuse_value(const Request *request, const char *form)
{
    options_refuse(request->options, SPVSLIM_BAD_FLAG, "'%s' is not a value for --%s=%s",
                   request->value, request->name, form);
}

static void set_flag(const Request *request, const Flag *flag)
{
    check_presence_of_value(request, describe_flag(flag, NULL));
    if (!flag->set(request->options, (char *)request->options + flag->field, request->value))
        refuse_value(request, flag->value);
}

static bool comes_before(const Pass *pass, const Pass *other)
{
    return (pass->traits & PASS_COMES_FIRST) &&
           (!(other->traits & PASS_COMES_FIRST) || pass < other);
}

static void add_step(SpvslimOptions *options, PassStep step)
{
    for (uint32_t i = 0; i < options->steps.count; i++) {
        if (options->steps.items[i].pass == step.pass && (step.pass->traits & PASS_COMES_FIRST))
            options_refuse(options, SPVSLIM_BAD_FLAG, "--%s is given twice", step.pass->name);
    }
    vec_push(&options->context.arena, &options->steps, step);
    for (PassStep *at = &vec_last(&options->steps);
         at > options->steps.items && comes_before(step.pass, at[-1].pass); at--) {
        at[0] = at[-1];
        at[-1] = step;
    }
}

static void add_pass(const Request *request, const Pass *pass)
{
    SpvslimOptions *options = request->options;

    check_presence_of_value(request, describe_pass(pass));
    if (request->value && pass->accepts && !pass->accepts(request->value))
        refuse_value(request, pass->argument);
    options->pipeline.strips |= pass->traits & PASS_STRIPS;
    options->pipeline.legalizes |= !!(pass->traits & PASS_LEGALIZES);
    add_step(options, (PassStep){pass, request->value});
}

static void consider_flag(void *suggestion, const SpvslimFlag *flag)
{
    suggestion_consider(suggestion, flag->name);
}

static _Noreturn void refuse_unknown(const Request *request)
{
    SpvslimOptions *options = request->options;
    Suggestion suggestion = suggestion_for(request->name, strlen(request->name));

    spvslim_list_flags(options->tool, consider_flag, &suggestion);
    if (suggestion.best)
        options_refuse(options, SPVSLIM_UNKNOWN_FLAG, "unknown flag '%s'; did you mean %s%s?",
                       request->whole, flag_dashes(suggestion.best), suggestion.best);
    options_refuse(options, SPVSLIM_UNKNOWN_FLAG, "unknown flag '%s'", request->whole);
}

static void apply(void *argument)
{
    Request *request = argument;
    SpvslimOptions *options = request->options;
    char *copy = arena_copy(&options->context.arena, request->whole, strlen(request->whole) + 1);
    char *equals = strchr(copy, '=');
    size_t dashes = strspn(copy, "-");

    if (equals) {
        *equals = '\0';
        request->value = equals + 1;
    }
    request->name = copy + dashes;
    if (dashes != 2 && !(dashes == 1 && request->name[0] == 'O'))
        refuse_unknown(request);

    const Flag *flag = find_flag(options->tool, request->name);
    const Pass *pass = options->tool == SPVSLIM_OPTIMIZER ? pass_by_name(request->name) : NULL;
    if (flag)
        set_flag(request, flag);
    else if (pass)
        add_pass(request, pass);
    else
        refuse_unknown(request);
}

SpvslimStatus spvslim_options_set(SpvslimOptions *options, const char *flag)
{
    Request request = {options, flag ? flag : ""};

    if (!options)
        return SPVSLIM_OUT_OF_MEMORY;
    options->status = SPVSLIM_OK;
    if (enter_library(&options->context, apply, &request) == FAILURE_MEMORY)
        options->status = SPVSLIM_OUT_OF_MEMORY;
    return options->status;
}

const char *spvslim_options_error(const SpvslimOptions *options)
{
    if (!options)
        return "out of memory";
    return options->status == SPVSLIM_OK ? "" : options->context.failure_message;
}
