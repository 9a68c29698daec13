#include "ir/effects.h"

#include "ir/constants.h"
#include "ir/decorations.h"
#include "ir/pointers.h"
#include "ir/types.h"

static bool is_volatile_image(Module *module, const Inst *image)
{
    if (!ir_module_may_have_decoration(module, DecorationVolatile))
        return false;
    return image->opcode != OpLoad ||
           ir_pointer_is_volatile(module, ir_operand(module, image, LOAD_POINTER));
}

static bool is_volatile_access(Module *module, const Inst *inst)
{
    if ((inst->opcode == OpLoad && inst->count == LOAD_MEMORY_ACCESS) ||
        (inst->opcode == OpStore && inst->count == STORE_MEMORY_ACCESS &&
         !type_is_pointer(ir_operand_type(module, inst, STORE_OBJECT))))
        return ir_pointer_is_volatile(module, ir_operand(module, inst, LOAD_POINTER));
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
           is_volatile_image(module, ir_operand(module, inst, IMAGE_READ_IMAGE));
}

/* To break one is undefined behaviour, not just an undefined result. */
static bool is_promise(Decoration kind)
{
    switch (kind) {
    case DecorationNoSignedWrap:
    case DecorationNoUnsignedWrap:
    case DecorationUniform:
    case DecorationUniformId:
    case DecorationAlignment:
    case DecorationAlignmentId:
    case DecorationMaxByteOffset:
    case DecorationMaxByteOffsetId: return true;
    default: return false;
    }
}

static bool makes_promise(Module *module, const Inst *inst)
{
    ir_for_each_decoration (decor, module, inst, NO_MEMBER)
        if (is_promise(decor->kind))
            return true;
    return false;
}

void ir_copy_all_but_promises(Module *module, const Inst *from, const Inst *to)
{
    ir_for_each_decoration (decor, module, from, NO_MEMBER)
        if (!is_promise(decor->kind) && !ir_decoration(module, to, decor->kind))
            ir_copy_decoration(module, decor, to, NO_MEMBER);
}

Effects ir_effects_in_full(Module *module, const Inst *inst)
{
    if (ir_is_debug_info(inst))
        return EFFECT_LISTED | EFFECT_BOUND;
    if (inst->flags & INST_UNKNOWN)
        return EFFECTS_OPAQUE;

    Effects effects = effects_of(ir_facts(inst));
    if (!(effects & EFFECT_LISTED))
        return effects;
    if ((effects & (EFFECT_READS | EFFECT_WRITES)) && is_volatile_access(module, inst))
        effects |= EFFECT_VOLATILE;
    if (inst->type->traits & T_COOP_MATRIX)
        effects |= EFFECT_CONVERGENT;
    return effects;
}

/* Integer division does harm only with the divisors 0 and -1. */
static bool is_safe_divisor(const Inst *divisor)
{
    uint64_t value;

    return ir_int_value(divisor, &value) && value != 0 &&
           sign_extend(value, ir_word(divisor->type, TYPE_INT_WIDTH)) != -1;
}

bool ir_is_speculatable(Module *module, const Inst *inst)
{
    Effects effects = ir_effects(module, inst);

    if ((effects & (EFFECT_VOLATILE | EFFECT_CONVERGENT)) || makes_promise(module, inst))
        return false;
    switch (inst->opcode) {
    case OpAccessChain:
    case OpInBoundsAccessChain: return ir_pointer_is_safe(module, inst);
    case OpLoad: return ir_pointer_is_safe(module, ir_operand(module, inst, LOAD_POINTER));
    case OpUDiv:
    case OpSDiv:
    case OpUMod:
    case OpSRem:
    case OpSMod: return is_safe_divisor(ir_operand(module, inst, SDIV_OPERAND_2));
    default: return effects & EFFECT_SPECULATABLE;
    }
}

bool ir_has_invariant_output(Module *module)
{
    if (ir_module_may_have_decoration(module, DecorationInvariant))
        ir_for_each_in_section (global, module, SECTION_GLOBALS)
            if (type_storage_class(global->type) == StorageClassOutput &&
                ir_root_may_have_decoration(module, global, DecorationInvariant))
                return true;
    return false;
}
