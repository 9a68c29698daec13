/* Rounding modes and fast-math flags, as decorations and as an entry point's default. */
#include "val/code/code.h"

void val_check_fast_math(Validator *v, uint32_t mask)
{
    const uint32_t implied = FPFastMathModeAllowContractMask | FPFastMathModeAllowReassocMask;

    val_require(v, !(mask & FPFastMathModeAllowTransformMask) || (mask & implied) == implied, NULL,
                "AllowTransform needs both AllowContract and AllowReassoc");
}

void val_check_fast_math_default(Validator *v, const Inst *inst)
{
    const Inst *type = val_operand(v, inst, EXECUTION_MODE_PARAMETERS);
    uint64_t mask = 0;

    val_require(v, type->opcode == OpTypeFloat, NULL,
                "FPFastMathDefault needs a float scalar type, but %s comes from %s",
                val_spell_id(v, type), val_spell_opcode(type));
    val_expect_class(v, EXECUTION_MODE_PARAMETERS + 1, T_INT | T_SCALAR | T_32, NULL);
    val_require(v, ir_int_value(val_operand(v, inst, EXECUTION_MODE_PARAMETERS + 1), &mask), NULL,
                "the flags of FPFastMathDefault must be a constant that cannot be specialized");
    for (uint32_t rest = (uint32_t)mask; rest; rest &= rest - 1)
        val_require(v, enumerant_info(KindFPFastMathMode, rest & -rest), NULL,
                    "0x%x is no fast-math flag", rest & -rest);
    val_require(v, !(mask & FPFastMathModeFastMask), NULL,
                "FPFastMathDefault cannot use the flag Fast");
    val_check_fast_math(v, (uint32_t)mask);
}

static void check_under_default(Validator *v, const Inst *inst)
{
    const Decor *mode = val_decoration(v, inst, DecorationFPFastMathMode);
    bool is_fast = mode && (decor_word(mode, 0) & FPFastMathModeFastMask);

    if (is_fast || val_decoration(v, inst, DecorationNoContraction))
        val_fail_at(v, inst, NULL, "an entry point with FPFastMathDefault cannot use %s",
                    is_fast ? "the fast-math flag Fast" : "NoContraction");
}

/* A function uses its own instructions, and the constants that they name. */
void val_check_under_fast_math_default(Validator *v, Function *function)
{
    ir_for_each_in_function (inst, function) {
        check_under_default(v, inst);
        ir_for_each_id_operand (index, inst)
            if (!val_operand(v, inst, index)->block)
                check_under_default(v, val_operand(v, inst, index));
    }
}

static bool kernel_may_round(const Inst *inst)
{
    return inst->opcode == OpFConvert ||
           (inst->opcode >= OpConvertFToU && inst->opcode <= OpConvertUToF);
}

static bool is_rounded_division_or_root(const Validator *v, const Inst *inst)
{
    return val_has(v, CapabilityRoundedDivideSqrtINTEL) &&
           (inst->opcode == OpFDiv || ir_is_ext_inst(inst, ExtSetGlsl, GlslSqrt) ||
            ir_is_ext_inst(inst, ExtSetOpenCL, ClSqrt));
}

void val_check_rounded(Validator *v, const Inst *inst, const Decor *rounding_mode)
{
    FPRoundingMode mode = decor_word(rounding_mode, 0);
    bool is_excused = is_rounded_division_or_root(v, inst);

    if (val_has(v, CapabilityShader))
        val_require(v, is_excused || inst->opcode == OpFConvert, NULL,
                    "in a shader FPRoundingMode is for OpFConvert only, not %s",
                    val_spell_opcode(inst));
    else if (val_has(v, CapabilityKernel))
        val_require(v, is_excused || kernel_may_round(inst), NULL,
                    "FPRoundingMode is for conversions to or from floats, not %s",
                    val_spell_opcode(inst));
    val_require(v, !v->is_vulkan || mode == FPRoundingModeRTE || mode == FPRoundingModeRTZ,
                STANDALONE("FPRoundingMode-04675"), "Vulkan rounds by RTE or RTZ only, not %s",
                enumerant_name(KindFPRoundingMode, mode));
}

static bool stores_half_outside(Validator *v, const Inst *inst)
{
    if (inst->opcode != OpStore || !type_is(val_operand_type(v, inst, STORE_OBJECT),
                                            T_FLOAT | T_16 | T_SCALAR | T_VECTOR | T_VECTOR_ID))
        return false;
    switch (type_storage_class(val_operand_type(v, inst, STORE_POINTER))) {
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassUniform:
    case StorageClassPushConstant:
    case StorageClassInput:
    case StorageClassOutput: return true;
    default: return false;
    }
}

void val_check_rounded_uses(Validator *v, Function *function)
{
    if (!val_has(v, CapabilityShader) ||
        !ir_module_may_have_decoration(v->module, DecorationFPRoundingMode))
        return;
    ir_for_each_in_function (inst, function) {
        if (inst->opcode == OpFConvert || ir_is_non_semantic(inst) || ir_is_debug_info(inst))
            continue;
        ir_for_each_id_operand (index, inst) {
            const Inst *value = val_operand(v, inst, index);
            if (ir_is_only_for_storing(v->module, value) && !stores_half_outside(v, inst))
                val_fail_at(v, inst, NULL,
                            "%s has FPRoundingMode, so it may only be converted again, or stored "
                            "as a 16-bit float in a buffer or an output",
                            val_spell_id(v, value));
        }
    }
}
