/* Questions about types, and finding or declaring one. */
#ifndef SPVSLIM_IR_TYPES_H
#define SPVSLIM_IR_TYPES_H

#include "ir/module.h"

/* A type's traits say what it is by one bit from each of three groups: component, shape and width.
 * A TypeClass is a set of types, spelt with any number of bits from each; a group left out allows
 * anything. So T_INT | T_SCALAR | T_VECTOR | T_32 is "32-bit integer scalar or vector". Arrays,
 * structs, images and the like have no component, shape or width, and belong to no class but 0. */
typedef uint32_t TypeClass;

enum {
    T_BOOL = 1 << 0,
    T_SIGNED = 1 << 1,
    T_UNSIGNED = 1 << 2,
    T_IEEE_FLOAT = 1 << 3,
    T_ENCODED_FLOAT = 1 << 4, /* bfloat16 and the 8-bit floats */
    T_POINTER = 1 << 5,       /* typed or not; its shape is scalar */
    T_INT = T_SIGNED | T_UNSIGNED,
    T_FLOAT = T_IEEE_FLOAT | T_ENCODED_FLOAT,
    T_NUMBER = T_INT | T_FLOAT,
    T_ANY_COMPONENT = T_BOOL | T_NUMBER | T_POINTER,

    T_SCALAR = 1 << 6,
    T_VEC2 = 1 << 7,
    T_VEC3 = 1 << 8,
    T_VEC4 = 1 << 9,
    T_VEC_OTHER = 1 << 10,
    T_VECTOR_ID = 1 << 11, /* OpTypeVectorIdEXT, also known as OpTypeCooperativeVectorNV */
    T_MATRIX = 1 << 12,
    T_COOP_MATRIX = 1 << 13,
    T_VECTOR = T_VEC2 | T_VEC3 | T_VEC4 | T_VEC_OTHER,
    T_ANY_SHAPE = T_SCALAR | T_VECTOR | T_VECTOR_ID | T_MATRIX | T_COOP_MATRIX,

    T_8 = 1 << 14,
    T_16 = 1 << 15,
    T_32 = 1 << 16,
    T_64 = 1 << 17,
    T_OTHER_WIDTH = 1 << 18,
    T_ANY_WIDTH = T_8 | T_16 | T_32 | T_64 | T_OTHER_WIDTH,
};

/* The other traits: what a type is or holds at any depth, not counting what pointers point to. */
enum {
    HAS_BOOL = 1 << 19,
    HAS_INT8 = 1 << 20,
    HAS_INT16 = 1 << 21,
    HAS_FLOAT16 = 1 << 22,
    HAS_ENCODED_FLOAT = 1 << 23,
    HAS_64_BIT = 1 << 24,
    HAS_OPAQUE = 1 << 25,
    HAS_LOGICAL_POINTER = 1 << 26, /* one to anything but PhysicalStorageBuffer */
    HAS_BUFFER_POINTER = 1 << 27,
    HAS_RUNTIME_ARRAY = 1 << 28,
    HAS_SPEC_SIZED_ARRAY = 1 << 29,
    HAS_COOPERATIVE = 1 << 30, /* T_COOP_MATRIX or T_VECTOR_ID */
    HAS_SMALL_NUMBER = HAS_INT8 | HAS_INT16 | HAS_FLOAT16 | HAS_ENCODED_FLOAT,
    HAS_POINTER = HAS_LOGICAL_POINTER | HAS_BUFFER_POINTER,
    HAS_ANY = 0xFFF << 19,
};

static inline bool type_is(const Inst *type, TypeClass wanted)
{
    uint32_t common = type->traits & wanted;

    return (!(wanted & T_ANY_COMPONENT) || (common & T_ANY_COMPONENT)) &&
           (!(wanted & T_ANY_SHAPE) || (common & T_ANY_SHAPE)) &&
           (!(wanted & T_ANY_WIDTH) || (common & T_ANY_WIDTH));
}

static inline bool type_contains(const Inst *type, uint32_t any_of)
{
    return type->traits & any_of;
}

static inline bool type_is_array(const Inst *type)
{
    return type->opcode == OpTypeArray || type->opcode == OpTypeRuntimeArray;
}

static inline bool type_is_pointer(const Inst *type)
{
    return type->opcode == OpTypePointer || type->opcode == OpTypeUntypedPointerKHR;
}

/* An image, a sampler, or the two combined. */
static inline bool type_is_texture(const Inst *type)
{
    return type->opcode == OpTypeImage || type->opcode == OpTypeSampler ||
           type->opcode == OpTypeSampledImage;
}

/* The Sampled operand of OpTypeImage. */
enum { SAMPLED_UNKNOWN, SAMPLED_TEXTURE, SAMPLED_STORAGE };

#define NO_STORAGE_CLASS ((StorageClass)0x7FFFFFFF)

static inline StorageClass type_storage_class(const Inst *pointer)
{
    return type_is_pointer(pointer) ? (StorageClass)pointer->words[TYPE_POINTER_STORAGE_CLASS]
                                    : NO_STORAGE_CLASS;
}

/* As with all accessors, a question that does not apply gives `none` or 0. */
static inline Inst *type_pointee(const Module *module, const Inst *pointer)
{
    return ir_def(module,
                  pointer->opcode == OpTypePointer ? ir_word(pointer, TYPE_POINTER_TYPE) : 0);
}

/* What a variable holds, be it typed or untyped. */
static inline Inst *ir_variable_data_type(const Module *module, const Inst *variable)
{
    if (variable->opcode == OpUntypedVariableKHR)
        return ir_operand(module, variable, UNTYPED_VARIABLE_KHR_DATA_TYPE);
    return type_pointee(module, variable->type);
}

/* A member of a struct, or the element, column or component of any other composite. Only a
 * struct's index is checked. */
static inline Inst *type_element(const Module *module, const Inst *type, uint32_t index)
{
    switch (type->opcode) {
    case OpTypeStruct: return ir_operand(module, type, index);
    case OpTypeVector:
    case OpTypeVectorIdEXT:
    case OpTypeMatrix:
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypeNodePayloadArrayAMDX:
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: return ir_operand(module, type, TYPE_COMPOSITE_ELEMENT);
    default: return ir_def(module, 0);
    }
}

/* The type that an access chain's indexes, which are ids, select from this one. */
Inst *type_selected_by(const Module *module, const Inst *type, Words indexes);

/* How many of those there are; 0 where that is not known before specialization or run time. */
uint64_t type_element_count(const Module *module, const Inst *type);

/* The scalar in a vector or any kind of matrix. Any other type is its own. */
static inline Inst *type_scalar(const Module *module, const Inst *type)
{
    Inst *part = ir_def(module, type->id);

    if (part->opcode == OpTypeMatrix)
        part = ir_operand(module, part, TYPE_COMPOSITE_ELEMENT);
    if (part->traits & (T_VECTOR | T_VECTOR_ID | T_COOP_MATRIX))
        part = ir_operand(module, part, TYPE_COMPOSITE_ELEMENT);
    return part;
}

/* Bits in each of those scalars. */
static inline uint32_t type_width(const Module *module, const Inst *type)
{
    return type->traits & T_NUMBER ? ir_word(type_scalar(module, type), TYPE_NUMBER_WIDTH) : 0;
}

/* 1 for a scalar, and the count for a vector. */
uint32_t type_lanes(const Module *module, const Inst *type);

/* The element type under any number of arrays. */
Inst *type_without_arrays(const Module *module, const Inst *type);

/* Whether it holds an 8- or 16-bit type that the module may only load, store, copy and convert. */
bool type_is_storage_only(Module *module, const Inst *type);
bool ir_may_have_storage_only_types(Module *module);

/* The undecorated global with this opcode, type and operands, which is declared after all the other
 * globals if there is none. For types, constants and OpUndef. */
Inst *ir_intern(Module *module, Opcode opcode, Inst *type, Words operands);

Inst *ir_type_bool(Module *module);
Inst *ir_type_int(Module *module, uint32_t width, bool is_signed);
Inst *ir_type_uint(Module *module); /* 32 bits */
Inst *ir_type_pointer(Module *module, StorageClass storage, const Inst *pointee);

/* With one lane, the scalar itself. */
Inst *ir_type_vector(Module *module, Inst *scalar, uint32_t lanes);

#endif
