/* Sends an instruction to its family, and holds the few rules that have none. */
#include "val/code/code.h"

#include "val/rules.h"

enum { FIRST_EXTENSION_OPCODE = 4096 };

bool val_has_storage_only_types(const Validator *v)
{
    ir_for_each_in_section (global, v->module, SECTION_GLOBALS)
        if (type_contains(global, HAS_SMALL_NUMBER) && type_is_storage_only(v->module, global))
            return true;
    return false;
}

static const char *missing_arithmetic(const Validator *v, const Inst *type)
{
    if (type_contains(type, HAS_INT8) && !val_has(v, CapabilityInt8))
        return "Int8";
    return type_contains(type, HAS_INT16) && !val_has(v, CapabilityInt16) ? "Int16" : "Float16";
}

static void expect_computable(Validator *v, const Inst *value)
{
    val_require(v, !type_is_storage_only(v->module, value->type), NULL,
                "without the %s capability a value of %s can only be loaded, stored, copied or "
                "converted to another width, but %s is used in %s",
                missing_arithmetic(v, value->type), val_spell_type(v, value->type),
                val_spell_id(v, value), val_spell_opcode(v->inst));
}

void val_check_storage_only(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpStore:
    case OpCopyObject:
    case OpFConvert:
    case OpUConvert:
    case OpSConvert: return;
    case OpUndef:
    case OpConvertFToU:
    case OpConvertFToS:
    case OpConvertSToF:
    case OpConvertUToF:
    case OpCompositeConstruct:
    case OpCompositeConstructReplicateEXT: expect_computable(v, inst); break;
    default: break;
    }
    if (inst->section >= SECTION_GLOBALS)
        ir_for_each_id_operand (index, inst)
            expect_computable(v, val_operand(v, inst, index));
}

static void check_clock(Validator *v)
{
    Scope scope;

    if (!val_expect_scope(v, 0, &scope) || scope == ScopeSubgroup || scope == ScopeDevice)
        return;
    val_require(v, !v->is_vulkan && (!v->is_opencl || scope == ScopeWorkgroup),
                STANDALONE("OpReadClockKHR-04652"),
                "the Scope of OpReadClockKHR must be Subgroup%s or Device, but is %s",
                v->is_opencl ? ", Workgroup" : "", enumerant_name(KindScope, scope));
}

static void check_abort(Validator *v, const Inst *inst)
{
    const Inst *declared = val_operand(v, inst, 0);

    if (!opcode_is(declared->opcode, FAMILY_TYPE))
        val_fail_operand(v, 0, NULL, "a type");
    if (!val_types_match_logically(v, val_type_at(v, 1), declared))
        val_fail_type(v, 1, NULL, val_spell_type(v, declared));
}

static void check_miscellaneous(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpUndef:
    case OpPoisonKHR:
        if (inst->type->opcode == OpTypeVoid)
            val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a type that has values");
        break;
    case OpReadClockKHR: check_clock(v); break;
    case OpAbortKHR: check_abort(v, inst); break;
    case OpHitObjectReorderExecuteShaderEXT:
    case OpHitObjectTraceReorderExecuteEXT:
    case OpHitObjectTraceMotionReorderExecuteEXT:
    case OpReorderThreadWithHitObjectNV:
    case OpReorderThreadWithHitObjectEXT:
        val_require(v, inst->count + 1 != opcode_info(inst->opcode)->most_operands, NULL,
                    "%s must have both a Hint and Bits or neither, but has only a Hint",
                    val_spell_opcode(inst));
        break;
    default: break;
    }
}

/* Classes that mix the instructions of several families. */
static NO_INLINE void check_unsorted(Validator *v, const Inst *inst)
{
    check_miscellaneous(v, inst);
    val_stage_rules(v, inst);
    val_arithmetic_rules(v, inst);
    val_cooperative_rules(v, inst);
    val_tensor_rules(v, inst);
    val_graph_rules(v, inst);
}

static void check_operation(Validator *v, const Inst *inst)
{
    val_signature_rules(v, inst);
    switch (opcode_info(inst->opcode)->opcode_class) {
    case ClassArithmetic: val_arithmetic_rules(v, inst); break;
    case ClassConversion: val_conversion_rules(v, inst); break;
    case ClassComposite: val_composite_rules(v, inst); break;
    case ClassRelationalAndLogical: val_select_rules(v, inst); break;
    case ClassAtomic: val_atomic_rules(v, inst); break;
    case ClassGroup:
    case ClassNonUniform: val_group_rules(v, inst); break;
    case ClassBarrier:
    case ClassDerivative:
    case ClassPrimitive: val_stage_rules(v, inst); break;
    case ClassMiscellaneous:
    case ClassReserved:
    case ClassTensor:
    case ClassGraph: check_unsorted(v, inst); break;
    case ClassControlFlow:
    case ClassFunction:
    case ClassMemory:
    case ClassTypeDeclaration:
        if (inst->opcode >= FIRST_EXTENSION_OPCODE || inst->opcode == OpKill)
            check_unsorted(v, inst);
        break;
    default: break;
    }
}

/* The operation in an OpSpecConstantOp obeys the same rules as it would in a function. */
static NO_INLINE void check_embedded_operation(Validator *v, const Inst *host)
{
    Inst *operation = arena_copy(v->arena, host, sizeof(Inst));

    operation->opcode = (uint16_t)host->words[0];
    operation->words++;
    operation->kinds++;
    operation->count--;
    v->inst = operation;
    check_operation(v, operation);
    v->inst = host;
}

void val_check_operation(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpSpecConstantOp)
        check_embedded_operation(v, inst);
    else
        check_operation(v, inst);
}
