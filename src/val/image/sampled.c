/* Sampled images: making one, who may consume it, and the textures of QCOM image processing. */
#include "val/image/image.h"

void val_check_sampled_image(Validator *v, const Inst *inst)
{
    Image result = val_image(v, inst->type);
    Image image = val_image(v, val_expect_type_opcode(v, SAMPLED_IMAGE_IMAGE, OpTypeImage));

    val_require(v, image.sampled != SAMPLED_STORAGE, STANDALONE("OpTypeSampledImage-06671"),
                "a storage image cannot be sampled");
    val_require(v,
                image.sampled_type == result.sampled_type && image.dim == result.dim &&
                    image.arrayed == result.arrayed && image.multisampled == result.multisampled &&
                    image.sampled == result.sampled && image.format == result.format &&
                    ir_word(image.type, TYPE_IMAGE_ACCESS_QUALIFIER) ==
                        ir_word(result.type, TYPE_IMAGE_ACCESS_QUALIFIER) &&
                    image.has_access == result.has_access,
                NULL,
                "the image is %s, but the result is made of %s, and only their Depth may differ",
                val_spell_type(v, image.type), val_spell_type(v, result.type));
}

void val_check_image_of_sampled(Validator *v, const Inst *inst)
{
    const Inst *type = val_expect_type_opcode(v, IMAGE_SAMPLED_IMAGE, OpTypeSampledImage);

    val_expect_type(v, RESULT_TYPE_INDEX, val_image(v, type).type);
    val_check_ordinary_texture(v, val_operand(v, inst, IMAGE_SAMPLED_IMAGE));
}

static bool is_image_processing(Opcode opcode)
{
    return (opcode >= OpImageSampleWeightedQCOM && opcode <= OpImageBlockMatchSADQCOM) ||
           (opcode >= OpImageBlockMatchWindowSSDQCOM && opcode <= OpImageBlockMatchGatherSADQCOM);
}

static bool takes_sampled_image(const Validator *v, Opcode opcode)
{
    switch (opcode) {
    case OpImage:
    case OpImageQueryLod:
    case OpImageSampleFootprintNV:
    case OpCopyObject: return true;
    case OpStore:
    case OpConvertSampledImageToUNV: return val_has(v, CapabilityBindlessTextureNV);
    default: return val_texel_access_kind(opcode) & TEXEL_FILTERED || is_image_processing(opcode);
    }
}

void val_check_sampled_image_use(Validator *v, const Inst *sampled_image)
{
    if (v->inst->opcode == OpPhi && v->options->before_hlsl_legalization)
        return;
    val_require(v, sampled_image->block == v->inst->block, NULL,
                "%s comes from OpSampledImage, so it can be used only in the block that makes it",
                val_spell_id(v, sampled_image));
    if (!takes_sampled_image(v, v->inst->opcode)) /* where phis are allowed, they can hide this */
        (v->options->before_hlsl_legalization ? val_fail_latent : val_fail)(
            v, NULL, "%s cannot take %s, which comes from OpSampledImage",
            val_spell_opcode(v->inst), val_spell_id(v, sampled_image));
}

/* The variable that the image or the sampler of a value was loaded from, or `none`. */
static const Inst *loaded_from(const Validator *v, const Inst *value, uint32_t part)
{
    if (value->opcode == OpSampledImage)
        value = val_operand(v, value, part);
    return ir_def(v->module, value->opcode == OpLoad ? ir_word(value, LOAD_POINTER) : 0);
}

static void expect_decorated(Validator *v, uint32_t index, uint32_t part, Decoration decoration)
{
    val_require(v,
                val_decoration(v, loaded_from(v, val_operand(v, v->inst, index), part), decoration),
                NULL, "the %s of %s must be loaded from a variable that is decorated %s",
                val_spell_operand(v->inst, index), val_spell_opcode(v->inst),
                enumerant_name(KindDecoration, decoration));
}

void val_check_image_processing(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpImageSampleWeightedQCOM) {
        expect_decorated(v, IMAGE_SAMPLE_WEIGHTED_QCOM_WEIGHTS, SAMPLED_IMAGE_IMAGE,
                         DecorationWeightTextureQCOM);
        return;
    }
    expect_decorated(v, IMAGE_BLOCK_MATCH_SSDQCOM_TARGET, SAMPLED_IMAGE_IMAGE,
                     DecorationBlockMatchTextureQCOM);
    expect_decorated(v, IMAGE_BLOCK_MATCH_SSDQCOM_REFERENCE, SAMPLED_IMAGE_IMAGE,
                     DecorationBlockMatchTextureQCOM);
    if (inst->opcode == OpImageBlockMatchWindowSSDQCOM ||
        inst->opcode == OpImageBlockMatchWindowSADQCOM) {
        expect_decorated(v, IMAGE_BLOCK_MATCH_SSDQCOM_TARGET, SAMPLED_IMAGE_SAMPLER,
                         DecorationBlockMatchSamplerQCOM);
        expect_decorated(v, IMAGE_BLOCK_MATCH_SSDQCOM_REFERENCE, SAMPLED_IMAGE_SAMPLER,
                         DecorationBlockMatchSamplerQCOM);
    }
}

void val_check_ordinary_texture(Validator *v, const Inst *image)
{
    if (!val_has(v, CapabilityTextureSampleWeightedQCOM) &&
        !val_has(v, CapabilityTextureBlockMatchQCOM) &&
        !val_has(v, CapabilityTextureBlockMatch2QCOM))
        return;

    const Inst *texture = loaded_from(v, image, SAMPLED_IMAGE_IMAGE);
    if (val_decoration(v, texture, DecorationWeightTextureQCOM) ||
        val_decoration(v, texture, DecorationBlockMatchTextureQCOM) ||
        val_decoration(v, loaded_from(v, image, SAMPLED_IMAGE_SAMPLER),
                       DecorationBlockMatchSamplerQCOM))
        val_fail_latent(v, NULL, "%s is decorated for QCOM image processing, so %s cannot use it",
                        val_spell_id(v, image), val_spell_opcode(v->inst));
}
