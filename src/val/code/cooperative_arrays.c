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
    const Inst *element =
        val_operand(v, val_expect_type_opcode(v, index, OpTypeArray), TYPE_ARRAY_ELEMENT_TYPE);

    if (!is_word_or_half(element))
        val_fail_type(v, index, NULL, "an array of 32-bit integers, or of 16- or 32-bit floats");
    return element;
}

static uint64_t array_bits(const Validator *v, const Inst *array)
{
    return type_element_count(v->module, array) *
           type_width(v->module, val_operand(v, array, TYPE_ARRAY_ELEMENT_TYPE));
}

void val_check_array_cast(Validator *v, const Inst *inst)
{
    expect_plain_array(v, RESULT_TYPE_INDEX);
    expect_plain_array(v, BIT_CAST_ARRAY_QCOM_SOURCE_ARRAY);
    if (val_counts_differ(array_bits(v, val_type_at(v, BIT_CAST_ARRAY_QCOM_SOURCE_ARRAY)),
                          array_bits(v, inst->type)))
        val_fail_type(v, BIT_CAST_ARRAY_QCOM_SOURCE_ARRAY, NULL,
                      "an array of as many bits as the result");
}

void val_check_array_slice(Validator *v, const Inst *inst)
{
    (void)inst;
    if (expect_plain_array(v, EXTRACT_SUB_ARRAY_QCOM_SOURCE_ARRAY) !=
        expect_plain_array(v, RESULT_TYPE_INDEX))
        val_fail_type(v, EXTRACT_SUB_ARRAY_QCOM_SOURCE_ARRAY, NULL,
                      "an array of the same elements as the result");
    val_expect_class(v, EXTRACT_SUB_ARRAY_QCOM_INDEX, I32, NULL);
}

/* The array holds one row, or one column of B: as components, or packed into words. */
void val_check_matrix_line(Validator *v, const Inst *inst)
{
    bool builds_matrix = inst->opcode == OpCompositeConstructCoopMatQCOM;
    uint32_t matrix_index = builds_matrix
                                ? RESULT_TYPE_INDEX
                                : COMPOSITE_EXTRACT_COOP_MAT_QCOM_SOURCE_COOPERATIVE_MATRIX;
    uint32_t array_index =
        builds_matrix ? COMPOSITE_CONSTRUCT_COOP_MAT_QCOM_SOURCE_ARRAY : RESULT_TYPE_INDEX;
    const Inst *matrix = val_expect_type_opcode(v, matrix_index, OpTypeCooperativeMatrixKHR);
    const Inst *array = val_expect_type_opcode(v, array_index, OpTypeArray);
    const Inst *component = type_scalar(v->module, matrix),
               *element = val_operand(v, array, TYPE_ARRAY_ELEMENT_TYPE);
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
