/* Types as the interpreter needs them: flattened into cells, and laid out in bytes. */
#ifndef SPVSLIM_EXEC_SHAPE_H
#define SPVSLIM_EXEC_SHAPE_H

#include "exec/world.h"

/* Sizes stop growing here. It is also the distance between the buffers of a descriptor array. */
#define HUGE_SIZE (UINT64_C(1) << 40)

typedef enum {
    SHAPE_VOID,
    SHAPE_SCALAR,
    SHAPE_VECTOR,
    SHAPE_MATRIX,
    SHAPE_ARRAY,
    SHAPE_STRUCT,
    SHAPE_UNKNOWN, /* it is or holds a type that is not modelled */
} ShapeKind;

typedef struct Shape Shape;

typedef struct {
    const Shape *shape;
    uint64_t first_cell, byte_offset;
    uint16_t matrix_stride;
    bool is_row_major;
    Place place; /* if it has a location or is a built-in */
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
};

/* One scalar of a composite in explicitly laid out memory. */
typedef struct {
    Scalar scalar;
    uint64_t byte_offset;
} Leaf;

/* `shapes` has, by id, those of the types that this one holds. `length` is that of an array. */
const Shape *shape_create(Module *module, Arena *arena, const Shape *const *shapes,
                          const Inst *type, uint64_t length);

/* What the decorations of a variable or member call it. */
Place declared_place(Module *module, const Inst *target, uint32_t member);

/* These two return the shape of an element. One adds its position in cells to `*cell`; the other
 * moves a pointer to it in bytes. A struct must have that member. */
const Shape *shape_step_cells(const Shape *shape, uint64_t index, uint64_t *cell);
const Shape *shape_step_bytes(const Shape *shape, uint64_t index, Cell *pointer);

const Member *shape_member_at(const Shape *structure, uint64_t cell);
Leaf shape_find_leaf(const Shape *shape, uint64_t cell, Cell pointer);

static inline Scalar shape_scalar_at(const Shape *shape, uint64_t cell)
{
    return shape->kind < SHAPE_ARRAY ? shape->scalar
                                     : shape_find_leaf(shape, cell, (Cell){0}).scalar;
}

#endif
