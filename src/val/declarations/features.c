/* What a module declares at its start: capabilities, extensions and its memory
 * model, and which of them each environment allows. */
#include "val/declarations/declarations.h"

enum { NEVER = 0xFF };

/* A run of capabilities, and the first version of an API that takes them with no extension. */
typedef struct {
    uint16_t first, last;
    uint8_t vulkan, opencl;
} CoreCapabilities;

static const CoreCapabilities core_capabilities[] = {
    {CapabilityMatrix, CapabilityTessellation, 10, NEVER},
    {CapabilityAddresses, CapabilityFloat16Buffer, NEVER, 12},
    {CapabilityFloat16, CapabilityInt64, 10, 12},
    {CapabilityInt64Atomics, CapabilityInt64Atomics, 10, NEVER},
    {CapabilityImageBasic, CapabilityImageBasic, NEVER, 12},
    {CapabilityPipes, CapabilityDeviceEnqueue, NEVER, 20},
    {CapabilityInt16, CapabilityInt16, 10, 12},
    {CapabilityTessellationPointSize, CapabilitySampleRateShading, 10, NEVER},
    {CapabilityGenericPointer, CapabilityGenericPointer, NEVER, 20},
    {CapabilityInt8, CapabilityInt8, 10, 12},
    {CapabilityInputAttachment, CapabilityMultiViewport, 10, NEVER},
    {CapabilitySubgroupDispatch, CapabilitySubgroupDispatch, NEVER, 22},
    {CapabilityPipeStorage, CapabilityPipeStorage, NEVER, 22},
    {CapabilityGroupNonUniform, CapabilityGroupNonUniformQuad, 11, NEVER},
    {CapabilityShaderLayer, CapabilityShaderViewportIndex, 12, NEVER},
    {CapabilityDrawParameters, CapabilityDrawParameters, 11, NEVER},
    {CapabilityStorageBuffer16BitAccess, CapabilityVariablePointers, 11, NEVER},
    {CapabilityStorageBuffer8BitAccess, CapabilityRoundingModeRTZ, 12, NEVER},
    {CapabilityShaderNonUniform, CapabilityStorageTexelBufferArrayNonUniformIndexing, 12, NEVER},
    {CapabilityVulkanMemoryModel, CapabilityPhysicalStorageBufferAddresses, 12, NEVER},
    {CapabilityDemoteToHelperInvocation, CapabilityDemoteToHelperInvocation, 13, NEVER},
    {CapabilityDotProductInputAll, CapabilityDotProduct, 13, NEVER},
};

/* Extensions that were written against a later version than 1.0, which is given by its minor. */
/* QCOM_image_processing3 asks for 1.4 too, but glslang writes it in 1.0 and spirv-val agrees. */
static const uint8_t extension_versions[EXTENSION_COUNT] = {
    [KHR_vulkan_memory_model] = 3,
    [QCOM_cooperative_matrix_conversion] = 3,
    [KHR_workgroup_memory_explicit_layout] = 4,
    [EXT_mesh_shader] = 4,
    [EXT_shader_invocation_reorder] = 4,
    [NV_shader_invocation_reorder] = 4,
    [NV_cluster_acceleration_structure] = 4,
    [NV_linear_swept_spheres] = 4,
    [QCOM_image_processing] = 4,
    [QCOM_image_processing2] = 4,
    [KHR_opacity_micromap] = 4,
};

static uint32_t first_api_version(const Validator *v, Capability capability)
{
    for (size_t i = 0; i < COUNT_OF(core_capabilities); i++) {
        const CoreCapabilities *row = &core_capabilities[i];
        if (capability >= row->first && capability <= row->last)
            return v->is_vulkan ? row->vulkan : row->opencl;
    }
    return NEVER;
}

static bool opencl_images_bring(const Validator *v, Capability capability)
{
    switch (capability) {
    case CapabilityLiteralSampler:
    case CapabilitySampled1D:
    case CapabilityImage1D:
    case CapabilitySampledBuffer:
    case CapabilityImageBuffer: return true;
    case CapabilityImageReadWrite: return v->environment->api_version >= 20;
    default: return false;
    }
}

/* VK_KHR_spirv_1_4 requires VK_KHR_shader_float_controls, whose capabilities are core in 1.4. */
static bool spirv_1_4_brings(const Validator *v, Capability capability)
{
    return v->environment->spirv_version >= SPIRV_VERSION(1, 4) &&
           capability >= CapabilityDenormPreserve && capability <= CapabilityRoundingModeRTZ;
}

static bool environment_allows(Validator *v, Capability capability)
{
    const EnumerantInfo *info = enumerant_info(KindCapability, capability);

    if (!v->is_vulkan && !v->is_opencl)
        return true;
    if (capability == CapabilityInt64 && v->environment->is_embedded)
        return false;
    return first_api_version(v, capability) <= v->environment->api_version ||
           val_has_extension_for(v, &grammar_requirements[info->requirement]) ||
           (v->is_vulkan && spirv_1_4_brings(v, capability)) ||
           (v->is_opencl && val_has(v, CapabilityImageBasic) && opencl_images_bring(v, capability));
}

void val_check_capability(Validator *v, const Inst *inst)
{
    Capability capability = inst->words[inst->count - 1];

    val_require(v, environment_allows(v, capability), NULL,
                "%s does not have the capability %s, and no declared extension brings it",
                v->environment->name, enumerant_name(KindCapability, capability));
    if (capability == CapabilityCooperativeMatrixKHR && val_has(v, CapabilityShader))
        val_require(v, val_has(v, CapabilityVulkanMemoryModel), NULL,
                    "in a shader, CooperativeMatrixKHR needs the capability VulkanMemoryModel");
}

void val_check_extension(Validator *v, const Inst *inst)
{
    uint32_t name_index = inst->opcode == OpConditionalExtensionINTEL
                              ? CONDITIONAL_EXTENSION_INTEL_NAME
                              : EXTENSION_NAME;
    uint32_t extension = 0;

    if (extension_by_name(ir_string(inst, name_index), &extension))
        val_require(v, v->module->version >= SPIRV_VERSION(1, extension_versions[extension]), NULL,
                    "the extension %s needs SPIR-V 1.%u", extension_name(extension),
                    extension_versions[extension]);
}

static void require_single(Validator *v, const Inst *inst)
{
    val_require(v, inst == ir_first_in_section(v->module, inst->section), NULL,
                "a module may have only one %s", val_spell_opcode(inst));
}

void val_check_memory_model(Validator *v, const Inst *inst)
{
    AddressingModel addressing = inst->words[MEMORY_MODEL_ADDRESSING_MODEL];
    MemoryModel memory = inst->words[MEMORY_MODEL_MEMORY_MODEL];
    bool is_physical =
        addressing == AddressingModelPhysical32 || addressing == AddressingModelPhysical64;

    require_single(v, inst);
    val_require(v, memory == MemoryModelVulkan || !val_has(v, CapabilityVulkanMemoryModel), NULL,
                "with the capability VulkanMemoryModel the memory model must be Vulkan, but is %s",
                enumerant_name(KindMemoryModel, memory));
    val_require(v, !v->is_vulkan || !is_physical, STANDALONE("None-04635"),
                "in Vulkan the addressing model must be Logical or PhysicalStorageBuffer64");
    val_require(v, !v->is_opencl || (is_physical && memory == MemoryModelOpenCL), NULL,
                "OpenCL needs Physical32 or Physical64 addressing, and the OpenCL memory model");
}

void val_check_sampler_addressing(Validator *v, const Inst *inst)
{
    uint32_t width = inst->words[SAMPLER_IMAGE_ADDRESSING_MODE_NV_BIT_WIDTH];

    require_single(v, inst);
    val_require(v, width == 32 || width == 64, NULL,
                "bindless handles must be 32 or 64 bits wide, not %u", width);
}

static bool has_section(const Validator *v, Section section)
{
    return !ir_is_none(ir_first_in_section(v->module, section));
}

void val_check_required_sections(Validator *v)
{
    val_require(v, has_section(v, SECTION_MEMORY_MODEL), NULL, "the module has no OpMemoryModel");
    val_require(
        v, has_section(v, SECTION_SAMPLER_ADDRESSING) || !val_has(v, CapabilityBindlessTextureNV),
        NULL, "the capability BindlessTextureNV needs an OpSamplerImageAddressingModeNV");
    val_require(v,
                has_section(v, SECTION_ENTRY_POINTS) || val_has(v, CapabilityLinkage) ||
                    val_has(v, CapabilityGraphARM),
                NULL, "the module has no OpEntryPoint, and is no library: that needs Linkage");
}
