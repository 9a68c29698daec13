/* GLSL.std.450. */
#include "val/extended/extended.h"

enum { SHORT_FLOATS = FLOATS | T_16 | T_32 };

static const Expectation signatures[][4] = {
    [GlslRound] = {FLOATS, SAME},
    [GlslRoundEven] = {FLOATS, SAME},
    [GlslTrunc] = {FLOATS, SAME},
    [GlslFAbs] = {FLOATS, SAME},
    [GlslFSign] = {FLOATS, SAME},
    [GlslFloor] = {FLOATS, SAME},
    [GlslCeil] = {FLOATS, SAME},
    [GlslFract] = {FLOATS, SAME},
    [GlslSqrt] = {FLOATS, SAME},
    [GlslInverseSqrt] = {FLOATS, SAME},
    [GlslNormalize] = {FLOATS, SAME},
    [GlslFMin] = {FLOATS, SAME, SAME},
    [GlslFMax] = {FLOATS, SAME, SAME},
    [GlslNMin] = {FLOATS, SAME, SAME},
    [GlslNMax] = {FLOATS, SAME, SAME},
    [GlslStep] = {FLOATS, SAME, SAME},
    [GlslReflect] = {FLOATS, SAME, SAME},
    [GlslFClamp] = {FLOATS, SAME, SAME, SAME},
    [GlslNClamp] = {FLOATS, SAME, SAME, SAME},
    [GlslFMix] = {FLOATS, SAME, SAME, SAME},
    [GlslSmoothStep] = {FLOATS, SAME, SAME, SAME},
    [GlslFma] = {FLOATS, SAME, SAME, SAME},
    [GlslFaceForward] = {FLOATS, SAME, SAME, SAME},
    [GlslRadians] = {SHORT_FLOATS, SAME},
    [GlslDegrees] = {SHORT_FLOATS, SAME},
    [GlslSin] = {SHORT_FLOATS, SAME},
    [GlslCos] = {SHORT_FLOATS, SAME},
    [GlslTan] = {SHORT_FLOATS, SAME},
    [GlslAsin] = {SHORT_FLOATS, SAME},
    [GlslAcos] = {SHORT_FLOATS, SAME},
    [GlslAtan] = {SHORT_FLOATS, SAME},
    [GlslSinh] = {SHORT_FLOATS, SAME},
    [GlslCosh] = {SHORT_FLOATS, SAME},
    [GlslTanh] = {SHORT_FLOATS, SAME},
    [GlslAsinh] = {SHORT_FLOATS, SAME},
    [GlslAcosh] = {SHORT_FLOATS, SAME},
    [GlslAtanh] = {SHORT_FLOATS, SAME},
    [GlslExp] = {SHORT_FLOATS, SAME},
    [GlslLog] = {SHORT_FLOATS, SAME},
    [GlslExp2] = {SHORT_FLOATS, SAME},
    [GlslLog2] = {SHORT_FLOATS, SAME},
    [GlslAtan2] = {SHORT_FLOATS, SAME, SAME},
    [GlslPow] = {SHORT_FLOATS, SAME, SAME},
    [GlslSAbs] = {INTS, LIKE_INTS},
    [GlslSSign] = {INTS, LIKE_INTS},
    [GlslFindILsb] = {INTS, LIKE_INTS},
    [GlslFindSMsb] = {INTS | T_32, LIKE_INTS},
    [GlslFindUMsb] = {INTS | T_32, LIKE_INTS},
    [GlslUMin] = {INTS, LIKE_INTS, LIKE_INTS},
    [GlslSMin] = {INTS, LIKE_INTS, LIKE_INTS},
    [GlslUMax] = {INTS, LIKE_INTS, LIKE_INTS},
    [GlslSMax] = {INTS, LIKE_INTS, LIKE_INTS},
    [GlslUClamp] = {INTS, LIKE_INTS, LIKE_INTS, LIKE_INTS},
    [GlslSClamp] = {INTS, LIKE_INTS, LIKE_INTS, LIKE_INTS},
    [GlslDeterminant] = {FLOAT, T_MATRIX | SAME_COMPONENT},
    [GlslMatrixInverse] = {T_IEEE_FLOAT | T_MATRIX, SAME},
    [GlslModf] = {FLOATS, SAME, POINTER},
    [GlslFrexp] = {FLOATS, SAME, POINTER},
    [GlslModfStruct] = {STRUCT, FLOATS},
    [GlslFrexpStruct] = {STRUCT, FLOATS},
    [GlslLdexp] = {FLOATS, SAME, T_INT | SAME_SHAPE},
    [GlslPackSnorm4x8] = {I32, F32_VEC4},
    [GlslPackUnorm4x8] = {I32, F32_VEC4},
    [GlslPackSnorm2x16] = {I32, F32_VEC2},
    [GlslPackUnorm2x16] = {I32, F32_VEC2},
    [GlslPackHalf2x16] = {I32, F32_VEC2},
    [GlslPackDouble2x32] = {FLOAT | T_64, T_INT | T_32 | T_VEC2},
    [GlslUnpackSnorm4x8] = {F32_VEC4, I32},
    [GlslUnpackUnorm4x8] = {F32_VEC4, I32},
    [GlslUnpackSnorm2x16] = {F32_VEC2, I32},
    [GlslUnpackUnorm2x16] = {F32_VEC2, I32},
    [GlslUnpackHalf2x16] = {F32_VEC2, I32},
    [GlslUnpackDouble2x32] = {T_INT | T_32 | T_VEC2, FLOAT | T_64},
    [GlslLength] = {FLOAT, LANES | SAME_COMPONENT},
    [GlslDistance] = {FLOAT, LANES | SAME_COMPONENT, SAME_SHAPE | SAME_COMPONENT | AS_PREVIOUS},
    [GlslCross] = {T_IEEE_FLOAT | T_VEC3, SAME, SAME},
    [GlslRefract] = {FLOATS, SAME, SAME, FLOAT},
    [GlslInterpolateAtCentroid] = {SHORT_FLOATS},
    [GlslInterpolateAtSample] = {SHORT_FLOATS, ANY, I32},
    [GlslInterpolateAtOffset] = {SHORT_FLOATS, ANY, T_IEEE_FLOAT | T_16 | T_32 | T_VEC2},
};

static void expect_square(Validator *v)
{
    const Inst *matrix = val_type_at(v, GLSL_DETERMINANT_X);

    if (matrix->words[TYPE_MATRIX_COLUMN_COUNT] !=
        type_lanes(v->module, val_operand(v, matrix, TYPE_MATRIX_COLUMN_TYPE)))
        val_fail_type(v, GLSL_DETERMINANT_X, NULL, "a square matrix");
}

/* Whether a type can hold the second result: the whole part in Modf, the exponent in Frexp. */
static bool holds_second_result(const Validator *v, const Inst *type, bool is_exponent)
{
    const Inst *argument = val_type_at(v, GLSL_MODF_X);

    if (!is_exponent)
        return type == argument;
    return type_is(type, ir_has_extension(v->module, AMD_gpu_shader_int16) ? INTS | T_16 | T_32
                                                                           : INTS | T_32) &&
           val_same_shape(v, type, argument);
}

static void check_result_pointer(Validator *v, bool is_exponent)
{
    const Inst *pointer = val_type_at(v, GLSL_MODF_I);

    if (pointer->opcode == OpTypePointer &&
        !holds_second_result(v, type_pointee(v->module, pointer), is_exponent))
        val_fail_type(v, GLSL_MODF_I, NULL,
                      is_exponent ? "a pointer to a 32-bit integer for each component of x"
                                  : "a pointer to the result type");
}

static void check_result_struct(Validator *v, const Inst *pair, bool is_exponent)
{
    if (pair->count != 2 ||
        type_element(v->module, pair, 0) != val_type_at(v, GLSL_MODF_STRUCT_X) ||
        !holds_second_result(v, type_element(v->module, pair, 1), is_exponent))
        val_fail_type(v, RESULT_TYPE_INDEX, NULL,
                      is_exponent ? "a struct of the type of x and as many 32-bit integers"
                                  : "a struct of two members of the type of x");
}

static void check_interpolation(Validator *v, const Inst *inst)
{
    const Inst *interpolant = val_operand(v, inst, GLSL_INTERPOLATE_AT_OFFSET_INTERPOLANT);

    if (!ir_has_extension(v->module, AMD_gpu_shader_half_float)) {
        val_expect_class(v, RESULT_TYPE_INDEX, FLOATS | T_32, NULL);
        if (inst->words[EXT_INST_INSTRUCTION] == GlslInterpolateAtOffset)
            val_expect_class(v, GLSL_INTERPOLATE_AT_OFFSET_OFFSET, F32_VEC2, NULL);
    }
    /* HLSL compilers pass the value, and leave it to legalization to find the pointer. */
    if (v->options->awaits_legalization && interpolant->type == inst->type)
        return;
    if (v->options->before_hlsl_legalization && interpolant->opcode == OpLoad)
        interpolant = val_operand(v, interpolant, LOAD_POINTER);
    if (type_pointee(v->module, interpolant->type) != inst->type ||
        type_storage_class(interpolant->type) != StorageClassInput)
        val_fail_type(v, GLSL_INTERPOLATE_AT_OFFSET_INTERPOLANT, NULL,
                      "a pointer to the result type in Input storage");
    val_expect_stages(v, STAGE_FRAGMENT, NULL, NULL);
}

void val_glsl_rules(Validator *v, const Inst *inst)
{
    uint32_t number = inst->words[EXT_INST_INSTRUCTION];

    if (number < COUNT_OF(signatures))
        val_check_signature(v, signatures[number], COUNT_OF(signatures[number]),
                            EXT_INST_OPERAND_1);
    switch (number) {
    case GlslDeterminant:
    case GlslMatrixInverse: expect_square(v); break;
    case GlslModf:
    case GlslFrexp: check_result_pointer(v, number == GlslFrexp); break;
    case GlslModfStruct:
    case GlslFrexpStruct: check_result_struct(v, inst->type, number == GlslFrexpStruct); break;
    case GlslInterpolateAtCentroid:
    case GlslInterpolateAtSample:
    case GlslInterpolateAtOffset: check_interpolation(v, inst); break;
    case GlslIMix: val_fail(v, NULL, "IMix is reserved, and must not be used");
    default: break;
    }
}
