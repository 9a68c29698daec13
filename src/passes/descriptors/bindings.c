/* Renumbers descriptor sets and bindings, and finds the clashes that renumbering has caused. */
#include "passes/descriptors/bindings.h"

#include <stdlib.h>

#include "ir/analysis/used_globals.h"
#include "passes/describe.h"
#include "passes/passes.h"

/* Which descriptor of the input a variable stands for. */
typedef struct {
    uint32_t set, binding;
    uint32_t element; /* among the resources that were at that binding */
} Identity;

static uint32_t number_of(Module *module, const Inst *variable, Decoration kind)
{
    return decor_word(ir_decoration(module, variable, kind), 0);
}

/* It is recorded on first need, so a pass must ask before it moves a resource. */
static const Identity *identity_of(Module *module, const PassOptions *options, const Inst *variable)
{
    Arena *arena = &module->context->arena;
    MapValue *known = map_at(arena, options->identities, variable->id);

    if (!known->pointer)
        known->pointer =
            arena_copy(arena,
                       &(Identity){number_of(module, variable, DecorationDescriptorSet),
                                   number_of(module, variable, DecorationBinding)},
                       sizeof(Identity));
    return known->pointer;
}

void note_split_resource(Module *module, const PassOptions *options, const Inst *part,
                         const Inst *whole)
{
    Arena *arena = &module->context->arena;
    Identity identity = *identity_of(module, options, whole);

    identity.element +=
        number_of(module, part, DecorationBinding) - number_of(module, whole, DecorationBinding);
    map_at(arena, options->identities, part->id)->pointer =
        arena_copy(arena, &identity, sizeof identity);
}

/* Moving a set */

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
    uint32_t from = 0, to = 0;

    parse_set_pair(options->argument, &from, &to);
    ir_for_each_in_section (inst, module, SECTION_GLOBALS)
        if (is_descriptor(module, inst))
            identity_of(module, options, inst);
    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS)
        if (inst->opcode == OpDecorate &&
            inst->words[DECORATE_DECORATION] == DecorationDescriptorSet &&
            ir_word(inst, DECORATE_PARAMETERS) == from)
            ir_set_operand(module, inst, DECORATE_PARAMETERS, to);
}

/* The resources in use */

typedef struct {
    Inst *variable;
    const Identity *identity;
    uint32_t set, binding;
    bool is_sampler;
    WordVec entries; /* the numbers of the entry points that use it statically */
    WordVec layouts; /* of those, the ones that have a pipeline to themselves; and SHARED_LAYOUT */
} Resource;

typedef VEC(Resource *) Resources;

/* The stages of a graphics or ray tracing pipeline have one layout between them. */
#define SHARED_LAYOUT (UINT32_MAX - 1)

static Resource *describe_resource(Module *module, const PassOptions *options, Inst *variable)
{
    Resource *resource = ARENA_NEW(&module->scratch, Resource);

    *resource = (Resource){.variable = variable,
                           .identity = identity_of(module, options, variable),
                           .set = number_of(module, variable, DecorationDescriptorSet),
                           .binding = number_of(module, variable, DecorationBinding)};
    return resource;
}

static Resources find_used_resources(Module *module, const PassOptions *options)
{
    const EntryPoints *entries = ir_entry_points(module);
    UsedGlobals *search = ir_used_globals(module, &module->scratch);
    Resource **by_id = ARENA_ARRAY(&module->scratch, Resource *, module->id_limit);
    Resources resources = {0};

    vec_for_each (entry, entries) {
        const InstVec used = used_globals_statically(search, entry);
        bool is_alone = entry->stage & (STAGE_COMPUTE | STAGE_KERNEL);
        vec_for_each (variable, &used) {
            if (!is_descriptor(module, variable))
                continue;
            if (!by_id[variable->id]) {
                by_id[variable->id] = describe_resource(module, options, variable);
                vec_push(&module->scratch, &resources, by_id[variable->id]);
            }
            vec_push(&module->scratch, &by_id[variable->id]->entries, entry_index);
            vec_push(&module->scratch, &by_id[variable->id]->layouts,
                     is_alone ? entry_index : SHARED_LAYOUT);
        }
    }
    return resources;
}

/* What is known of one descriptor set of an entry point or a layout. */
typedef struct {
    uint64_t first_free; /* the binding above all that have been taken */
    Map holders;         /* by binding: a Resource */
} SetUse;

static SetUse *set_use(Module *module, Map *sets, uint32_t user, const Resource *resource)
{
    MapValue *known = map_at(&module->scratch, sets, map_pair_key(user, resource->set));

    if (!known->pointer)
        known->pointer = ARENA_NEW(&module->scratch, SetUse);
    return known->pointer;
}

static void take_binding(Module *module, SetUse *set, Resource *resource, uint64_t binding)
{
    set->first_free = MAX(set->first_free, binding + 1);
    map_at(&module->scratch, &set->holders, binding)->pointer = resource;
}

/* The other resource that has the binding, or null. */
static const Resource *find_rival(const SetUse *set, const Resource *resource, uint64_t binding)
{
    const Resource *holder = map_get(&set->holders, binding).pointer;

    return holder && memcmp(holder->identity, resource->identity, sizeof(Identity)) != 0 ? holder
                                                                                         : NULL;
}

void require_no_new_clash(Module *module, const PassOptions *options)
{
    const Resources resources =
        options->identities->count ? find_used_resources(module, options) : (Resources){0};
    Map sets = {0};

    vec_for_each (resource, &resources) {
        vec_for_each (layout, &resource->layouts) {
            SetUse *set = set_use(module, &sets, layout, resource);
            const Resource *rival = find_rival(set, resource, resource->binding);
            if (rival)
                context_fail(module->context, FAILURE_REFUSED,
                             "%s and %s would share binding %u of set %u, so nothing is written; "
                             "leave room between bindings, or end with --resolve-binding-conflicts",
                             describe_id(module, rival->variable),
                             describe_id(module, resource->variable), resource->binding,
                             resource->set);
            take_binding(module, set, resource, resource->binding);
        }
    }
}

/* Resolving conflicts. The resources are put in one order, and each takes the lowest binding, from
 * its own on, that is above all those that its entry points have been given before. It goes higher
 * still if another stage has a different resource there. */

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
    if (ir_decoration(module, variable, DecorationBinding)->inst->words[DECORATE_TARGET] !=
        variable->id)
        pass_flatten_decorations(module, options);

    const Decor *decor = ir_decoration(module, variable, DecorationBinding);
    ir_set_operand(module, decor->inst, decor->first_argument, (uint32_t)binding);
}

static uint64_t choose_binding(Module *module, Map *sets, Resource *resource)
{
    SetUse *shared = set_use(module, sets, SHARED_LAYOUT, resource);
    uint64_t binding = resource->binding;
    bool is_shared = false;

    vec_for_each (layout, &resource->layouts)
        is_shared |= layout == SHARED_LAYOUT;
    vec_for_each (entry, &resource->entries)
        binding = MAX(binding, set_use(module, sets, entry, resource)->first_free);
    if (is_shared && find_rival(shared, resource, binding))
        binding = shared->first_free;
    if (is_shared)
        take_binding(module, shared, resource, binding);
    vec_for_each (entry, &resource->entries)
        take_binding(module, set_use(module, sets, entry, resource), resource, binding);
    return binding;
}

void pass_resolve_binding_conflicts(Module *module, const PassOptions *options)
{
    Resources resources = find_used_resources(module, options);
    Map sets = {0};

    if (!resources.count)
        return;
    vec_for_each (resource, &resources)
        resource->is_sampler =
            ir_variable_block(module, resource->variable)->opcode == OpTypeSampler;
    ir_number_instructions(module);
    qsort(resources.items, resources.count, sizeof(Resource *), compare_resources);
    vec_for_each (resource, &resources) {
        uint64_t binding = choose_binding(module, &sets, resource);
        if (binding != resource->binding)
            rebind(module, options, resource->variable, binding);
    }
}
