/* Signatures: what an instruction's result and operands must be, said as data.
 *
 * An Expectation joins any of a TypeClass, relations to another type, CONSTANT and one Notion. So
 * `INTS | SAME_SHAPE` is an integer scalar or vector with as many components as the result. */
#ifndef SPVSLIM_VAL_CODE_SIGNATURE_H
#define SPVSLIM_VAL_CODE_SIGNATURE_H

#include "val/validator.h"

typedef uint32_t Expectation;

enum {
    ANY = 0,
    CLASS_BITS = T_ANY_COMPONENT | T_ANY_SHAPE | T_ANY_WIDTH,

    /* Relations to the result type or, with AS_PREVIOUS, to the type of the operand before. */
    SAME = 1 << 19,
    SAME_SHAPE = 1 << 20,
    SAME_WIDTH = 1 << 21,
    SAME_COMPONENT = 1 << 22,
    AS_PREVIOUS = 1 << 23,

    CONSTANT = 1 << 24, /* specialization constants count */
    NOTION_SHIFT = 25,
};

/* What a TypeClass cannot say. notions.c has the meaning of each. */
enum {
    VOID = 1 << NOTION_SHIFT,
    SIZE_T = 2 << NOTION_SHIFT, /* as wide as a pointer */
    EXECUTION_SCOPE = 3 << NOTION_SHIFT,
    MEMORY_SCOPE = 4 << NOTION_SHIFT,
    SEMANTICS = 5 << NOTION_SHIFT, /* for the memory scope before it */
    CLUSTER_SIZE = 6 << NOTION_SHIFT,
    BIT_FIELD_BASE = 7 << NOTION_SHIFT,
    BITS_64 = 8 << NOTION_SHIFT, /* one 64-bit or two 32-bit unsigned integers */

    EVENT = 9 << NOTION_SHIFT,
    DEVICE_EVENT = 10 << NOTION_SHIFT,
    QUEUE = 11 << NOTION_SHIFT,
    RESERVE_ID = 12 << NOTION_SHIFT,
    NAMED_BARRIER = 13 << NOTION_SHIFT,
    PIPE_STORAGE = 14 << NOTION_SHIFT,
    PIPE = 15 << NOTION_SHIFT,
    READ_PIPE = 16 << NOTION_SHIFT,
    WRITE_PIPE = 17 << NOTION_SHIFT,
    ACCELERATION = 18 << NOTION_SHIFT,
    TENSOR_LAYOUT = 19 << NOTION_SHIFT,
    TENSOR_VIEW = 20 << NOTION_SHIFT,
    STRUCT = 21 << NOTION_SHIFT,

    GENERIC_POINTER = 22 << NOTION_SHIFT,
    EVENT_POINTER = 23 << NOTION_SHIFT,
    RAY_QUERY = 24 << NOTION_SHIFT,
    HIT_OBJECT_NV = 25 << NOTION_SHIFT,
    HIT_OBJECT = 26 << NOTION_SHIFT,
    RAY_PAYLOAD = 27 << NOTION_SHIFT,
    CALLABLE_DATA = 28 << NOTION_SHIFT,
    HIT_ATTRIBUTES_NV = 29 << NOTION_SHIFT,
    HIT_ATTRIBUTES = 30 << NOTION_SHIFT,
    TASK_PAYLOAD = 31 << NOTION_SHIFT,

    TRANSFORM = 32 << NOTION_SHIFT, /* four columns of three 32-bit floats */
    THREE_POSITIONS = 33 << NOTION_SHIFT,
    TWO_POSITIONS = 34 << NOTION_SHIFT,
    TWO_RADII = 35 << NOTION_SHIFT,
    RAY_FLAGS = 36 << NOTION_SHIFT,

    /* With the result: the stages that may reach the instruction. */
    IN_FRAGMENT = 37 << NOTION_SHIFT,
    IN_GEOMETRY = 38 << NOTION_SHIFT,
    IN_TASK = 39 << NOTION_SHIFT,
    IN_MESH = 40 << NOTION_SHIFT,
    IN_RAY_GENERATION = 41 << NOTION_SHIFT,
    IN_INTERSECTION = 42 << NOTION_SHIFT,
    IN_ANY_HIT = 43 << NOTION_SHIFT,
    IN_TRACING = 44 << NOTION_SHIFT,
    IN_CALLING = 45 << NOTION_SHIFT,

    SAMPLER = 46 << NOTION_SHIFT,
    SAMPLED_IMAGE = 47 << NOTION_SHIFT,
    IMAGE = 48 << NOTION_SHIFT,
    TASK_SEQUENCE = 49 << NOTION_SHIFT,
    GLOBAL_POINTER = 50 << NOTION_SHIFT, /* into CrossWorkgroup */
    LOCAL_POINTER = 51 << NOTION_SHIFT,  /* into Function */
};

/* Common classes. A plural is a scalar or a vector. Floats are IEEE 754 unless they are ANY_. */
enum {
    VECTOR = T_VECTOR | T_VECTOR_ID,
    LANES = T_SCALAR | VECTOR,
    COOP = T_COOP_MATRIX,

    BOOL = T_BOOL | T_SCALAR,
    INT = T_INT | T_SCALAR,
    UINT = T_UNSIGNED | T_SCALAR,
    FLOAT = T_IEEE_FLOAT | T_SCALAR,
    POINTER = T_POINTER | T_SCALAR,
    I32 = INT | T_32,
    U32 = UINT | T_32,
    F32 = FLOAT | T_32,
    F32_VEC2 = T_IEEE_FLOAT | T_32 | T_VEC2,
    F32_VEC3 = T_IEEE_FLOAT | T_32 | T_VEC3,
    F32_VEC4 = T_IEEE_FLOAT | T_32 | T_VEC4,

    BOOLS = T_BOOL | LANES,
    INTS = T_INT | LANES,
    UINTS = T_UNSIGNED | LANES,
    FLOATS = T_IEEE_FLOAT | LANES,
    ANY_FLOATS = T_FLOAT | LANES,
    NUMBERS = INTS | FLOATS,

    COMPONENT = T_SCALAR | SAME_COMPONENT,
    PREVIOUS = SAME | AS_PREVIOUS,
    LIKE_INTS = T_INT | SAME_SHAPE | SAME_WIDTH, /* differs in signedness at most */
};

/* Checks an operand of the subject, or its result type. Relations are to `other`. */
void val_expect(Validator *v, uint32_t index, Expectation expected, const Inst *other);

/* A signature lists the result and then the operands from `first` on, which may be absent. */
void val_check_signature(Validator *v, const Expectation *signature, uint32_t length,
                         uint32_t first);

void val_expect_notion(Validator *v, uint32_t index, Expectation notion);

/* Whether two integer constants are known to differ. */
bool val_constants_differ(const Inst *a, const Inst *b);

/* Counts as type_element_count gives them: 0 is not yet known. */
static inline bool val_counts_differ(uint64_t a, uint64_t b)
{
    return a && b && a != b;
}

/* The rare parts of what follows. */
bool val_same_long_shape(const Validator *v, const Inst *a, const Inst *b);
void val_expect_sized_into_class(Validator *v, uint32_t index, TypeClass wanted);
void val_expect_alike(Validator *v, uint32_t index, const Inst *other);
COLD _Noreturn void val_fail_relation(Validator *v, uint32_t index, const char *aspect,
                                      const Inst *other);

/* Both scalars, vectors of one length, or cooperative matrices of one kind. What specialization has
 * yet to decide is given the benefit of the doubt. */
static inline bool val_same_shape(const Validator *v, const Inst *a, const Inst *b)
{
    return (a->traits & b->traits & (T_SCALAR | T_VEC2 | T_VEC3 | T_VEC4)) ||
           val_same_long_shape(v, a, b);
}

static inline bool val_same_width(const Validator *v, const Inst *a, const Inst *b)
{
    return (a->traits & b->traits & (T_8 | T_16 | T_32 | T_64)) ||
           type_width(v->module, a) == type_width(v->module, b);
}

static ALWAYS_INLINE void val_expect_of(Validator *v, uint32_t index, Expectation expected,
                                        const Inst *type, const Inst *other)
{
    if ((expected & CLASS_BITS) && !type_is(type, expected & CLASS_BITS))
        val_expect_sized_into_class(v, index, expected & CLASS_BITS);
    if (!(expected & ~CLASS_BITS))
        return;
    if (type != other) {
        if (expected & SAME)
            val_expect_alike(v, index, other);
        if ((expected & SAME_SHAPE) && !val_same_shape(v, type, other))
            val_fail_relation(v, index, "shape", other);
        if ((expected & SAME_WIDTH) && !val_same_width(v, type, other))
            val_fail_relation(v, index, "bit width", other);
        if ((expected & SAME_COMPONENT) &&
            type_scalar(v->module, type) != type_scalar(v->module, other))
            val_fail_relation(v, index, "component type", other);
    }
    if (expected & CONSTANT)
        val_expect_constant(v, index, NULL);
    if (expected >> NOTION_SHIFT)
        val_expect_notion(v, index, expected >> NOTION_SHIFT << NOTION_SHIFT);
}

/* val_check_signature in line, where a constant signature folds into a few tests. */
static ALWAYS_INLINE void val_expect_signature(Validator *v, const Inst *inst,
                                               const Expectation *signature, uint32_t length,
                                               uint32_t first)
{
    const Inst *previous = inst->type;

    val_expect_of(v, RESULT_TYPE_INDEX, signature[0], inst->type, inst->type);
    UNROLL_TWICE
    for (uint32_t i = 1; i < length; i++) {
        uint32_t index = first + i - 1;
        if (index >= inst->count)
            break;
        const Inst *type = val_def(v, inst->words[index])->type;
        val_expect_of(v, index, signature[i], type,
                      signature[i] & AS_PREVIOUS ? previous : inst->type);
        previous = type;
    }
}

#endif
