/* Scope and memory semantics operands, and what Vulkan and its memory model ask of them. */
#include "val/code/code.h"

enum {
    ACQUIRES = MemorySemanticsAcquireMask | MemorySemanticsAcquireReleaseMask,
    RELEASES = MemorySemanticsReleaseMask | MemorySemanticsAcquireReleaseMask,
    SEQUENTIAL = MemorySemanticsSequentiallyConsistentMask,
    ORDERS = ACQUIRES | RELEASES | SEQUENTIAL,
    VULKAN_STORAGE = MemorySemanticsUniformMemoryMask | MemorySemanticsWorkgroupMemoryMask |
                     MemorySemanticsImageMemoryMask | MemorySemanticsOutputMemoryMask,
    NEED_VULKAN_MODEL = MemorySemanticsOutputMemoryMask | MemorySemanticsMakeAvailableMask |
                        MemorySemanticsMakeVisibleMask | MemorySemanticsVolatileMask,
    STAGES_WITH_WORKGROUP_SCOPE = STAGES_WITH_WORKGROUPS | STAGE_TESS_CONTROL,
};

/* Returns whether the value is known. A shader must fix it, except that cooperative matrices let a
 * scope be specialized, and the NV ones semantics too. */
static bool expect_setting(Validator *v, uint32_t index, bool is_scope, uint64_t *value)
{
    val_expect_class(v, index, I32, NULL);
    if (ir_int_value(val_operand(v, v->inst, index), value))
        return true;
    if (val_has(v, CapabilityShader)) {
        val_expect_constant(v, index, NULL);
        if (!val_has(v, CapabilityCooperativeMatrixNV) &&
            !(is_scope && val_has(v, CapabilityCooperativeMatrixKHR)))
            val_fail_operand(v, index, NULL, "an OpConstant in a shader");
    }
    return false;
}

bool val_expect_scope(Validator *v, uint32_t index, Scope *scope)
{
    uint64_t value;

    if (!expect_setting(v, index, true, &value))
        return false;
    val_require(v, enumerant_info(KindScope, (uint32_t)value), NULL,
                "the %s of %s must be a scope, but is %u", val_spell_operand(v->inst, index),
                val_spell_opcode(v->inst), (uint32_t)value);
    *scope = (Scope)value;
    return true;
}

static COLD _Noreturn void fail_scope(Validator *v, const char *vuid, const char *kind, Scope found,
                                      const char *expected)
{
    val_fail(v, vuid, "the %s scope of %s must be %s, but is %s", kind, val_spell_opcode(v->inst),
             expected, enumerant_name(KindScope, found));
}

static bool is_split_barrier(Opcode opcode)
{
    return opcode == OpControlBarrierArriveEXT || opcode == OpControlBarrierWaitEXT;
}

void val_expect_execution_scope(Validator *v, uint32_t index)
{
    Opcode opcode = v->inst->opcode;
    bool is_non_uniform = opcode_info(opcode)->opcode_class == ClassNonUniform ||
                          opcode == OpGroupNonUniformRotateKHR;
    Scope scope;

    if (is_split_barrier(opcode))
        val_expect_stages(v, STAGE_COMPUTE | STAGE_KERNEL, STANDALONE("SplitBarrierEXT-13552"),
                          NULL);
    if (!val_expect_scope(v, index, &scope) || scope == ScopeSubgroup)
        return;
    if (is_non_uniform && (v->is_vulkan || opcode != OpGroupNonUniformRotateKHR))
        fail_scope(v, STANDALONE("None-04642"), "execution", scope, "Subgroup");
    if ((v->is_vulkan || is_non_uniform) && scope != ScopeWorkgroup)
        fail_scope(v,
                   is_split_barrier(opcode) ? STANDALONE("OpControlBarrierArriveEXT-13553")
                                            : STANDALONE("None-04636"),
                   "execution", scope, "Workgroup or Subgroup");
    if (v->is_vulkan) {
        bool is_barrier = opcode == OpControlBarrier && (v->stages & ~(Stages)STAGE_CALLABLE);
        val_expect_stages(v, STAGES_WITH_WORKGROUP_SCOPE,
                          is_barrier ? STANDALONE("OpControlBarrier-04682")
                                     : STANDALONE("None-04637"),
                          "the Workgroup execution scope");
    }
}

static void check_vulkan_memory_scope(Validator *v, Scope scope)
{
    switch (scope) {
    case ScopeCrossDevice:
        fail_scope(v, STANDALONE("None-04638"), "memory", scope, "within one device");
    case ScopeSubgroup:
        val_require(v,
                    v->environment->api_version >= 11 || val_has(v, CapabilitySubgroupBallotKHR) ||
                        val_has(v, CapabilitySubgroupVoteKHR) ||
                        val_has(v, CapabilityGroupNonUniformPartitionedEXT),
                    STANDALONE("SubgroupVoteKHR-07951"),
                    "in Vulkan 1.0 the Subgroup memory scope needs the SubgroupBallotKHR or "
                    "SubgroupVoteKHR capability");
        break;
    case ScopeShaderCallKHR:
        val_expect_stages(v, STAGES_RAY_TRACING, STANDALONE("None-04640"),
                          "the ShaderCallKHR memory scope");
        break;
    case ScopeWorkgroup:
        val_expect_stages(v, STAGES_WITH_WORKGROUP_SCOPE, STANDALONE("None-07321"),
                          "the Workgroup memory scope");
        if (ir_memory_model(v->module) == MemoryModelGLSL450)
            val_expect_stages(v, STAGES_WITH_WORKGROUPS, STANDALONE("ExecutionModel-07320"),
                              "in the GLSL450 memory model, the Workgroup memory scope");
        break;
    default: break;
    }
}

void val_expect_memory_scope(Validator *v, uint32_t index)
{
    bool has_vulkan_model = val_has(v, CapabilityVulkanMemoryModel);
    Scope scope;

    if (!val_expect_scope(v, index, &scope))
        return;
    val_require(v, scope != ScopeQueueFamily || has_vulkan_model, NULL,
                "the QueueFamily memory scope needs the VulkanMemoryModel capability");
    val_require(v,
                scope != ScopeDevice || !has_vulkan_model ||
                    val_has(v, CapabilityVulkanMemoryModelDeviceScope),
                NULL,
                "in the Vulkan memory model, the Device memory scope needs the "
                "VulkanMemoryModelDeviceScope capability");
    if (v->is_vulkan)
        check_vulkan_memory_scope(v, scope);
}

typedef struct {
    Validator *v;
    uint32_t index, bits;
} Semantics;

static void require(Semantics semantics, bool holds, const char *vuid, const char *rule)
{
    Validator *v = semantics.v;

    val_require(v, holds, vuid, "the memory semantics of %s %s, but its %s is %#x",
                val_spell_opcode(v->inst), rule, val_spell_operand(v->inst, semantics.index),
                semantics.bits);
}

static void check_order(Semantics s, bool is_vulkan)
{
    Opcode opcode = s.v->inst->opcode;
    uint32_t order = s.bits & ORDERS;

    require(s, !(order & (order - 1)), STANDALONE("MemorySemantics-10865"),
            "must have at most one of Acquire, Release, AcquireRelease and SequentiallyConsistent");
    require(s, !is_vulkan || order != SEQUENTIAL, STANDALONE("MemorySemantics-10866"),
            "must not be SequentiallyConsistent in Vulkan or its memory model");
    if (opcode == OpAtomicStore || opcode == OpAtomicFlagClear)
        require(s, !(order & ACQUIRES), STANDALONE("MemorySemantics-10867"), "must not acquire");
    if (opcode == OpAtomicLoad)
        require(s, !(order & RELEASES), STANDALONE("MemorySemantics-10868"), "must not release");
    if (!is_vulkan)
        return;
    if (s.v->is_vulkan && opcode == OpControlBarrierArriveEXT)
        require(s, !(order & ACQUIRES), STANDALONE("MemorySemantics-13556"), "must not acquire");
    if (s.v->is_vulkan && opcode == OpControlBarrierWaitEXT)
        require(s, !(order & RELEASES), STANDALONE("MemorySemantics-13557"), "must not release");
    require(s, order || opcode != OpMemoryBarrier, STANDALONE("MemorySemantics-10869"),
            "must acquire or release");
    require(s, !order || (s.bits & VULKAN_STORAGE), STANDALONE("MemorySemantics-10870"),
            "must name UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory to order");
    require(s, order || !(s.bits & VULKAN_STORAGE), STANDALONE("MemorySemantics-10871"),
            "must acquire or release the storage that they name");
}

static void check_flags(Semantics s)
{
    require(s, !(s.bits & MemorySemanticsMakeAvailableMask) || (s.bits & RELEASES),
            STANDALONE("MemorySemantics-10872"), "must release in order to MakeAvailable");
    require(s, !(s.bits & MemorySemanticsMakeVisibleMask) || (s.bits & ACQUIRES),
            STANDALONE("MemorySemantics-10873"), "must acquire in order to MakeVisible");
    if (opcode_info(s.v->inst->opcode)->opcode_class != ClassAtomic)
        require(s, !(s.bits & MemorySemanticsVolatileMask), STANDALONE("MemorySemantics-13551"),
                "must not be Volatile, which is for atomics");
}

/* For a comparison that fails: it only reads, and may ask no more than one that succeeds. */
static void check_unequal(Semantics s, bool is_vulkan)
{
    uint64_t equal;

    require(s, !(s.bits & RELEASES), STANDALONE("UnequalMemorySemantics-10875"),
            "must not release when unequal");
    if (!ir_int_value(val_operand(s.v, s.v->inst, s.index - 1), &equal))
        return;

    uint32_t extra = s.bits & ~(uint32_t)equal;
    require(s, !(extra & SEQUENTIAL) && (!(s.bits & ACQUIRES) || (equal & ORDERS)),
            STANDALONE("UnequalMemorySemantics-10876"),
            "must not be stronger when unequal than when equal");
    if (is_vulkan)
        require(s, !(extra & VULKAN_STORAGE), STANDALONE("UnequalMemorySemantics-10877"),
                "must not name more storage when unequal than when equal");
    require(s, !(extra & MemorySemanticsMakeVisibleMask),
            STANDALONE("UnequalMemorySemantics-10878"),
            "must not MakeVisible when unequal unless they do when equal");
    require(s, !((s.bits ^ equal) & MemorySemanticsVolatileMask),
            STANDALONE("UnequalMemorySemantics-10879"),
            "must be Volatile both when equal and when unequal, or in neither case");
}

void val_expect_semantics(Validator *v, uint32_t index, uint32_t scope_index)
{
    bool has_vulkan_model = val_has(v, CapabilityVulkanMemoryModel);
    bool is_vulkan = v->is_vulkan || has_vulkan_model;
    uint64_t bits, scope;

    if (!expect_setting(v, index, false, &bits))
        return;

    Semantics s = {v, index, (uint32_t)bits};
    require(s, !(bits & MemorySemanticsUniformMemoryMask) || val_has(v, CapabilityShader), NULL,
            "need the Shader capability for UniformMemory");
    check_order(s, is_vulkan);
    require(s, !(bits & NEED_VULKAN_MODEL) || has_vulkan_model, NULL,
            "need the VulkanMemoryModel capability for OutputMemory, MakeAvailable, MakeVisible "
            "and Volatile");
    check_flags(s);
    if (index != scope_index + 1)
        check_unequal(s, is_vulkan);
    if (is_vulkan && ir_int_value(val_operand(v, v->inst, scope_index), &scope) &&
        scope == ScopeInvocation)
        require(s, !(bits & ORDERS), STANDALONE("None-04641"),
                "must be relaxed at Invocation scope");
}
