/* OpenCL.std. */
#include "val/extended/extended.h"

enum {
    SHORT_VECTOR = T_SCALAR | T_VEC2 | T_VEC3 | T_VEC4,
    NUMBER_VECTOR = T_INT | T_IEEE_FLOAT | VECTOR,
    WIDE_FLOAT = T_IEEE_FLOAT | T_32 | T_64,
    EXPONENTS = T_INT | T_32 | SAME_SHAPE,
};

/* Most of the set has one of two signatures: all floats, or all integers, of one type. */
static const Expectation on_floats[] = {FLOATS, SAME, SAME, SAME};
static const Expectation on_integers[] = {INTS, SAME, SAME, SAME};

static const Expectation exceptions[][4] = {
    [ClFract] = {FLOATS, SAME, POINTER},
    [ClModf] = {FLOATS, SAME, POINTER},
    [ClSincos] = {FLOATS, SAME, POINTER},
    [ClFrexp] = {FLOATS, SAME, POINTER},
    [ClLgammaR] = {FLOATS, SAME, POINTER},
    [ClRemquo] = {FLOATS, SAME, SAME, POINTER},
    [ClIlogb] = {INTS | T_32, FLOATS | SAME_SHAPE},
    [ClLdexp] = {FLOATS, SAME, EXPONENTS},
    [ClPown] = {FLOATS, SAME, EXPONENTS},
    [ClRootn] = {FLOATS, SAME, EXPONENTS},
    [ClNan] = {FLOATS, LIKE_INTS},
    [ClCross] = {T_IEEE_FLOAT | T_VEC3 | T_VEC4, SAME, SAME},
    [ClDistance] = {FLOAT, SHORT_VECTOR | SAME_COMPONENT, PREVIOUS},
    [ClFastDistance] = {FLOAT, SHORT_VECTOR | SAME_COMPONENT, PREVIOUS},
    [ClLength] = {FLOAT, SHORT_VECTOR | SAME_COMPONENT},
    [ClFastLength] = {FLOAT, SHORT_VECTOR | SAME_COMPONENT},
    [ClNormalize] = {T_IEEE_FLOAT | SHORT_VECTOR, SAME},
    [ClFastNormalize] = {T_IEEE_FLOAT | SHORT_VECTOR, SAME},
    [ClUUpsample] = {INTS | T_16 | T_32 | T_64, T_INT | SAME_SHAPE, PREVIOUS},
    [ClSUpsample] = {INTS | T_16 | T_32 | T_64, T_INT | SAME_SHAPE, PREVIOUS},
    [ClSMad24] = {INTS | T_32, SAME, SAME, SAME},
    [ClUMad24] = {INTS | T_32, SAME, SAME, SAME},
    [ClSMul24] = {INTS | T_32, SAME, SAME},
    [ClUMul24] = {INTS | T_32, SAME, SAME},
    [ClBitselect] = {NUMBERS, SAME, SAME, SAME},
    [ClSelect] = {NUMBERS, SAME, SAME, LIKE_INTS},
    [ClVloadn] = {NUMBER_VECTOR, SIZE_T, POINTER},
    [ClVloadHalf] = {FLOAT, SIZE_T, POINTER},
    [ClVloadHalfn] = {T_IEEE_FLOAT | VECTOR, SIZE_T, POINTER},
    [ClVloadaHalfn] = {T_IEEE_FLOAT | VECTOR, SIZE_T, POINTER},
    [ClVstoren] = {VOID, NUMBER_VECTOR, SIZE_T, POINTER},
    [ClVstoreHalf] = {VOID, WIDE_FLOAT | T_SCALAR, SIZE_T, POINTER},
    [ClVstoreHalfR] = {VOID, WIDE_FLOAT | T_SCALAR, SIZE_T, POINTER},
    [ClVstoreHalfn] = {VOID, WIDE_FLOAT | VECTOR, SIZE_T, POINTER},
    [ClVstoreHalfnR] = {VOID, WIDE_FLOAT | VECTOR, SIZE_T, POINTER},
    [ClVstoreaHalfn] = {VOID, WIDE_FLOAT | VECTOR, SIZE_T, POINTER},
    [ClVstoreaHalfnR] = {VOID, WIDE_FLOAT | VECTOR, SIZE_T, POINTER},
    [ClShuffle] = {NUMBER_VECTOR, VECTOR | SAME_COMPONENT, LIKE_INTS},
    [ClShuffle2] = {NUMBER_VECTOR, VECTOR | SAME_COMPONENT, PREVIOUS, LIKE_INTS},
    [ClPrintf] = {I32, POINTER},
    [ClPrefetch] = {VOID, POINTER, SIZE_T},
};

enum {
    GLOBAL = 1 << StorageClassCrossWorkgroup,
    READ_ONLY = 1 << StorageClassUniformConstant,
    WRITABLE =
        GLOBAL | 1 << StorageClassWorkgroup | 1 << StorageClassFunction | 1 << StorageClassGeneric,
    READABLE = WRITABLE | READ_ONLY,
};

/* Returns what the operand points to: `none` if it is untyped. */
static const Inst *expect_pointer_into(Validator *v, uint32_t index, uint32_t classes)
{
    const Inst *pointer = val_type_at(v, index);
    StorageClass storage = type_storage_class(pointer);

    val_require(v, storage <= StorageClassGeneric && (classes >> storage & 1), NULL,
                "the %s of %s must not point into %s storage", val_spell_operand(v->inst, index),
                val_spell_opcode(v->inst), val_spell_storage(storage));
    return type_pointee(v->module, pointer);
}

static void expect_pointer_to(Validator *v, uint32_t index, uint32_t classes, const Inst *wanted)
{
    const Inst *pointee = expect_pointer_into(v, index, classes);

    if (!ir_is_none(pointee) && pointee != wanted)
        val_fail_type(v, index, NULL,
                      arena_printf(v->arena, "a pointer to %s", val_spell_type(v, wanted)));
}

static const Inst *expect_pointer_to_class(Validator *v, uint32_t index, uint32_t classes,
                                           TypeClass wanted)
{
    const Inst *pointee = expect_pointer_into(v, index, classes);

    if (!ir_is_none(pointee) && !type_is(pointee, wanted))
        val_fail_type(v, index, NULL,
                      arena_printf(v->arena, "a pointer to %s", val_spell_class(v, wanted)));
    return pointee;
}

static void check_integer_output(Validator *v, const Inst *inst)
{
    uint32_t index = inst->count - 1U;
    const Inst *pointee = expect_pointer_to_class(v, index, WRITABLE, INTS | T_32);

    if (!ir_is_none(pointee) && !val_same_shape(v, pointee, inst->type))
        val_fail_type(v, index, NULL, "a pointer to as many components as the result has");
}

static void check_vector_load(Validator *v, const Inst *inst, bool is_of_halves)
{
    if (is_of_halves)
        expect_pointer_to_class(v, CL_VLOADN_P, READABLE, FLOAT | T_16);
    else
        expect_pointer_to(v, CL_VLOADN_P, READABLE, type_scalar(v->module, inst->type));
    if (inst->count > CL_VLOADN_N)
        val_require(v, inst->words[CL_VLOADN_N] == type_lanes(v->module, inst->type), NULL,
                    "%s loads %u components, but its result type is %s", val_spell_opcode(inst),
                    inst->words[CL_VLOADN_N], val_spell_type(v, inst->type));
}

/* The grammar has no number for this extension, since it adds no instruction or enumerant. */
static bool relaxes_formats(const Validator *v)
{
    ir_for_each_in_section (extension, v->module, SECTION_EXTENSIONS)
        if (strcmp(ir_string(extension, EXTENSION_NAME),
                   "SPV_EXT_relaxed_printf_string_address_space") == 0)
            return true;
    return false;
}

static void check_format(Validator *v)
{
    StorageClass storage = type_storage_class(val_type_at(v, CL_PRINTF_FORMAT));
    bool is_relaxed = storage != StorageClassUniformConstant && relaxes_formats(v);
    const Inst *text = expect_pointer_into(v, CL_PRINTF_FORMAT, is_relaxed ? READABLE : READ_ONLY);

    if (text->opcode == OpTypeArray)
        text = type_element(v->module, text, 0);
    if (!ir_is_none(text) && !type_is(text, INT | T_8))
        val_fail_type(v, CL_PRINTF_FORMAT, NULL, "a pointer to 8-bit integers");
}

static void expect_even_vector(Validator *v, uint32_t index)
{
    if (type_is(val_type_at(v, index), T_VEC3))
        val_fail_type(v, index, NULL, "a vector of 2, 4, 8 or 16 components");
}

static const Expectation *signature_of(uint32_t number)
{
    if (number < COUNT_OF(exceptions) && exceptions[number][0])
        return exceptions[number];
    return number < ClSAbs ? on_floats : on_integers;
}

void val_opencl_rules(Validator *v, const Inst *inst)
{
    uint32_t number = inst->words[EXT_INST_INSTRUCTION];

    if (inst->flags & INST_UNKNOWN)
        return;
    val_check_signature(v, signature_of(number), COUNT_OF(on_floats), EXT_INST_OPERAND_1);
    switch (number) {
    case ClFract:
    case ClModf:
    case ClSincos: expect_pointer_to(v, CL_FRACT_PTR, WRITABLE, inst->type); break;
    case ClFrexp:
    case ClLgammaR:
    case ClRemquo: check_integer_output(v, inst); break;
    case ClUUpsample:
    case ClSUpsample:
        if (type_width(v->module, val_type_at(v, CL_U_UPSAMPLE_HI)) * 2 !=
            type_width(v->module, inst->type))
            val_fail_type(v, CL_U_UPSAMPLE_HI, NULL, "half as wide as the result type");
        break;
    case ClVloadn:
    case ClVloadHalf:
    case ClVloadHalfn:
    case ClVloadaHalfn: check_vector_load(v, inst, number != ClVloadn); break;
    case ClVstoren:
        expect_pointer_to(v, CL_VSTOREN_P, WRITABLE,
                          type_scalar(v->module, val_type_at(v, CL_VSTOREN_DATA)));
        break;
    case ClVstoreHalf:
    case ClVstoreHalfR:
    case ClVstoreHalfn:
    case ClVstoreHalfnR:
    case ClVstoreaHalfn:
    case ClVstoreaHalfnR: expect_pointer_to_class(v, CL_VSTOREN_P, WRITABLE, FLOAT | T_16); break;
    case ClShuffle:
    case ClShuffle2:
        expect_even_vector(v, RESULT_TYPE_INDEX);
        expect_even_vector(v, CL_SHUFFLE_X);
        break;
    case ClPrintf: check_format(v); break;
    case ClPrefetch: expect_pointer_to_class(v, CL_PREFETCH_PTR, GLOBAL, NUMBERS); break;
    default: break;
    }
}
