/* Requirements that many rules make of an operand or a result. */
#include "base/text.h"
#include "val/validator.h"

void val_fail_type(Validator *v, uint32_t index, const char *vuid, const char *expected)
{
    const Inst *found = val_type_at(v, index);

    val_fail(v, vuid, "the %s of %s must be %s, but is %s", val_spell_operand(v->inst, index),
             val_spell_opcode(v->inst), expected,
             ir_is_none(found) ? "not a value" : val_spell_type(v, found));
}

void val_fail_operand(Validator *v, uint32_t index, const char *vuid, const char *expected)
{
    const Inst *operand = val_operand(v, v->inst, index);

    val_fail(v, vuid, "the %s of %s must be %s, but %s comes from %s",
             val_spell_operand(v->inst, index), val_spell_opcode(v->inst), expected,
             val_spell_id(v, operand), val_spell_opcode(operand));
}

const char *val_spell_one(Validator *v, Opcode opcode)
{
    return arena_printf(v->arena, "an %s", opcode_name(opcode));
}

Inst *val_expect_constant(Validator *v, uint32_t index, const char *vuid)
{
    Inst *operand = val_operand(v, v->inst, index);

    if (!opcode_is(operand->opcode, FAMILY_CONSTANT))
        val_fail_operand(v, index, vuid, "a constant");
    return operand;
}

void val_expect_stages(Validator *v, Stages allowed, const char *vuid, const char *what)
{
    val_require(v, !(v->stages & ~allowed), vuid,
                "%s is for %s shaders only, but is reached from the %s stage",
                what ? what : val_spell_opcode(v->inst), val_spell_stages(v, allowed),
                enumerant_name(KindExecutionModel, model_of_stage(v->stages & ~allowed)));
}
