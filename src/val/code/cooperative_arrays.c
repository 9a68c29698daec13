/* SPV_QCOM_cooperative_matrix_conversion: between matrices and each invocation's array. */
#include "val/code/cooperative.h"

enum { FACTOR_BITS = 256 }; /* in a row of A, and in a column of B */

static bool is_word_or_half(const Inst *scalar)
{
    return type_is(scalar, I32) || type_is(scalar, FLOAT | T_16 | T_32);
}

/* Returns the element type. */
static const Inst *expect_plain_array(Validator *v, uint32_t index)
{
    const Inst *element = val_operand(v, val_expect_type_opcode(v, index, OpTypeArray), 0);

    if (!is_word_or_half(element))
        val_fail_type(v, index, NULL, "an array of 32-bit integers, or of 16- or 32-bit floats");
    return element;
}

static uint64_t array_bits(const Validator *v, const Inst *array)
{
    return type_element_count(v->module, array) * type_width(v->module, val_operand(v, array, 0));
}

static void check_cast(Validator *v, const Inst *inst)
{
    expect_plain_array(v, RESULT_TYPE_INDEX);
    expect_plain_array(v, 0);
    if (val_counts_differ(array_bits(v, val_type_at(v, 0)), array_bits(v, inst->type)))
        val_fail_type(v, 0, NULL, "an array of as many bits as the result");
}

static void check_slice(Validator *v)
{
    if (expect_plain_array(v, 0) != expect_plain_array(v, RESULT_TYPE_INDEX))
        val_fail_type(v, 0, NULL, "an array of the same elements as the result");
    val_expect_class(v, 1, I32, NULL);
}

/* The array holds one row, or one column of B: as components, or packed into words. */
static void check_line(Validator *v, uint32_t matrix_index, uint32_t array_index)
{
    const Inst *matrix = val_expect_type_opcode(v, matrix_index, OpTypeCooperativeMatrixKHR);
    const Inst *array = val_expect_type_opcode(v, array_index, OpTypeArray);
    const Inst *component = type_scalar(v->module, matrix), *element = val_operand(v, array, 0);
    uint64_t scope, use, length = 0;

    if (ir_int_value(val_operand(v, matrix, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE), &scope) &&
        scope != ScopeSubgroup)
        val_fail_type(v, matrix_index, NULL, "a matrix of Subgroup scope");
    if (element != component && !type_is(element, U32))
        val_fail_type(v, array_index, NULL,
                      "an array of the matrix's components, or of 32-bit unsigned integers");
    if (!ir_int_value(val_operand(v, matrix, TYPE_COOPERATIVE_MATRIX_KHR_USE), &use))
        return;
    ir_int_value(val_operand(v, matrix,
                             use == CooperativeMatrixUseMatrixBKHR
                                 ? TYPE_COOPERATIVE_MATRIX_KHR_ROWS
                                 : TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS),
                 &length);

    uint64_t bits = length * type_width(v->module, component);
    if (use == CooperativeMatrixUseMatrixAccumulatorKHR) {
        if (!is_word_or_half(component))
            val_fail_type(v, matrix_index, NULL, "of 32-bit integers, or 16- or 32-bit floats");
    } else {
        if ((!type_is(component, INT | T_8) && !type_is(component, FLOAT | T_16 | T_32)) ||
            val_counts_differ(bits, FACTOR_BITS))
            val_fail_type(v, matrix_index, NULL,
                          "of 8-bit integers, or 16- or 32-bit floats, with 256 bits along K");
        bits = FACTOR_BITS;
    }
    if (val_counts_differ(array_bits(v, array), bits))
        val_fail_type(v, array_index, NULL,
                      arena_printf(v->arena, "an array of %u bits", (uint32_t)bits));
}

void val_cooperative_array_rules(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpBitCastArrayQCOM: check_cast(v, inst); break;
    case OpExtractSubArrayQCOM: check_slice(v); break;
    case OpCompositeConstructCoopMatQCOM: check_line(v, RESULT_TYPE_INDEX, 0); break;
    case OpCompositeExtractCoopMatQCOM: check_line(v, 0, RESULT_TYPE_INDEX); break;
    default: break;
    }
}
