/* Instructions that reach texels: sampling, gathering, fetching, reading and writing. */
#include "val/code/code.h"
#include "val/image/image.h"

unsigned val_texel_access_kind(Opcode opcode)
{
    switch (opcode) {
    case OpImageSampleImplicitLod: return TEXEL_IMPLICIT_LOD;
    case OpImageSampleExplicitLod: return TEXEL_EXPLICIT_LOD;
    case OpImageSampleDrefImplicitLod: return TEXEL_IMPLICIT_LOD | TEXEL_DREF;
    case OpImageSampleDrefExplicitLod: return TEXEL_EXPLICIT_LOD | TEXEL_DREF;
    case OpImageSampleProjImplicitLod: return TEXEL_IMPLICIT_LOD | TEXEL_PROJ;
    case OpImageSampleProjExplicitLod: return TEXEL_EXPLICIT_LOD | TEXEL_PROJ;
    case OpImageSampleProjDrefImplicitLod: return TEXEL_IMPLICIT_LOD | TEXEL_PROJ | TEXEL_DREF;
    case OpImageSampleProjDrefExplicitLod: return TEXEL_EXPLICIT_LOD | TEXEL_PROJ | TEXEL_DREF;
    case OpImageGatherQCOM:
    case OpImageGather: return TEXEL_GATHER;
    case OpImageDrefGather: return TEXEL_GATHER | TEXEL_DREF;
    case OpImageFetch: return TEXEL_FETCH;
    case OpImageRead: return TEXEL_READ;
    case OpImageWrite: return TEXEL_WRITE;
    case OpImageSparseSampleImplicitLod: return TEXEL_SPARSE | TEXEL_IMPLICIT_LOD;
    case OpImageSparseSampleExplicitLod: return TEXEL_SPARSE | TEXEL_EXPLICIT_LOD;
    case OpImageSparseSampleDrefImplicitLod: return TEXEL_SPARSE | TEXEL_IMPLICIT_LOD | TEXEL_DREF;
    case OpImageSparseSampleDrefExplicitLod: return TEXEL_SPARSE | TEXEL_EXPLICIT_LOD | TEXEL_DREF;
    case OpImageSparseGather: return TEXEL_SPARSE | TEXEL_GATHER;
    case OpImageSparseDrefGather: return TEXEL_SPARSE | TEXEL_GATHER | TEXEL_DREF;
    case OpImageSparseFetch: return TEXEL_SPARSE | TEXEL_FETCH;
    case OpImageSparseRead: return TEXEL_SPARSE | TEXEL_READ;
    default: return 0;
    }
}

static const Inst *texel_type(Validator *v, unsigned kind)
{
    const Inst *result = v->inst->type;

    if (kind & TEXEL_WRITE)
        return val_type_at(v, IMAGE_WRITE_TEXEL);
    if (!(kind & TEXEL_SPARSE))
        return result;
    if (result->opcode != OpTypeStruct || result->count != 2 ||
        type_element(v->module, result, 0)->opcode != OpTypeInt)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL,
                      "a struct of an integer residency code and a texel");
    return type_element(v->module, result, 1);
}

static void expect_texel(Validator *v, const TexelAccess *access, TypeClass wanted,
                         const char *vuid)
{
    val_require(v, type_is(access->texel, wanted), vuid, "the texel of %s must be %s, but is %s",
                val_spell_opcode(v->inst), val_spell_class(v, wanted),
                val_spell_type(v, access->texel));
}

static void check_texel(Validator *v, const TexelAccess *access)
{
    unsigned kind = access->kind;

    if (kind & TEXEL_STORAGE)
        expect_texel(v, access, T_NUMBER | T_SCALAR | T_VECTOR, NULL);
    else
        expect_texel(v, access,
                     T_NUMBER | (kind & TEXEL_DREF && kind & TEXEL_SAMPLE ? T_SCALAR : T_VEC4),
                     NULL);
    if (kind & TEXEL_READ && v->is_vulkan)
        expect_texel(v, access, T_NUMBER | T_VEC4, STANDALONE("Result-04780"));
    if (kind & TEXEL_READ && v->is_opencl)
        expect_texel(v, access, access->image.depth ? T_FLOAT | T_SCALAR : T_NUMBER | T_VEC4, NULL);
    if (access->image.sampled_type->opcode != OpTypeVoid || kind & TEXEL_DREF)
        val_expect_sampled_type(v, &access->image, access->texel);
}

static void check_coordinate(Validator *v, const TexelAccess *access)
{
    const Image *image = &access->image;
    TypeClass component = access->kind & TEXEL_DIRECT ? T_INT : T_FLOAT;
    uint32_t needed = image_axes(image) + image->arrayed + !!(access->kind & TEXEL_PROJ);

    if ((access->kind & ~(unsigned)TEXEL_SPARSE) == TEXEL_EXPLICIT_LOD &&
        val_has(v, CapabilityKernel))
        component = T_NUMBER;
    if (access->kind & TEXEL_STORAGE)
        component = T_NUMBER;
    if (access->kind & TEXEL_STORAGE && image->dim == DimCube)
        needed = 3; /* the layer and the face share the third */

    const Inst *type =
        val_expect_class(v, IMAGE_READ_COORDINATE, component | T_SCALAR | T_VECTOR | T_32, NULL);
    val_require(v, type_lanes(v->module, type) >= needed, NULL,
                "the coordinate needs %u components, but is %s", needed, val_spell_type(v, type));
}

static void check_filtering(Validator *v, const TexelAccess *access)
{
    const Image *image = &access->image;
    const char *dref_vuid = STANDALONE("OpImage-04777");

    val_expect_samples(v, image, false, NULL);
    if (access->kind & TEXEL_PROJ) {
        val_expect_dim(v, image, DIM_1D | DIM_2D | DIM_3D | DIM_RECT, NULL, NULL);
        val_require(v, !image->arrayed, NULL,
                    "projective sampling needs an image that is not arrayed");
    }
    if (access->kind & TEXEL_DREF) {
        val_expect_class(v, IMAGE_DREF_GATHER_DREF, T_FLOAT | T_SCALAR | T_32, NULL);
        if (v->is_vulkan)
            val_expect_dim(v, image, ~(unsigned)DIM_3D, dref_vuid, NULL);
    } else if (access->kind & TEXEL_GATHER) {
        val_expect_class(v, IMAGE_GATHER_COMPONENT, I32, NULL);
        if (v->is_vulkan)
            val_expect_constant(v, IMAGE_GATHER_COMPONENT, STANDALONE("OpImageGather-04664"));
    }
    if (access->kind & TEXEL_GATHER)
        val_expect_dim(v, image, DIM_2D | DIM_CUBE | DIM_RECT, NULL, NULL);
    if (access->kind & TEXEL_IMPLICIT_LOD)
        val_expect_derivatives(v);
}

static void expect_capability_if(Validator *v, bool applies, Capability capability,
                                 const Image *image)
{
    if (applies)
        val_expect_capability(v, capability, image->type);
}

static bool is_zero_vector(const Validator *v, const Inst *constant)
{
    uint64_t value = 0;

    if (constant->opcode != OpConstantComposite)
        return constant->opcode == OpConstantNull;
    for (uint32_t i = 0; i < constant->count; i++)
        if (!ir_int_value(val_operand(v, constant, i), &value) || value)
            return false;
    return true;
}

static void check_storage(Validator *v, const TexelAccess *access)
{
    const Image *image = &access->image;

    val_expect_dim(v, image, DIMS_ADDRESSABLE | (access->kind == TEXEL_READ ? DIM_SUBPASS : 0),
                   NULL, NULL);
    val_require(v, image->sampled != SAMPLED_TEXTURE, NULL,
                "%s needs a storage image, but this one's Sampled is 1", val_spell_opcode(v->inst));
    if (image->sampled == SAMPLED_STORAGE) {
        expect_capability_if(v, image->dim == Dim1D, CapabilityImage1D, image);
        expect_capability_if(v, image->dim == DimRect, CapabilityImageRect, image);
        expect_capability_if(v, image->dim == DimBuffer, CapabilityImageBuffer, image);
        expect_capability_if(v, image->dim == DimCube && image->arrayed, CapabilityImageCubeArray,
                             image);
        expect_capability_if(v, image->multisampled && image->arrayed, CapabilityImageMSArray,
                             image);
    }
    if (image->dim == DimSubpassData) {
        val_expect_stages(v, STAGE_FRAGMENT, NULL, "reading a subpass input");
        val_require(
            v, !v->is_vulkan || is_zero_vector(v, val_operand(v, v->inst, IMAGE_READ_COORDINATE)),
            STANDALONE("SubpassData-04660"),
            "the coordinate of a subpass input must be the constant (0, 0)");
    } else {
        expect_capability_if(v, v->is_vulkan && image->format == ImageFormatUnknown,
                             access->kind & TEXEL_READ ? CapabilityStorageImageReadWithoutFormat
                                                       : CapabilityStorageImageWriteWithoutFormat,
                             image);
    }
}

static void check_gather_mode(Validator *v, const Image *image)
{
    uint64_t mode;

    val_expect_dim(v, image, DIM_2D | DIM_RECT, NULL, NULL);
    val_expect(v, IMAGE_GATHER_QCOM_MODE, I32 | CONSTANT, NULL);
    if (!ir_int_value(val_operand(v, v->inst, IMAGE_GATHER_QCOM_MODE), &mode))
        return;
    val_require(v, mode <= GatherModesGatherV2QCOM, NULL, "%u is no gather mode", (uint32_t)mode);
    val_expect_capability(v,
                          mode == GatherModesGather4x1QCOM ? CapabilityImageGatherLinearQCOM
                                                           : CapabilityImageGatherExtendedModesQCOM,
                          image->type);
}

void val_check_texel_access(Validator *v, const Inst *inst)
{
    unsigned kind = val_texel_access_kind(inst->opcode);
    const Inst *type = val_expect_type_opcode(
        v, IMAGE_READ_IMAGE, kind & TEXEL_FILTERED ? OpTypeSampledImage : OpTypeImage);
    TexelAccess access = {val_image(v, type), kind, texel_type(v, kind)};
    bool has_third = kind & (TEXEL_DREF | TEXEL_GATHER | TEXEL_WRITE);
    uint32_t operands = has_third ? IMAGE_GATHER_IMAGE_OPERANDS : IMAGE_READ_IMAGE_OPERANDS;

    check_texel(v, &access);
    if (kind & TEXEL_FILTERED) {
        check_filtering(v, &access);
    } else if (kind & TEXEL_STORAGE) {
        check_storage(v, &access);
    } else {
        val_expect_dim(v, &access.image, ~(unsigned)DIM_CUBE, NULL, NULL);
        val_require(v, access.image.sampled == SAMPLED_TEXTURE, NULL,
                    "%s needs an image whose Sampled is 1", val_spell_opcode(inst));
    }
    check_coordinate(v, &access);
    if (inst->opcode == OpImageGatherQCOM) {
        check_gather_mode(v, &access.image);
        operands = IMAGE_GATHER_QCOM_IMAGE_OPERANDS;
    }
    val_check_image_operands(v, &access, operands);
    val_check_ordinary_texture(v, val_operand(v, inst, IMAGE_READ_IMAGE));
}

void val_check_attachment_read(Validator *v, const Inst *inst)
{
    uint32_t sample = DEPTH_ATTACHMENT_READ_EXT_SAMPLE;

    if (inst->opcode == OpColorAttachmentReadEXT) {
        Image image = val_image(
            v, val_expect_type_opcode(v, COLOR_ATTACHMENT_READ_EXT_ATTACHMENT, OpTypeImage));
        val_expect_class(v, RESULT_TYPE_INDEX, T_NUMBER | T_SCALAR | T_VECTOR, NULL);
        val_expect_sampled_type(v, &image, inst->type);
        val_expect_dim(v, &image, DIM_TILE, NULL, NULL);
        sample = COLOR_ATTACHMENT_READ_EXT_SAMPLE;
    } else {
        val_expect_class(
            v, RESULT_TYPE_INDEX,
            T_SCALAR | T_32 | (inst->opcode == OpDepthAttachmentReadEXT ? T_FLOAT : T_INT), NULL);
    }
    if (sample < inst->count)
        val_expect_class(v, sample, I32, NULL);
}
