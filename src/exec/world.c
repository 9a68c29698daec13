/* Each seed has a mood. Tame ones keep indexes in bounds and loops short, so that runs count; wild
 * ones reach the rarer branches. */
#include "exec/world.h"

#include "ir/decorations.h"
#include "ir/pointers.h"
#include "ir/types.h"

typedef struct {
    uint32_t least_integer, integer_count;
    bool has_negative_floats;
    int8_t least_exponent, exponent_count; /* a float is a fraction times such a power of two */
    uint8_t constants, edges;              /* how many values in 16 are of these kinds */
    uint8_t colours;                       /* in all textures together; 0 for no limit */
} Mood;

/* clang-format off */
static const Mood moods[] = {
    /* integers    floats          constants, edges, colours */
    {0, 2,         false,  0,  1,   0, 0,  0},
    {1, 3,         true,   0,  2,   0, 0,  0},
    {0, 4,         false, -2,  5,   4, 0,  2},
    {0, 8,         true,  -1,  2,   0, 0,  0},
    {0, 3,         true,  -4, 12,   6, 0,  0},
    {2, 30,        false,  0,  2,   1, 0,  3},
    {0, 200,       true,  -2,  6,   2, 2,  0},
    {0, 1,         false, -3,  4,   3, 0,  0},
    {0, 5,         false,  0,  1,  12, 0,  2},
    {0, 3000,      true,  -6,  7,   5, 0,  0},
    {0, 2,         true,   0,  3,   3, 5,  0},
};

/* The integer parameters of a kernel: a unit times a number from a range. Each seed has two. */
static const struct {
    uint32_t unit, least, count;
} sizes[] = {
    {1, 17, 48}, {1, 1, 4}, {16, 1, 4}, {1, 2, 12}, {4, 1, 16}, {1, 40, 60}, {32, 1, 4},
};
/* clang-format on */

Place declared_place(Module *module, const Inst *variable)
{
    StorageClass storage = type_storage_class(variable->type);

    /* These are two spellings of one kind of descriptor. */
    Place place = {storage == StorageClassUniform ? StorageClassStorageBuffer : storage};

    ir_for_each_decoration (decor, module, variable, NO_MEMBER) {
        uint32_t number = decor_word(decor, 0);
        switch (decor->kind) {
        case DecorationBuiltIn: return (Place){storage, NAMED_BY_BUILT_IN, number};
        case DecorationLocation:
            place = (Place){storage, NAMED_BY_LOCATION, number, place.second};
            break;
        case DecorationDescriptorSet: place.first = number; break;
        case DecorationBinding:
            place = (Place){place.storage, NAMED_BY_BINDING, place.first, number};
            break;
        case DecorationIndex: place.second = number; break;
        default: break;
        }
    }
    return place;
}

static bool may_alias(Module *module, const Inst *variable)
{
    return !ir_is_read_only(module, variable) &&
           !ir_root_may_have_decoration(module, variable, DecorationRestrict);
}

/* A binding is left out if any of its variables promises that it is alone. */
static void find_aliases(Module *module, Arena *arena, Lore *lore)
{
    VEC(Place) buffers = {0};
    Map alone = {0};

    ir_for_each_in_section (inst, module, SECTION_GLOBALS) {
        Place place = inst->opcode == OpVariable ? declared_place(module, inst) : (Place){0};
        if (place.storage != StorageClassStorageBuffer || place.naming != NAMED_BY_BINDING)
            continue;
        vec_push(arena, &buffers, place);
        map_at(arena, &alone, map_key(place_key(place)))->number |= !may_alias(module, inst);
    }
    vec_for_each (place, &buffers) {
        if (map_get(&alone, map_key(place_key(place))).number)
            continue;
        lore->shared_buffer = lore->aliases.count ? lore->shared_buffer : place;
        map_at(arena, &lore->aliases, map_key(place_key(place)))->number = true;
    }
}

Lore lore_of_module(Module *module, Arena *arena)
{
    Lore lore = {0};

    ir_for_each_in_section (inst, module, SECTION_GLOBALS) {
        if (inst->opcode == OpConstant && type_is(inst->type, T_INT | T_32))
            vec_push(arena, &lore.integers, ir_word(inst, CONSTANT_VALUE));
        else if (inst->opcode == OpConstant && type_is(inst->type, T_FLOAT | T_32))
            vec_push(arena, &lore.floats, ir_word(inst, CONSTANT_VALUE));
    }
    find_aliases(module, arena, &lore);
    return lore;
}

void world_apply(World *world, Arena *arena, const Settings *settings)
{
    for (uint32_t i = 0; i < settings->count; i++) {
        Setting *setting = &settings->items[i];
        map_at(arena, &world->settings, map_key(address_key(&setting->address)))->pointer = setting;
    }
}

const Setting *world_setting(const World *world, const Address *address)
{
    if (world->settings.count == 0)
        return NULL;
    const Setting *own = map_get(&world->settings, map_key(address_key(address))).pointer;
    Address all = {address->place, 0, EVERY_OFFSET};
    return own ? own : map_get(&world->settings, map_key(address_key(&all))).pointer;
}

Place world_buffer(const World *world, Place binding)
{
    return world->shares_buffers &&
                   map_get(&world->lore->aliases, map_key(place_key(binding))).number
               ? world->lore->shared_buffer
               : binding;
}

static const Mood *mood_of(uint32_t seed)
{
    return &moods[seed % COUNT_OF(moods)];
}

static uint64_t invent_integer(const Lore *lore, const Mood *mood, uint64_t random, uint32_t width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    uint64_t edges[] = {0, UINT64_MAX, sign, sign - 1, width, -(random % 16), random, random >> 9};
    uint32_t kind = draw(&random, 16);

    if (kind < mood->edges)
        return edges[draw(&random, COUNT_OF(edges))];
    if (kind - mood->edges < mood->constants && lore->integers.count) {
        uint32_t constant = lore->integers.items[draw(&random, lore->integers.count)];
        return (uint64_t)as_signed(constant, 32) - (draw(&random, 4) == 0);
    }
    return mood->least_integer + draw(&random, mood->integer_count);
}

static double invent_float(const Lore *lore, const Mood *mood, uint64_t random)
{
    static const double edges[] = {0, -0.0, 1, -1, 0.5, 1e-40, 3e38, INFINITY, -INFINITY, NAN};
    uint32_t kind = draw(&random, 16);

    /* A few of these are enough to drown every result. */
    if (kind < mood->edges && draw(&random, 4) == 0)
        return edges[draw(&random, COUNT_OF(edges))];
    if (kind < mood->constants && lore->floats.count)
        return decode_float(lore->floats.items[draw(&random, lore->floats.count)], FLOAT32);

    int exponent = mood->least_exponent + (int)draw(&random, (uint32_t)mood->exponent_count);
    double size = (1 + draw(&random, 1 << 24)) * 0x1p-32 * (1 << (exponent + 8));
    return mood->has_negative_floats && draw(&random, 2) ? -size : size;
}

static uint64_t invent(const Lore *lore, const Mood *mood, uint64_t random, Scalar scalar)
{
    switch (scalar.kind) {
    case SCALAR_BOOL: return random >> 63;
    case SCALAR_INT:
        return low_bits(invent_integer(lore, mood, random, scalar.width), scalar.width);
    case SCALAR_FLOAT: return encode_float(invent_float(lore, mood, random), scalar);
    case SCALAR_POINTER: return random >> 40 << 16;
    default: return random;
    }
}

static uint64_t data_random(const World *world, uint64_t key)
{
    return mix(key, map_pair_key(world->seed, world->data_seed));
}

uint64_t world_invent(const World *world, uint64_t key, Scalar scalar)
{
    return invent(world->lore, mood_of(world->data_seed), data_random(world, key), scalar);
}

/* Most textures hold nothing negative, and shaders take roots and powers of it. */
uint64_t world_invent_texel(const World *world, uint64_t key, uint64_t component, Scalar scalar)
{
    Mood mood = *mood_of(world->data_seed);

    mood.has_negative_floats &= world->data_seed % 4 == 3;
    key = mood.colours ? data_random(world, key) % mood.colours : key;
    return invent(world->lore, &mood, data_random(world, mix(key, component)), scalar);
}

uint32_t world_invent_size(const World *world, uint64_t key)
{
    return 1 + (uint32_t)(mix(key, world->seed) % (world->seed % 2 ? 8 : 300));
}

/* Most work is in the first workgroups, since the others need larger sizes to have any. */
static uint64_t invent_size(const World *world, const Address *address, uint64_t random)
{
    uint32_t which = world->seed - 1 + (draw(&random, 4) == 0 ? world->seed / 3 : 0);

    if (address->place.naming == NAMED_BY_BUILT_IN && address->place.first == BuiltInWorkgroupId)
        return world->seed % 3 == 0 ? draw(&random, 3) : 0;
    which %= COUNT_OF(sizes);
    return (uint64_t)sizes[which].unit * (sizes[which].least + draw(&random, sizes[which].count));
}

/* A buffer holds either indexes or fields that are packed into its words. Where each pair of bytes
 * is a float, as half or as bfloat16, it may have to be of a moderate size. */
static uint64_t invent_packed(const World *world, const Address *address, uint64_t random,
                              Scalar scalar)
{
    static const uint64_t pairs = UINT64_C(0x0001000100010001);
    uint64_t style = data_random(world, place_key(address->place)) % 4;

    if (style < (scalar.width < 32 ? 1 : 2))
        return invent(world->lore, mood_of(world->data_seed), random, scalar);
    if (style == 3 && scalar.width > 8)
        random = (random & 0x83FF * pairs) | 0x3C00 * pairs;
    return low_bits(random, scalar.width);
}

uint64_t world_read(const World *world, const Address *address, uint32_t invocation, Scalar scalar,
                    Purpose purpose)
{
    const Setting *setting = world_setting(world, address);
    uint64_t key = address_key(address) + invocation;
    bool counts = world->is_kernel && scalar.kind == SCALAR_INT;

    if (setting)
        return bits_from_number(setting->number, scalar);
    if (world->read)
        return world->read(address, invocation, scalar);
    if (purpose == PURPOSE_DATA)
        return counts ? invent_packed(world, address, data_random(world, key), scalar)
                      : world_invent(world, key, scalar);
    if (counts)
        return low_bits(invent_size(world, address, mix(key, world->seed)), scalar.width);
    return invent(world->lore, mood_of(world->seed), mix(key, world->seed), scalar);
}
