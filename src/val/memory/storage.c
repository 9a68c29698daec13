/* What each storage class allows. */
#include "base/text.h"
#include "val/memory/memory.h"

enum {
    INVOCATION = STORAGE_BOOLEANS | STORAGE_INITIALIZED | STORAGE_LONG_VECTORS,
    BUFFER = STORAGE_LAID_OUT | STORAGE_LONG_VECTORS,
};

#define ONLY_IN(stages, vuid) .forbidden_stages = STAGES_ALL & ~(stages), .stages_vuid = vuid

const StorageInfo val_core_storage[] = {
    [StorageClassUniformConstant] = {STORAGE_BOOLEANS | STORAGE_READ_ONLY},
    [StorageClassInput] = {STORAGE_READ_ONLY, CapabilityStorageInputOutput16},
    [StorageClassUniform] = {BUFFER | STORAGE_NON_PRIVATE,
                             CapabilityUniformAndStorageBuffer16BitAccess,
                             CapabilityUniformAndStorageBuffer8BitAccess},
    [StorageClassOutput] = {STORAGE_INITIALIZED | STORAGE_VULKAN_STAGES,
                            CapabilityStorageInputOutput16,
                            ONLY_IN(~(STAGE_COMPUTE | STAGES_RAY_TRACING),
                                    STANDALONE("None-04644"))},
    [StorageClassWorkgroup] = {INVOCATION | STORAGE_NON_PRIVATE | STORAGE_VULKAN_STAGES,
                               CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR,
                               CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR,
                               ONLY_IN(STAGES_WITH_WORKGROUPS, STANDALONE("None-04645"))},
    [StorageClassCrossWorkgroup] = {STORAGE_BOOLEANS | STORAGE_NON_PRIVATE},
    [StorageClassPrivate] = {INVOCATION},
    [StorageClassFunction] = {INVOCATION},
    [StorageClassGeneric] = {STORAGE_NON_PRIVATE},
    [StorageClassPushConstant] = {BUFFER | STORAGE_READ_ONLY, CapabilityStoragePushConstant16,
                                  CapabilityStoragePushConstant8},
    [StorageClassAtomicCounter] = {0},
    [StorageClassImage] = {STORAGE_NON_PRIVATE},
    [StorageClassStorageBuffer] = {BUFFER | STORAGE_NON_PRIVATE, CapabilityStorageBuffer16BitAccess,
                                   CapabilityStorageBuffer8BitAccess},
};

static const struct {
    StorageClass storage;
    StorageInfo info;
} extension_classes[] = {
    {StorageClassPhysicalStorageBuffer,
     {BUFFER | STORAGE_NON_PRIVATE, CapabilityStorageBuffer16BitAccess,
      CapabilityStorageBuffer8BitAccess}},
    {StorageClassRayPayloadKHR,
     {STORAGE_BOOLEANS, ONLY_IN(STAGES_THAT_TRACE, STANDALONE("RayPayloadKHR-04698"))}},
    {StorageClassIncomingRayPayloadKHR,
     {STORAGE_BOOLEANS,
      ONLY_IN(STAGES_HIT | STAGE_MISS, STANDALONE("IncomingRayPayloadKHR-04699"))}},
    {StorageClassHitAttributeKHR,
     {STORAGE_BOOLEANS,
      ONLY_IN(STAGES_HIT | STAGE_INTERSECTION, STANDALONE("HitAttributeKHR-04701"))}},
    {StorageClassCallableDataKHR,
     {STORAGE_BOOLEANS,
      ONLY_IN(STAGES_THAT_TRACE | STAGE_CALLABLE, STANDALONE("CallableDataKHR-04704"))}},
    {StorageClassIncomingCallableDataKHR,
     {STORAGE_BOOLEANS, ONLY_IN(STAGE_CALLABLE, STANDALONE("IncomingCallableDataKHR-04705"))}},
    {StorageClassShaderRecordBufferKHR,
     {STORAGE_READ_ONLY | STORAGE_LAID_OUT | STORAGE_LONG_VECTORS,
      ONLY_IN(STAGES_RAY_TRACING, STANDALONE("ShaderRecordBufferKHR-07119"))}},
    {StorageClassHitObjectAttributeNV, {STORAGE_BOOLEANS, ONLY_IN(STAGES_THAT_TRACE, "")}},
    {StorageClassHitObjectAttributeEXT, {STORAGE_BOOLEANS, ONLY_IN(STAGES_THAT_TRACE, "")}},
    {StorageClassTaskPayloadWorkgroupEXT,
     {STORAGE_BOOLEANS, ONLY_IN(STAGE_TASK_EXT | STAGE_MESH_EXT, "")}},
    {StorageClassTileImageEXT,
     {STORAGE_VULKAN_STAGES, ONLY_IN(STAGE_FRAGMENT, STANDALONE("None-08720"))}},
    {StorageClassNodePayloadAMDX, {STORAGE_BOOLEANS}},
};

const StorageInfo *val_extension_storage(StorageClass storage)
{
    static const StorageInfo other = {0};

    for (size_t row = 0; row < COUNT_OF(extension_classes); row++)
        if (extension_classes[row].storage == storage)
            return &extension_classes[row].info;
    return &other;
}

void val_check_forbidden_stages(Validator *v, StorageClass storage)
{
    const StorageInfo *info = val_storage_info(storage);

    if (v->is_vulkan || !(info->flags & STORAGE_VULKAN_STAGES))
        val_expect_stages(
            v, STAGES_ALL & ~info->forbidden_stages,
            info->stages_vuid[0] ? info->stages_vuid : NULL,
            arena_printf(v->arena, "the %s storage class", val_spell_storage(storage)));
}
