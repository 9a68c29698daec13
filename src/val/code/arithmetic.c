/* Arithmetic beyond its signatures: the sizes in linear algebra, carries, and dot products. */
#include "val/code/code.h"

static uint64_t columns(const Validator *v, uint32_t index)
{
    return type_element_count(v->module, val_type_at(v, index));
}

static uint64_t rows(const Validator *v, uint32_t index)
{
    return type_lanes(v->module, type_element(v->module, val_type_at(v, index), 0));
}

/* Takes each vector for a matrix of one row or one column. */
static void check_product(Validator *v, const Inst *inst)
{
    enum { LEFT, RIGHT };
    const uint32_t result = RESULT_TYPE_INDEX;
    bool fits;

    switch (inst->opcode) {
    case OpVectorTimesMatrix:
        fits = columns(v, LEFT) == rows(v, RIGHT) && columns(v, result) == columns(v, RIGHT);
        break;
    case OpMatrixTimesVector:
        fits = columns(v, LEFT) == columns(v, RIGHT) && columns(v, result) == rows(v, LEFT);
        break;
    case OpMatrixTimesMatrix:
        fits = columns(v, LEFT) == rows(v, RIGHT) && rows(v, result) == rows(v, LEFT) &&
               columns(v, result) == columns(v, RIGHT);
        break;
    default:
        fits = rows(v, result) == columns(v, LEFT) && columns(v, result) == columns(v, RIGHT);
        break;
    }
    val_require(v, fits, NULL, "the sizes in %s do not fit: %s times %s cannot give %s",
                val_spell_opcode(inst), val_spell_type(v, val_type_at(v, LEFT)),
                val_spell_type(v, val_type_at(v, RIGHT)), val_spell_type(v, inst->type));
}

static void check_two_halves(Validator *v, const Inst *inst)
{
    const Inst *pair = inst->type;

    if (pair->count != 2 || pair->words[0] != pair->words[1])
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a struct of two members of one type");
    val_expect_type(v, 0, val_operand(v, pair, 0));
}

static void check_integer_dot(Validator *v, const Inst *inst)
{
    const Inst *input = val_type_at(v, 0);
    bool has_format = inst->kinds[inst->count - 1] == KindPackedVectorFormat;

    if (type_is(input, T_SCALAR)) {
        val_expect_class(v, 0, I32, NULL);
        val_require(v, has_format, NULL, "%s on scalars needs a Packed Vector Format",
                    val_spell_opcode(inst));
        val_expect_capability(v, CapabilityDotProductInput4x8BitPacked, input);
        return;
    }
    if (!type_is(input, T_VEC4 | T_8) || !val_has(v, CapabilityDotProductInput4x8Bit))
        val_expect_capability(v, CapabilityDotProductInputAll, input);
    if (inst->opcode == OpUDot || inst->opcode == OpUDotAccSat)
        val_expect_class(v, 0, UINTS, NULL);
    if (inst->opcode != OpSDot && inst->opcode != OpSDotAccSat)
        val_expect_class(v, 1, UINTS, NULL);
    if (type_width(v->module, inst->type) < type_width(v->module, input))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "at least as wide as the vectors' components");
}

static void check_mixed_dot(Validator *v, const Inst *inst)
{
    const Inst *input = val_type_at(v, 0);
    Capability half = inst->opcode == OpFDot2MixAcc32VALVE
                          ? CapabilityDotProductFloat16AccFloat32VALVE
                          : CapabilityDotProductFloat16AccFloat16VALVE;

    val_expect_capability(
        v, type_is(input, T_IEEE_FLOAT) ? half : CapabilityDotProductBFloat16AccVALVE, input);
}

void val_arithmetic_rules(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpVectorTimesMatrix:
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix:
    case OpOuterProduct: check_product(v, inst); break;
    case OpMatrixTimesScalar: val_expect_class(v, 1, INT | FLOAT, NULL); break;
    case OpFMul:
    case OpIMul:
        if (inst->type->opcode == OpTypeCooperativeMatrixNV)
            val_fail_type(v, RESULT_TYPE_INDEX, NULL,
                          "a scalar, a vector or a KHR cooperative matrix");
        break;
    case OpDot:
        if (type_is(inst->type, T_ENCODED_FLOAT)) {
            val_expect_class(v, RESULT_TYPE_INDEX, T_FLOAT | T_16, NULL);
            val_expect_capability(v, CapabilityBFloat16DotProductKHR, inst->type);
        }
        break;
    case OpIAddCarry:
    case OpISubBorrow:
    case OpUMulExtended:
    case OpSMulExtended: check_two_halves(v, inst); break;
    case OpSDot:
    case OpUDot:
    case OpSUDot:
    case OpSDotAccSat:
    case OpUDotAccSat:
    case OpSUDotAccSat: check_integer_dot(v, inst); break;
    case OpFDot2MixAcc32VALVE:
    case OpFDot2MixAcc16VALVE: check_mixed_dot(v, inst); break;
    case OpCooperativeMatrixMulAddKHR:
    case OpCooperativeMatrixReduceNV: val_cooperative_rules(v, inst); break;
    default: break;
    }
}
