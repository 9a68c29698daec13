/* Spells types and image formats as GLSL does, which is what readers of the format expect. */
#include "reflect/reflector.h"

typedef struct {
    TypeClass members;
    char scalar[16];
    char prefix[8]; /* of its vectors and matrices */
    FPEncoding encoding;
} ScalarNames;

static const ScalarNames *scalar_names(const Inst *type)
{
    static const ScalarNames table[] = {
        {T_BOOL, "bool", "b"},
        {T_IEEE_FLOAT | T_16, "float16_t", "f16"},
        {T_IEEE_FLOAT | T_32, "float", ""},
        {T_IEEE_FLOAT | T_64, "double", "d"},
        {T_ENCODED_FLOAT, "bfloat16_t", "bf16", FPEncodingBFloat16KHR},
        {T_ENCODED_FLOAT, "floate4m3_t", "fe4m3", FPEncodingFloat8E4M3EXT},
        {T_ENCODED_FLOAT, "floate5m2_t", "fe5m2", FPEncodingFloat8E5M2EXT},
        {T_ENCODED_FLOAT, "floatue8m0_t", "fue8m0", FPEncodingFloat8UnsignedE8M0EXT},
        {T_ENCODED_FLOAT, "floatmxint8_t", "fmxint8", FPEncodingMXInt8EXT},
        {T_SIGNED | T_8, "int8_t", "i8"},
        {T_SIGNED | T_16, "int16_t", "i16"},
        {T_SIGNED | T_32, "int", "i"},
        {T_SIGNED | T_64, "int64_t", "i64"},
        {T_UNSIGNED | T_8, "uint8_t", "u8"},
        {T_UNSIGNED | T_16, "uint16_t", "u16"},
        {T_UNSIGNED | T_32, "uint", "u"},
        {T_UNSIGNED | T_64, "uint64_t", "u64"},
    };

    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (type_is(type, table[i].members) &&
            table[i].encoding == (type_is(type, T_ENCODED_FLOAT)
                                      ? ir_word(type, TYPE_FLOAT_FLOATING_POINT_ENCODING)
                                      : 0))
            return &table[i];
    return NULL;
}

static const char *image_name(const Reflector *r, const Inst *image, bool has_sampler)
{
    static const char dimensions[][8] = {
        [Dim1D] = "1D",     [Dim2D] = "2D",       [Dim3D] = "3D",
        [DimCube] = "Cube", [DimRect] = "2DRect", [DimBuffer] = "Buffer"};
    const Inst *texel = ir_operand(r->module, image, TYPE_IMAGE_SAMPLED_TYPE);
    const ScalarNames *names = type_is(texel, T_INT) ? scalar_names(texel) : NULL;
    uint32_t dim = ir_word(image, TYPE_IMAGE_DIM);
    const char *noun = "texture";

    if (dim == DimSubpassData)
        noun = "subpassInput";
    else if (dim == DimTileImageDataEXT)
        noun = "attachmentEXT";
    else if (!has_sampler && ir_word(image, TYPE_IMAGE_SAMPLED) == SAMPLED_STORAGE)
        noun = "image";
    else if (has_sampler || dim == DimBuffer)
        noun = "sampler";
    return arena_printf(r->scratch, "%s%s%s%s%s%s", names ? names->prefix : "", noun,
                        dim < COUNT_OF(dimensions) ? dimensions[dim] : "",
                        ir_word(image, TYPE_IMAGE_MS) ? "MS" : "",
                        ir_word(image, TYPE_IMAGE_ARRAYED) ? "Array" : "",
                        has_sampler && ir_word(image, TYPE_IMAGE_DEPTH) == 1 ? "Shadow" : "");
}

static const char *matrix_name(const Reflector *r, const Inst *matrix, const char *prefix)
{
    uint32_t columns = ir_word(matrix, TYPE_MATRIX_COLUMN_COUNT);
    uint32_t rows = type_lanes(r->module, type_element(r->module, matrix, 0));

    return columns == rows ? arena_printf(r->scratch, "%smat%u", prefix, columns)
                           : arena_printf(r->scratch, "%smat%ux%u", prefix, columns, rows);
}

const char *reflect_glsl_type(const Reflector *r, const Inst *type)
{
    const ScalarNames *names = scalar_names(type_scalar(r->module, type));

    if (names && type_is(type, T_SCALAR))
        return names->scalar;
    if (names && type->opcode == OpTypeVector)
        return arena_printf(r->scratch, "%svec%u", names->prefix, type_lanes(r->module, type));
    if (names && type->opcode == OpTypeMatrix)
        return matrix_name(r, type, names->prefix);

    switch (type->opcode) {
    case OpTypeVoid: return "void";
    case OpTypeSampler: return "sampler";
    case OpTypeImage: return image_name(r, type, false);
    case OpTypeSampledImage:
        return image_name(r, ir_operand(r->module, type, TYPE_SAMPLED_IMAGE_TYPE), true);
    case OpTypeAccelerationStructureKHR: return "accelerationStructureNV";
    case OpTypeRayQueryKHR: return "rayQueryEXT";
    default: return ir_is_none(type) ? "void" : opcode_name(type->opcode);
    }
}

/* Rgba16Snorm is rgba16_snorm, and so on. */
const char *reflect_glsl_format(const Reflector *r, ImageFormat format)
{
    if (format == ImageFormatUnknown || !enumerant_info(KindImageFormat, format))
        return NULL;
    Text text = text_create(r->scratch);
    for (const char *at = enumerant_name(KindImageFormat, format); *at; at++) {
        bool is_capital = *at >= 'A' && *at <= 'Z';
        if (text.length > 0 && (is_capital || (*at == 'a' && at[-1] == '0')))
            text_append_char(&text, '_');
        text_append_char(&text, is_capital ? (char)(*at - 'A' + 'a') : *at);
    }
    return text.chars;
}
