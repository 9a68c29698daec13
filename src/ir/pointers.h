/* Where pointers lead, and what can be relied on about the memory there. */
#ifndef SPVSLIM_IR_POINTERS_H
#define SPVSLIM_IR_POINTERS_H

#include "grammar/stages.h"
#include "ir/analysis/features.h"
#include "ir/module.h"

/* A typed access chain with no Element operand. */
static inline bool ir_is_plain_chain(const Inst *inst)
{
    return inst->opcode == OpAccessChain || inst->opcode == OpInBoundsAccessChain;
}

/* Whether it is an access chain whose base is followed by an Element, before any index. */
static inline bool opcode_has_element(uint32_t opcode)
{
    return opcode == OpPtrAccessChain || opcode == OpInBoundsPtrAccessChain ||
           opcode == OpUntypedPtrAccessChainKHR || opcode == OpUntypedInBoundsPtrAccessChainKHR;
}

/* The operand index of an access chain's base. Its indexes follow. */
static inline uint32_t ir_chain_base_index(const Inst *chain)
{
    return chain->type->opcode == OpTypeUntypedPointerKHR ? UNTYPED_ACCESS_CHAIN_KHR_BASE
                                                          : ACCESS_CHAIN_BASE;
}

static inline bool ir_is_element_operand(const Inst *inst, uint32_t index)
{
    return opcode_has_element(inst->opcode) && index == ir_chain_base_index(inst) + 1;
}

/* Whether an instruction may handle a logical pointer: IF_VARIABLE needs variable pointers. */
typedef enum { POINTER_NEVER, POINTER_IF_VARIABLE, POINTER_ALWAYS } PointerPermission;

static inline PointerPermission opcode_may_return_pointer(Opcode opcode)
{
    switch (opcode) {
    case OpVariable:
    case OpUntypedVariableKHR:
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
    case OpRawAccessChainNV:
    case OpFunctionParameter:
    case OpImageTexelPointer:
    case OpUntypedImageTexelPointerEXT:
    case OpBufferPointerEXT:
    case OpAllocateNodePayloadsAMDX:
    case OpConstantFunctionPointerINTEL:
    case OpCopyObject:
    case OpUndef: return POINTER_ALWAYS;
    case OpSelect:
    case OpPhi:
    case OpFunction:
    case OpFunctionCall:
    case OpPtrAccessChain:
    case OpUntypedPtrAccessChainKHR:
    case OpLoad:
    case OpConstantNull: return POINTER_IF_VARIABLE;
    default: return POINTER_NEVER;
    }
}

/* Whether memory may be read or written straight through it. */
static inline bool ir_pointer_is_accessible(Module *module, const Inst *pointer)
{
    PointerPermission permission =
        pointer->opcode == OpUndef ? POINTER_NEVER : opcode_may_return_pointer(pointer->opcode);

    return permission == POINTER_ALWAYS || ir_addressing_model(module) != AddressingModelLogical ||
           (permission == POINTER_IF_VARIABLE &&
            ir_has_capability(module, CapabilityVariablePointersStorageBuffer));
}

/* What a pointer derives from by access chains and copies: often a variable. It follows a bounded
 * number of steps, so any result but a variable means that the origin is not known. */
Inst *ir_pointer_root(const Module *module, const Inst *pointer);

/* Whether each access through the pointer counts, whatever its memory operands say. */
bool ir_pointer_is_volatile(Module *module, const Inst *pointer);

/* Whether it points into memory that is always there and that no other invocation writes. */
bool ir_pointer_is_safe(Module *module, const Inst *pointer);

/* Whether the value has the very type that is pointed to. --relax-struct-store waives that. */
bool ir_store_types_agree(const Module *module, const Inst *store);

/* Likewise for the parameters. HLSL that is not legal yet may pass a pointer of another type. */
bool ir_argument_types_agree(const Module *module, const Inst *call);

/* The type that the callee declares for the call's operand at this index. */
Inst *ir_parameter_type_for(const Module *module, const Inst *call, uint32_t index);

/* Whether it loads an image or a sampler from its descriptor. */
bool ir_loads_handle(const Module *module, const Inst *inst);

/* Whether nothing outside the module's code sees such memory, or how it is laid out. */
bool ir_storage_is_internal(Module *module, StorageClass storage);

/* What a variable holds, under any arrays: the block, if it has one. */
Inst *ir_variable_block(const Module *module, const Inst *variable);

/* Whether the variable has a decoration, or a member of that block does. */
bool ir_variable_has_decoration(Module *module, const Inst *variable, Decoration kind);

/* Whether nothing writes what a root points to. An Aliased uniform buffer may be a storage buffer's
 * memory too. */
bool ir_is_read_only(Module *module, const Inst *root);

/* Such a variable must say whether they alias. */
bool ir_holds_buffer_addresses(const Module *module, const Inst *variable);

/* Whether a decoration may apply to what a root points to: on the variable, or on a member at any
 * depth. It may if the root is no variable. */
bool ir_root_may_have_decoration(Module *module, const Inst *root, Decoration kind);

/* The stages in which a built-in variable can change while an invocation runs. */
Stages ir_built_in_changes_in(Module *module, const Inst *variable);

#endif
