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
void val_check_product(Validator *v, const Inst *inst)
{
    const uint32_t left = MATRIX_TIMES_MATRIX_LEFT_MATRIX, right = MATRIX_TIMES_MATRIX_RIGHT_MATRIX;
    const uint32_t result = RESULT_TYPE_INDEX;
    bool fits;

    switch (inst->opcode) {
    case OpVectorTimesMatrix:
        fits = columns(v, left) == rows(v, right) && columns(v, result) == columns(v, right);
        break;
    case OpMatrixTimesVector:
        fits = columns(v, left) == columns(v, right) && columns(v, result) == rows(v, left);
        break;
    case OpMatrixTimesMatrix:
        fits = columns(v, left) == rows(v, right) && rows(v, result) == rows(v, left) &&
               columns(v, result) == columns(v, right);
        break;
    default:
        fits = rows(v, result) == columns(v, left) && columns(v, result) == columns(v, right);
        break;
    }
    val_require(v, fits, NULL, "the sizes in %s do not fit: %s times %s cannot give %s",
                val_spell_opcode(inst), val_spell_type(v, val_type_at(v, left)),
                val_spell_type(v, val_type_at(v, right)), val_spell_type(v, inst->type));
}

void val_check_two_halves(Validator *v, const Inst *inst)
{
    const Inst *pair = inst->type;

    if (pair->count != 2 || type_element(v->module, pair, 0) != type_element(v->module, pair, 1))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a struct of two members of one type");
    val_expect_type(v, IADD_CARRY_OPERAND_1, type_element(v->module, pair, 0));
}

void val_check_integer_dot(Validator *v, const Inst *inst)
{
    const Inst *input = val_type_at(v, SDOT_VECTOR_1);
    bool has_format = inst->kinds[inst->count - 1] == KindPackedVectorFormat;

    if (type_is(input, T_SCALAR)) {
        val_expect_class(v, SDOT_VECTOR_1, I32, NULL);
        val_require(v, has_format, NULL, "%s on scalars needs a Packed Vector Format",
                    val_spell_opcode(inst));
        val_expect_capability(v, CapabilityDotProductInput4x8BitPacked, input);
        return;
    }
    if (!type_is(input, T_VEC4 | T_8) || !val_has(v, CapabilityDotProductInput4x8Bit))
        val_expect_capability(v, CapabilityDotProductInputAll, input);
    if (inst->opcode == OpUDot || inst->opcode == OpUDotAccSat)
        val_expect_class(v, SDOT_VECTOR_1, UINTS, NULL);
    if (inst->opcode != OpSDot && inst->opcode != OpSDotAccSat)
        val_expect_class(v, SDOT_VECTOR_2, UINTS, NULL);
    if (type_width(v->module, inst->type) < type_width(v->module, input))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "at least as wide as the vectors' components");
}

void val_check_mixed_dot(Validator *v, const Inst *inst)
{
    const Inst *input = val_type_at(v, FDOT2MIX_ACC32VALVE_VECTOR_1);
    Capability half = inst->opcode == OpFDot2MixAcc32VALVE
                          ? CapabilityDotProductFloat16AccFloat32VALVE
                          : CapabilityDotProductFloat16AccFloat16VALVE;

    val_expect_capability(
        v, type_is(input, T_IEEE_FLOAT) ? half : CapabilityDotProductBFloat16AccVALVE, input);
}

void val_check_multiplication(Validator *v, const Inst *inst)
{
    if (inst->type->opcode == OpTypeCooperativeMatrixNV)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a scalar, a vector or a KHR cooperative matrix");
}

void val_check_dot(Validator *v, const Inst *inst)
{
    if (type_is(inst->type, T_ENCODED_FLOAT)) {
        val_expect_class(v, RESULT_TYPE_INDEX, T_FLOAT | T_16, NULL);
        val_expect_capability(v, CapabilityBFloat16DotProductKHR, inst->type);
    }
}
