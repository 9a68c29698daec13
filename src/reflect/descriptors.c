/* What a descriptor set layout must say of a resource. */
#include "reflect/reflector.h"

static const char *type_of_image(Module *module, const Inst *variable, const Inst *image)
{
    bool is_storage = ir_word(image, TYPE_IMAGE_SAMPLED) == SAMPLED_STORAGE;

    if (ir_word(image, TYPE_IMAGE_DIM) == DimSubpassData)
        return "INPUT_ATTACHMENT";
    if (ir_word(image, TYPE_IMAGE_DIM) == DimBuffer)
        return is_storage ? "STORAGE_TEXEL_BUFFER" : "UNIFORM_TEXEL_BUFFER";
    if (ir_decoration(module, variable, DecorationWeightTextureQCOM))
        return "SAMPLE_WEIGHT_IMAGE_QCOM";
    if (ir_decoration(module, variable, DecorationBlockMatchTextureQCOM))
        return "BLOCK_MATCH_IMAGE_QCOM";
    return is_storage ? "STORAGE_IMAGE" : "SAMPLED_IMAGE";
}

static const char *type_of_handle(Module *module, const Inst *variable, const Inst *handle)
{
    const Inst *image = ir_operand(module, handle, TYPE_SAMPLED_IMAGE_TYPE);

    switch (handle->opcode) {
    case OpTypeImage: return type_of_image(module, variable, handle);
    case OpTypeSampler: return "SAMPLER";
    case OpTypeSampledImage:
        return ir_word(image, TYPE_IMAGE_DIM) == DimBuffer ? type_of_image(module, variable, image)
                                                           : "COMBINED_IMAGE_SAMPLER";
    case OpTypeAccelerationStructureKHR:
        return ir_has_capability(module, CapabilityRayTracingNV) ? "ACCELERATION_STRUCTURE_NV"
                                                                 : "ACCELERATION_STRUCTURE_KHR";
    case OpTypeTensorARM: return "TENSOR_ARM";
    default: return NULL;
    }
}

/* The end of a VkDescriptorType's name; null if the variable takes no descriptor. */
static const char *descriptor_type(Module *module, const Inst *variable, const Inst *base)
{
    if (ir_decoration(module, variable, DecorationBuiltIn))
        return NULL;
    switch (type_storage_class(variable->type)) {
    case StorageClassStorageBuffer: return "STORAGE_BUFFER";
    case StorageClassUniform:
        return ir_decoration(module, base, DecorationBufferBlock) ? "STORAGE_BUFFER"
                                                                  : "UNIFORM_BUFFER";
    case StorageClassUniformConstant:
    case StorageClassTileAttachmentQCOM: return type_of_handle(module, variable, base);
    default: return NULL;
    }
}

/* A runtime array has none. False if that is not known. */
static bool count_descriptors(const Reflector *r, const Inst *type, uint64_t *count)
{
    for (*count = 1; type_is_array(type); type = reflect_element_type(r, type)) {
        const ConstantValue *length =
            constant_default(r->defaults, ir_operand(r->module, type, TYPE_ARRAY_LENGTH));
        if (type->opcode == OpTypeArray && !length->is_known)
            return false;
        *count *= length->bits;
        if (length->bits > UINT32_MAX || *count > UINT32_MAX)
            return false;
    }
    return true;
}

void reflect_descriptor(Reflector *r, const Inst *variable)
{
    const Inst *data = ir_variable_data_type(r->module, variable);
    const char *type = descriptor_type(r->module, variable, reflect_base_type(r, data));
    uint64_t count = 0;

    if (!type)
        return;
    text_printf(json_item(&r->json, "descriptor_type"), "\"VK_DESCRIPTOR_TYPE_%s\"", type);
    if (count_descriptors(r, data, &count))
        json_number(&r->json, "descriptor_count", count);
}
