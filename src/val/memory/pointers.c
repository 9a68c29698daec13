/* What variable pointers allow, and comparisons of pointers. */
#include "val/memory/pointers.h"

PointerPermission val_class_may_take_pointer(Opcode opcode)
{
    switch ((OpcodeClass)opcode_info(opcode)->opcode_class) {
    case ClassComposite:
    case ClassConversion:
    case ClassArithmetic:
    case ClassBit:
    case ClassRelationalAndLogical:
    case ClassControlFlow:
    case ClassExclude:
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

void val_check_pointer_permission(Validator *v, PointerPermission permission, const Inst *type,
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

void val_check_pointer_comparison(Validator *v, const Inst *inst)
{
    const Inst *first = val_expect_pointer(v, PTR_EQUAL_OPERAND_1);
    const Inst *second = val_expect_pointer(v, PTR_EQUAL_OPERAND_2);
    StorageClass storage = type_storage_class(first);
    bool is_typed = first->opcode == OpTypePointer && second->opcode == OpTypePointer;

    val_expect_class(v, RESULT_TYPE_INDEX, T_SCALAR | (inst->opcode == OpPtrDiff ? T_INT : T_BOOL),
                     NULL);
    if (is_typed || inst->opcode == OpPtrDiff)
        val_expect_type(v, PTR_EQUAL_OPERAND_2, first);
    val_require(v, storage == type_storage_class(second), NULL,
                "a %s pointer cannot be compared with a %s one", val_spell_storage(storage),
                val_spell_storage(type_storage_class(second)));
    val_require(
        v, storage != StorageClassPhysicalStorageBuffer, NULL,
        "PhysicalStorageBuffer pointers cannot be compared: convert them to integers first");
    if (ir_addressing_model(v->module) == AddressingModelLogical)
        expect_variable_pointers(v, storage, "compare");
}
