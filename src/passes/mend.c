#include "passes/mend.h"

static bool accesses_memory(const Inst *inst)
{
    switch (inst->opcode) {
    case OpLoad:
    case OpStore:
    case OpCooperativeMatrixLoadKHR:
    case OpCooperativeMatrixStoreKHR:
    case OpCooperativeMatrixLoadNV:
    case OpCooperativeMatrixStoreNV: return true;
    default: return false;
    }
}

static void read_through_copy(Module *module, Inst *inst, uint32_t index)
{
    const Inst *value = ir_operand(module, inst, index);
    Cursor cursor = ir_before(module, inst);

    ir_set_operand(module, inst, index,
                   ir_emit(&cursor, OpCopyObject, value->type, WORDS(value->id))->id);
}

void mend_inaccessible_pointers(Module *module)
{
    if (ir_addressing_model(module) != AddressingModelLogical)
        return;
    vec_for_each (inst, &module->changes.insts)
        if (accesses_memory(inst) && !ir_is_erased(inst) &&
            !ir_pointer_is_accessible(module, ir_operand(module, inst, 0)))
            read_through_copy(module, inst, 0);
}

static bool is_micromap_flag(const Module *module, const Inst *inst, uint32_t index)
{
    enum { TRACE_FLAGS = 1, QUERY_FLAGS = 2 };
    uint64_t flags = 0;

    return ((inst->opcode == OpTraceRayKHR && index == TRACE_FLAGS) ||
            (inst->opcode == OpRayQueryInitializeKHR && index == QUERY_FLAGS)) &&
           ir_int_value(ir_operand(module, inst, index), &flags) &&
           (flags & RayFlagsForceOpacityMicromap2StateEXTMask);
}

static bool is_judged_constant(Module *module, const Inst *inst, uint32_t index)
{
    enum { COPY_SIZE = 2 };
    bool is_setting =
        inst->kinds[index] == KindIdScope || inst->kinds[index] == KindIdMemorySemantics;

    return (inst->opcode == OpSetMeshOutputsEXT || ir_is_element_operand(inst, index) ||
            (inst->opcode == OpCopyMemorySized && index == COPY_SIZE) ||
            is_micromap_flag(module, inst, index) ||
            (is_setting && !ir_has_capability(module, CapabilityShader))) &&
           ir_is_fixed_constant(ir_operand(module, inst, index));
}

static bool has_judged_constant(Module *module, const Inst *inst)
{
    ir_for_each_id_operand (index, inst)
        if (is_judged_constant(module, inst, index))
            return true;
    return false;
}

static bool may_judge_constants(Module *module)
{
    return !ir_has_capability(module, CapabilityShader) ||
           ir_has_capability(module, CapabilityMeshShadingEXT) ||
           ir_has_capability(module, CapabilityRayTracingKHR) ||
           ir_has_capability(module, CapabilityRayQueryKHR) ||
           ir_has_capability(module, CapabilityAddresses) ||
           ir_has_capability(module, CapabilityUntypedPointersKHR) ||
           ir_has_capability(module, CapabilityVariablePointersStorageBuffer);
}

InstVec mend_find_judged_constants(Module *module)
{
    InstVec found = {0};

    if (module->changes.insts.count && may_judge_constants(module))
        vec_for_each (inst, &module->changes.insts)
            if (!ir_is_erased(inst) && ir_is_in_block(inst) && has_judged_constant(module, inst))
                vec_push(&module->scratch, &found, inst);
    return found;
}

void mend_hide_constants(Module *module, const InstVec *insts)
{
    vec_for_each (inst, insts)
        ir_for_each_id_operand (index, inst)
            if (is_judged_constant(module, inst, index))
                read_through_copy(module, inst, index);
}
