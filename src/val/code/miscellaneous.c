/* The few instructions that belong to no family. */
#include "val/code/code.h"
#include "val/memory/memory.h"

void val_check_clock(Validator *v, const Inst *inst)
{
    Scope scope;

    if (!val_expect_scope(v, READ_CLOCK_KHR_SCOPE, &scope) || scope == ScopeSubgroup ||
        scope == ScopeDevice)
        return;
    val_require(v, !v->is_vulkan && (!v->is_opencl || scope == ScopeWorkgroup),
                STANDALONE("OpReadClockKHR-04652"),
                "the Scope of %s must be Subgroup%s or Device, but is %s", val_spell_opcode(inst),
                v->is_opencl ? ", Workgroup" : "", enumerant_name(KindScope, scope));
}

void val_check_abort(Validator *v, const Inst *inst)
{
    const Inst *declared = val_operand(v, inst, ABORT_KHR_MESSAGE_TYPE);

    if (!opcode_is(declared->opcode, FAMILY_TYPE))
        val_fail_operand(v, ABORT_KHR_MESSAGE_TYPE, NULL, "a type");
    if (!val_types_match_logically(v, val_type_at(v, ABORT_KHR_MESSAGE), declared))
        val_fail_type(v, ABORT_KHR_MESSAGE, NULL, val_spell_type(v, declared));
}

void val_check_not_void(Validator *v, const Inst *inst)
{
    if (inst->type->opcode == OpTypeVoid)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a type that has values");
}

void val_check_undef(Validator *v, const Inst *inst)
{
    val_check_not_void(v, inst);
    if (v->is_vulkan && (type_is_texture(inst->type) || val_is_heap_descriptor(inst->type)) &&
        inst->type->opcode != OpTypeBufferEXT)
        val_warn(v, inst, STANDALONE("OpUndef-12464"),
                 "a descriptor cannot be undefined, and %s is one", val_spell_type(v, inst->type));
}

void val_check_hint(Validator *v, const Inst *inst)
{
    val_require(v, inst->count + 1 != opcode_info(inst->opcode)->most_operands, NULL,
                "%s must have both a Hint and Bits or neither, but has only a Hint",
                val_spell_opcode(inst));
}

void val_check_reserved(Validator *v, const Inst *inst)
{
    val_fail(v, NULL, "%s is reserved, and no module may use it", val_spell_opcode(inst));
}
