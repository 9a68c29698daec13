/* An 8- or 16-bit type that only a storage capability allows may be moved, but not computed on. */
#include "val/rules.h"

static const char *missing_arithmetic(const Validator *v, const Inst *type)
{
    if (type_contains(type, HAS_INT8) && !val_has(v, CapabilityInt8))
        return "Int8";
    return type_contains(type, HAS_INT16) && !val_has(v, CapabilityInt16) ? "Int16" : "Float16";
}

static void expect_computable(Validator *v, const Inst *value)
{
    val_require(v, !type_is_storage_only(v->module, value->type), NULL,
                "without the %s capability a value of %s can only be loaded, stored, copied or "
                "converted to another width, but %s is used in %s",
                missing_arithmetic(v, value->type), val_spell_type(v, value->type),
                val_spell_id(v, value), val_spell_opcode(v->inst));
}

void val_check_storage_only_use(Validator *v, const Inst *value)
{
    switch (v->inst->opcode) {
    case OpStore:
    case OpCopyObject:
    case OpFConvert:
    case OpUConvert:
    case OpSConvert: break;
    default:
        if (v->inst->section >= SECTION_GLOBALS)
            expect_computable(v, value);
    }
}

void val_check_storage_only_result(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpUndef:
    case OpConvertFToU:
    case OpConvertFToS:
    case OpConvertSToF:
    case OpConvertUToF:
    case OpCompositeConstruct:
    case OpCompositeConstructReplicateEXT: expect_computable(v, inst); break;
    default:
        val_require(v,
                    !opcode_is(inst->opcode, FAMILY_CONSTANT) ||
                        !type_is_storage_only(v->module, inst->type),
                    NULL,
                    "a constant of type %s needs the capability Int8, Int16 or Float16: one for "
                    "storage is not enough",
                    val_spell_type(v, inst->type));
    }
}
