#include "ir/pointers.h"

#include "ir/analysis/features.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

/* These keep each query constant in time, on chains and types of any size. */
enum { MOST_POINTER_STEPS = 32, MOST_MEMBERS_SEARCHED = 128 };

Inst *ir_pointer_root(const Module *module, const Inst *pointer)
{
    Inst *root = ir_def(module, pointer->id);

    for (uint32_t steps = 0; steps < MOST_POINTER_STEPS; steps++) {
        if (opcode_is(root->opcode, FAMILY_ACCESS_CHAIN))
            root = ir_operand(module, root, ir_chain_base_index(root));
        else if (root->opcode == OpCopyObject)
            root = ir_operand(module, root, COPY_OBJECT_OPERAND);
        else
            break;
    }
    return root;
}

static bool traces_rays(Module *module)
{
    return ir_has_capability(module, CapabilityRayTracingKHR) ||
           ir_has_capability(module, CapabilityRayTracingNV);
}

/* A ray's built-ins depend on the kind of hit, and a patch may have fewer vertices than its arrays
 * are declared with. */
static bool is_always_there(Module *module, const Inst *variable)
{
    switch (type_storage_class(variable->type)) {
    case StorageClassFunction:
    case StorageClassPrivate:
    case StorageClassPushConstant: return true;
    case StorageClassInput:
        return !traces_rays(module) && !(type_is_array(type_pointee(module, variable->type)) &&
                                         ir_has_capability(module, CapabilityTessellation));
    default: return false;
    }
}

bool ir_pointer_is_safe(Module *module, const Inst *pointer)
{
    for (uint32_t steps = 0; steps < MOST_POINTER_STEPS; steps++) {
        if (!ir_is_plain_chain(pointer))
            break;
        const Inst *base = ir_operand(module, pointer, ACCESS_CHAIN_BASE);
        const Inst *type = type_pointee(module, base->type);
        for (uint32_t i = ACCESS_CHAIN_INDEXES; i < pointer->count; i++) {
            uint64_t index;
            if (!ir_int_value(ir_operand(module, pointer, i), &index) ||
                index >= type_element_count(module, type))
                return false;
            type = type_element(module, type, (uint32_t)index);
        }
        pointer = base;
    }
    return pointer->opcode == OpVariable && is_always_there(module, pointer);
}

Inst *ir_parameter_type_for(const Module *module, const Inst *call, uint32_t index)
{
    const Inst *callee = ir_operand(module, call, FUNCTION_CALL_FUNCTION);

    return ir_operand(module, ir_operand(module, callee, FUNCTION_TYPE),
                      TYPE_FUNCTION_PARAMETER_0_TYPE + index - FUNCTION_CALL_ARGUMENT_0);
}

bool ir_argument_types_agree(const Module *module, const Inst *call)
{
    for (uint32_t index = FUNCTION_CALL_ARGUMENT_0; index < call->count; index++)
        if (ir_operand_type(module, call, index) != ir_parameter_type_for(module, call, index))
            return false;
    return true;
}

bool ir_store_types_agree(const Module *module, const Inst *store)
{
    return type_pointee(module, ir_operand_type(module, store, STORE_POINTER)) ==
           ir_operand_type(module, store, STORE_OBJECT);
}

bool ir_loads_handle(const Module *module, const Inst *inst)
{
    Opcode type = inst->type->opcode;

    return inst->opcode == OpLoad &&
           (type == OpTypeImage || type == OpTypeSampler || type == OpTypeSampledImage) &&
           type_storage_class(ir_operand_type(module, inst, LOAD_POINTER)) ==
               StorageClassUniformConstant;
}

bool ir_storage_is_internal(Module *module, StorageClass storage)
{
    return storage == StorageClassFunction || storage == StorageClassPrivate ||
           (storage == StorageClassWorkgroup &&
            !ir_has_capability(module, CapabilityWorkgroupMemoryExplicitLayoutKHR));
}

Inst *ir_variable_block(const Module *module, const Inst *variable)
{
    return type_without_arrays(module, ir_variable_data_type(module, variable));
}

bool ir_variable_has_decoration(Module *module, const Inst *variable, Decoration kind)
{
    return ir_module_may_have_decoration(module, kind) &&
           (ir_decoration(module, variable, kind) ||
            ir_any_member_has(module, ir_variable_block(module, variable), kind));
}

bool ir_is_read_only(Module *module, const Inst *root)
{
    bool is_own = root->opcode == OpVariable && !ir_decoration(module, root, DecorationAliased);

    switch (type_storage_class(root->type)) {
    case StorageClassInput:
    case StorageClassUniformConstant:
    case StorageClassPushConstant: return true;
    case StorageClassShaderRecordBufferKHR: return is_own;
    case StorageClassUniform:
        return is_own && ir_decoration(module, ir_variable_block(module, root), DecorationBlock);
    default: return false;
    }
}

bool ir_holds_buffer_addresses(const Module *module, const Inst *variable)
{
    return type_storage_class(ir_variable_block(module, variable)) ==
           StorageClassPhysicalStorageBuffer;
}

static bool may_have_member_with(Module *module, const Inst *block, Decoration kind)
{
    const Inst *found[MOST_MEMBERS_SEARCHED] = {block};
    uint32_t count = 1;

    for (uint32_t next = 0; next < count; next++) {
        const Inst *type = found[next];
        if (type->opcode != OpTypeStruct)
            continue;
        if (type->count > COUNT_OF(found) - count || ir_any_member_has(module, type, kind))
            return true;
        for (uint32_t member = 0; member < type->count; member++)
            found[count++] = type_without_arrays(module, ir_operand(module, type, member));
    }
    return false;
}

bool ir_root_may_have_decoration(Module *module, const Inst *root, Decoration kind)
{
    if (!ir_module_may_have_decoration(module, kind))
        return false;
    if (root->opcode != OpVariable || ir_decoration(module, root, kind))
        return true;

    /* A local copy of a buffer's struct has its members' decorations in name only. */
    StorageClass storage = type_storage_class(root->type);
    return storage != StorageClassFunction && storage != StorageClassPrivate &&
           may_have_member_with(module, ir_variable_block(module, root), kind);
}

/* Tracing a ray may move the invocation to another lane. */
Stages ir_built_in_changes_in(Module *module, const Inst *variable)
{
    const Decor *built_in = ir_decoration(module, variable, DecorationBuiltIn);

    switch (built_in ? decor_word(built_in, 0) : BuiltInPosition) {
    case BuiltInHelperInvocation: return STAGE_FRAGMENT;
    case BuiltInRayTmaxKHR: return STAGE_INTERSECTION;
    case BuiltInSMIDNV:
    case BuiltInWarpIDNV:
    case BuiltInSubgroupSize:
    case BuiltInSubgroupLocalInvocationId:
    case BuiltInSubgroupEqMask:
    case BuiltInSubgroupGeMask:
    case BuiltInSubgroupGtMask:
    case BuiltInSubgroupLeMask:
    case BuiltInSubgroupLtMask: return STAGES_RAY_TRACING & ~STAGE_ANY_HIT;
    default: return 0;
    }
}

/* Those in which this module is able to change a built-in. */
static Stages restless_stages(Module *module)
{
    bool demotes = ir_has_capability(module, CapabilityDemoteToHelperInvocation);

    return (demotes ? STAGE_FRAGMENT : 0) | (traces_rays(module) ? STAGES_RAY_TRACING : 0);
}

/* Under the Vulkan memory model, no decoration says that a built-in changes. */
bool ir_pointer_is_volatile(Module *module, const Inst *pointer)
{
    Stages restless =
        type_storage_class(pointer->type) == StorageClassInput ? restless_stages(module) : 0;

    if (!restless && !ir_module_may_have_decoration(module, DecorationVolatile))
        return false;

    const Inst *root = ir_pointer_root(module, pointer);
    Stages changing = root->opcode == OpVariable ? ir_built_in_changes_in(module, root) : restless;
    return (changing & restless) || ir_root_may_have_decoration(module, root, DecorationVolatile);
}
