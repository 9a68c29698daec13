/* What Vulkan says of each built-in. */
#ifndef SPVSLIM_VAL_INTERFACE_BUILT_IN_TABLE_H
#define SPVSLIM_VAL_INTERFACE_BUILT_IN_TABLE_H

#include "grammar/stages.h"
#include "ir/types.h"

enum { NOT_AN_ARRAY = 0, ANY_LENGTH = 0xFF };

enum {
    BUILT_IN_PER_VERTEX = 1 << 0,    /* as a variable, it may have a further level of array */
    BUILT_IN_PER_PRIMITIVE = 1 << 1, /* the same, in a mesh shader */
    BUILT_IN_NO_MEMBER = 1 << 2,
    BUILT_IN_COLUMNS = 1 << 3, /* the length counts the columns of a matrix */
};

/* The number that ends each rule's VUID, or 0. */
typedef struct {
    uint16_t stage, storage, type;
    uint16_t not_input, not_output; /* where only some stages may have it as such */
    uint16_t mode;                  /* the execution mode, capability or decoration that it needs */
    uint16_t per_primitive, mesh_type, mesh_length, mesh_block_length;
} BuiltInVuids;

typedef struct {
    uint16_t built_in;
    Stages inputs, outputs; /* the stages that may have it as each */
    TypeClass type;         /* 0 allows any */
    BuiltInVuids vuids;
    uint8_t length; /* of the array of that type that it is */
    uint8_t flags;
} BuiltInInfo;

/* Null for one that has no rules here. */
const BuiltInInfo *built_in_info(BuiltIn built_in);

#endif
