/* Atomics beyond their signatures: what they point to, where, and the capability for its type. */
#include "val/code/code.h"

static bool allows_atomics(const Validator *v, StorageClass storage)
{
    bool is_shader = val_has(v, CapabilityShader);
    bool is_vulkan_shader = is_shader && v->is_vulkan;

    switch (storage) {
    case StorageClassWorkgroup: return true;
    case StorageClassUniform:
    case StorageClassStorageBuffer:
    case StorageClassImage:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassTaskPayloadWorkgroupEXT: return !v->is_opencl;
    case StorageClassAtomicCounter: return !v->is_opencl && !is_vulkan_shader;
    case StorageClassCrossWorkgroup: return !is_vulkan_shader;
    case StorageClassGeneric:
        return !is_vulkan_shader && !(v->is_opencl && v->environment->api_version < 20);
    case StorageClassFunction: return !is_shader;
    default: return false;
    }
}

static void check_float_capability(Validator *v, const Inst *data, bool is_add)
{
    static const struct {
        TypeClass width;
        Capability add, min_max;
    } capabilities[] = {
        {T_16, CapabilityAtomicFloat16AddEXT, CapabilityAtomicFloat16MinMaxEXT},
        {T_32, CapabilityAtomicFloat32AddEXT, CapabilityAtomicFloat32MinMaxEXT},
        {T_64, CapabilityAtomicFloat64AddEXT, CapabilityAtomicFloat64MinMaxEXT},
    };

    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (type_is(data, T_SCALAR | capabilities[i].width))
            val_expect_capability(v, is_add ? capabilities[i].add : capabilities[i].min_max, data);
}

static void check_data(Validator *v, const Inst *inst)
{
    uint32_t index = inst->opcode == OpAtomicStore ? ATOMIC_STORE_VALUE : RESULT_TYPE_INDEX;
    const Inst *pointer = val_type_at(v, ATOMIC_LOAD_POINTER);
    const Inst *data = val_type_at(v, index);

    if (pointer->opcode == OpTypePointer)
        val_expect_type(v, index, type_pointee(v->module, pointer));
    if (type_is(data, VECTOR)) {
        if (inst->opcode == OpAtomicStore || !type_is(data, T_IEEE_FLOAT | T_16 | T_VEC2 | T_VEC4))
            val_fail_type(v, index, NULL, "a scalar");
        val_expect_capability(v, CapabilityAtomicFloat16VectorNV, data);
    }
    if (type_is(data, INT | T_64))
        val_expect_capability(v, CapabilityInt64Atomics, data);
}

void val_check_atomic(Validator *v, const Inst *inst)
{
    const Inst *pointer = val_type_at(v, ATOMIC_LOAD_POINTER);
    StorageClass storage = type_storage_class(pointer);

    val_require(v, allows_atomics(v, storage), STANDALONE("None-04686"),
                "%s cannot work on %s storage in this environment", val_spell_opcode(inst),
                val_spell_storage(storage));
    switch (inst->opcode) {
    case OpAtomicFlagTestAndSet:
    case OpAtomicFlagClear:
        if (!type_is(type_pointee(v->module, pointer), I32))
            val_fail_type(v, ATOMIC_LOAD_POINTER, NULL, "a pointer to a 32-bit integer");
        return;
    case OpAtomicCompareExchange:
    case OpAtomicCompareExchangeWeak:
        val_expect_semantics(v, ATOMIC_COMPARE_EXCHANGE_UNEQUAL, ATOMIC_COMPARE_EXCHANGE_MEMORY);
        break;
    case OpAtomicFAddEXT: check_float_capability(v, inst->type, true); break;
    case OpAtomicFMinEXT:
    case OpAtomicFMaxEXT: check_float_capability(v, inst->type, false); break;
    default: break;
    }
    check_data(v, inst);
}
