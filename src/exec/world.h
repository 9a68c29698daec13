/* All that a shader gets from outside. Things are named as the application names them, never by id,
 * so two modules see the same world. Nothing is stored: a value is a function of the seed and of
 * its address, and so it does not matter what else was read, or in which order. */
#ifndef SPVSLIM_EXEC_WORLD_H
#define SPVSLIM_EXEC_WORLD_H

#include "exec/number.h"
#include "ir/module.h"

typedef enum {
    NAMED_BY_STORAGE,  /* alone */
    NAMED_BY_BINDING,  /* set, binding */
    NAMED_BY_LOCATION, /* location, component + 4 * index */
    NAMED_BY_BUILT_IN, /* which */
    NAMED_BY_ORDER,    /* among the outputs that have no other name */
} Naming;

typedef struct {
    StorageClass storage;
    Naming naming;
    uint32_t first, second;
} Place;

typedef struct {
    Place place;
    uint64_t element; /* of an array of descriptors, vertices or the like */
    uint64_t offset;  /* in bytes where the layout is explicit, and otherwise in scalars */
} Address;

typedef struct World World;

struct World {
    uint32_t seed;

    /* The 32-bit constants of a module, which its branches are likely to compare inputs with. */
    WordVec integers, floats;

    /* What memory holds before the shader writes it. Null for values that come from the seed. */
    uint64_t (*read)(const World *world, const Address *address, Scalar scalar);
};

World world_for_module(const Module *module, Arena *arena);

uint64_t place_key(Place place);
uint64_t address_key(const Address *address);

uint64_t world_read(const World *world, const Address *address, Scalar scalar);

/* A value that depends on the seed and the key alone. */
uint64_t world_invent(const World *world, uint64_t key, Scalar scalar);

/* The same for the size of something, which is never zero. */
uint32_t world_invent_size(const World *world, uint64_t key);

/* The values of specialization constants. A zeroed one leaves them at their defaults. */
typedef struct {
    uint64_t (*value_of)(uint32_t choice, uint32_t spec_id, Scalar scalar, uint64_t by_default);
    uint32_t choice;
} Specialization;

/* Choice 0 is the defaults. */
Specialization world_specialization(uint32_t choice);

#endif
