/* Types as the interpreter needs them: flattened into cells, and laid out in bytes. */
#ifndef SPVSLIM_EXEC_SHAPE_H
#define SPVSLIM_EXEC_SHAPE_H

#include "exec/number.h"
#include "ir/analysis/layout.h"

/* Sizes stop growing here. It is also the distance between the buffers of a descriptor array. */
#define HUGE_SIZE (UINT64_C(1) << 40)

/* Of a tensor layout or view: see ops/tensors.c. */
enum { TENSOR_STATE_WORDS = 26 };

typedef enum {
    SHAPE_VOID,
    SHAPE_SCALAR,
    SHAPE_VECTOR,
    SHAPE_MATRIX,
    SHAPE_COOPERATIVE, /* one invocation's share of such a matrix */
    SHAPE_ARRAY,
    SHAPE_STRUCT,
    SHAPE_UNKNOWN, /* it is or holds a type that is not modelled */
} ShapeKind;

typedef struct Shape Shape;

typedef struct {
    const Shape *shape;
    uint64_t first_cell, byte_offset;
    MatrixLayout matrix;
} Member;

struct Shape {
    const Inst *type;
    ShapeKind kind;
    Scalar scalar; /* of a scalar, vector or matrix */
    uint32_t depth;
    uint64_t cells;
    uint64_t count;  /* of elements or members */
    uint64_t stride; /* in bytes, between an array's elements or what a pointer steps over */
    uint64_t bytes;  /* that it takes where no decoration says */
    const Shape *element;
    const Member *members;

    /* A cooperative matrix is dealt out to its holders row by row, as cards are. */
    uint32_t rows, columns, holders;
};

/* A 32-bit integer, of no type. */
extern const Shape word_shape;

/* One scalar of a composite in explicitly laid out memory. */
typedef struct {
    Scalar scalar;
    uint64_t byte_offset;
} Leaf;

/* What shapes are made from. */
typedef struct {
    Module *module;
    Arena *arena;
    Layout *layout;
    const Shape **by_id;
    uint32_t subgroup_size, workgroup_size;

    /* The value of a constant that has been computed. */
    uint64_t (*value_of)(const void *constants, Id constant);
    const void *constants;
} Shapes;

/* Those of the types that it holds must have been made. */
const Shape *shape_create(const Shapes *shapes, const Inst *type);

/* These two return the shape of an element. One adds its position in cells to `*cell`; the other
 * moves a pointer to it in bytes. A struct must have that member. */
const Shape *shape_step_cells(const Shape *shape, uint64_t index, uint64_t *cell);
const Shape *shape_step_bytes(const Shape *shape, uint64_t index, Cell *pointer);

/* The index of the element or member that holds a cell. */
uint64_t shape_index_at(const Shape *shape, uint64_t cell);

Leaf shape_find_leaf(const Shape *shape, uint64_t cell, Cell pointer);

static inline Scalar shape_scalar_at(const Shape *shape, uint64_t cell)
{
    return shape->kind < SHAPE_ARRAY ? shape->scalar
                                     : shape_find_leaf(shape, cell, (Cell){0}).scalar;
}

#endif
