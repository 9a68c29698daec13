/* Arrays and structs are measured once, in the order of their declarations, so parts come first. */
#include "val/interface/extents.h"

#include "val/memory/memory.h"

typedef struct Aggregate {
    const Inst *leaf;                /* of an array: its element under any number of arrays */
    uint64_t size;                   /* of a struct; of an array, where its last leaf starts */
    uint32_t alignment[ALIGN_KINDS]; /* of a struct */
    bool is_unsized;
} Aggregate;

static DescriptorLayout descriptor_layout(const Validator *v, const Inst *type)
{
    switch (type->opcode) {
    case OpTypeSampler: return v->options->sampler_descriptor;
    case OpTypeImage:
    case OpTypeSampledImage: return v->options->image_descriptor;
    case OpTypeBufferEXT:
    case OpTypeAccelerationStructureKHR: return v->options->buffer_descriptor;
    case OpTypeTensorARM: return v->options->tensor_descriptor;
    default: return (DescriptorLayout){0};
    }
}

static Amount amount_of(const Validator *v, const Decor *literal, const Decor *by_id)
{
    uint64_t bytes = 0;

    if (literal)
        return (Amount){AMOUNT_KNOWN, decor_word(literal, 0)};
    if (!by_id)
        return (Amount){AMOUNT_MISSING};

    const Inst *constant = ir_def(v->module, decor_word(by_id, 0));
    if (constant->opcode == OpConstantSizeOfEXT) {
        bytes = descriptor_layout(v, val_operand(v, constant, 0)).size;
        return (Amount){bytes ? AMOUNT_KNOWN : AMOUNT_UNKNOWN, (uint32_t)bytes};
    }
    bool is_known = ir_int_value(constant, &bytes);
    return (Amount){is_known ? AMOUNT_KNOWN : AMOUNT_UNKNOWN, (uint32_t)bytes};
}

Amount val_member_offset(const Validator *v, const Inst *structure, uint32_t member)
{
    const Decor *literal = ir_member_decoration(v->module, structure, member, DecorationOffset);

    return amount_of(
        v, literal,
        literal ? NULL : ir_member_decoration(v->module, structure, member, DecorationOffsetIdEXT));
}

Amount val_array_stride(const Validator *v, const Inst *array)
{
    return amount_of(v, ir_decoration(v->module, array, DecorationArrayStride),
                     ir_decoration(v->module, array, DecorationArrayStrideIdEXT));
}

MatrixLayout val_matrix_layout(const Validator *v, const Inst *structure, uint32_t member)
{
    const Decor *stride =
        ir_member_decoration(v->module, structure, member, DecorationMatrixStride);

    if (!stride)
        return (MatrixLayout){0};
    return (MatrixLayout){decor_word(stride, 0), ir_member_decoration(v->module, structure, member,
                                                                      DecorationRowMajor) != NULL};
}

static uint32_t aggregate_alignment(uint32_t of_parts, AlignmentKind kind)
{
    return kind == ALIGN_EXTENDED ? (of_parts + VEC4_BYTES - 1) / VEC4_BYTES * VEC4_BYTES
                                  : of_parts;
}

static Extent vector_extent(uint32_t bytes, uint32_t lanes, AlignmentKind kind)
{
    uint32_t aligned_lanes = kind == ALIGN_SCALAR || lanes == 0 ? 1 : lanes >= 3 ? 4 : lanes;

    return (Extent){(uint64_t)bytes * lanes, bytes * aligned_lanes};
}

static Extent matrix_extent(const Validator *v, const Inst *type, MatrixLayout matrix,
                            AlignmentKind kind)
{
    uint32_t columns = ir_word(type, 1);
    uint32_t rows = type_lanes(v->module, type_element(v->module, type, 0));
    Extent vector =
        vector_extent(type_width(v->module, type) / 8, matrix.is_row_major ? columns : rows, kind);
    uint64_t size = matrix.is_row_major ? (uint64_t)(rows - 1) * matrix.stride + vector.size
                                        : (uint64_t)columns * matrix.stride;

    return (Extent){size, aggregate_alignment(vector.alignment, kind)};
}

static Extent handle_extent(const Validator *v, const Inst *type)
{
    const Inst *mode = ir_first_in_section(v->module, SECTION_SAMPLER_ADDRESSING);
    DescriptorLayout descriptor = descriptor_layout(v, type);
    uint32_t bindless_bytes = ir_word(mode, 0) / 8;

    return bindless_bytes && val_is_texture(type) ? (Extent){bindless_bytes, bindless_bytes}
                                                  : (Extent){descriptor.size, descriptor.alignment};
}

static Extent leaf_extent(const Validator *v, const Inst *type, MatrixLayout matrix,
                          AlignmentKind kind)
{
    Extent extent;

    if (type->opcode == OpTypeStruct)
        extent = (Extent){v->aggregates[type->id]->size, v->aggregates[type->id]->alignment[kind]};
    else if (type_is_pointer(type))
        extent = (Extent){POINTER_BYTES, POINTER_BYTES};
    else if (type->opcode == OpTypeMatrix)
        extent = matrix_extent(v, type, matrix, kind);
    else if (type_is(type, T_NUMBER))
        extent = vector_extent(type_width(v->module, type) / 8, type_lanes(v->module, type), kind);
    else
        extent = handle_extent(v, type);
    extent.alignment = MAX(extent.alignment, 1);
    return extent;
}

static Extent measured_extent(const Validator *v, const Inst *type, MatrixLayout matrix,
                              AlignmentKind kind)
{
    if (!type_is_array(type))
        return leaf_extent(v, type, matrix, kind);

    const Aggregate *array = v->aggregates[type->id];
    Extent leaf = leaf_extent(v, array->leaf, matrix, kind);
    return (Extent){array->is_unsized ? 0 : array->size + leaf.size,
                    aggregate_alignment(leaf.alignment, kind)};
}

static Aggregate measure_array(const Validator *v, const Inst *type)
{
    const Inst *element = type_element(v->module, type, 0);
    Aggregate array = type_is_array(element) ? *v->aggregates[element->id] : (Aggregate){element};
    uint64_t length = type_element_count(v->module, type);

    array.is_unsized |= length == 0;
    array.size += (length - 1) * val_array_stride(v, type).bytes;
    return array;
}

static Aggregate measure_struct(const Validator *v, const Inst *type)
{
    Aggregate structure = {.alignment = {1, 1, 1}};

    for (uint32_t member = 0; member < type->count; member++) {
        const Inst *part = val_operand(v, type, member);
        MatrixLayout matrix = val_matrix_layout(v, type, member);
        bool is_relaxed = type_is(part, T_VECTOR | T_VECTOR_ID) && val_relaxes_vectors(v);
        Extent extent = {0};
        for (AlignmentKind kind = 0; kind < ALIGN_KINDS; kind++) {
            extent = measured_extent(v, part, matrix, is_relaxed ? ALIGN_SCALAR : kind);
            structure.alignment[kind] = MAX(structure.alignment[kind], extent.alignment);
        }

        uint64_t end = val_member_offset(v, type, member).bytes + extent.size;
        structure.size = MAX(structure.size, end);
    }
    if (type->count)
        structure.alignment[ALIGN_EXTENDED] =
            aggregate_alignment(structure.alignment[ALIGN_EXTENDED], ALIGN_EXTENDED);
    return structure;
}

static void measure_all(Validator *v)
{
    v->aggregates = ARENA_ARRAY(v->arena, const Aggregate *, v->module->id_limit);
    ir_for_each_in_section (type, v->module, SECTION_GLOBALS) {
        if (type->opcode != OpTypeStruct && !type_is_array(type))
            continue;
        Aggregate aggregate =
            type_is_array(type) ? measure_array(v, type) : measure_struct(v, type);
        v->aggregates[type->id] = arena_copy(v->arena, &aggregate, sizeof aggregate);
    }
}

Extent val_extent(Validator *v, const Inst *type, MatrixLayout matrix, AlignmentKind kind)
{
    if (!v->aggregates)
        measure_all(v);
    return measured_extent(v, type, matrix, kind);
}
