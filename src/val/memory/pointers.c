/* Logical pointers: which instructions may make one, and which may take one.
 *
 * A logical pointer has no bits, so it can only be declared, narrowed and accessed through. The
 * variable-pointer capabilities add choosing between pointers into buffers and workgroup memory. */
#include "ir/analysis/used_globals.h"
#include "val/memory/memory.h"

static PointerPermission may_take_pointer(Opcode opcode)
{
    switch (opcode) {
    case OpCopyObject: return POINTER_ALWAYS;
    case OpSelect:
    case OpPhi:
    case OpReturnValue:
    case OpPtrAccessChain:
    case OpUntypedPtrAccessChainKHR:
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: return POINTER_IF_VARIABLE;
    default: break;
    }
    switch ((OpcodeClass)opcode_info(opcode)->opcode_class) {
    case ClassComposite:
    case ClassConversion:
    case ClassArithmetic:
    case ClassBit:
    case ClassRelationalAndLogical:
    case ClassControlFlow:
    case ClassNonUniform: return POINTER_NEVER;
    default: return POINTER_ALWAYS;
    }
}

bool val_makes_variable_pointer(Opcode opcode)
{
    return opcode_may_return_pointer(opcode) == POINTER_IF_VARIABLE;
}

bool val_allows_variable_pointers(const Validator *v, StorageClass storage)
{
    if (storage == StorageClassStorageBuffer)
        return val_has(v, CapabilityVariablePointersStorageBuffer);
    return storage == StorageClassWorkgroup && val_has(v, CapabilityVariablePointers);
}

/* For the subject to do something with such a pointer: "return", "compare". */
static void expect_variable_pointers(Validator *v, StorageClass storage, const char *action)
{
    if (val_allows_variable_pointers(v, storage))
        return;
    if (storage != StorageClassStorageBuffer && storage != StorageClassWorkgroup)
        val_fail_without(
            v, "--relax-logical-pointer", NULL,
            "%s can %s a logical pointer only into StorageBuffer or Workgroup, not into %s",
            val_spell_opcode(v->inst), action, val_spell_storage(storage));
    val_fail_without(
        v, "--relax-logical-pointer", NULL, "%s can %s a %s pointer only with the %s capability",
        val_spell_opcode(v->inst), action, val_spell_storage(storage),
        storage == StorageClassWorkgroup ? "VariablePointers" : "VariablePointersStorageBuffer");
}

static void check_permission(Validator *v, PointerPermission permission, const Inst *type,
                             const char *action)
{
    if (permission == POINTER_ALWAYS || !type_contains(type, HAS_LOGICAL_POINTER) ||
        !val_is_logical(v) || val_relaxes_pointers(v))
        return;
    if (permission == POINTER_NEVER)
        val_fail_without(v, "--relax-logical-pointer", NULL,
                         "%s cannot %s a logical pointer, which %s is", val_spell_opcode(v->inst),
                         action, val_spell_type(v, type));
    expect_variable_pointers(v, type_storage_class(type), action);
}

void val_check_pointer_operand(Validator *v, Inst *pointer)
{
    /* A function's own variables were checked for its stages where it declared them. */
    if (!pointer->block && opcode_is(pointer->opcode, FAMILY_VARIABLE)) {
        used_globals_note(v->used_globals, ir_function_of(v->inst), pointer);
        val_check_storage_stages(v, type_storage_class(pointer->type));
    }
    if (pointer->opcode != OpFunction)
        check_permission(v, may_take_pointer(v->inst->opcode), pointer->type, "take");
}

void val_check_pointer_result(Validator *v)
{
    val_check_storage_stages(v, type_storage_class(v->inst->type));
    check_permission(v, opcode_may_return_pointer(v->inst->opcode), v->inst->type, "return");
}

Inst *val_expect_accessible_pointer(Validator *v, uint32_t index)
{
    Inst *type = val_expect_pointer(v, index);
    const Inst *pointer = val_operand(v, v->inst, index);

    val_require(v, ir_pointer_is_accessible(v->module, pointer), NULL,
                "memory cannot be accessed through %s, a logical pointer that comes from %s",
                val_spell_id(v, pointer), val_spell_opcode(pointer));
    return type;
}

void val_pointer_comparison(Validator *v, const Inst *inst)
{
    const Inst *first = val_expect_pointer(v, 0);
    const Inst *second = val_expect_pointer(v, 1);
    StorageClass storage = type_storage_class(first);
    bool is_typed = first->opcode == OpTypePointer && second->opcode == OpTypePointer;

    val_expect_class(v, RESULT_TYPE_INDEX, T_SCALAR | (inst->opcode == OpPtrDiff ? T_INT : T_BOOL),
                     NULL);
    if (is_typed || inst->opcode == OpPtrDiff)
        val_expect_type(v, 1, first);
    val_require(v, storage == type_storage_class(second), NULL,
                "a %s pointer cannot be compared with a %s one", val_spell_storage(storage),
                val_spell_storage(type_storage_class(second)));
    val_require(
        v, storage != StorageClassPhysicalStorageBuffer, NULL,
        "PhysicalStorageBuffer pointers cannot be compared: convert them to integers first");
    if (ir_addressing_model(v->module) == AddressingModelLogical)
        expect_variable_pointers(v, storage, "compare");
}
