/* What pointers point to, and whether two of them may overlap. */
#ifndef SPVSLIM_PASSES_VALUES_GVN_PLACES_H
#define SPVSLIM_PASSES_VALUES_GVN_PLACES_H

#include "ir/ir.h"

/* A set of kinds of writable memory, which never overlap. Read-only memory is the empty set. */
typedef unsigned Regions;

enum {
    REGION_FUNCTION = 1 << 0,
    REGION_PRIVATE = 1 << 1,
    REGION_OUTPUT = 1 << 2,
    REGION_PAYLOAD = 1 << 3,
    REGION_WORKGROUP = 1 << 4,
    REGION_DEVICE = 1 << 5, /* buffers and images */
    REGION_COUNT = 6,
    REGIONS_ALL = (1 << REGION_COUNT) - 1,
};

/* A node of a tree for each root pointer, so that chains with equal indexes are the same place. */
typedef struct Place {
    struct Place *parent; /* null for a root */
    const Inst *root;     /* a variable, or a pointer of unknown origin */
    uint32_t number;
    uint32_t depth;
    uint32_t index;             /* in its parent: the value if it is constant, or else the id */
    uint32_t descriptor;        /* tells apart those in an array, which may yet be one buffer */
    uint32_t descriptor_levels; /* how many indexes it takes from here to choose one */
    bool has_constant_index;
    bool is_exclusive; /* no other exclusive root overlaps its root */
    bool is_untracked; /* volatile or coherent, so no access may be left out */
    Regions regions;
    struct Fact *facts; /* for memory.c */
} Place;

typedef struct {
    Module *module;
    Place **by_pointer; /* by id, below pointer_limit */
    Id pointer_limit;
    Map children;
    uint32_t count;
    InstVec chains; /* working memory */
} Places;

Places places_create(Module *module);
Place *place_of(Places *places, const Inst *pointer);
bool places_may_overlap(const Place *a, const Place *b);

/* All that a pointer of this type might reach. */
Regions regions_of_pointer_type(const Inst *type);

#endif
