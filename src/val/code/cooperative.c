/* Cooperative matrices and vectors: their types and their arithmetic. */
#include "val/code/cooperative.h"

static const Inst *parameter(const Validator *v, const Inst *matrix, uint32_t which)
{
    return val_operand(v, matrix, which);
}

static bool has_use(const Validator *v, const Inst *matrix, CooperativeMatrixUse use)
{
    uint64_t value;

    return !ir_int_value(parameter(v, matrix, TYPE_COOPERATIVE_MATRIX_KHR_USE), &value) ||
           value == use;
}

static bool differ(const Validator *v, const Inst *a, uint32_t of_a, const Inst *b, uint32_t of_b)
{
    return val_constants_differ(parameter(v, a, of_a), parameter(v, b, of_b));
}

static bool is_conversion(const Inst *inst)
{
    return opcode_info(inst->opcode)->opcode_class == ClassConversion && inst->opcode != OpBitcast;
}

/* A conversion may turn an accumulator into a factor, and with the EXT capability back again. */
static bool may_change_use(const Validator *v, const Inst *from, const Inst *to)
{
    bool goes_both_ways = val_has(v, CapabilityCooperativeMatrixConversionsEXT);

    return is_conversion(v->inst) &&
           (goes_both_ways || val_has(v, CapabilityCooperativeMatrixConversionsNV)) &&
           (has_use(v, from, CooperativeMatrixUseMatrixAccumulatorKHR) ||
            (goes_both_ways && has_use(v, to, CooperativeMatrixUseMatrixAccumulatorKHR)));
}

static bool transposes(const Validator *v)
{
    return v->inst->opcode == OpCooperativeMatrixTransposeNV ||
           val_decoration(v, v->inst, DecorationCooperativeMatrixTransposeEXT);
}

bool val_matrices_match(const Validator *v, const Inst *a, const Inst *b)
{
    enum { ROWS = TYPE_COOPERATIVE_MATRIX_KHR_ROWS, COLUMNS = TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS };
    bool is_swapped = transposes(v);

    return a->opcode == b->opcode &&
           !differ(v, a, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE, b, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE) &&
           !differ(v, a, ROWS, b, is_swapped ? COLUMNS : ROWS) &&
           !differ(v, a, COLUMNS, b, is_swapped ? ROWS : COLUMNS) &&
           (!differ(v, a, TYPE_COOPERATIVE_MATRIX_KHR_USE, b, TYPE_COOPERATIVE_MATRIX_KHR_USE) ||
            may_change_use(v, a, b));
}

void val_check_cooperative_matrix_type(Validator *v, const Inst *type)
{
    uint64_t scope;

    val_expect_component(v, T_NUMBER | T_SCALAR);
    if (type_is(type, T_ENCODED_FLOAT))
        val_expect_capability(v,
                              type_is(type, T_16) ? CapabilityBFloat16CooperativeMatrixKHR
                                                  : CapabilityFloat8CooperativeMatrixEXT,
                              type_scalar(v->module, type));
    for (uint32_t which = TYPE_COOPERATIVE_MATRIX_KHR_SCOPE; which < type->count; which++)
        val_expect(v, which, INT | CONSTANT, NULL);
    if (!ir_int_value(parameter(v, type, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE), &scope))
        return;
    val_require(v, scope == ScopeWorkgroup || scope == ScopeSubgroup, STANDALONE("Scope-12243"),
                "the Scope of a cooperative matrix must be Workgroup or Subgroup, but is %s",
                enumerant_name(KindScope, (uint32_t)scope));
}

void val_check_cooperative_vector_type(Validator *v, const Inst *type)
{
    const uint32_t index = TYPE_VECTOR_ID_EXT_COMPONENT_COUNT;
    uint64_t count;

    val_expect_component(v, val_has(v, CapabilityLongVectorEXT) ? T_NUMBER | BOOL
                                                                : T_NUMBER | T_SCALAR);
    val_expect(v, index, I32 | CONSTANT, NULL);
    if (ir_int_value(val_operand(v, type, index), &count))
        val_require(v, count && (count <= INT32_MAX || type_is(val_type_at(v, index), T_UNSIGNED)),
                    NULL, "a vector must have at least one component, but has %d", (int32_t)count);
}

static void expect_use(Validator *v, uint32_t index, CooperativeMatrixUse use)
{
    if (!has_use(v, val_type_at(v, index), use))
        val_fail_type(v, index, NULL,
                      arena_printf(v->arena, "a matrix for use as %s",
                                   enumerant_name(KindCooperativeMatrixUse, use)));
}

/* The result is A * B + C. */
void val_check_multiply_add(Validator *v, const Inst *inst)
{
    const Inst *a = val_type_at(v, COOPERATIVE_MATRIX_MUL_ADD_KHR_A);
    const Inst *b = val_type_at(v, COOPERATIVE_MATRIX_MUL_ADD_KHR_B);
    const Inst *c = val_type_at(v, COOPERATIVE_MATRIX_MUL_ADD_KHR_C);
    const Inst *const matrices[] = {a, b, c, inst->type};
    bool is_khr = inst->opcode == OpCooperativeMatrixMulAddKHR;

    for (uint32_t i = 0; i < COUNT_OF(matrices); i++) {
        uint32_t index = i <= COOPERATIVE_MATRIX_MUL_ADD_KHR_C ? i : RESULT_TYPE_INDEX;
        val_expect_type_opcode(v, index,
                               is_khr ? OpTypeCooperativeMatrixKHR : OpTypeCooperativeMatrixNV);
        expect_use(v, index, MIN(i, CooperativeMatrixUseMatrixAccumulatorKHR));
        for (uint32_t other = 0; other < i; other++)
            if (differ(v, matrices[i], TYPE_COOPERATIVE_MATRIX_KHR_SCOPE, matrices[other],
                       TYPE_COOPERATIVE_MATRIX_KHR_SCOPE))
                val_fail_type(v, index, NULL, "of the same scope as the other matrices");
    }

    bool fits =
        !differ(v, a, TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS, b, TYPE_COOPERATIVE_MATRIX_KHR_ROWS) &&
        val_matrices_match(v, c, inst->type);
    for (uint32_t sum = COOPERATIVE_MATRIX_MUL_ADD_KHR_C; sum < COUNT_OF(matrices); sum++)
        fits &= !differ(v, a, TYPE_COOPERATIVE_MATRIX_KHR_ROWS, matrices[sum],
                        TYPE_COOPERATIVE_MATRIX_KHR_ROWS) &&
                !differ(v, b, TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS, matrices[sum],
                        TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS);
    val_require(v, fits, NULL, "the sizes in %s do not fit: %s times %s plus %s cannot give %s",
                val_spell_opcode(inst), val_spell_type(v, a), val_spell_type(v, b),
                val_spell_type(v, c), val_spell_type(v, inst->type));
}

void val_check_cooperative_transpose(Validator *v, const Inst *inst)
{
    const uint32_t index = COOPERATIVE_MATRIX_TRANSPOSE_NV_MATRIX;

    val_require(v, is_conversion(inst) && inst->type->opcode == OpTypeCooperativeMatrixKHR, NULL,
                "only a conversion of a cooperative matrix can transpose, and %s is none",
                val_spell_id(v, inst));
    expect_use(v, index, CooperativeMatrixUseMatrixAccumulatorKHR);
    expect_use(v, RESULT_TYPE_INDEX, CooperativeMatrixUseMatrixBKHR);
    if (!val_matrices_match(v, val_type_at(v, index), inst->type))
        val_fail_type(v, index, NULL, "the result type with rows and columns swapped");
}

void val_check_change_of_use(Validator *v, const Inst *inst)
{
    const uint32_t index = COOPERATIVE_MATRIX_CONVERT_USE_EXT_MATRIX;
    const Inst *to = val_expect_type_opcode(v, RESULT_TYPE_INDEX, OpTypeCooperativeMatrixKHR);
    const Inst *from = val_expect_type_opcode(v, index, OpTypeCooperativeMatrixKHR);
    const Inst *old_use = parameter(v, from, TYPE_COOPERATIVE_MATRIX_KHR_USE);
    const Inst *new_use = parameter(v, to, TYPE_COOPERATIVE_MATRIX_KHR_USE);
    bool is_known = ir_is_fixed_constant(old_use) && ir_is_fixed_constant(new_use);

    val_require(v, is_known ? val_constants_differ(old_use, new_use) : old_use != new_use, NULL,
                "%s must change the Use of its matrix", val_spell_opcode(inst));
    val_expect(v, index, type_is(to, T_INT) ? LIKE_INTS : SAME_SHAPE | SAME_COMPONENT, to);
}

void val_check_matrix_coordinate(Validator *v, const Inst *inst)
{
    (void)inst;
    val_expect_type_opcode(v, COOPERATIVE_MATRIX_GET_COORDINATE_EXT_MATRIX,
                           OpTypeCooperativeMatrixKHR);
}

const Inst *val_expect_callback(Validator *v, uint32_t index, const Inst *result, uint32_t arity)
{
    const Inst *function = val_operand(v, v->inst, index);
    const Inst *type = val_operand(v, function, FUNCTION_TYPE);

    val_require(
        v, function->opcode == OpFunction && function->type == result && type->count == arity + 1,
        NULL, "%s needs a function of %u parameters that returns %s, but %s is not one",
        val_spell_opcode(v->inst), arity, val_spell_type(v, result), val_spell_id(v, function));
    return type;
}

void val_check_cooperative_reduce(Validator *v, const Inst *inst)
{
    const Inst *from = val_type_at(v, COOPERATIVE_MATRIX_REDUCE_EXT_MATRIX), *to = inst->type;
    uint32_t reduce = inst->words[COOPERATIVE_MATRIX_REDUCE_EXT_REDUCE];
    bool fits =
        !differ(v, from, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE, to, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE);
    uint64_t before, after;

    val_require(
        v, !(reduce & CooperativeMatrixReduce2x2Mask) || reduce == CooperativeMatrixReduce2x2Mask,
        NULL, "a 2x2 reduction cannot be by Row or Column as well");
    expect_use(v, COOPERATIVE_MATRIX_REDUCE_EXT_MATRIX, CooperativeMatrixUseMatrixAccumulatorKHR);
    expect_use(v, RESULT_TYPE_INDEX, CooperativeMatrixUseMatrixAccumulatorKHR);
    for (uint32_t side = TYPE_COOPERATIVE_MATRIX_KHR_ROWS;
         side <= TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS; side++) {
        uint32_t keeping = side == TYPE_COOPERATIVE_MATRIX_KHR_ROWS
                               ? CooperativeMatrixReduceRowMask
                               : CooperativeMatrixReduceColumnMask;
        if (ir_int_value(parameter(v, from, side), &before) &&
            ir_int_value(parameter(v, to, side), &after))
            fits &= reduce == CooperativeMatrixReduce2x2Mask ? after * 2 == before
                                                             : reduce != keeping || after == before;
    }
    val_require(v, fits, NULL, "this reduction of %s cannot give %s", val_spell_type(v, from),
                val_spell_type(v, to));

    const Inst *component = type_scalar(v->module, to);
    const Inst *combine =
        val_expect_callback(v, COOPERATIVE_MATRIX_REDUCE_EXT_COMBINE_FUNC, component, 2);
    val_require(v,
                val_parameter_type(v, combine, 0) == component &&
                    val_parameter_type(v, combine, 1) == component,
                NULL, "the CombineFunc of %s must take two components", val_spell_opcode(inst));
}

/* The function takes a row, a column, the element and then the further operands. */
void val_check_per_element(Validator *v, const Inst *inst)
{
    enum { ROW, COLUMN, ELEMENT, FIRST_EXTRA };
    const uint32_t extras = COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT_OPERANDS;

    val_expect_type_opcode(v, RESULT_TYPE_INDEX, OpTypeCooperativeMatrixKHR);
    val_expect_type(v, COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT_MATRIX, inst->type);

    const Inst *type =
        val_expect_callback(v, COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT_FUNC,
                            type_scalar(v->module, inst->type), FIRST_EXTRA + inst->count - extras);
    val_require(v,
                type_is(val_parameter_type(v, type, ROW), I32) &&
                    type_is(val_parameter_type(v, type, COLUMN), I32) &&
                    val_parameter_type(v, type, ELEMENT) == type_scalar(v->module, inst->type),
                NULL, "the Func of %s must first take two 32-bit integers and a component",
                val_spell_opcode(inst));
    for (uint32_t index = extras; index < inst->count; index++) {
        const Inst *given = val_type_at(v, index);
        const Inst *wanted = val_parameter_type(v, type, FIRST_EXTRA + index - extras);
        /* Of a further matrix, the function takes one element too. */
        if (wanted != given && !(type_is(given, COOP) && wanted == type_scalar(v->module, given)))
            val_fail_type(v, index, NULL, val_spell_type(v, wanted));
    }
}

static void expect_lanes(Validator *v, uint32_t vector_index, uint32_t count_index)
{
    uint32_t lanes = type_lanes(v->module, val_type_at(v, vector_index));
    uint64_t count;

    if (ir_int_value(val_operand(v, v->inst, count_index), &count) && lanes && lanes != count)
        val_fail_type(v, vector_index, NULL,
                      arena_printf(v->arena, "a vector of %u components, as %s says",
                                   (uint32_t)count, val_spell_operand(v->inst, count_index)));
}

void val_check_vector_product(Validator *v, const Inst *inst)
{
    bool has_bias = inst->opcode == OpCooperativeVectorMatrixMulAddNV;
    uint32_t m =
        has_bias ? COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV_M : COOPERATIVE_VECTOR_MATRIX_MUL_NV_M;
    uint32_t k =
        has_bias ? COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV_K : COOPERATIVE_VECTOR_MATRIX_MUL_NV_K;
    uint64_t interpretation;

    val_expect_array_pointer(v, COOPERATIVE_VECTOR_MATRIX_MUL_NV_MATRIX);
    if (has_bias)
        val_expect_array_pointer(v, COOPERATIVE_VECTOR_MATRIX_MUL_ADD_NV_BIAS);
    if (!type_is(inst->type, T_INT | T_32) && !type_is(inst->type, T_FLOAT | T_16 | T_32))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "of 32-bit integers, or 16- or 32-bit floats");
    expect_lanes(v, RESULT_TYPE_INDEX, m);
    if (ir_int_value(val_operand(v, inst, COOPERATIVE_VECTOR_MATRIX_MUL_NV_INPUT_INTERPRETATION),
                     &interpretation) &&
        interpretation != ComponentTypeSignedInt8PackedNV &&
        interpretation != ComponentTypeUnsignedInt8PackedNV)
        expect_lanes(v, COOPERATIVE_VECTOR_MATRIX_MUL_NV_INPUT, k);
}

void val_check_matrix_length(Validator *v, const Inst *inst)
{
    val_expect_opcode(v, COOPERATIVE_MATRIX_LENGTH_KHR_TYPE,
                      inst->opcode == OpCooperativeMatrixLengthKHR ? OpTypeCooperativeMatrixKHR
                                                                   : OpTypeCooperativeMatrixNV);
}
