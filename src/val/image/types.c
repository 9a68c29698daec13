/* Image types, and what instructions require of them. */
#include "val/image/image.h"

void val_expect_dim(Validator *v, const Image *image, unsigned dims, const char *vuid,
                    const char *what)
{
    val_require(v, image_is(image, dims), vuid, "%s cannot be used with an image whose Dim is %s",
                what ? what : val_spell_opcode(v->inst), enumerant_name(KindDim, image->dim));
}

void val_expect_samples(Validator *v, const Image *image, bool multisampled, const char *what)
{
    val_require(v, image->multisampled == multisampled, NULL, "%s needs an image that is %s",
                what ? what : val_spell_opcode(v->inst),
                multisampled ? "multisampled" : "not multisampled");
}

void val_expect_sampled_type(Validator *v, const Image *image, const Inst *texel)
{
    val_require(v, type_scalar(v->module, texel) == image->sampled_type, NULL,
                "the image's sampled type is %s, but the texel is %s",
                val_spell_type(v, image->sampled_type), val_spell_type(v, texel));
}

/* The scalar that a format's components are read as. */
TypeClass val_format_class(ImageFormat format)
{
    if (format == ImageFormatR64i || format == ImageFormatR64ui)
        return T_64 | (format == ImageFormatR64i ? T_SIGNED : T_UNSIGNED);
    if (format >= ImageFormatRgba32ui)
        return T_32 | T_UNSIGNED;
    if (format >= ImageFormatRgba32i)
        return T_32 | T_SIGNED;
    return format == ImageFormatUnknown ? 0 : T_32 | T_FLOAT;
}

static void expect_at_most(Validator *v, const char *name, uint32_t value, uint32_t most)
{
    val_require(v, value <= most, NULL, "the %s of an image must be at most %u, but is %u", name,
                most, value);
}

static void check_attachment(Validator *v, const Image *image)
{
    const char *vuid = image->dim == DimSubpassData ? STANDALONE("OpTypeImage-06214") : NULL;
    const char *dim = enumerant_name(KindDim, image->dim);

    val_require(v, image->sampled == SAMPLED_STORAGE, vuid, "the Sampled of a %s image must be 2",
                dim);
    val_require(v, image->format == ImageFormatUnknown, NULL,
                "the format of a %s image must be Unknown", dim);
    if (v->is_vulkan || image->dim == DimTileImageDataEXT)
        val_require(v, !image->arrayed, vuid, "a %s image cannot be arrayed", dim);
    if (image->dim == DimTileImageDataEXT) {
        val_require(v, !image->depth, NULL, "the Depth of a %s image must be 0", dim);
        val_require(v, image->sampled_type->opcode != OpTypeVoid, NULL,
                    "a %s image needs a sampled type", dim);
    }
}

static void check_vulkan_image(Validator *v, const Image *image)
{
    const Inst *scalar = image->sampled_type;
    TypeClass of_format = val_format_class(image->format);

    /* Signedness is a matter for each access, which may override it. */
    if (of_format & T_INT)
        of_format |= T_INT;
    val_require(v, image->sampled != SAMPLED_UNKNOWN, STANDALONE("OpTypeImage-04657"),
                "the Sampled of an image must be 1 (sampled) or 2 (storage), not 0");
    val_require(v, image->dim != DimRect, STANDALONE("OpTypeImage-09638"),
                "Vulkan has no Rect images");
    val_require(v, type_is(scalar, of_format), STANDALONE("Image-04965"),
                "the format %s needs a sampled type that is %s, not %s",
                enumerant_name(KindImageFormat, image->format),
                val_spell_class(v, of_format | T_SCALAR), val_spell_type(v, scalar));
}

static void check_opencl_image(Validator *v, const Image *image)
{
    val_require(v, image->sampled_type->opcode == OpTypeVoid, NULL,
                "the sampled type of an OpenCL image must be void");
    val_require(v, !image->arrayed || image_is(image, DIM_1D | DIM_2D), NULL,
                "only 1D and 2D images can be arrayed in OpenCL");
    val_require(v, !image->multisampled, NULL, "OpenCL has no multisampled images");
    val_require(v, image->sampled == SAMPLED_UNKNOWN, NULL,
                "the Sampled of an OpenCL image must be 0");
    val_require(v, image->has_access, NULL, "an OpenCL image needs an access qualifier");
}

void val_check_image_type(Validator *v, const Inst *type)
{
    const Image operands = val_image(v, type), *image = &operands;
    const Inst *scalar = image->sampled_type;

    if (v->is_vulkan)
        val_require(v,
                    type_is(scalar, T_NUMBER | T_SCALAR | T_32) ||
                        type_is(scalar, T_INT | T_SCALAR | T_64),
                    STANDALONE("OpTypeImage-04656"),
                    "the sampled type must be a 32-bit float or a 32- or 64-bit integer, but is %s",
                    val_spell_type(v, scalar));
    val_require(v, scalar->opcode == OpTypeVoid || type_is(scalar, T_NUMBER | T_SCALAR), NULL,
                "the sampled type must be a scalar number or void, but is %s",
                val_spell_type(v, scalar));
    expect_at_most(v, "Depth", image->depth, 2);
    expect_at_most(v, "Arrayed", image->arrayed, 1);
    expect_at_most(v, "MS", image->multisampled, 1);
    expect_at_most(v, "Sampled", image->sampled, SAMPLED_STORAGE);
    if (image_is(image, DIM_SUBPASS | DIM_TILE))
        check_attachment(v, image);
    else if (image->multisampled && image->sampled == SAMPLED_STORAGE)
        val_require(v, val_has(v, CapabilityStorageImageMultisample), NULL,
                    "a multisampled storage image needs the StorageImageMultisample capability");
    if (v->is_vulkan)
        check_vulkan_image(v, image);
    if (v->is_opencl)
        check_opencl_image(v, image);
}

void val_check_sampled_image_type(Validator *v, const Inst *type)
{
    Image image = val_image(v, type);

    val_require(v, image.type->opcode == OpTypeImage, NULL,
                "a sampled image type needs an image type, not %s", val_spell_type(v, image.type));
    val_require(v, image.sampled != SAMPLED_STORAGE, STANDALONE("OpTypeImage-04657"),
                "a sampled image cannot be made of a storage image, whose Sampled is 2");
    val_require(v, image.dim != DimBuffer || v->module->version < SPIRV_VERSION(1, 6), NULL,
                "from SPIR-V 1.6, a sampled image cannot be made of a Buffer image");
}
