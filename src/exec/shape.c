#include "exec/shape.h"

#include "ir/decorations.h"
#include "ir/types.h"

/* Finding a leaf takes a step for each level. */
enum { DEEPEST_SHAPE = 64 };

static uint64_t capped_product(uint64_t a, uint64_t b)
{
    return b && a > HUGE_SIZE / b ? HUGE_SIZE : a * b;
}

static uint64_t decoration_or(Module *module, const Inst *target, uint32_t member, Decoration kind,
                              uint64_t otherwise)
{
    const Decor *decor = ir_member_decoration(module, target, member, kind);

    return decor ? decor_word(decor, 0) : otherwise;
}

Place declared_place(Module *module, const Inst *target, uint32_t member)
{
    Place place = {0};

    ir_for_each_decoration (decor, module, target, member) {
        uint32_t number = decor_word(decor, 0);
        switch (decor->kind) {
        case DecorationBuiltIn: return (Place){.naming = NAMED_BY_BUILT_IN, .first = number};
        case DecorationLocation: place = (Place){0, NAMED_BY_LOCATION, number, place.second}; break;
        case DecorationComponent: place.second += number; break;
        case DecorationIndex: place.second += 4 * number; break;
        case DecorationDescriptorSet: place.first = number; break;
        case DecorationBinding: place = (Place){0, NAMED_BY_BINDING, place.first, number}; break;
        default: break;
        }
    }
    return place;
}

static void make_scalar(Shape *shape, ScalarKind kind, uint32_t width)
{
    shape->kind = width >= 8 && width <= 64 && width % 8 == 0 ? SHAPE_SCALAR : SHAPE_UNKNOWN;
    shape->scalar = (Scalar){kind, (uint8_t)width};
    shape->cells = 1;
    shape->bytes = width / 8;
}

static void hold(Shape *shape, const Shape *part)
{
    shape->depth = MAX(shape->depth, part->depth + 1);
    if (part->kind == SHAPE_UNKNOWN || part->kind == SHAPE_VOID || shape->depth > DEEPEST_SHAPE)
        shape->kind = SHAPE_UNKNOWN;
}

static void make_sequence(Module *module, Shape *shape, ShapeKind kind, const Shape *element,
                          uint64_t count)
{
    shape->kind = count > 0 && count <= INT32_MAX ? kind : SHAPE_UNKNOWN;
    shape->scalar = element->scalar;
    shape->element = element;
    shape->count = count;
    shape->cells = capped_product(element->cells, count);
    shape->stride =
        decoration_or(module, shape->type, NO_MEMBER, DecorationArrayStride, element->bytes);
    shape->bytes = shape->stride * count;
    hold(shape, element);
}

static void make_struct(Module *module, Arena *arena, const Shape *const *shapes, Shape *shape)
{
    const Inst *type = shape->type;
    Member *members = ARENA_ARRAY(arena, Member, type->count);

    shape->kind = SHAPE_STRUCT;
    shape->members = members;
    shape->count = type->count;
    for (uint32_t i = 0; i < type->count; i++) {
        const Shape *part = shapes[type->words[i]];
        members[i] = (Member){
            .shape = part,
            .first_cell = shape->cells,
            .byte_offset = decoration_or(module, type, i, DecorationOffset, shape->bytes),
            .matrix_stride = (uint16_t)decoration_or(module, type, i, DecorationMatrixStride, 0),
            .is_row_major = ir_member_decoration(module, type, i, DecorationRowMajor),
            .place = declared_place(module, type, i)};
        shape->cells = MIN(shape->cells + part->cells, HUGE_SIZE);
        shape->bytes = members[i].byte_offset + part->bytes;
        hold(shape, part);
    }
    if (ir_is_block_type(module, type))
        shape->bytes = HUGE_SIZE;
}

const Shape *shape_create(Module *module, Arena *arena, const Shape *const *shapes,
                          const Inst *type, uint64_t length)
{
    Shape *shape = ARENA_NEW(arena, Shape);
    const Shape *element = shapes[ir_operand(module, type, 0)->id];

    shape->type = type;
    switch (type->opcode) {
    case OpTypeVoid:
    case OpTypeFunction: break;
    case OpTypeBool: make_scalar(shape, SCALAR_BOOL, 32); break;
    case OpTypeInt: make_scalar(shape, SCALAR_INT, ir_word(type, 0)); break;
    case OpTypeFloat:
        make_scalar(shape, SCALAR_FLOAT, type_is(type, T_IEEE_FLOAT) ? ir_word(type, 0) : 0);
        break;
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
        make_scalar(shape, SCALAR_POINTER, 64);
        shape->stride = decoration_or(module, type, NO_MEMBER, DecorationArrayStride, 0);
        break;
    case OpTypeVector: make_sequence(module, shape, SHAPE_VECTOR, element, ir_word(type, 1)); break;
    case OpTypeMatrix: make_sequence(module, shape, SHAPE_MATRIX, element, ir_word(type, 1)); break;
    case OpTypeArray: make_sequence(module, shape, SHAPE_ARRAY, element, length); break;
    case OpTypeRuntimeArray: make_sequence(module, shape, SHAPE_ARRAY, element, INT32_MAX); break;
    case OpTypeStruct: make_struct(module, arena, shapes, shape); break;
    default: make_scalar(shape, SCALAR_HANDLE, type_contains(type, HAS_COOPERATIVE) ? 0 : 64);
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
        pointer->matrix_stride = member->matrix_stride;
        pointer->is_row_major = member->is_row_major;
        return member->shape;
    }
    if (shape->kind == SHAPE_MATRIX && pointer->matrix_stride)
        stride = pointer->is_row_major ? shape->scalar.width / 8 : pointer->matrix_stride;
    else if (shape->kind == SHAPE_VECTOR && pointer->matrix_stride && pointer->is_row_major)
        stride = pointer->matrix_stride;
    pointer->bits += index * stride;
    return shape->element;
}

const Member *shape_member_at(const Shape *structure, uint64_t cell)
{
    uint64_t low = 0, high = structure->count;

    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        if (structure->members[middle].first_cell <= cell)
            low = middle;
        else
            high = middle;
    }
    return &structure->members[low];
}

Leaf shape_find_leaf(const Shape *shape, uint64_t cell, Cell pointer)
{
    while (shape->kind != SHAPE_SCALAR) {
        uint64_t index = cell, skipped = 0;
        if (shape->kind == SHAPE_STRUCT)
            index = (uint64_t)(shape_member_at(shape, cell) - shape->members);
        else if (shape->element->cells > 1)
            index = cell / shape->element->cells;
        shape_step_cells(shape, index, &skipped);
        cell -= skipped;
        shape = shape_step_bytes(shape, index, &pointer);
    }
    return (Leaf){shape->scalar, pointer.bits};
}
