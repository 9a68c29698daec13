/* Building, taking apart, copying and selecting composite values. */
#include <inttypes.h>

#include "val/code/code.h"

enum { MAX_COMPOSITE_INDEXES = 255 };

static inline void expect_constituent_count(Validator *v, uint64_t found, uint64_t wanted)
{
    val_require(v, found == wanted, NULL, "%s has %" PRIu64 " parts, but %s gives it %" PRIu64,
                val_spell_type(v, v->inst->type), wanted, val_spell_opcode(v->inst), found);
}

static inline void check_vector_construct(Validator *v, const Inst *inst)
{
    const Inst *component = type_scalar(v->module, inst->type);
    uint32_t wanted = type_lanes(v->module, inst->type);
    uint64_t found = 0;
    bool is_known = wanted != 0;

    val_require(v,
                inst->count >= 2 || inst->type->opcode != OpTypeVector ||
                    val_has(v, CapabilityLongVectorEXT),
                NULL,
                "OpCompositeConstruct needs at least two constituents for a vector, but has %u",
                inst->count);
    for (uint32_t index = 0; index < inst->count; index++) {
        const Inst *type = val_own_operand(v, inst, index)->type;
        if (type == component) {
            found++;
            continue;
        }
        val_expect(v, index, LANES | SAME_COMPONENT, inst->type);
        found += type_lanes(v->module, type);
        is_known &= type_lanes(v->module, type) != 0;
    }
    if (is_known)
        expect_constituent_count(v, found, wanted);
}

void val_check_construct(Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;
    if (type->traits & VECTOR) {
        check_vector_construct(v, inst);
        return;
    }

    uint64_t wanted = type->traits & COOP ? 1 : type_element_count(v->module, type);
    if (!wanted && type->opcode != OpTypeArray && type->opcode != OpTypeStruct)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a composite with a size");
    if (wanted || type->opcode == OpTypeStruct)
        expect_constituent_count(v, inst->count, wanted);
    for (uint32_t index = 0; index < inst->count; index++)
        val_expect_type(v, index, type_element(v->module, type, index));
}

void val_check_replicate(Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;

    if (type->opcode == OpTypeTensorARM) {
        val_expect_type(v, COMPOSITE_CONSTRUCT_REPLICATE_EXT_VALUE,
                        val_operand(v, type, TYPE_TENSOR_ARM_ELEMENT_TYPE));
        return;
    }
    if (ir_is_none(type_element(v->module, type, 0)) || type->opcode == OpTypeRuntimeArray)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a composite with a size");
    for (uint32_t member = 0; member < (type->opcode == OpTypeStruct ? type->count : 1); member++)
        val_expect_type(v, COMPOSITE_CONSTRUCT_REPLICATE_EXT_VALUE,
                        type_element(v->module, type, member));
}

/* The type that the literal indexes after the composite operand lead to. */
static ALWAYS_INLINE const Inst *indexed_type(Validator *v, const Inst *inst, uint32_t composite)
{
    const Inst *type = val_own_operand(v, inst, composite)->type;
    uint32_t depth = inst->count - composite - 1;

    val_require(v, depth >= 1 && depth <= MAX_COMPOSITE_INDEXES, NULL,
                "%s must have from 1 to %d indexes, but has %u", val_spell_opcode(inst),
                MAX_COMPOSITE_INDEXES, depth);
    for (uint32_t at = composite + 1; at < inst->count; at++) {
        uint32_t index = inst->words[at];
        uint64_t count = type_element_count(v->module, type);
        const Inst *part = type_element(v->module, type, index);
        val_require(v, !count || index < count, NULL,
                    "index %u of %s is out of bounds: %s has %" PRIu64 " parts", index,
                    val_spell_opcode(inst), val_spell_type(v, type), count);
        val_require(v, !ir_is_none(part), NULL, "%s cannot take part %u of %s, which has no parts",
                    val_spell_opcode(inst), index,
                    ir_is_none(type) ? "what is not a value" : val_spell_type(v, type));
        type = part;
    }
    return type;
}

void val_check_shuffle(Validator *v, const Inst *inst)
{
    uint32_t first = type_lanes(v->module, val_own_operand(v, inst, VECTOR_SHUFFLE_VECTOR_1)->type);
    uint32_t second =
        type_lanes(v->module, val_own_operand(v, inst, VECTOR_SHUFFLE_VECTOR_2)->type);
    uint32_t wanted = type_lanes(v->module, inst->type);

    if (wanted)
        expect_constituent_count(v, inst->count - VECTOR_SHUFFLE_COMPONENTS, wanted);
    for (uint32_t at = VECTOR_SHUFFLE_COMPONENTS; first && second && at < inst->count; at++)
        val_require(v, inst->words[at] < first + second || inst->words[at] == NO_LANE, NULL,
                    "component %u of OpVectorShuffle is out of bounds: its vectors have %u in all",
                    inst->words[at], first + second);
}

void val_check_transpose(Validator *v, const Inst *inst)
{
    const Inst *from = val_type_at(v, TRANSPOSE_MATRIX), *to = inst->type;

    val_require(v,
                from->words[TYPE_MATRIX_COLUMN_COUNT] ==
                        type_lanes(v->module, val_operand(v, to, TYPE_MATRIX_COLUMN_TYPE)) &&
                    to->words[TYPE_MATRIX_COLUMN_COUNT] ==
                        type_lanes(v->module, val_operand(v, from, TYPE_MATRIX_COLUMN_TYPE)),
                NULL, "OpTranspose must swap rows and columns, but turns %s into %s",
                val_spell_type(v, from), val_spell_type(v, to));
}

static bool have_same_parts(const Inst *a, const Inst *b)
{
    if (a->opcode != b->opcode)
        return false;
    if (a->opcode == OpTypeStruct)
        return a->count == b->count;
    return a->opcode == OpTypeArray && a->words[TYPE_ARRAY_LENGTH] == b->words[TYPE_ARRAY_LENGTH];
}

/* Pairs that match are remembered, so that a type that repeats itself is walked once. */
bool val_types_match_logically(Validator *v, const Inst *a, const Inst *b)
{
    VEC(uint64_t) pairs = {0};
    Map seen = {0};

    if (!v->logical_matches)
        v->logical_matches = ARENA_NEW(v->arena, Map);
    vec_push(v->arena, &pairs, map_pair_key(a->id, b->id));
    for (uint32_t next = 0; next < pairs.count; next++) {
        uint64_t pair = pairs.items[next];
        a = ir_def(v->module, (Id)(pair >> 32));
        b = ir_def(v->module, (Id)pair);
        if (a == b || map_get(v->logical_matches, pair).number ||
            map_at(v->arena, &seen, pair)->number++)
            continue;
        if (!have_same_parts(a, b))
            return false;
        for (uint32_t part = 0; part < (a->opcode == OpTypeStruct ? a->count : 1); part++)
            vec_push(v->arena, &pairs, map_pair_key(a->words[part], b->words[part]));
    }
    for (uint32_t next = 0; next < pairs.count; next++)
        map_at(v->arena, v->logical_matches, pairs.items[next])->number = true;
    return true;
}

void val_check_logical_copy(Validator *v, const Inst *inst)
{
    const Inst *from = val_type_at(v, COPY_LOGICAL_OPERAND);

    val_require(v, from != inst->type, NULL,
                "OpCopyLogical must change the type, but both are %s: use OpCopyObject",
                val_spell_type(v, from));
    val_require(v, val_types_match_logically(v, from, inst->type), NULL,
                "the types in OpCopyLogical may differ only in decorations, but are %s and %s",
                val_spell_type(v, from), val_spell_type(v, inst->type));
}

void val_check_extract(Validator *v, const Inst *inst)
{
    val_expect_type(v, RESULT_TYPE_INDEX, indexed_type(v, inst, COMPOSITE_EXTRACT_COMPOSITE));
}

void val_check_insert(Validator *v, const Inst *inst)
{
    val_expect_type(v, COMPOSITE_INSERT_OBJECT, indexed_type(v, inst, COMPOSITE_INSERT_COMPOSITE));
}

static void check_selected_type(Validator *v, const Inst *type, bool allows_composites)
{
    switch (type->opcode) {
    case OpTypePointer:
    case OpTypeUntypedPointerKHR:
        if (ir_addressing_model(v->module) == AddressingModelLogical)
            val_expect_capability(v, CapabilityVariablePointersStorageBuffer, type);
        return;
    case OpTypeImage:
    case OpTypeSampler:
    case OpTypeSampledImage: val_expect_capability(v, CapabilityBindlessTextureNV, type); return;
    case OpTypeArray:
    case OpTypeMatrix:
    case OpTypeStruct:
        if (!allows_composites)
            val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a scalar or a vector before SPIR-V 1.4");
        return;
    default: val_expect_class(v, RESULT_TYPE_INDEX, LANES, NULL);
    }
}

void val_check_select(Validator *v, const Inst *inst)
{
    bool allows_composites = v->module->version >= SPIRV_VERSION(1, 4);

    check_selected_type(v, inst->type, allows_composites);
    if (!(inst->type->traits & VECTOR))
        val_expect_class(v, SELECT_CONDITION, BOOL, NULL);
    else if (!allows_composites || !type_is(val_type_at(v, SELECT_CONDITION), BOOL))
        val_expect(v, SELECT_CONDITION, SAME_SHAPE, inst->type);
}
