/* The few instructions that belong to no family. */
#include "val/code/code.h"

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

void val_miscellaneous_rules(Validator *v, const Inst *inst)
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
