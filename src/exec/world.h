/* All that a shader gets from outside. Things are named as the application names them, never by id,
 * so two modules see the same world. Only settings are stored: any other value is a function of a
 * seed and of its address, and so it does not matter what else was read, or in which order. */
#ifndef SPVSLIM_EXEC_WORLD_H
#define SPVSLIM_EXEC_WORLD_H

#include "exec/number.h"
#include "ir/module.h"

typedef enum {
    NAMED_BY_STORAGE,  /* alone */
    NAMED_BY_BINDING,  /* set, binding */
    NAMED_BY_LOCATION, /* location, and the flags below */
    NAMED_BY_BUILT_IN, /* which */
    NAMED_BY_SPEC_ID,  /* which */
    NAMED_BY_ORDER,    /* among the outputs that have no other name */
} Naming;

enum { LOCATION_OF_SECOND_SOURCE = 1, LOCATION_OF_PATCH = 2 };

typedef struct {
    StorageClass storage;
    Naming naming;
    uint32_t first, second;
} Place;

typedef struct {
    Place place;
    uint64_t element; /* of an array of descriptors, vertices or the like */
    uint64_t offset;  /* in bytes where the layout is explicit, and otherwise in components */
} Address;

/* As an offset: every one in the place that has no setting of its own. */
#define EVERY_OFFSET UINT64_MAX

/* A value that the user or the search has chosen. */
typedef struct {
    Address address;
    double number;
} Setting;

typedef VEC(Setting) Settings;

/* Parameters steer a shader, and so have to agree with each other: push constants, uniform buffers
 * and the place in the dispatch. The rest is what it works on. */
typedef enum { PURPOSE_PARAMETER, PURPOSE_DATA } Purpose;

/* What all the worlds of one comparison take from the original module. */
typedef struct {
    WordVec integers, floats; /* its 32-bit constants, which it is likely to compare inputs with */
    Map aliases;              /* the keys of the bindings that may be one buffer */
    Place shared_buffer;      /* the first of those */
} Lore;

typedef struct World World;

struct World {
    const Lore *lore;
    uint32_t seed, data_seed;
    bool is_kernel;      /* its parameters are likely to be sizes, and its data packed */
    bool shares_buffers; /* the bindings that may alias do */
    bool is_crowded;     /* all of a workgroup or a quad runs, and not just a sample */
    Map settings;        /* the key of an address -> Setting */

    /* What memory holds before the shader writes it. Null for values that come from the seeds. */
    uint64_t (*read)(const Address *address, uint32_t invocation, Scalar scalar);
};

Lore lore_of_module(Module *module, Arena *arena);

/* What the decorations of a variable call it. */
Place declared_place(Module *module, const Inst *variable);

static inline Address built_in_address(BuiltIn built_in, uint64_t component)
{
    return (Address){{StorageClassInput, NAMED_BY_BUILT_IN, built_in}, 0, component};
}

static inline Address spec_address(uint32_t spec_id)
{
    return (Address){{.naming = NAMED_BY_SPEC_ID, .first = spec_id}};
}

static inline uint64_t place_key(Place place)
{
    return mix(map_pair_key(place.storage, place.naming), map_pair_key(place.first, place.second));
}

static inline uint64_t address_key(const Address *address)
{
    return mix(place_key(address->place) + address->element, address->offset);
}

/* The world keeps pointers to the settings. Of two for one address, the later counts. */
void world_apply(World *world, Arena *arena, const Settings *settings);

/* Null if there is none. */
const Setting *world_setting(const World *world, const Address *address);

/* The buffer that a binding names. */
Place world_buffer(const World *world, Place binding);

/* `invocation` is 0 for what all of them see alike. */
uint64_t world_read(const World *world, const Address *address, uint32_t invocation, Scalar scalar,
                    Purpose purpose);

/* Data that depends on the seeds and the key alone. */
uint64_t world_invent(const World *world, uint64_t key, Scalar scalar);

/* The same for what a texture holds, whose texels may be of a few colours only. */
uint64_t world_invent_texel(const World *world, uint64_t key, uint64_t component, Scalar scalar);

/* The same for the size of something, which is never zero. */
uint32_t world_invent_size(const World *world, uint64_t key);

#endif
