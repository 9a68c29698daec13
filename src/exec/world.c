/* Each seed has a mood. Tame ones keep indexes in bounds and loops short, so that runs count; wild
 * ones reach the rarer branches. */
#include "exec/world.h"

#include <math.h>

#include "ir/types.h"

typedef struct {
    uint32_t least_integer, integer_count;
    bool has_negative_floats;
    int8_t least_exponent, exponent_count; /* a float is a fraction times such a power of two */
    uint8_t constants, edges;              /* how many values in 16 are of these kinds */
} Mood;

/* clang-format off */
static const Mood moods[] = {
    /* integers    floats          constants, edges */
    {0, 2,         false,  0,  1,   0, 0},
    {1, 3,         true,   0,  2,   0, 0},
    {0, 4,         false, -2,  5,   4, 0},
    {0, 8,         true,  -1,  2,   0, 0},
    {0, 3,         true,  -4, 12,   6, 0},
    {2, 30,        false,  0,  2,   1, 0},
    {0, 200,       true,  -2,  6,   2, 2},
    {0, 1,         false, -3,  4,   3, 0},
    {0, 5,         false,  0,  1,  12, 0},
    {0, 3000,      true,  -6,  7,   5, 0},
    {0, 2,         true,   0,  3,   3, 5},
};
/* clang-format on */

World world_for_module(const Module *module, Arena *arena)
{
    World world = {0};

    ir_for_each_inst (inst, module) {
        if (inst->opcode == OpConstant && type_is(inst->type, T_INT | T_32))
            vec_push(arena, &world.integers, ir_word(inst, 0));
        else if (inst->opcode == OpConstant && type_is(inst->type, T_FLOAT | T_32))
            vec_push(arena, &world.floats, ir_word(inst, 0));
        else if (inst->opcode == OpSwitch)
            for (uint32_t i = 0; i < inst->count; i++)
                if (inst->kinds[i] == KindLiteralContextDependentNumber)
                    vec_push(arena, &world.integers, inst->words[i]);
    }
    return world;
}

uint64_t place_key(Place place)
{
    return mix(map_pair_key(place.storage, place.naming), map_pair_key(place.first, place.second));
}

uint64_t address_key(const Address *address)
{
    return mix(place_key(address->place) + address->element, address->offset);
}

/* Takes a number below the limit off a supply of random bits. */
static uint32_t draw(uint64_t *random, uint32_t limit)
{
    uint64_t product = (*random >> 32) * limit;

    *random = *random * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(product >> 32);
}

static uint64_t invent_integer(const World *world, const Mood *mood, uint64_t random,
                               uint32_t width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    uint64_t edges[] = {0, UINT64_MAX, sign, sign - 1, width, -(random % 16), random, random >> 9};
    uint32_t kind = draw(&random, 16);

    if (kind < mood->edges)
        return edges[draw(&random, COUNT_OF(edges))];
    if (kind - mood->edges < mood->constants && world->integers.count) {
        uint32_t constant = world->integers.items[draw(&random, world->integers.count)];
        return (uint64_t)as_signed(constant, 32) - (draw(&random, 4) == 0);
    }
    return mood->least_integer + draw(&random, mood->integer_count);
}

static double invent_float(const World *world, const Mood *mood, uint64_t random)
{
    static const double edges[] = {0, -0.0, 1, -1, 0.5, 1e-40, 3e38, INFINITY, -INFINITY, NAN};
    uint32_t kind = draw(&random, 16);

    /* A few of these are enough to drown every result. */
    if (kind < mood->edges && draw(&random, 4) == 0)
        return edges[draw(&random, COUNT_OF(edges))];
    if (kind < mood->constants && world->floats.count)
        return decode_float(world->floats.items[draw(&random, world->floats.count)], 32);

    int exponent = mood->least_exponent + (int)draw(&random, (uint32_t)mood->exponent_count);
    double size = (1 + draw(&random, 1 << 24)) * 0x1p-32 * (1 << (exponent + 8));
    return mood->has_negative_floats && draw(&random, 2) ? -size : size;
}

uint64_t world_invent(const World *world, uint64_t key, Scalar scalar)
{
    const Mood *mood = &moods[world->seed % COUNT_OF(moods)];
    uint64_t random = mix(key, world->seed);

    switch (scalar.kind) {
    case SCALAR_BOOL: return random >> 63;
    case SCALAR_INT:
        return low_bits(invent_integer(world, mood, random, scalar.width), scalar.width);
    case SCALAR_FLOAT: return encode_float(invent_float(world, mood, random), scalar.width);
    case SCALAR_POINTER: return random >> 40 << 16;
    default: return random;
    }
}

uint32_t world_invent_size(const World *world, uint64_t key)
{
    return 1 + (uint32_t)(mix(key, world->seed) % (world->seed % 2 ? 8 : 300));
}

uint64_t world_read(const World *world, const Address *address, Scalar scalar)
{
    return world->read ? world->read(world, address, scalar)
                       : world_invent(world, address_key(address), scalar);
}

/* Neighbouring choices flip each boolean. The first few count an integer up, since it tends to
 * select a case; the others try masks, and sizes near the default. */
static uint64_t specialize(uint32_t choice, uint32_t spec_id, Scalar scalar, uint64_t by_default)
{
    enum { CASES = 6 };
    uint64_t random = mix(spec_id, choice);

    switch (scalar.kind) {
    case SCALAR_BOOL: return (mix(spec_id, (choice - 1) / 2) + choice) % 2;
    case SCALAR_INT:
        if (choice <= CASES)
            return (choice + spec_id) % CASES;
        return choice % 2 ? random % 64 : by_default + random % 3;
    default: return world_invent(&(World){.seed = choice}, spec_id, scalar);
    }
}

Specialization world_specialization(uint32_t choice)
{
    return (Specialization){choice ? specialize : NULL, choice};
}
