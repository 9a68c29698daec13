/* Renumbers descriptor sets and bindings. */
#include <stdlib.h>

#include "ir/analysis/used_globals.h"
#include "passes/describe.h"
#include "passes/descriptors/successors.h"
#include "passes/passes.h"

/* Reads decimal digits up to `end`. Returns what follows that, or null. */
static const char *parse_set(const char *text, char end, uint32_t *set)
{
    const char *next = text;
    uint64_t value = 0;

    for (; *next >= '0' && *next <= '9' && value <= UINT32_MAX; next++)
        value = 10 * value + (uint64_t)(*next - '0');
    *set = (uint32_t)value;
    return next > text && *next == end && value <= UINT32_MAX ? next + 1 : NULL;
}

static bool parse_set_pair(const char *argument, uint32_t *from, uint32_t *to)
{
    const char *rest = parse_set(argument, ':', from);

    return rest && parse_set(rest, '\0', to);
}

bool accepts_set_pair(const char *argument)
{
    uint32_t from = 0, to = 0;

    return parse_set_pair(argument, &from, &to);
}

void pass_switch_descriptor_set(Module *module, const PassOptions *options)
{
    enum { DECORATE_KIND = 1, DECORATE_SET };
    uint32_t from = 0, to = 0;

    parse_set_pair(options->argument, &from, &to);
    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS)
        if (inst->opcode == OpDecorate && inst->words[DECORATE_KIND] == DecorationDescriptorSet &&
            ir_word(inst, DECORATE_SET) == from)
            ir_set_operand(module, inst, DECORATE_SET, to);
}

/* Two resources conflict if one entry point uses both at the same set and binding. They are put in
 * one order, and each takes the lowest binding, from its own on, that is above all those that its
 * entry points have been given before. */

typedef struct {
    Inst *variable;
    uint32_t set, binding;
    bool is_sampler;
    WordVec entries; /* the numbers of the entry points that use it */
} Resource;

typedef VEC(Resource *) Resources;

static Resource *describe_resource(Module *module, Inst *variable)
{
    const Inst *type = type_without_arrays(module, ir_variable_data_type(module, variable));
    Resource *resource = ARENA_NEW(&module->scratch, Resource);

    *resource = (Resource){
        .variable = variable,
        .set = decor_word(ir_decoration(module, variable, DecorationDescriptorSet), 0),
        .binding = decor_word(ir_decoration(module, variable, DecorationBinding), 0),
        .is_sampler = type->opcode == OpTypeSampler,
    };
    return resource;
}

static Resources find_used_resources(Module *module, const EntryPoints *entries)
{
    UsedGlobals *search = ir_used_globals(module, &module->scratch);
    Resource **by_id = ARENA_ARRAY(&module->scratch, Resource *, module->id_limit);
    Resources resources = {0};

    for (uint32_t number = 0; number < entries->count; number++) {
        const InstVec used = used_globals_of(search, entries->items[number]->function);
        vec_for_each (variable, &used) {
            if (!is_descriptor(module, variable))
                continue;
            if (!by_id[variable->id]) {
                by_id[variable->id] = describe_resource(module, variable);
                vec_push(&module->scratch, &resources, by_id[variable->id]);
            }
            vec_push(&module->scratch, &by_id[variable->id]->entries, number);
        }
    }
    return resources;
}

/* By binding. At one binding, samplers give way, and then what is declared later. */
static int compare_resources(const void *first, const void *second)
{
    const Resource *a = *(Resource *const *)first, *b = *(Resource *const *)second;

    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    if (a->is_sampler != b->is_sampler)
        return a->is_sampler ? 1 : -1;
    return (a->variable->order > b->variable->order) - (a->variable->order < b->variable->order);
}

static void rebind(Module *module, const PassOptions *options, const Inst *variable,
                   uint64_t binding)
{
    if (binding > UINT32_MAX)
        context_fail(module->context, FAILURE_REFUSED,
                     "%s must move to a higher binding, but 4294967295 is the last",
                     describe_id(module, variable));

    /* A group would take its other members along. */
    if (ir_decoration(module, variable, DecorationBinding)->inst->words[0] != variable->id)
        pass_flatten_decorations(module, options);

    const Decor *decor = ir_decoration(module, variable, DecorationBinding);
    ir_set_operand(module, decor->inst, decor->first_argument, (uint32_t)binding);
}

void pass_resolve_binding_conflicts(Module *module, const PassOptions *options)
{
    Resources resources = find_used_resources(module, ir_entry_points(module));
    Map first_free = {0}; /* by entry point and set */

    if (!resources.count)
        return;
    ir_number_instructions(module);
    qsort(resources.items, resources.count, sizeof(Resource *), compare_resources);
    vec_for_each (resource, &resources) {
        uint64_t binding = resource->binding;
        vec_for_each (entry, &resource->entries)
            binding = MAX(binding, map_get(&first_free, map_pair_key(entry, resource->set)).number);
        vec_for_each (entry, &resource->entries)
            map_at(&module->scratch, &first_free, map_pair_key(entry, resource->set))->number =
                binding + 1;
        if (binding != resource->binding)
            rebind(module, options, resource->variable, binding);
    }
}
