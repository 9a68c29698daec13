/* Stages match if each component that the second declares has the same type in the first. */
#include "passes/interface/stage_pair.h"

#include "base/text.h"
#include "passes/describe.h"
#include "passes/interface/entry_names.h"
#include "passes/interface/live_inputs.h"
#include "passes/interface/outputs.h"

static void find_entry_points(Module *module, const NextStage *next, StagePair *pair)
{
    const EntryPoints producers = entry_points_named(module, NULL);
    const EntryPoints consumers = entry_points_named(next->module, next->entry_name);
    Context *context = module->context;
    Stages next_stages = 0;

    if (next->entry_name && !consumers.count)
        context_fail(context, FAILURE_REFUSED, "%s has no entry point '%s', only %s", next->name,
                     next->entry_name, describe_entry_points(next->module));
    vec_for_each (consumer, &consumers)
        next_stages |= consumer->stage;
    vec_for_each (producer, &producers) {
        if (!(stages_after(producer->stage) & next_stages))
            continue;
        if (pair->producer)
            context_fail(
                context, FAILURE_REFUSED,
                "several entry points could come before %s; --entry-point chooses among %s",
                next->name, describe_entry_points(module));
        pair->producer = producer;
    }
    if (!pair->producer)
        context_fail(context, FAILURE_REFUSED,
                     "%s cannot be the next stage: it has %s, and this "
                     "module has %s",
                     next->name, describe_entry_points(next->module),
                     describe_entry_points(module));
    vec_for_each (consumer, &consumers) {
        if (!(stages_after(pair->producer->stage) & consumer->stage))
            continue;
        if (pair->consumer)
            context_fail(context, FAILURE_REFUSED,
                         "several entry points of %s could come next; --next-entry-point chooses "
                         "among %s",
                         next->name, describe_entry_points(next->module));
        pair->consumer = consumer;
    }
}

static VaryingVec varyings_of_entry(Varyings *varyings, const EntryPoint *entry,
                                    StorageClass storage)
{
    const InstVec variables = listed_variables(varyings->module, entry, storage);
    VaryingVec list = {0};

    vec_for_each (variable, &variables)
        varyings_append(varyings, entry->stage, variable, &list);
    return list;
}

const StagePair *find_stage_pair(Module *module, const NextStage *next, Arena *arena)
{
    StagePair *pair = ARENA_NEW(arena, StagePair);
    Varyings own = {module, arena}, others = {next->module, arena};

    find_entry_points(module, next, pair);
    add_live_inputs(&pair->visible, &others, pair->consumer);
    add_fixed_function_outputs(&pair->visible, &own, pair->producer);

    const VaryingVec inputs = varyings_of_entry(&others, pair->consumer, StorageClassInput);
    vec_for_each (input, &inputs)
        slots_add(&pair->declared, &others, &input);
    add_fixed_function_outputs(&pair->declared, &own, pair->producer);
    if (pair->consumer->stage == STAGE_FRAGMENT)
        slot_set_add_built_in(&pair->declared, arena, BuiltInPosition);
    return pair;
}

/* Matching */

typedef struct {
    const Inst *variable;
    const Inst *scalar;
} Provider;

typedef struct {
    Varyings own, others;
    const NextStage *next;
    const StagePair *pair;
    SlotSet provided;
    Map providers; /* by component_key */
} Matcher;

static uint64_t component_key(const Varying *varying, uint32_t location, uint32_t component)
{
    return map_pair_key(varying->is_patch, location * LOCATION_COMPONENTS + component);
}

static void provide(Matcher *matcher, const Varying *output)
{
    Arena *arena = matcher->own.arena;
    const Decor *stream = ir_decoration(matcher->own.module, output->variable, DecorationStream);

    slots_add(&matcher->provided, &matcher->own, output);

    /* Another vertex stream may use the same locations for other types. */
    if (!varying_is_measured(output) || (stream && decor_word(stream, 0)))
        return;
    for_each_slot (slot, &matcher->own, output) {
        Provider *provider =
            arena_copy(arena, &(Provider){output->variable, slot.scalar}, sizeof(Provider));
        for (uint32_t component = 0; component < LOCATION_COMPONENTS; component++)
            if (slot.components >> component & 1)
                map_at(arena, &matcher->providers, component_key(output, slot.location, component))
                    ->pointer = provider;
    }
}

static const char *describe_scalar(Arena *arena, const Inst *scalar)
{
    const char *kind = type_is(scalar, T_FLOAT)    ? "floats"
                       : type_is(scalar, T_SIGNED) ? "signed integers"
                                                   : "unsigned integers";

    return arena_printf(arena, "%u-bit %s", ir_word(scalar, TYPE_INT_WIDTH), kind);
}

/* How the outputs fail to provide one component of an input, or null. */
static const char *find_fault(Matcher *matcher, const Varying *input, Slot slot, uint32_t component)
{
    Module *module = matcher->own.module;
    Arena *arena = matcher->own.arena;
    const Provider *output =
        map_get(&matcher->providers, component_key(input, slot.location, component)).pointer;

    if (!slot_set_has_component(&matcher->provided, input->is_patch, slot.location, component))
        return input->is_patch ? "no patch output is there" : "no output is there";
    if (!output)
        return NULL;
    if (output->scalar->traits != slot.scalar->traits)
        return arena_printf(
            arena, "it holds %s, and the output %s holds %s", describe_scalar(arena, slot.scalar),
            describe_id(module, output->variable), describe_scalar(arena, output->scalar));
    if (ir_variable_has_decoration(module, output->variable, DecorationPerPrimitiveEXT) !=
        ir_variable_has_decoration(matcher->others.module, input->variable,
                                   DecorationPerPrimitiveEXT))
        return arena_printf(arena, "only one of it and the output %s is PerPrimitiveEXT",
                            describe_id(module, output->variable));
    return NULL;
}

static const char *find_mismatch(Matcher *matcher, const Varying *input, const SlotSet *among)
{
    Arena *arena = matcher->own.arena;

    if (input->kind == VARYING_BUILT_IN && matcher->pair->consumer->stage != STAGE_FRAGMENT &&
        built_in_passes_between_shaders(input->built_in) &&
        slot_set_has_built_in(&matcher->pair->visible, input->built_in) &&
        !slot_set_has_built_in(&matcher->provided, input->built_in))
        return arena_printf(arena, "the %s built-in, but no output is that",
                            enumerant_name(KindBuiltIn, input->built_in));
    if (!varying_is_measured(input))
        return NULL;
    for_each_slot (slot, &matcher->others, input) {
        uint32_t components = slot.components & among->components[input->is_patch][slot.location];
        for (; components; components &= components - 1) {
            const char *fault = find_fault(matcher, input, slot, lowest_bit(components));
            if (fault)
                return arena_printf(arena, "%s at location %u, component %u, but %s",
                                    describe_id(matcher->others.module, input->variable),
                                    slot.location, lowest_bit(components), fault);
        }
    }
    return NULL;
}

/* Returns whether the input gets all that is read of it. One that is only declared gets a warning,
 * since optimizing the next stage removes it. */
static bool check_input(Matcher *matcher, const Varying *input)
{
    Context *context = matcher->own.module->context;
    const char *read = find_mismatch(matcher, input, &matcher->pair->visible);
    const char *unread = read ? NULL : find_mismatch(matcher, input, &matcher->pair->declared);

    if (read)
        diagnose(context, SEVERITY_ERROR, "%s reads %s", matcher->next->name, read);
    if (unread)
        diagnose(context, SEVERITY_WARNING, "%s declares, and never reads, %s", matcher->next->name,
                 unread);
    return !read;
}

void require_matching_stages(Module *module, const NextStage *next, const StagePair *pair)
{
    Matcher *matcher = ARENA_NEW(&module->scratch, Matcher);
    bool matches = true;

    *matcher = (Matcher){{module, &module->scratch}, {next->module, &module->scratch}, next, pair};
    const VaryingVec outputs = varyings_of_entry(&matcher->own, pair->producer, StorageClassOutput);
    const VaryingVec passed = varyings_of_entry(&matcher->own, pair->producer, StorageClassInput);
    const VaryingVec inputs =
        varyings_of_entry(&matcher->others, pair->consumer, StorageClassInput);

    vec_for_each (output, &outputs)
        provide(matcher, &output);
    vec_for_each (input, &passed)
        if (ir_variable_has_decoration(module, input.variable, DecorationPassthroughNV))
            provide(matcher, &input);
    vec_for_each (input, &inputs)
        matches &= check_input(matcher, &input);
    if (!matches)
        context_fail(module->context, FAILURE_REFUSED,
                     "the two stages do not match, so nothing is written");
}
