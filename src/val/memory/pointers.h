/* Logical pointers: which instructions may make one, and which may take one.
 *
 * A logical pointer has no bits, so it can only be declared, narrowed and accessed through. The
 * variable-pointer capabilities add choosing between pointers into buffers and workgroup memory. */
#ifndef SPVSLIM_VAL_MEMORY_POINTERS_H
#define SPVSLIM_VAL_MEMORY_POINTERS_H

#include "ir/analysis/used_globals.h"
#include "val/memory/memory.h"

PointerPermission val_class_may_take_pointer(Opcode opcode);

static ALWAYS_INLINE PointerPermission val_may_take_pointer(Opcode opcode)
{
    switch (opcode) {
    case OpLoad:
    case OpStore:
    case OpAccessChain:
    case OpCopyObject: return POINTER_ALWAYS;
    case OpSelect:
    case OpPhi:
    case OpReturnValue:
    case OpPtrAccessChain:
    case OpUntypedPtrAccessChainKHR:
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: return POINTER_IF_VARIABLE;
    default: return val_class_may_take_pointer(opcode);
    }
}

/* For the subject to "take" or "return" a value of this type. */
void val_check_pointer_permission(Validator *v, PointerPermission permission, const Inst *type,
                                  const char *action);

static ALWAYS_INLINE void val_check_pointer_operand(Validator *v, Opcode user, Inst *pointer)
{
    PointerPermission permission = val_may_take_pointer(user);

    /* A function's own variables were checked for its stages where it declared them. */
    if (!pointer->block && opcode_is(pointer->opcode, FAMILY_VARIABLE)) {
        used_globals_note(v->used_globals, v->function, pointer);
        val_check_storage_stages(v, type_storage_class(pointer->type));
    }
    if (permission != POINTER_ALWAYS && pointer->opcode != OpFunction)
        val_check_pointer_permission(v, permission, pointer->type, "take");
}

static ALWAYS_INLINE void val_check_pointer_result(Validator *v, Opcode opcode, const Inst *inst)
{
    PointerPermission permission = opcode_may_return_pointer(opcode);

    val_check_storage_stages(v, type_storage_class(inst->type));
    if (permission != POINTER_ALWAYS)
        val_check_pointer_permission(v, permission, inst->type, "return");
    if (v->is_vulkan || v->decorations[inst->id])
        val_pointer_layout_rules(v, inst);
}

/* Returns the type of the subject's operand, through which memory is accessed. */
static ALWAYS_INLINE Inst *val_expect_accessible_pointer(Validator *v, uint32_t index)
{
    const Inst *pointer = val_own_operand(v, v->inst, index);

    if (!type_is_pointer(pointer->type))
        val_fail_type(v, index, NULL, "a pointer");
    val_require(v, ir_pointer_is_accessible(v->module, pointer), NULL,
                "memory cannot be accessed through %s, a logical pointer that comes from %s",
                val_spell_id(v, pointer), val_spell_opcode(pointer));
    return pointer->type;
}

#endif
