#include "passes/values/gvn/places.h"

/* Comparing places takes time by their depth, so a deeper one starts a tree of its own. */
enum { MOST_DEPTH = 64 };

Places places_create(Module *module)
{
    return (Places){.module = module,
                    .by_pointer = ARENA_ARRAY(&module->scratch, Place *, module->id_limit),
                    .pointer_limit = module->id_limit};
}

Regions regions_of_pointer_type(const Inst *type)
{
    switch (type_storage_class(type)) {
    case StorageClassInput:
    case StorageClassUniformConstant:
    case StorageClassPushConstant: return 0;
    case StorageClassFunction: return REGION_FUNCTION;
    case StorageClassPrivate: return REGION_PRIVATE;
    case StorageClassOutput: return REGION_OUTPUT;
    case StorageClassRayPayloadKHR:
    case StorageClassIncomingRayPayloadKHR:
    case StorageClassCallableDataKHR:
    case StorageClassIncomingCallableDataKHR:
    case StorageClassHitAttributeKHR: return REGION_PAYLOAD;
    case StorageClassWorkgroup:
    case StorageClassTaskPayloadWorkgroupEXT: return REGION_WORKGROUP;
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassShaderRecordBufferKHR:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassCrossWorkgroup:
    case StorageClassAtomicCounter:
    case StorageClassImage: return REGION_DEVICE;
    default: return REGIONS_ALL;
    }
}

/* Two descriptors may name one buffer, and Workgroup blocks all start at the same address. */
static bool is_exclusive(Module *module, const Inst *root, Regions regions)
{
    if (root->opcode != OpVariable || ir_decoration(module, root, DecorationAliased))
        return false;
    if (regions & REGION_WORKGROUP)
        return !ir_decoration(module, ir_variable_block(module, root), DecorationBlock);
    return !(regions & (REGION_DEVICE | REGION_PAYLOAD)) ||
           ir_decoration(module, root, DecorationRestrict);
}

static bool may_be_coherent(Module *module, const Inst *root, Regions regions)
{
    return (regions & (REGION_DEVICE | REGION_WORKGROUP)) &&
           ir_root_may_have_decoration(module, root, DecorationCoherent);
}

static Place *new_root(Places *places, const Inst *root)
{
    Module *module = places->module;
    Place *place = arena_allocate(&module->scratch, sizeof *place);
    Regions regions = ir_is_read_only(module, root) ? 0 : regions_of_pointer_type(root->type);

    *place = (Place){
        .root = root,
        .number = places->count++,
        .regions = regions,
        .is_exclusive = is_exclusive(module, root, regions),
        .is_untracked =
            ir_pointer_is_volatile(module, root) || may_be_coherent(module, root, regions),
    };
    if (root->opcode == OpVariable && (regions & REGION_DEVICE))
        for (const Inst *type = type_pointee(module, root->type);
             type_is_array(type) && place->descriptor_levels < MOST_DEPTH;
             type = type_element(module, type, 0))
            place->descriptor_levels++;
    return place;
}

static Place *child(Places *places, Place *parent, const Inst *index)
{
    Arena *arena = &places->module->scratch;
    uint64_t value = 0;
    bool is_constant = ir_int_value(index, &value) && value <= INT8_MAX;

    /* A narrow constant with its top bit set is negative. */
    is_constant =
        is_constant || (value && value <= INT32_MAX && ir_word(index->type, TYPE_INT_WIDTH) >= 32);
    uint32_t key = is_constant ? (uint32_t)value : index->id;
    MapValue *slot =
        map_at(arena, &places->children, map_pair_key(parent->number << 1 | is_constant, key));
    if (!slot->pointer) {
        Place *place = slot->pointer = arena_copy(arena, parent, sizeof *parent);
        place->parent = parent;
        place->number = places->count++;
        place->depth++;
        place->index = key;
        place->has_constant_index = is_constant;
        place->facts = NULL;
        if (parent->descriptor_levels) {
            place->descriptor_levels--;
            place->descriptor = place->number;
        }
    }
    return slot->pointer;
}

static Place *remember(Places *places, const Inst *pointer, Place *place)
{
    if (pointer->id < places->pointer_limit)
        places->by_pointer[pointer->id] = place;
    return place;
}

static Place *known_place(const Places *places, const Inst *pointer)
{
    return pointer->id < places->pointer_limit ? places->by_pointer[pointer->id] : NULL;
}

static Place *place_of_chain(Places *places, const Inst *chain, Place *place)
{
    if (place->depth + chain->count > MOST_DEPTH)
        return new_root(places, chain);
    for (uint32_t i = ACCESS_CHAIN_INDEXES; i < chain->count; i++)
        place = child(places, place, ir_operand(places->module, chain, i));
    return place;
}

Place *place_of(Places *places, const Inst *pointer)
{
    Module *module = places->module;

    while (!known_place(places, pointer) && ir_is_plain_chain(pointer)) {
        vec_push(&module->scratch, &places->chains, ir_def(module, pointer->id));
        pointer = ir_operand(module, pointer, ACCESS_CHAIN_BASE);
    }
    Place *place = known_place(places, pointer);
    if (!place)
        place = remember(places, pointer, new_root(places, pointer));
    while (places->chains.count) {
        const Inst *chain = vec_pop(&places->chains);
        place = remember(places, chain, place_of_chain(places, chain, place));
    }
    return place;
}

bool places_may_overlap(const Place *a, const Place *b)
{
    if (!(a->regions & b->regions))
        return false;
    if (a->root != b->root)
        return !a->is_exclusive || !b->is_exclusive;
    if (a->descriptor != b->descriptor)
        return true;
    while (a->depth > b->depth)
        a = a->parent;
    while (b->depth > a->depth)
        b = b->parent;
    for (; a != b && a->parent; a = a->parent, b = b->parent)
        if (a->has_constant_index && b->has_constant_index && a->index != b->index)
            return false;
    return true;
}
