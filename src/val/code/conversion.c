/* Conversions beyond their signatures: widths, storage classes, and bit casts. */
#include "val/code/code.h"

void val_check_width_changes(Validator *v, const Inst *inst)
{
    const Inst *from = type_scalar(v->module, val_type_at(v, FCONVERT_FLOAT_VALUE));
    const Inst *to = type_scalar(v->module, inst->type);
    bool changes = inst->opcode == OpFConvert
                       ? from != to
                       : from->words[TYPE_INT_WIDTH] != to->words[TYPE_INT_WIDTH];

    val_require(v, changes, NULL, "%s must change the width%s, but converts %s to %s",
                val_spell_opcode(inst), inst->opcode == OpFConvert ? " or the encoding" : "",
                val_spell_type(v, val_type_at(v, FCONVERT_FLOAT_VALUE)),
                val_spell_type(v, inst->type));
}

void val_check_address(Validator *v, const Inst *inst)
{
    bool is_to_pointer = inst->opcode == OpConvertUToPtr;
    uint32_t pointer_index = is_to_pointer ? RESULT_TYPE_INDEX : CONVERT_PTR_TO_U_POINTER;
    uint32_t integer_index = is_to_pointer ? CONVERT_UTO_PTR_INTEGER_VALUE : RESULT_TYPE_INDEX;
    const Inst *pointer = val_type_at(v, pointer_index);
    AddressingModel model = ir_addressing_model(v->module);

    if (!type_is_pointer(pointer))
        val_expect_capability(v, CapabilityMaskedGatherScatterINTEL, pointer);
    val_require(v, model != AddressingModelLogical, NULL,
                "%s needs pointers that have addresses, but the addressing model is Logical",
                val_spell_opcode(v->inst));
    if (model != AddressingModelPhysicalStorageBuffer64)
        return;
    if (type_storage_class(type_scalar(v->module, pointer)) != StorageClassPhysicalStorageBuffer)
        val_fail_type(v, pointer_index, NULL, "a pointer into PhysicalStorageBuffer storage");
    if (v->is_vulkan)
        val_expect_class(v, integer_index, T_INT | T_64,
                         STANDALONE("PhysicalStorageBuffer64-04710"));
}

void val_check_generic_cast(Validator *v, const Inst *inst)
{
    uint32_t specific_index =
        inst->opcode == OpPtrCastToGeneric ? PTR_CAST_TO_GENERIC_POINTER : RESULT_TYPE_INDEX;
    StorageClass storage = type_storage_class(val_type_at(v, specific_index));
    const Inst *from = val_type_at(v, GENERIC_CAST_TO_PTR_POINTER);

    if (storage != StorageClassWorkgroup && storage != StorageClassCrossWorkgroup &&
        storage != StorageClassFunction && storage != StorageClassCodeSectionINTEL)
        val_fail_type(v, specific_index, NULL,
                      "a pointer into Workgroup, CrossWorkgroup or Function storage");
    if (inst->opcode == OpGenericCastToPtrExplicit &&
        storage != inst->words[GENERIC_CAST_TO_PTR_EXPLICIT_STORAGE])
        val_fail_type(v, specific_index, NULL, "a pointer into the storage class that it names");
    val_require(v, type_pointee(v->module, from) == type_pointee(v->module, inst->type), NULL,
                "%s must keep the type pointed to, but casts %s to %s", val_spell_opcode(inst),
                val_spell_type(v, from), val_spell_type(v, inst->type));
}

/* The other side of a bit cast from or to a pointer. */
static void expect_pointer_bits(Validator *v, uint32_t index)
{
    const Inst *type = val_type_at(v, index);
    bool allows_vector = v->module->version >= SPIRV_VERSION(1, 5) ||
                         ir_has_extension(v->module, KHR_physical_storage_buffer);

    if (!type_is(type, POINTER | INT) && !(allows_vector && type_is(type, INTS | T_32)))
        val_fail_type(v, index, NULL,
                      allows_vector ? "a pointer, an integer or a vector of 32-bit integers"
                                    : "a pointer or an integer");
}

static uint64_t total_bits(const Validator *v, const Inst *type)
{
    return (uint64_t)type_width(v->module, type) * type_lanes(v->module, type);
}

void val_check_bitcast(Validator *v, const Inst *inst)
{
    const Inst *from = val_type_at(v, BITCAST_OPERAND), *to = inst->type;

    if ((from->traits | to->traits) & COOP)
        val_expect(v, BITCAST_OPERAND, SAME_SHAPE | SAME_WIDTH, to);
    else if (type_is_pointer(to))
        expect_pointer_bits(v, BITCAST_OPERAND);
    else if (type_is_pointer(from))
        expect_pointer_bits(v, RESULT_TYPE_INDEX);
    else if ((from->traits | to->traits) & T_POINTER)
        val_fail(v, NULL, "OpBitcast cannot cast vectors of pointers, but casts %s to %s",
                 val_spell_type(v, from), val_spell_type(v, to));
    else
        val_require(v, !val_counts_differ(total_bits(v, from), total_bits(v, to)), NULL,
                    "OpBitcast must keep the number of bits, but casts %s to %s",
                    val_spell_type(v, from), val_spell_type(v, to));
}
