#include "ir/analysis/pipeline_needs.h"

#include "ir/decorations.h"
#include "ir/pointers.h"
#include "ir/types.h"

typedef enum {
    ALWAYS,
    IF_DECORATED, /* the variable, or a member of its block */
    IF_BUILT_IN,  /* likewise */
    IF_CAPABLE,   /* the module */
} Condition;

typedef struct {
    StorageClass storage;
    PipelineNeed need;
    Condition condition;
    uint32_t argument;
} Reason;

/* From Vulkan's chapters on shader interfaces, rasterization and geometry shading. */
static const Reason reasons[] = {
    /* The next stage, or an attachment, may expect it. */
    {StorageClassOutput, NEEDED_IF_LISTED},
    {StorageClassHitAttributeKHR, NEEDED_IF_LISTED},
    {StorageClassTaskPayloadWorkgroupEXT, NEEDED_IF_LISTED},
    {StorageClassNodePayloadAMDX, NEEDED_IF_LISTED},

    /* It is an output as well. */
    {StorageClassInput, NEEDED_IF_LISTED, IF_DECORATED, DecorationPassthroughNV},

    /* It turns on sample shading, or may turn off coarse shading. */
    {StorageClassInput, NEEDED_IF_LISTED, IF_DECORATED, DecorationSample},
    {StorageClassInput, NEEDED_IF_LISTED, IF_BUILT_IN, BuiltInSampleId},
    {StorageClassInput, NEEDED_IF_LISTED, IF_BUILT_IN, BuiltInSamplePosition},
    {StorageClassInput, NEEDED_IF_LISTED, IF_BUILT_IN, BuiltInSampleMask},

    /* Each shader that a call may reach must declare what it passes. */
    {StorageClassIncomingRayPayloadKHR, NEEDED_IF_DECLARED},
    {StorageClassIncomingCallableDataKHR, NEEDED_IF_DECLARED},

    /* NVIDIA's ray tracing passes these by their Location, with no use of their id. */
    {StorageClassRayPayloadKHR, NEEDED_IF_DECLARED, IF_CAPABLE, CapabilityRayTracingNV},
    {StorageClassCallableDataKHR, NEEDED_IF_DECLARED, IF_CAPABLE, CapabilityRayTracingNV},

    /* With or without a Binding: OpenGL's loose uniforms have none. */
    {StorageClassUniformConstant, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassUniform, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassStorageBuffer, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassPushConstant, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassShaderRecordBufferKHR, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassAtomicCounter, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassTileImageEXT, NEEDED_IF_PRESERVING_BINDINGS},
    {StorageClassTileAttachmentQCOM, NEEDED_IF_PRESERVING_BINDINGS},
};

static bool applies(Module *module, const Reason *reason, const Inst *target, uint32_t member)
{
    const Decor *built_in = NULL;

    switch (reason->condition) {
    case IF_DECORATED: return ir_member_decoration(module, target, member, reason->argument);
    case IF_BUILT_IN:
        built_in = ir_member_decoration(module, target, member, DecorationBuiltIn);
        return built_in && decor_word(built_in, 0) == reason->argument;
    case IF_CAPABLE: return ir_has_capability(module, reason->argument);
    default: return true;
    }
}

static PipelineNeed need_of(Module *module, const Inst *variable, const Inst *target,
                            uint32_t member)
{
    StorageClass storage = type_storage_class(variable->type);

    UNROLL_TABLE
    for (const Reason *reason = reasons; reason < reasons + COUNT_OF(reasons); reason++)
        if (reason->storage == storage && applies(module, reason, target, member))
            return reason->need;
    return NEEDED_IF_USED;
}

PipelineNeed ir_pipeline_need_of_member(Module *module, const Inst *variable, uint32_t member)
{
    return need_of(module, variable, ir_variable_block(module, variable), member);
}

PipelineNeed ir_pipeline_need(Module *module, const Inst *variable)
{
    PipelineNeed need = need_of(module, variable, variable, NO_MEMBER);

    if (need || type_storage_class(variable->type) != StorageClassInput)
        return need;

    const Inst *block = ir_variable_block(module, variable);
    for (uint32_t member = 0; !need && block->opcode == OpTypeStruct && member < block->count;
         member++)
        need = need_of(module, variable, block, member);
    return need ? need : need_of(module, variable, block, NO_MEMBER);
}
