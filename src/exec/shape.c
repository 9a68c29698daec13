#include "exec/shape.h"

#include "ir/decorations.h"
#include "ir/types.h"

/* Finding a leaf takes a step for each level. */
enum { DEEPEST_SHAPE = 64 };

const Shape word_shape = {.kind = SHAPE_SCALAR, .scalar = {SCALAR_INT, 32}, .cells = 1};

static uint64_t capped_product(uint64_t a, uint64_t b)
{
    return b && a > HUGE_SIZE / b ? HUGE_SIZE : a * b;
}

static uint64_t bytes_or(Amount amount, uint64_t otherwise)
{
    return amount.state == AMOUNT_KNOWN ? amount.bytes : otherwise;
}

static void make_scalar(Shape *shape, Scalar scalar)
{
    shape->kind = scalar.width ? SHAPE_SCALAR : SHAPE_UNKNOWN;
    shape->scalar = scalar;
    shape->cells = 1;
    shape->bytes = scalar.width / 8;
}

static Scalar integer_format(const Inst *type)
{
    bool is_usual = type_is(type, T_8 | T_16 | T_32 | T_64);

    return (Scalar){SCALAR_INT, (uint8_t)(is_usual ? ir_word(type, TYPE_INT_WIDTH) : 0)};
}

static Scalar float_format(const Inst *type)
{
    if (type_is(type, T_IEEE_FLOAT))
        return type_is(type, T_16)   ? FLOAT16
               : type_is(type, T_32) ? FLOAT32
                                     : (Scalar){SCALAR_FLOAT, type_is(type, T_64) ? 64 : 0, 11};
    switch (ir_word(type, TYPE_FLOAT_FLOATING_POINT_ENCODING)) {
    case FPEncodingBFloat16KHR: return (Scalar){SCALAR_FLOAT, 16, 8};
    case FPEncodingFloat8E4M3EXT: return (Scalar){SCALAR_FLOAT, 8, 4};
    case FPEncodingFloat8E5M2EXT: return (Scalar){SCALAR_FLOAT, 8, 5};
    case FPEncodingFloat6E2M3EXT: return (Scalar){SCALAR_FLOAT, 6, 2};
    case FPEncodingFloat6E3M2EXT: return (Scalar){SCALAR_FLOAT, 6, 3};
    case FPEncodingFloat4E2M1EXT: return (Scalar){SCALAR_FLOAT, 4, 2};
    default: return (Scalar){0};
    }
}

static void hold(Shape *shape, const Shape *part)
{
    shape->depth = MAX(shape->depth, part->depth + 1);
    if (part->kind == SHAPE_UNKNOWN || part->kind == SHAPE_VOID || shape->depth > DEEPEST_SHAPE)
        shape->kind = SHAPE_UNKNOWN;
}

static void make_sequence(const Shapes *shapes, Shape *shape, ShapeKind kind, uint64_t count)
{
    const Shape *element = shapes->by_id[type_element(shapes->module, shape->type, 0)->id];

    shape->kind = count > 0 && count <= INT32_MAX ? kind : SHAPE_UNKNOWN;
    shape->scalar = element->scalar;
    shape->element = element;
    shape->count = count;
    shape->cells = capped_product(element->cells, count);
    shape->stride = bytes_or(layout_array_stride(shapes->layout, shape->type), element->bytes);
    shape->bytes = shape->stride * count;
    hold(shape, element);
}

static uint64_t constant_operand(const Shapes *shapes, const Inst *type, uint32_t index)
{
    return shapes->value_of(shapes->constants, ir_word(type, index));
}

/* The two kinds of cooperative matrix start with the same operands. */
static void make_cooperative(const Shapes *shapes, Shape *shape)
{
    enum { LONGEST_SIDE = 1 << 10 };
    const Inst *type = shape->type;
    uint64_t rows = constant_operand(shapes, type, TYPE_COOPERATIVE_MATRIX_KHR_ROWS);
    uint64_t columns = constant_operand(shapes, type, TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS);
    uint32_t holders = shapes->workgroup_size;

    if (constant_operand(shapes, type, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE) != ScopeWorkgroup)
        holders = MIN(holders, shapes->subgroup_size);
    if (MAX(rows, columns) > LONGEST_SIDE)
        rows = 0;
    shape->rows = (uint32_t)rows;
    shape->columns = (uint32_t)columns;
    shape->holders = holders;
    make_sequence(shapes, shape, SHAPE_COOPERATIVE, (rows * columns + holders - 1) / holders);
}

static void make_tensor_state(Shape *shape)
{
    *shape = (Shape){shape->type,
                     SHAPE_VECTOR,
                     INT32,
                     .cells = TENSOR_STATE_WORDS,
                     .count = TENSOR_STATE_WORDS,
                     .element = &word_shape};
}

static void make_struct(const Shapes *shapes, Shape *shape)
{
    const Inst *type = shape->type;
    Member *members = ARENA_ARRAY(shapes->arena, Member, type->count);

    shape->kind = SHAPE_STRUCT;
    shape->members = members;
    shape->count = type->count;
    for (uint32_t i = 0; i < type->count; i++) {
        const Shape *part = shapes->by_id[type->words[i]];
        members[i] = (Member){part, shape->cells,
                              bytes_or(layout_member_offset(shapes->layout, type, i), shape->bytes),
                              ir_matrix_layout(shapes->module, type, i)};
        shape->cells = MIN(shape->cells + part->cells, HUGE_SIZE);
        shape->bytes = members[i].byte_offset + part->bytes;
        hold(shape, part);
    }
    if (ir_is_block_type(shapes->module, type))
        shape->bytes = HUGE_SIZE;
}

const Shape *shape_create(const Shapes *shapes, const Inst *type)
{
    Shape *shape = ARENA_NEW(shapes->arena, Shape);

    shape->type = type;
    switch (type->opcode) {
    case OpTypeVoid:
    case OpTypeFunction: break;
    case OpTypeBool: make_scalar(shape, (Scalar){SCALAR_BOOL, 32}); break;
    case OpTypeInt: make_scalar(shape, integer_format(type)); break;
    case OpTypeFloat: make_scalar(shape, float_format(type)); break;
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
        make_scalar(shape, (Scalar){SCALAR_POINTER, 64});
        shape->stride = bytes_or(layout_array_stride(shapes->layout, type), 0);
        break;
    case OpTypeVector:
        make_sequence(shapes, shape, SHAPE_VECTOR, ir_word(type, TYPE_VECTOR_COMPONENT_COUNT));
        break;
    case OpTypeVectorIdEXT:
        make_sequence(shapes, shape, SHAPE_VECTOR,
                      constant_operand(shapes, type, TYPE_VECTOR_ID_EXT_COMPONENT_COUNT));
        break;
    case OpTypeMatrix:
        make_sequence(shapes, shape, SHAPE_MATRIX, ir_word(type, TYPE_MATRIX_COLUMN_COUNT));
        break;
    case OpTypeArray:
        make_sequence(shapes, shape, SHAPE_ARRAY,
                      constant_operand(shapes, type, TYPE_ARRAY_LENGTH));
        break;
    case OpTypeRuntimeArray: make_sequence(shapes, shape, SHAPE_ARRAY, INT32_MAX); break;
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: make_cooperative(shapes, shape); break;
    case OpTypeTensorLayoutNV:
    case OpTypeTensorViewNV: make_tensor_state(shape); break;
    case OpTypeStruct: make_struct(shapes, shape); break;
    default: make_scalar(shape, (Scalar){SCALAR_HANDLE, 64});
    }
    return shape;
}

const Shape *shape_step_cells(const Shape *shape, uint64_t index, uint64_t *cell)
{
    if (shape->kind == SHAPE_STRUCT) {
        *cell += shape->members[index].first_cell;
        return shape->members[index].shape;
    }
    *cell += index * shape->element->cells;
    return shape->element;
}

const Shape *shape_step_bytes(const Shape *shape, uint64_t index, Cell *pointer)
{
    uint64_t stride = shape->stride;

    if (shape->kind == SHAPE_STRUCT) {
        const Member *member = &shape->members[index];
        pointer->bits += member->byte_offset;
        pointer->matrix_stride = (uint16_t)member->matrix.stride;
        pointer->is_row_major = member->matrix.is_row_major;
        return member->shape;
    }
    if (pointer->matrix_stride && shape->kind != SHAPE_ARRAY)
        stride = matrix_layout_step((MatrixLayout){pointer->matrix_stride, pointer->is_row_major},
                                    shape->kind == SHAPE_MATRIX, shape->scalar.width / 8);
    pointer->bits += index * stride;
    return shape->element;
}

uint64_t shape_index_at(const Shape *shape, uint64_t cell)
{
    uint64_t low = 0, high = shape->count;

    if (shape->kind != SHAPE_STRUCT)
        return shape->element->cells > 1 ? cell / shape->element->cells : cell;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        if (shape->members[middle].first_cell <= cell)
            low = middle;
        else
            high = middle;
    }
    return low;
}

Leaf shape_find_leaf(const Shape *shape, uint64_t cell, Cell pointer)
{
    while (shape->kind != SHAPE_SCALAR) {
        uint64_t index = shape_index_at(shape, cell), skipped = 0;
        shape_step_cells(shape, index, &skipped);
        cell -= skipped;
        shape = shape_step_bytes(shape, index, &pointer);
    }
    return (Leaf){shape->scalar, pointer.bits};
}
