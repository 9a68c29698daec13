#include "ir/analysis/layout.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

typedef struct {
    const Inst *leaf;                /* of an array: its element under any number of arrays */
    uint64_t size;                   /* of a struct; of an array, where its last leaf starts */
    uint32_t alignment[ALIGN_KINDS]; /* of a struct */
    bool is_unsized;
    bool has_block_size;
    uint64_t block_size;
} Aggregate;

struct Layout {
    Module *module;
    Arena *arena;
    LayoutRules rules;
    const Aggregate **aggregates; /* by id */
    Id id_limit;
    const Inst *last_measured;
};

Layout *ir_layout(Module *module, Arena *arena, LayoutRules rules)
{
    Layout *layout = ARENA_NEW(arena, Layout);

    *layout = (Layout){.module = module,
                       .arena = arena,
                       .rules = rules,
                       .aggregates = ARENA_ARRAY(arena, const Aggregate *, module->id_limit),
                       .id_limit = module->id_limit,
                       .last_measured = &module->heads[SECTION_GLOBALS]};
    return layout;
}

/* What the decorations say */

static DescriptorLayout descriptor_layout(const Layout *layout, const Inst *type)
{
    const DescriptorLayouts *descriptors = &layout->rules.descriptors;

    switch (type->opcode) {
    case OpTypeSampler: return descriptors->sampler;
    case OpTypeImage:
    case OpTypeSampledImage: return descriptors->image;
    case OpTypeBufferEXT:
    case OpTypeAccelerationStructureKHR: return descriptors->buffer;
    case OpTypeTensorARM: return descriptors->tensor;
    default: return (DescriptorLayout){0};
    }
}

static bool find_value(const Layout *layout, const Inst *constant, uint64_t *value)
{
    const Module *module = layout->module;

    if (constant->opcode == OpConstantSizeOfEXT) {
        *value =
            descriptor_layout(layout, ir_operand(module, constant, CONSTANT_SIZE_OF_EXT_TYPE)).size;
        return *value != 0;
    }
    if (!layout->rules.defaults)
        return ir_int_value(constant, value);
    *value = constant_default(layout->rules.defaults, constant)->bits;
    return constant_default(layout->rules.defaults, constant)->is_known;
}

static Amount amount_of(const Layout *layout, const Inst *type, uint32_t member,
                        Decoration as_literal, Decoration by_id)
{
    const Decor *decor = ir_member_decoration(layout->module, type, member, as_literal);
    uint64_t bytes = 0;

    if (decor)
        return (Amount){AMOUNT_KNOWN, decor_word(decor, 0)};
    decor = ir_member_decoration(layout->module, type, member, by_id);
    if (!decor)
        return (Amount){AMOUNT_MISSING};
    return find_value(layout, ir_def(layout->module, decor_word(decor, 0)), &bytes)
               ? (Amount){AMOUNT_KNOWN, (uint32_t)bytes}
               : (Amount){AMOUNT_UNKNOWN};
}

Amount layout_member_offset(const Layout *layout, const Inst *structure, uint32_t member)
{
    return amount_of(layout, structure, member, DecorationOffset, DecorationOffsetIdEXT);
}

Amount layout_array_stride(const Layout *layout, const Inst *type)
{
    return amount_of(layout, type, NO_MEMBER, DecorationArrayStride, DecorationArrayStrideIdEXT);
}

MatrixLayout ir_matrix_layout(Module *module, const Inst *structure, uint32_t member)
{
    const Decor *stride = ir_member_decoration(module, structure, member, DecorationMatrixStride);

    if (!stride)
        return (MatrixLayout){0};
    return (MatrixLayout){decor_word(stride, 0), ir_member_decoration(module, structure, member,
                                                                      DecorationRowMajor) != NULL};
}

uint32_t matrix_layout_lanes(const Module *module, const Inst *type, MatrixLayout matrix)
{
    return matrix.is_row_major ? ir_word(type, TYPE_MATRIX_COLUMN_COUNT)
                               : type_lanes(module, type_element(module, type, 0));
}

/* Extents of the types that have been measured */

/* Only in an invalid module is a part declared after what holds it. */
static const Aggregate *aggregate_of(const Layout *layout, const Inst *type)
{
    static const Aggregate unmeasured = {.is_unsized = true};

    return type->id < layout->id_limit && layout->aggregates[type->id]
               ? layout->aggregates[type->id]
               : &unmeasured;
}

static uint32_t aggregate_alignment(uint32_t of_parts, AlignmentKind kind)
{
    return kind == ALIGN_EXTENDED ? (of_parts + VEC4_BYTES - 1) / VEC4_BYTES * VEC4_BYTES
                                  : of_parts;
}

static Extent vector_extent(const Module *module, const Inst *type, uint32_t lanes,
                            AlignmentKind kind)
{
    uint32_t bytes = type_width(module, type) / 8;
    uint32_t aligned_lanes = kind == ALIGN_SCALAR || lanes == 0 ? 1 : lanes >= 3 ? 4 : lanes;

    return (Extent){(uint64_t)bytes * lanes, bytes * aligned_lanes};
}

/* With the stride of the last row or column in full. */
static uint64_t matrix_span(const Module *module, const Inst *type, MatrixLayout matrix)
{
    MatrixLayout across = {.is_row_major = !matrix.is_row_major};

    return (uint64_t)matrix_layout_lanes(module, type, across) * matrix.stride;
}

static Extent matrix_extent(const Module *module, const Inst *type, MatrixLayout matrix,
                            AlignmentKind kind)
{
    Extent vector = vector_extent(module, type, matrix_layout_lanes(module, type, matrix), kind);
    uint64_t span = matrix_span(module, type, matrix);

    return (Extent){matrix.is_row_major ? span - matrix.stride + vector.size : span,
                    aggregate_alignment(vector.alignment, kind)};
}

static Extent handle_extent(const Layout *layout, const Inst *type)
{
    const Inst *mode = ir_first_in_section(layout->module, SECTION_SAMPLER_ADDRESSING);
    DescriptorLayout descriptor = descriptor_layout(layout, type);
    uint32_t bindless_bytes = ir_word(mode, SAMPLER_IMAGE_ADDRESSING_MODE_NV_BIT_WIDTH) / 8;

    return bindless_bytes && type_is_texture(type)
               ? (Extent){bindless_bytes, bindless_bytes}
               : (Extent){descriptor.size, descriptor.alignment};
}

static Extent leaf_extent(const Layout *layout, const Inst *type, MatrixLayout matrix,
                          AlignmentKind kind)
{
    const Module *module = layout->module;
    Extent extent;

    if (type->opcode == OpTypeStruct)
        extent =
            (Extent){aggregate_of(layout, type)->size, aggregate_of(layout, type)->alignment[kind]};
    else if (type_is_pointer(type))
        extent = (Extent){POINTER_BYTES, POINTER_BYTES};
    else if (type->opcode == OpTypeMatrix)
        extent = matrix_extent(module, type, matrix, kind);
    else if (type_is(type, T_NUMBER))
        extent = vector_extent(module, type, type_lanes(module, type), kind);
    else
        extent = handle_extent(layout, type);
    extent.alignment = MAX(extent.alignment, 1);
    return extent;
}

static Extent measured_extent(const Layout *layout, const Inst *type, MatrixLayout matrix,
                              AlignmentKind kind)
{
    const Aggregate *array = type_is_array(type) ? aggregate_of(layout, type) : NULL;

    if (!array || !array->leaf)
        return leaf_extent(layout, type, matrix, kind);

    Extent leaf = leaf_extent(layout, array->leaf, matrix, kind);
    return (Extent){array->is_unsized ? 0 : array->size + leaf.size,
                    aggregate_alignment(leaf.alignment, kind)};
}

static bool measured_block_size(const Layout *layout, const Inst *type, MatrixLayout matrix,
                                uint64_t *size)
{
    if (type->opcode == OpTypeStruct || type_is_array(type)) {
        *size = aggregate_of(layout, type)->block_size;
        return aggregate_of(layout, type)->has_block_size;
    }
    *size = type->opcode == OpTypeMatrix ? matrix_span(layout->module, type, matrix)
                                         : leaf_extent(layout, type, matrix, ALIGN_SCALAR).size;
    return *size != 0;
}

/* Measuring */

static Aggregate measure_array(const Layout *layout, const Inst *type)
{
    const Inst *element = type_element(layout->module, type, 0);
    Aggregate array =
        type_is_array(element) ? *aggregate_of(layout, element) : (Aggregate){element};
    Amount stride = layout_array_stride(layout, type);
    uint64_t length = 0;

    if (!find_value(layout, ir_operand(layout->module, type, TYPE_ARRAY_LENGTH), &length))
        length = 0;
    array.is_unsized |= length == 0;
    array.size += (length - 1) * stride.bytes;
    array.block_size = length * stride.bytes;
    array.has_block_size = type->opcode == OpTypeRuntimeArray ||
                           (length && length <= UINT32_MAX && stride.state == AMOUNT_KNOWN);
    return array;
}

static Aggregate measure_struct(const Layout *layout, const Inst *type)
{
    Aggregate structure = {.alignment = {1, 1, 1}, .has_block_size = true};
    uint32_t last_offset = 0; /* the member that lies last need not be the last one declared */
    bool has_offsets = true;

    for (uint32_t member = 0; member < type->count; member++) {
        const Inst *part = type_element(layout->module, type, member);
        MatrixLayout matrix = ir_matrix_layout(layout->module, type, member);
        Amount offset = layout_member_offset(layout, type, member);
        bool is_relaxed = type_is(part, T_VECTOR | T_VECTOR_ID) && layout->rules.relaxes_vectors;
        Extent extent = {0};
        for (AlignmentKind kind = 0; kind < ALIGN_KINDS; kind++) {
            extent = measured_extent(layout, part, matrix, is_relaxed ? ALIGN_SCALAR : kind);
            structure.alignment[kind] = MAX(structure.alignment[kind], extent.alignment);
        }
        structure.size = MAX(structure.size, offset.bytes + extent.size);
        has_offsets &= offset.state == AMOUNT_KNOWN;
        if (offset.bytes < last_offset)
            continue;
        last_offset = offset.bytes;
        structure.has_block_size = measured_block_size(layout, part, matrix, &structure.block_size);
    }
    structure.block_size += last_offset;
    structure.has_block_size &= has_offsets;
    if (type->count)
        structure.alignment[ALIGN_EXTENDED] =
            aggregate_alignment(structure.alignment[ALIGN_EXTENDED], ALIGN_EXTENDED);
    return structure;
}

static bool is_measurable(const Layout *layout, const Inst *type)
{
    return (type->opcode == OpTypeStruct || type_is_array(type)) && type->id < layout->id_limit;
}

static void measure_up_to(Layout *layout, const Inst *wanted)
{
    while (is_measurable(layout, wanted) && !layout->aggregates[wanted->id]) {
        const Inst *type = ir_next(layout->last_measured);
        if (type->section != SECTION_GLOBALS)
            return;
        layout->last_measured = type;
        if (!is_measurable(layout, type))
            continue;
        Aggregate aggregate =
            type_is_array(type) ? measure_array(layout, type) : measure_struct(layout, type);
        layout->aggregates[type->id] = arena_copy(layout->arena, &aggregate, sizeof aggregate);
    }
}

Extent layout_extent(Layout *layout, const Inst *type, MatrixLayout matrix, AlignmentKind kind)
{
    measure_up_to(layout, type);
    return measured_extent(layout, type, matrix, kind);
}

bool layout_block_size(Layout *layout, const Inst *structure, uint64_t *size)
{
    measure_up_to(layout, structure);
    return structure->opcode == OpTypeStruct &&
           measured_block_size(layout, structure, (MatrixLayout){0}, size);
}
