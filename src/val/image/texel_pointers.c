/* Pointers to a texel, which atomics take. */
#include "val/code/code.h"
#include "val/image/image.h"

static bool is_half_vector(const Validator *v, const Inst *type, const Image *image)
{
    return val_has(v, CapabilityAtomicFloat16VectorNV) &&
           ((image->format == ImageFormatRg16f && type_is(type, T_FLOAT | T_16 | T_VEC2)) ||
            (image->format == ImageFormatRgba16f && type_is(type, T_FLOAT | T_16 | T_VEC4)));
}

static bool has_atomic_format(const Validator *v, const Image *image)
{
    switch (image->format) {
    case ImageFormatR32f:
    case ImageFormatR32i:
    case ImageFormatR32ui:
    case ImageFormatR64i:
    case ImageFormatR64ui: return true;
    case ImageFormatRg16f:
    case ImageFormatRgba16f: return val_has(v, CapabilityAtomicFloat16VectorNV);
    default: return false;
    }
}

static void check_texel_position(Validator *v, const Image *image, uint32_t coordinate)
{
    const Inst *type = val_expect_class(v, coordinate, T_INT | T_SCALAR | T_VECTOR | T_32, NULL);
    uint32_t needed = image->dim == DimCube ? 3 : image_axes(image) + image->arrayed;
    uint64_t sample = 0;

    val_expect_dim(v, image, image->arrayed ? DIM_1D | DIM_2D | DIM_CUBE : DIMS_ADDRESSABLE, NULL,
                   NULL);
    val_require(v, type_lanes(v->module, type) == needed, NULL,
                "the coordinate must have %u components, but is %s", needed,
                val_spell_type(v, type));
    val_expect_class(v, coordinate + 1, INT, NULL);
    val_require(v,
                image->multisampled ||
                    (ir_int_value(val_operand(v, v->inst, coordinate + 1), &sample) && !sample),
                NULL, "the sample must be the constant 0, since the image is not multisampled");
}

void val_check_texel_pointer(Validator *v, const Inst *inst)
{
    bool is_untyped = inst->opcode == OpUntypedImageTexelPointerEXT;
    uint32_t pointer =
        is_untyped ? UNTYPED_IMAGE_TEXEL_POINTER_EXT_IMAGE : IMAGE_TEXEL_POINTER_IMAGE;
    Opcode pointer_opcode = is_untyped ? OpTypeUntypedPointerKHR : OpTypePointer;
    const Inst *pointer_type = val_expect_type_opcode(v, pointer, pointer_opcode);
    const Inst *type = is_untyped ? val_operand(v, inst, UNTYPED_IMAGE_TEXEL_POINTER_EXT_IMAGE_TYPE)
                                  : type_pointee(v->module, pointer_type);
    const Inst *texel = type_pointee(v->module, inst->type);
    Image image = val_image(v, type);

    if (type_storage_class(val_expect_type_opcode(v, RESULT_TYPE_INDEX, pointer_opcode)) !=
        StorageClassImage)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a pointer into the Image storage class");
    val_require(v, type->opcode == OpTypeImage, NULL, "%s needs a pointer to an image, not to %s",
                val_spell_opcode(inst), val_spell_type(v, type));
    val_require(v, is_untyped || texel == image.sampled_type || is_half_vector(v, texel, &image),
                NULL, "the image's sampled type is %s, but the result points to %s",
                val_spell_type(v, image.sampled_type), val_spell_type(v, texel));
    check_texel_position(v, &image, pointer + 1);
    val_require(v, !v->is_vulkan || has_atomic_format(v, &image),
                is_untyped ? STANDALONE("OpUntypedImageTexelPointerEXT-11416")
                           : STANDALONE("OpImageTexelPointer-04658"),
                "atomics need an image of format R32f, R32i, R32ui, R64i or R64ui, not %s",
                enumerant_name(KindImageFormat, image.format));
}
