#include "ir/operand_limits.h"

#include "ir/ir.h"

static bool fits_mesh_outputs(Module *module, ExecutionMode limit, uint64_t count)
{
    ir_for_each_in_section (mode, module, SECTION_EXECUTION_MODES)
        if (ir_word(mode, EXECUTION_MODE_MODE) == limit &&
            count > ir_word(mode, EXECUTION_MODE_PARAMETERS))
            return false;
    return true;
}

static bool is_plain_scope(const Inst *inst, uint64_t scope)
{
    bool is_for_subgroups = opcode_info(inst->opcode)->opcode_class == ClassNonUniform ||
                            inst->opcode == OpGroupNonUniformRotateKHR;

    return is_for_subgroups ? scope == ScopeSubgroup : scope <= ScopeInvocation;
}

static bool are_plain_semantics(const Module *module, const Inst *inst, uint32_t index,
                                uint64_t semantics)
{
    enum {
        STORAGE = MemorySemanticsSubgroupMemoryMask | MemorySemanticsWorkgroupMemoryMask |
                  MemorySemanticsCrossWorkgroupMemoryMask | MemorySemanticsImageMemoryMask,
    };
    bool compares =
        inst->opcode == OpAtomicCompareExchange || inst->opcode == OpAtomicCompareExchangeWeak;
    bool if_unequal = compares && index == ATOMIC_COMPARE_EXCHANGE_UNEQUAL;
    bool may_acquire = inst->opcode != OpAtomicStore && inst->opcode != OpAtomicFlagClear;
    bool may_release = inst->opcode != OpAtomicLoad && !if_unequal;
    uint64_t order = semantics & ~(uint64_t)STORAGE, if_equal = 0;

    if (order && if_unequal &&
        ir_int_value(ir_operand(module, inst, ATOMIC_COMPARE_EXCHANGE_EQUAL), &if_equal) &&
        if_equal != semantics)
        return false;
    switch (order) {
    case MemorySemanticsAcquireMask: return may_acquire;
    case MemorySemanticsReleaseMask: return may_release;
    case MemorySemanticsAcquireReleaseMask: return may_acquire && may_release;
    default: return order == 0 || order == MemorySemanticsSequentiallyConsistentMask;
    }
}

static bool may_take_number(Module *module, const Inst *inst, uint32_t index, const Inst *value,
                            uint64_t number)
{
    switch (inst->opcode) {
    case OpSetMeshOutputsEXT:
        return fits_mesh_outputs(module,
                                 index == SET_MESH_OUTPUTS_EXT_VERTEX_COUNT
                                     ? ExecutionModeOutputVertices
                                     : ExecutionModeOutputPrimitivesEXT,
                                 number);
    case OpCopyMemorySized:
        return index != COPY_MEMORY_SIZED_SIZE ||
               (sign_extend(number, type_width(module, value->type)) > 0 &&
                (number % sizeof(uint32_t) == 0 || !ir_has_capability(module, CapabilityShader)));
    case OpTraceRayKHR:
    case OpRayQueryInitializeKHR:
        return index != (inst->opcode == OpTraceRayKHR ? TRACE_RAY_KHR_RAY_FLAGS
                                                       : RAY_QUERY_INITIALIZE_KHR_RAY_FLAGS) ||
               !(number & RayFlagsForceOpacityMicromap2StateEXTMask) ||
               ir_has_capability(module, CapabilityRayTracingOpacityMicromapEXT);
    default: break;
    }
    if (ir_is_element_operand(inst, index)) {
        const Inst *base = ir_operand_type(module, inst, ir_chain_base_index(inst));
        const Inst *pointee =
            base->opcode == OpTypePointer
                ? type_pointee(module, base)
                : ir_operand(module, inst, UNTYPED_PTR_ACCESS_CHAIN_KHR_BASE_TYPE);
        return number == 0 || !ir_is_block_type(module, pointee) ||
               type_storage_class(base) == StorageClassPhysicalStorageBuffer;
    }

    /* In a shader these were constants all along. */
    if (inst->kinds[index] == KindIdScope)
        return ir_has_capability(module, CapabilityShader) || is_plain_scope(inst, number);
    return inst->kinds[index] != KindIdMemorySemantics ||
           ir_has_capability(module, CapabilityShader) ||
           are_plain_semantics(module, inst, index, number);
}

static bool accesses_memory(Opcode opcode)
{
    return opcode == OpLoad || opcode == OpStore || opcode == OpCooperativeMatrixLoadKHR ||
           opcode == OpCooperativeMatrixStoreKHR || opcode == OpCooperativeMatrixLoadNV ||
           opcode == OpCooperativeMatrixStoreNV;
}

bool ir_operand_may_take(Module *module, const Inst *inst, uint32_t index, const Inst *value)
{
    uint64_t number = 0;

    if (accesses_memory(inst->opcode))
        return index != LOAD_POINTER || ir_pointer_is_accessible(module, value);
    return value->block || !ir_int_value(value, &number) ||
           may_take_number(module, inst, index, value, number);
}

static void shield(Module *module, Inst *inst, uint32_t index)
{
    const Inst *value = ir_operand(module, inst, index);

    if (!ir_operand_may_take(module, inst, index, value)) {
        Cursor cursor = ir_before(module, inst);
        ir_set_operand(module, inst, index,
                       ir_emit(&cursor, OpCopyObject, value->type, WORDS(value->id))->id);
    }
}

static bool may_have_limits(Opcode opcode)
{
    return opcode_has_element(opcode) ||
           (opcode != OpExtInst && (opcode_effects(opcode) & (EFFECT_WRITES | EFFECT_CONVERGENT)));
}

void ir_shield_operands(Module *module)
{
    vec_for_each (inst, &module->changes.insts) {
        if (ir_is_erased(inst) || !ir_is_in_block(inst) ||
            opcode_is(inst->opcode, FAMILY_BOUNDARY | FAMILY_BRANCH | FAMILY_MERGE))
            continue;
        if (accesses_memory(inst->opcode))
            shield(module, inst, LOAD_POINTER);
        else if (may_have_limits(inst->opcode))
            ir_for_each_id_operand (index, inst)
                shield(module, inst, index);
    }
}
