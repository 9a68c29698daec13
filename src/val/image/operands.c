/* Image operands: which instructions and images each suits, and the types of its arguments. */
#include "val/code/code.h"
#include "val/image/image.h"

enum {
    ANY_ACCESS = TEXEL_FILTERED | TEXEL_DIRECT,
    ANY_DIM = DIMS_ADDRESSABLE | DIM_SUBPASS | DIM_TILE,
    NOT_CUBE = ANY_DIM & ~DIM_CUBE,
    OFFSET_OPERANDS = ImageOperandsOffsetMask | ImageOperandsConstOffsetMask |
                      ImageOperandsConstOffsetsMask | ImageOperandsOffsetsMask,
    GATHERED_TEXELS = 4,
};

/* Those that take arguments, in the order that these come. */
static const struct {
    uint32_t bit;
    uint16_t accesses;
    uint8_t dims;
    uint8_t arguments;
} image_operands[] = {
    {ImageOperandsBiasMask, TEXEL_IMPLICIT_LOD, DIMS_MIPMAPPED, 1},
    {ImageOperandsLodMask, TEXEL_EXPLICIT_LOD | TEXEL_FETCH, DIMS_MIPMAPPED, 1},
    {ImageOperandsGradMask, TEXEL_EXPLICIT_LOD, ANY_DIM, 2},
    {ImageOperandsConstOffsetMask, ANY_ACCESS, NOT_CUBE, 1},
    {ImageOperandsOffsetMask, ANY_ACCESS, NOT_CUBE, 1},
    {ImageOperandsConstOffsetsMask, TEXEL_GATHER, NOT_CUBE, 1},
    {ImageOperandsSampleMask, TEXEL_DIRECT, ANY_DIM, 1},
    {ImageOperandsMinLodMask, TEXEL_SAMPLE, DIMS_MIPMAPPED, 1},
    {ImageOperandsMakeTexelAvailableMask, TEXEL_WRITE, ANY_DIM, 1},
    {ImageOperandsMakeTexelVisibleMask, TEXEL_READ, ANY_DIM, 1},
    {ImageOperandsOffsetsMask, ANY_ACCESS, ANY_DIM, 1},
};

typedef struct {
    const TexelAccess *access;
    uint32_t mask, bit;
    uint32_t index; /* of its first argument */
} Operand;

static const char *spell_bit(uint32_t bit)
{
    return enumerant_name(KindImageOperands, bit);
}

static bool is_allowed_by_extension(const Validator *v, unsigned kind, uint32_t bit)
{
    if (kind & TEXEL_STORAGE)
        return bit == ImageOperandsLodMask && val_has(v, CapabilityImageReadWriteLodAMD);
    return kind & TEXEL_GATHER && !(kind & TEXEL_DREF) &&
           bit & (ImageOperandsLodMask | ImageOperandsBiasMask) &&
           val_has(v, CapabilityImageGatherBiasLodAMD);
}

static void expect_argument(Validator *v, const Operand *operand, uint32_t index, TypeClass wanted)
{
    const Inst *type = val_type_at(v, index);

    val_require(v, type_is(type, wanted), NULL, "the %s image operand must be %s, but is %s",
                spell_bit(operand->bit), val_spell_class(v, wanted), val_spell_type(v, type));
}

/* One component for each of the image's axes. */
static void expect_per_axis(Validator *v, const Operand *operand, uint32_t index,
                            TypeClass component)
{
    static const TypeClass shapes[] = {0, T_SCALAR, T_VEC2, T_VEC3};

    expect_argument(v, operand, index,
                    component | T_32 | shapes[image_axes(&operand->access->image)]);
}

static void expect_constant(Validator *v, const Operand *operand)
{
    const Inst *argument = val_operand(v, v->inst, operand->index);

    val_require(v, opcode_is(argument->opcode, FAMILY_CONSTANT), NULL,
                "the %s image operand must be a constant, but comes from %s",
                spell_bit(operand->bit), val_spell_opcode(argument));
}

static void check_offset(Validator *v, const Operand *operand)
{
    expect_per_axis(v, operand, operand->index, T_INT);
    if (operand->bit == ImageOperandsConstOffsetMask) {
        expect_constant(v, operand);
        val_require(v, !v->is_opencl, NULL, "OpenCL has no ConstOffset image operand");
    } else if (v->is_vulkan && !(operand->access->kind & TEXEL_GATHER) &&
               !v->options->allow_offset_texture_operand && !v->options->before_hlsl_legalization) {
        val_fail_without(v, "--allow-offset-texture-operand", RUNTIME("Offset-10213"),
                         "only a gather can have the Offset image operand: %s needs ConstOffset",
                         val_spell_opcode(v->inst));
    }
}

static void check_gather_offsets(Validator *v, const Operand *operand)
{
    const Inst *type = val_type_at(v, operand->index);

    val_require(
        v,
        type->opcode == OpTypeArray && type_element_count(v->module, type) == GATHERED_TEXELS &&
            type_is(type_element(v->module, type, 0), T_INT | T_32 | T_VEC2),
        NULL,
        "the ConstOffsets image operand must be an array of four 32-bit integer pairs, but is %s",
        val_spell_type(v, type));
    expect_constant(v, operand);
}

static void check_level(Validator *v, const Operand *operand)
{
    unsigned kind = operand->access->kind;
    bool has_gradient = operand->mask & ImageOperandsGradMask;

    expect_argument(v, operand, operand->index,
                    T_SCALAR | T_32 | (kind & TEXEL_DIRECT ? T_INT : T_FLOAT));
    val_expect_samples(v, &operand->access->image, false, "a level of detail");
    if (operand->bit == ImageOperandsLodMask)
        val_require(v, !has_gradient, NULL, "the Lod and Grad image operands exclude each other");
    else if (operand->bit == ImageOperandsMinLodMask)
        val_require(v, kind & TEXEL_IMPLICIT_LOD || has_gradient, NULL,
                    "with an explicit level of detail, the MinLod image operand needs Grad");
}

static void check_arguments(Validator *v, const Operand *operand)
{
    switch (operand->bit) {
    case ImageOperandsBiasMask:
    case ImageOperandsLodMask:
    case ImageOperandsMinLodMask: check_level(v, operand); break;
    case ImageOperandsGradMask:
        expect_per_axis(v, operand, operand->index, T_FLOAT);
        expect_per_axis(v, operand, operand->index + 1, T_FLOAT);
        break;
    case ImageOperandsConstOffsetMask:
    case ImageOperandsOffsetMask: check_offset(v, operand); break;
    case ImageOperandsConstOffsetsMask: check_gather_offsets(v, operand); break;
    case ImageOperandsSampleMask:
        val_expect_samples(v, &operand->access->image, true, "the Sample image operand");
        expect_argument(v, operand, operand->index, I32);
        break;
    case ImageOperandsMakeTexelAvailableMask:
    case ImageOperandsMakeTexelVisibleMask:
        val_require(v, operand->mask & ImageOperandsNonPrivateTexelMask, NULL,
                    "%s needs NonPrivateTexel as well", spell_bit(operand->bit));
        val_expect_memory_scope(v, operand->index);
        break;
    default: break;
    }
}

static void check_signedness(Validator *v, const TexelAccess *access, uint32_t mask)
{
    TypeClass of_format = val_format_class(access->image.format) & T_INT;
    TypeClass of_access = access->image.sampled_type->traits & T_INT;

    if (mask & (ImageOperandsSignExtendMask | ImageOperandsZeroExtendMask) &&
        !(access->kind & TEXEL_WRITE))
        val_require(v, type_is(access->texel, T_INT), NULL,
                    "SignExtend and ZeroExtend need a texel of integers, not %s",
                    val_spell_type(v, access->texel));
    if (mask & ImageOperandsZeroExtendMask) {
        of_access = T_UNSIGNED;
        val_require(v, !type_is(v->inst->type, T_SIGNED), NULL,
                    "ZeroExtend needs an unsigned texel, not %s", val_spell_type(v, access->texel));
    }
    if (mask & ImageOperandsSignExtendMask)
        of_access = T_SIGNED;
    val_require(v, !v->is_vulkan || !of_format || of_format == of_access, STANDALONE("Image-04965"),
                "the access is %s, but the image's format is %s",
                of_access == T_SIGNED ? "signed" : "unsigned",
                enumerant_name(KindImageFormat, access->image.format));
}

void val_check_image_operands(Validator *v, const TexelAccess *access, uint32_t index)
{
    Operand operand = {access, ir_word(v->inst, index), 0, index + 1};
    uint32_t offsets = operand.mask & OFFSET_OPERANDS;

    val_require(v, !access->image.multisampled || operand.mask & ImageOperandsSampleMask, NULL,
                "%s on a multisampled image needs the Sample image operand",
                val_spell_opcode(v->inst));
    val_require(
        v, !(offsets & (offsets - 1)), NULL,
        "the Offset, ConstOffset, Offsets and ConstOffsets image operands exclude each other");
    val_require(v, !v->is_opencl || !(access->kind & TEXEL_WRITE) || index >= v->inst->count, NULL,
                "OpImageWrite takes no image operands in OpenCL");
    for (size_t row = 0; row < COUNT_OF(image_operands) && operand.index < v->inst->count; row++) {
        operand.bit = image_operands[row].bit;
        if (!(operand.mask & operand.bit))
            continue;
        val_require(v,
                    access->kind & image_operands[row].accesses ||
                        is_allowed_by_extension(v, access->kind, operand.bit),
                    NULL, "%s cannot have the %s image operand", val_spell_opcode(v->inst),
                    spell_bit(operand.bit));
        if (!image_is(&access->image, image_operands[row].dims))
            val_expect_dim(v, &access->image, image_operands[row].dims, NULL,
                           spell_bit(operand.bit));
        check_arguments(v, &operand);
        operand.index += image_operands[row].arguments;
    }
    check_signedness(v, access, operand.mask);
    if (v->is_vulkan && (offsets & ~(uint32_t)ImageOperandsOffsetsMask) &&
        access->image.sampled != SAMPLED_TEXTURE)
        val_warn(v, v->inst, STANDALONE("Offset-04865"),
                 "the %s image operand is for images whose Sampled is 1", spell_bit(offsets));
}
