/* What the rules about memory share, with each other and with other families. */
#ifndef SPVSLIM_VAL_MEMORY_MEMORY_H
#define SPVSLIM_VAL_MEMORY_MEMORY_H

#include "val/rules.h"

/* Storage classes: storage.c */

enum {
    STORAGE_READ_ONLY = 1 << 0,
    STORAGE_BOOLEANS = 1 << 1,      /* the host cannot see it, so its contents need no size */
    STORAGE_NON_PRIVATE = 1 << 2,   /* other invocations can see it */
    STORAGE_LAID_OUT = 1 << 3,      /* a shader gives the offsets and strides of what is in it */
    STORAGE_LONG_VECTORS = 1 << 4,  /* Vulkan allows vectors of over four components in it */
    STORAGE_INITIALIZED = 1 << 5,   /* Vulkan allows its variables an initializer */
    STORAGE_VULKAN_STAGES = 1 << 6, /* only Vulkan limits its stages */
};

/* In place of a capability: none will do. */
#define NO_CAPABILITY ((Capability)0)

typedef struct {
    uint16_t flags;
    uint16_t access_16_bit, access_8_bit; /* the capabilities that let it store small numbers */
    Stages forbidden_stages;
    char stages_vuid[48];
} StorageInfo;

extern const StorageInfo val_core_storage[StorageClassStorageBuffer + 1];
const StorageInfo *val_extension_storage(StorageClass storage);

static inline const StorageInfo *val_storage_info(StorageClass storage)
{
    return storage < COUNT_OF(val_core_storage) ? &val_core_storage[storage]
                                                : val_extension_storage(storage);
}

static inline bool val_storage_is(StorageClass storage, unsigned flags)
{
    return val_storage_info(storage)->flags & flags;
}

void val_check_forbidden_stages(Validator *v, StorageClass storage);

static inline void val_check_storage_stages(Validator *v, StorageClass storage)
{
    if (v->stages & val_storage_info(storage)->forbidden_stages)
        val_check_forbidden_stages(v, storage);
}

/* What types hold, beyond their traits: facts.c */

enum {
    HOLDS_MATRIX = 1 << 0,
    HOLDS_COOP_MATRIX = 1 << 1,
    HOLDS_LONG_VECTOR = 1 << 2,
    HOLDS_HANDLE = 1 << 3,     /* an image, a sampler or an acceleration structure */
    HOLDS_PLAIN_BOOL = 1 << 4, /* outside a block of built-ins */
    HOLDS_BFLOAT = 1 << 5,
    HOLDS_SPEC_VECTOR = 1 << 6,   /* one that a specialization constant sizes */
    HOLDS_LAYOUT = 1 << 7,        /* a decoration that belongs to an explicit layout */
    HOLDS_LOCATION = 1 << 8,      /* a member that has one */
    HOLDS_FIXED_POINTER = 1 << 9, /* a logical one that may not be a variable pointer */
    HOLDS_DESCRIPTOR = 1 << 10,   /* one of a heap, or a sampled image */
    HOLDS_SUB_BYTE_FLOAT = 1 << 11,
    HOLDS_BLOCK = 1 << 12,
    HOLDS_NO_NULL = 1 << 13,        /* something that OpConstantNull cannot make */
    HOLDS_NON_TEXTURE = 1 << 14,    /* an opaque type other than images and samplers */
    HOLDS_NON_DESCRIPTOR = 1 << 15, /* an opaque type that no heap can hold */
};

typedef struct TypeFacts {
    uint32_t struct_depth;
    uint16_t holds;
    uint8_t largest_scalar; /* in bytes */
} TypeFacts;

TypeFacts val_type_facts(Validator *v, const Inst *type);

/* What a descriptor heap can hold. */
bool val_is_heap_descriptor(const Inst *type);

/* An array of structs that are decorated Block or BufferBlock. */
bool val_is_block_array(const Validator *v, const Inst *type);

/* Pointers: pointers.c */

static inline bool val_is_logical(const Validator *v)
{
    AddressingModel model = ir_addressing_model(v->module);

    return model == AddressingModelLogical || model == AddressingModelPhysicalStorageBuffer64;
}

static inline bool val_relaxes_pointers(const Validator *v)
{
    return v->options->relax_logical_pointer || v->options->before_hlsl_legalization;
}

/* Returns the type of the subject's operand or result, which must be a pointer of either kind. */
static inline Inst *val_expect_pointer(Validator *v, uint32_t index)
{
    Inst *type = val_type_at(v, index);

    if (!type_is_pointer(type))
        val_fail_type(v, index, NULL, "a pointer");
    return type;
}

/* Whether the module may choose at run time between pointers into this class. */
bool val_allows_variable_pointers(const Validator *v, StorageClass storage);

bool val_makes_variable_pointer(Opcode opcode);

/* Loads and stores: access.c */

typedef enum { ACCESS_READ = 1 << 0, ACCESS_WRITE = 1 << 1 } Access;

/* Checks the subject's memory operands at `index`, which may be absent, against a pointer's type.
 * Returns the index that follows them. */
uint32_t val_check_memory_operands(Validator *v, uint32_t index, const Inst *pointer_type,
                                   Access access);

/* Access chains: chains.c */

typedef struct {
    const Inst *type;           /* what the indexes select from */
    uint32_t base, first_index; /* operand indexes */
    bool has_element;
} Chain;

Chain val_chain(const Validator *v, const Inst *inst);

/* Descriptor heaps: heaps.c */

bool val_is_heap(const Validator *v, const Inst *variable);
InstructionRule val_check_descriptor_load;

#endif
