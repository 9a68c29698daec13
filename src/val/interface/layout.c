/* Vulkan's rules for offsets and strides.
 *
 * Whether a type is laid out validly depends on the kind of alignment, on the matrix layout that it
 * inherits, and on where it starts within 16 bytes. Each such placement is checked once. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "val/interface/interface.h"

typedef struct {
    const Inst *type;
    MatrixLayout matrix;
    uint32_t phase; /* its offset from the start of the buffer, modulo 16 */
} Placement;

typedef struct {
    Validator *v;
    StorageClass storage;
    AlignmentKind kind;
    bool is_relaxed; /* vectors need only the alignment of their components */
    VEC(Placement) pending;
} Walk;

typedef struct {
    uint32_t offset, index;
} Member;

static void place(Walk *walk, const Inst *type, MatrixLayout matrix, uint64_t offset)
{
    if (type->opcode != OpTypeStruct && !type_is_array(type))
        return;

    Validator *v = walk->v;
    uint32_t phase = walk->is_relaxed ? offset % VEC4_BYTES : 0;
    uint32_t variant = (matrix.stride << 1 | matrix.is_row_major) << 2 | walk->kind;
    uint64_t *phases =
        &map_at(v->arena, &v->checked_layouts, map_pair_key(type->id, variant))->number;

    if (!(*phases >> phase & 1))
        vec_push(v->arena, &walk->pending, (Placement){type, matrix, phase});
    *phases |= UINT64_C(1) << phase;
}

/* The mildest option that relaxes these rules, given an amount that they refuse. */
static const char *option_for(const Walk *walk, const Inst *type, MatrixLayout matrix,
                              uint64_t bytes)
{
    Validator *v = walk->v;

    if (walk->kind == ALIGN_SCALAR ||
        bytes % layout_extent(v->layout, type, matrix, ALIGN_SCALAR).alignment)
        return NULL;
    if (walk->kind == ALIGN_EXTENDED &&
        bytes % layout_extent(v->layout, type, matrix, ALIGN_BASE).alignment == 0)
        return "--uniform-buffer-standard-layout";
    return walk->storage == StorageClassWorkgroup ? "--workgroup-scalar-block-layout"
                                                  : "--scalar-block-layout";
}

static COLD const char *spell_member(const Walk *walk, const Inst *structure, uint32_t member)
{
    Validator *v = walk->v;
    const char *name = NULL;

    ir_for_each_in_section (inst, v->module, SECTION_NAMES)
        if (inst->opcode == OpMemberName && ir_word(inst, MEMBER_NAME_TYPE) == structure->id &&
            ir_word(inst, MEMBER_NAME_MEMBER) == member)
            name = arena_printf(v->arena, " (%s)", val_spell_string(v, inst, MEMBER_NAME_NAME));
    return arena_printf(v->arena, "member %u%s of %s in %s memory", member, name ? name : "",
                        val_spell_type(v, structure), val_spell_storage(walk->storage));
}

static void check_array(Walk *walk, const Placement *at)
{
    Validator *v = walk->v;
    const Inst *element = type_element(v->module, at->type, 0);
    Amount stride = layout_array_stride(v->layout, at->type);
    uint32_t alignment = layout_extent(v->layout, at->type, at->matrix, walk->kind).alignment;
    uint64_t element_size = layout_extent(v->layout, element, at->matrix, walk->kind).size;
    uint64_t length = type_element_count(v->module, at->type);

    val_require(v, stride.state != AMOUNT_MISSING || ir_is_block_type(v->module, element), NULL,
                "%s is in %s memory, so it needs an ArrayStride", val_spell_type(v, at->type),
                val_spell_storage(walk->storage));
    if (stride.state == AMOUNT_KNOWN) {
        if (stride.bytes % alignment)
            val_fail_without(
                v, option_for(walk, at->type, at->matrix, stride.bytes), NULL,
                "the ArrayStride of %s in %s memory must be a multiple of %u, but is %u",
                val_spell_type(v, at->type), val_spell_storage(walk->storage), alignment,
                stride.bytes);
        val_require(v, stride.bytes && stride.bytes >= element_size, NULL,
                    "the ArrayStride of %s is %u, too little for an element of %" PRIu64 " bytes",
                    val_spell_type(v, at->type), stride.bytes, element_size);
    }

    /* The elements' phases repeat once they come back to the first. */
    uint64_t i = 0;
    do
        place(walk, element, at->matrix, at->phase + i * stride.bytes);
    while (++i < length && i * stride.bytes % VEC4_BYTES);
}

static void check_matrix(const Walk *walk, const Inst *structure, uint32_t member,
                         MatrixLayout matrix)
{
    Validator *v = walk->v;
    const Inst *type = val_operand(v, structure, member);

    if (!(val_type_facts(v, type).holds & HOLDS_MATRIX))
        return;
    type = type_without_arrays(v->module, type);
    if (type->opcode != OpTypeMatrix)
        return;
    val_require(v, val_member_decoration(v, structure, member, DecorationMatrixStride), NULL,
                "%s holds a matrix, so it needs a MatrixStride",
                spell_member(walk, structure, member));
    val_require(
        v, matrix.is_row_major || val_member_decoration(v, structure, member, DecorationColMajor),
        NULL, "%s holds a matrix, so it needs RowMajor or ColMajor",
        spell_member(walk, structure, member));

    uint32_t alignment = layout_extent(v->layout, type, matrix, walk->kind).alignment;
    if (matrix.stride % alignment)
        val_fail_without(v, option_for(walk, type, matrix, matrix.stride), NULL,
                         "the MatrixStride of %s must be a multiple of %u, but is %u",
                         spell_member(walk, structure, member), alignment, matrix.stride);

    uint32_t lanes = matrix_layout_lanes(v->module, type, matrix);
    val_require(v, matrix.stride >= lanes * type_width(v->module, type) / 8, NULL,
                "the MatrixStride of %s is %u, too little for a %s of %u components",
                spell_member(walk, structure, member), matrix.stride,
                matrix.is_row_major ? "row" : "column", lanes);
}

static bool straddles(uint64_t offset, uint64_t size)
{
    return offset % VEC4_BYTES && offset % VEC4_BYTES + size > VEC4_BYTES;
}

static const char *descriptor_vuid(const Inst *type)
{
    switch (type->opcode) {
    case OpTypeSampler: return RUNTIME("samplerDescriptorAlignment-11476");
    case OpTypeImage: return RUNTIME("imageDescriptorAlignment-11477");
    case OpTypeBufferEXT: return RUNTIME("bufferDescriptorAlignment-11478");
    case OpTypeAccelerationStructureKHR: return RUNTIME("bufferDescriptorAlignment-11479");
    case OpTypeTensorARM: return RUNTIME("tensorDescriptorAlignment-11480");
    default: return NULL;
    }
}

static void check_alignment(const Walk *walk, const Placement *at, Member member,
                            MatrixLayout matrix, Extent extent)
{
    Validator *v = walk->v;
    const Inst *type = val_operand(v, at->type, member.index);
    bool is_vector = type_is(type, T_VECTOR | T_VECTOR_ID);
    bool suits_relaxed =
        is_vector &&
        member.offset % layout_extent(v->layout, type, matrix, ALIGN_SCALAR).alignment == 0 &&
        !straddles((uint64_t)at->phase + member.offset, extent.size);

    if (is_vector && walk->is_relaxed) {
        if (!suits_relaxed)
            val_fail_without(v, option_for(walk, type, matrix, member.offset), NULL,
                             "%s is at offset %u, but a vector must be aligned to its components "
                             "and not straddle 16 bytes",
                             spell_member(walk, at->type, member.index), member.offset);
    } else if (member.offset % extent.alignment) {
        val_fail_without(
            v,
            suits_relaxed ? "--relax-block-layout" : option_for(walk, type, matrix, member.offset),
            descriptor_vuid(type), "the offset of %s must be a multiple of %u, but is %u",
            spell_member(walk, at->type, member.index), extent.alignment, member.offset);
    }
}

/* Nothing may use the padding after a struct or an array, except under scalar alignment. */
static uint64_t padded_end(const Walk *walk, const Inst *type, uint64_t end, uint32_t alignment)
{
    bool is_padded = type->opcode == OpTypeStruct || type->opcode == OpTypeArray;

    return is_padded && walk->kind != ALIGN_SCALAR ? (end + alignment - 1) / alignment * alignment
                                                   : end;
}

static int compare_members(const void *first, const void *second)
{
    const Member *a = first;
    const Member *b = second;

    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* Those whose offsets are known, in the order of memory. Returns how many. */
static uint32_t find_members(Walk *walk, const Inst *structure, Member *members)
{
    Validator *v = walk->v;
    uint32_t count = 0;
    bool is_sorted = true;

    for (uint32_t index = 0; index < structure->count; index++) {
        Amount offset = layout_member_offset(v->layout, structure, index);
        MatrixLayout matrix = ir_matrix_layout(v->module, structure, index);
        val_require(v, offset.state != AMOUNT_MISSING, NULL, "%s needs an Offset",
                    spell_member(walk, structure, index));
        check_matrix(walk, structure, index, matrix);
        if (offset.state == AMOUNT_UNKNOWN)
            continue;
        is_sorted &= count == 0 || members[count - 1].offset <= offset.bytes;
        members[count++] = (Member){offset.bytes, index};
    }
    if (!is_sorted)
        qsort(members, count, sizeof *members, compare_members);
    return count;
}

static void check_struct(Walk *walk, const Placement *at)
{
    Validator *v = walk->v;
    Member *members = ARENA_ARRAY(v->arena, Member, at->type->count);
    uint32_t count = find_members(walk, at->type, members);
    uint64_t end = 0;
    uint64_t next_free = 0;

    for (uint32_t i = 0; i < count; i++) {
        Member member = members[i];
        const Inst *type = val_operand(v, at->type, member.index);
        MatrixLayout matrix = ir_matrix_layout(v->module, at->type, member.index);
        Extent extent = layout_extent(v->layout, type, matrix, walk->kind);

        check_alignment(walk, at, member, matrix, extent);
        if (member.offset < next_free)
            val_fail_without(
                v, member.offset < end ? NULL : option_for(walk, type, matrix, member.offset), NULL,
                "%s is at offset %u, but the member before it takes up to offset %" PRIu64,
                spell_member(walk, at->type, member.index), member.offset, next_free);
        val_require(v, type->opcode != OpTypeRuntimeArray || i == count - 1,
                    STANDALONE("OpTypeRuntimeArray-04680"),
                    "%s is a runtime array, so it needs the largest offset",
                    spell_member(walk, at->type, member.index));
        end = member.offset + extent.size;
        next_free = padded_end(walk, type, end, extent.alignment);
        place(walk, type, matrix, (uint64_t)at->phase + member.offset);
    }
}

static AlignmentKind alignment_kind(const Validator *v, const Inst *type, StorageClass storage)
{
    const ValOptions *options = v->options;

    if (storage == StorageClassWorkgroup ? options->workgroup_scalar_block_layout
                                         : options->scalar_block_layout)
        return ALIGN_SCALAR;
    if (storage != StorageClassUniform || options->uniform_buffer_standard_layout ||
        val_decoration(v, type_without_arrays(v->module, type), DecorationBufferBlock))
        return ALIGN_BASE;
    return ALIGN_EXTENDED;
}

void val_check_layout(Validator *v, const Inst *type, StorageClass storage)
{
    if (v->options->skip_block_layout || (type->opcode != OpTypeStruct && !type_is_array(type)))
        return;

    LayoutRules rules = {.descriptors = v->options->descriptors,
                         .relaxes_vectors =
                             v->options->relax_block_layout || v->environment->api_version >= 11};
    Walk walk = {v, storage, alignment_kind(v, type, storage)};

    if (!v->layout)
        v->layout = ir_layout(v->module, v->arena, rules);
    walk.is_relaxed = walk.kind != ALIGN_SCALAR && rules.relaxes_vectors;
    place(&walk, type, (MatrixLayout){0}, 0);
    while (walk.pending.count) {
        Placement at = vec_pop(&walk.pending);
        if (at.type->opcode == OpTypeStruct)
            check_struct(&walk, &at);
        else
            check_array(&walk, &at);
    }
}
