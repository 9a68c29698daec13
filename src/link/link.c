/* Links by putting all inputs into one module, and then editing that like any pass.
 *
 *     read, validate -> join -> merge what is equal -> resolve symbols -> write, re-read, validate
 *
 * Each step is linear in the module. */
#include "base/text.h"
#include "ir/binary.h"
#include "link/linker.h"
#include "passes/passes.h"

const Unit *link_unit_of(const Linker *linker, const Inst *def)
{
    uint32_t low = 0, high = linker->units.count;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (linker->units.items[middle]->first_id <= def->id)
            low = middle;
        else
            high = middle;
    }
    return linker->units.items[low];
}

void link_conflict(Linker *linker, const Unit *unit, const char *option, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Diagnostic *diagnostic = vdiagnose(linker->context, SEVERITY_ERROR, format, arguments);
    va_end(arguments);
    diagnostic->input = unit->name;
    diagnostic->option = option;
    if (++linker->conflict_count >= linker->job->rules.max_errors)
        context_abandon(linker->context, FAILURE_REFUSED);
}

/* Graphics APIs take no module that is yet to be linked, so their rules wait for one that is. */
static bool is_valid(const LinkJob *job, Module *module)
{
    ValOptions rules = job->rules;

    if (rules.environment->api != API_OPENCL && ir_has_capability(module, CapabilityLinkage))
        rules.environment = environment_universal(rules.environment);
    return val_validate(module, &rules);
}

static void read_last_unit(void *argument)
{
    Linker *linker = argument;
    const LinkJob *job = linker->job;
    Words words = input_words(linker->context, job->inputs[linker->units.count - 1].bytes);
    Module *module = ir_read(linker->context, words.items, words.count);

    if (!(job->skip_validation ? val_validate_structure(module, &job->rules)
                               : is_valid(job, module)))
        context_abandon(linker->context, FAILURE_REFUSED);
    if (ir_first_in_section(module, SECTION_MEMORY_MODEL)->opcode != OpMemoryModel)
        context_fail(linker->context, FAILURE_REFUSED, "the module has no OpMemoryModel");

    /* A group may hold a symbol's name, and would make equal types look different. */
    pass_flatten_decorations(module, &(PassOptions){0});
    vec_last(&linker->units)->module = module;
}

/* Whatever is said meanwhile is about this input. */
static void read_unit(Linker *linker, const LinkInput *input)
{
    Context *context = linker->context;
    Unit *unit = ARENA_NEW(&context->arena, Unit);
    uint32_t reported = context->diagnostics.count;

    unit->name = input->name;
    vec_push(&context->arena, &linker->units, unit);

    Failure failure = context_protect(context, read_last_unit, linker);
    if (failure != FAILURE_NONE && failure != FAILURE_REFUSED)
        context_propagate(context);
    if (failure == FAILURE_REFUSED && context->failure_message[0])
        diagnose(context, SEVERITY_ERROR, "%s", context->failure_message);
    while (reported < context->diagnostics.count)
        context->diagnostics.items[reported++]->input = unit->name;
    linker->conflict_count += failure == FAILURE_REFUSED;
}

static void read_units(Linker *linker)
{
    if (linker->job->input_count == 0)
        context_fail(linker->context, FAILURE_REFUSED, "there is nothing to link");
    for (uint32_t i = 0; i < linker->job->input_count; i++)
        read_unit(linker, &linker->job->inputs[i]);
}

static Words write_checked(const Linker *linker)
{
    Context *context = linker->context;

    link_renumber(linker->module, 1);

    Words words = ir_write(linker->module, &context->arena);
    ir_module_destroy(linker->module);
    if (!linker->job->skip_validation &&
        !is_valid(linker->job, ir_view(context, words.items, words.count)))
        context_fail(context, FAILURE_REFUSED,
                     "the inputs are valid, but not as one module, so nothing is written");
    return words;
}

typedef struct {
    Linker linker;
    Words output;
} Attempt;

static void run_steps(void *argument)
{
    static LinkStep *const steps[] = {
        read_units,
        link_reconcile_headers,
        link_join,
        link_check_entry_point_names,
        link_confine_workgroup_sizes,
        link_merge_duplicates,
        link_resolve_symbols,
        link_share_pipeline_variables,
        link_merge_duplicates, /* of what was built on types that have just become one */
        link_order_globals,
        link_cast_pointer_arguments,
        link_complete_interfaces,
        link_drop_linkage,
    };
    Attempt *attempt = argument;
    Linker *linker = &attempt->linker;

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i](linker);
        if (linker->conflict_count)
            context_abandon(linker->context, FAILURE_REFUSED);
    }
    attempt->output = write_checked(linker);
}

/* After an internal error under --skip-validation: it is ours only if all inputs are valid. */
static _Noreturn void blame_unchecked_inputs(Context *context, LinkJob job)
{
    const char *fault = arena_printf(&context->arena, "%s", context->failure_message);
    Linker linker = {context, &job};

    job.skip_validation = false;
    context->failure_message[0] = '\0';
    read_units(&linker);
    if (!linker.conflict_count)
        context_fail(context, FAILURE_INTERNAL, "%s", fault);
    context_fail(context, FAILURE_REFUSED,
                 "an input is not valid, and cannot be linked even with --skip-validation");
}

Words link_modules(Context *context, const LinkJob *job)
{
    Attempt attempt = {{context, job}};
    Failure failure = context_protect(context, run_steps, &attempt);

    if (failure == FAILURE_INTERNAL && job->skip_validation)
        blame_unchecked_inputs(context, *job);
    if (failure != FAILURE_NONE)
        context_propagate(context);
    return attempt.output;
}
