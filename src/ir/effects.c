#include "ir/effects.h"

#include "ir/analysis/features.h"
#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/types.h"

/* Keeps each query constant in time, on chains of chains of any length. */
enum { MOST_POINTER_STEPS = 32 };

Inst *ir_pointer_root(const Module *module, const Inst *pointer)
{
    Inst *root = ir_def(module, pointer->id);

    for (uint32_t steps = 0; steps < MOST_POINTER_STEPS; steps++) {
        if (opcode_is(root->opcode, FAMILY_ACCESS_CHAIN))
            root = ir_operand(module, root, ir_chain_base_index(root));
        else if (root->opcode == OpCopyObject)
            root = ir_operand(module, root, 0);
        else
            break;
    }
    return root;
}

/* These change as the invocation runs. Under the Vulkan memory model no decoration says so. */
static bool is_volatile_built_in(Module *module, const Inst *variable)
{
    const Decor *built_in = ir_decoration(module, variable, DecorationBuiltIn);

    switch (built_in ? decor_word(built_in, 0) : BuiltInPosition) {
    case BuiltInHelperInvocation:
        return ir_has_capability(module, CapabilityDemoteToHelperInvocation);
    case BuiltInRayTmaxKHR:
    case BuiltInSMIDNV:
    case BuiltInWarpIDNV:
    case BuiltInSubgroupSize:
    case BuiltInSubgroupLocalInvocationId:
    case BuiltInSubgroupEqMask:
    case BuiltInSubgroupGeMask:
    case BuiltInSubgroupGtMask:
    case BuiltInSubgroupLeMask:
    case BuiltInSubgroupLtMask:
        return ir_has_capability(module, CapabilityRayTracingKHR) ||
               ir_has_capability(module, CapabilityRayTracingNV);
    default: return false;
    }
}

/* A struct that holds structs may have a volatile member at any depth. */
static bool may_have_volatile_member(Module *module, const Inst *type)
{
    const Inst *block = type_without_arrays(module, type);

    if (block->opcode != OpTypeStruct)
        return false;
    if (block->count > MOST_POINTER_STEPS || ir_any_member_has(module, block, DecorationVolatile))
        return true;
    for (uint32_t i = 0; i < block->count; i++)
        if (type_without_arrays(module, ir_operand(module, block, i))->opcode == OpTypeStruct)
            return true;
    return false;
}

bool ir_pointer_is_volatile(Module *module, const Inst *pointer)
{
    StorageClass storage = type_storage_class(pointer->type);
    bool has_volatile = ir_module_may_have_decoration(module, DecorationVolatile);

    if (!has_volatile && storage != StorageClassInput)
        return false;
    const Inst *root = ir_pointer_root(module, pointer);
    if (root->opcode != OpVariable)
        return has_volatile || (storage == StorageClassInput &&
                                ir_addressing_model(module) == AddressingModelLogical);
    if (storage == StorageClassInput && is_volatile_built_in(module, root))
        return true;
    if (!has_volatile)
        return false;
    return ir_decoration(module, root, DecorationVolatile) ||
           (storage != StorageClassFunction && storage != StorageClassPrivate &&
            may_have_volatile_member(module, type_pointee(module, root->type)));
}

static bool is_volatile_image(Module *module, const Inst *image)
{
    if (!ir_module_may_have_decoration(module, DecorationVolatile))
        return false;
    return image->opcode != OpLoad || ir_pointer_is_volatile(module, ir_operand(module, image, 0));
}

static bool is_volatile_access(Module *module, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *operand = ir_def(module, inst->kinds[i] == KindIdRef ? inst->words[i] : 0);
        uint32_t word = inst->words[i];

        if ((inst->kinds[i] == KindMemoryAccess && (word & MemoryAccessVolatileMask)) ||
            (inst->kinds[i] == KindImageOperands && (word & ImageOperandsVolatileTexelMask)) ||
            (type_is_pointer(operand->type) && ir_pointer_is_volatile(module, operand)))
            return true;
    }
    return (inst->opcode == OpImageRead || inst->opcode == OpImageSparseRead ||
            inst->opcode == OpImageWrite) &&
           is_volatile_image(module, ir_operand(module, inst, 0));
}

Effects ir_effects(Module *module, const Inst *inst)
{
    if (ir_is_debug_info(inst))
        return EFFECT_LISTED | EFFECT_BOUND;
    if (inst->flags & INST_UNKNOWN)
        return EFFECTS_OPAQUE;

    Effects effects = inst->opcode == OpExtInst
                          ? ext_inst_effects(inst->ext_set, ir_word(inst, EXT_NUMBER))
                          : opcode_effects(inst->opcode);
    if (!(effects & EFFECT_LISTED))
        return effects;
    if ((effects & (EFFECT_READS | EFFECT_WRITES)) && is_volatile_access(module, inst))
        effects |= EFFECT_VOLATILE;
    if (inst->type->traits & T_COOP_MATRIX)
        effects = (effects | EFFECT_CONVERGENT) & ~(Effects)EFFECT_SPECULATABLE;
    return effects;
}

bool ir_is_removable(Module *module, const Inst *inst)
{
    return !ir_is_debug_info(inst) &&
           !(ir_effects(module, inst) & (EFFECT_WRITES | EFFECT_VOLATILE));
}

/* Whether it points into memory that is always there and that no other invocation writes. */
static bool is_safe_pointer(Module *module, const Inst *pointer)
{
    for (uint32_t steps = 0; steps < MOST_POINTER_STEPS; steps++) {
        if (!ir_is_plain_chain(pointer))
            break;
        const Inst *base = ir_operand(module, pointer, 0);
        const Inst *type = type_pointee(module, base->type);
        for (uint32_t i = 1; i < pointer->count; i++) {
            uint64_t index;
            if (!ir_int_value(ir_operand(module, pointer, i), &index) ||
                index >= type_element_count(module, type))
                return false;
            type = type_element(module, type, (uint32_t)index);
        }
        pointer = base;
    }
    StorageClass storage = type_storage_class(pointer->type);
    return pointer->opcode == OpVariable &&
           (storage == StorageClassFunction || storage == StorageClassPrivate ||
            storage == StorageClassInput || storage == StorageClassPushConstant);
}

/* Integer division does harm only with the divisors 0 and -1. */
static bool is_safe_divisor(const Inst *divisor)
{
    uint64_t value;

    return ir_int_value(divisor, &value) && value != 0 &&
           sign_extend(value, ir_word(divisor->type, 0)) != -1;
}

bool ir_is_speculatable(Module *module, const Inst *inst)
{
    Effects effects = ir_effects(module, inst);

    if (effects & (EFFECT_VOLATILE | EFFECT_CONVERGENT))
        return false;
    switch (inst->opcode) {
    case OpAccessChain:
    case OpInBoundsAccessChain: return is_safe_pointer(module, inst);
    case OpLoad: return is_safe_pointer(module, ir_operand(module, inst, 0));
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return is_safe_divisor(ir_operand(module, inst, 1));
    default: return effects & EFFECT_SPECULATABLE;
    }
}
