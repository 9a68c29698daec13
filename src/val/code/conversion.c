/* Conversions beyond their signatures: widths, storage classes, and bit casts. */
#include "val/code/code.h"

static void check_width_changes(Validator *v, const Inst *inst)
{
    const Inst *from = type_scalar(v->module, val_type_at(v, 0));
    const Inst *to = type_scalar(v->module, inst->type);
    bool changes = inst->opcode == OpFConvert ? from != to : from->words[0] != to->words[0];

    val_require(v, changes, NULL, "%s must change the width%s, but converts %s to %s",
                val_spell_opcode(inst), inst->opcode == OpFConvert ? " or the encoding" : "",
                val_spell_type(v, val_type_at(v, 0)), val_spell_type(v, inst->type));
}

static void check_address(Validator *v, uint32_t pointer_index, uint32_t integer_index)
{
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

static void check_generic_cast(Validator *v, const Inst *inst, uint32_t specific_index)
{
    StorageClass storage = type_storage_class(val_type_at(v, specific_index));
    const Inst *from = val_type_at(v, 0);

    if (storage != StorageClassWorkgroup && storage != StorageClassCrossWorkgroup &&
        storage != StorageClassFunction && storage != StorageClassCodeSectionINTEL)
        val_fail_type(v, specific_index, NULL,
                      "a pointer into Workgroup, CrossWorkgroup or Function storage");
    if (inst->opcode == OpGenericCastToPtrExplicit && storage != inst->words[1])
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

static void check_bitcast(Validator *v, const Inst *inst)
{
    const Inst *from = val_type_at(v, 0), *to = inst->type;

    if ((from->traits | to->traits) & COOP)
        val_expect(v, 0, SAME_SHAPE | SAME_WIDTH, to);
    else if (type_is_pointer(to))
        expect_pointer_bits(v, 0);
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

void val_conversion_rules(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpUConvert:
    case OpSConvert:
    case OpFConvert: check_width_changes(v, inst); break;
    case OpConvertPtrToU: check_address(v, 0, RESULT_TYPE_INDEX); break;
    case OpConvertUToPtr: check_address(v, RESULT_TYPE_INDEX, 0); break;
    case OpPtrCastToGeneric: check_generic_cast(v, inst, 0); break;
    case OpGenericCastToPtr:
    case OpGenericCastToPtrExplicit: check_generic_cast(v, inst, RESULT_TYPE_INDEX); break;
    case OpBitcast: check_bitcast(v, inst); break;
    default: val_cooperative_rules(v, inst); break;
    }
}
