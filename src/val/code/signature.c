/* Checks instructions against signatures. */
#include "base/text.h"
#include "val/code/code.h"

bool val_constants_differ(const Inst *a, const Inst *b)
{
    uint64_t first, second;

    return ir_int_value(a, &first) && ir_int_value(b, &second) && first != second;
}

bool val_same_long_shape(const Validator *v, const Inst *a, const Inst *b)
{
    if ((a->traits & VECTOR) && (b->traits & VECTOR))
        return !val_counts_differ(type_lanes(v->module, a), type_lanes(v->module, b));
    return (a->traits & COOP) && val_matrices_match(v, a, b);
}

/* A vector that keeps its length in a constant, where its traits do not look. */
static bool is_sized_into_class(const Validator *v, const Inst *type, TypeClass wanted)
{
    if (!(type->traits & T_VECTOR_ID))
        return false;

    uint32_t lanes = type_lanes(v->module, type);
    return lanes >= 2 && lanes <= 4 && (wanted & (uint32_t)T_VEC2 << (lanes - 2)) &&
           type_is(type, wanted | T_VECTOR_ID);
}

void val_expect_sized_into_class(Validator *v, uint32_t index, TypeClass wanted)
{
    if (!is_sized_into_class(v, val_type_at(v, index), wanted))
        val_fail_type(v, index, NULL, val_spell_class(v, wanted));
}

void val_fail_relation(Validator *v, uint32_t index, const char *aspect, const Inst *other)
{
    val_fail_type(v, index, NULL,
                  arena_printf(v->arena, "of the same %s as %s", aspect, val_spell_type(v, other)));
}

/* Types that specialization constants size may turn out the same, though declared apart. */
void val_expect_alike(Validator *v, uint32_t index, const Inst *other)
{
    const Inst *type = val_type_at(v, index);

    if (!(type->traits & other->traits & (COOP | T_VECTOR_ID)) ||
        opcode_info(v->inst->opcode)->opcode_class != ClassArithmetic)
        val_fail_type(v, index, NULL, val_spell_type(v, other));
    val_expect(v, index, SAME_SHAPE | SAME_COMPONENT, other);
}

void val_expect(Validator *v, uint32_t index, Expectation expected, const Inst *other)
{
    const Inst *type = val_type_at(v, index);

    val_expect_of(v, index, expected, type, other ? other : v->inst->type);
}

void val_check_signature(Validator *v, const Expectation *signature, uint32_t length,
                         uint32_t first)
{
    val_expect_signature(v, v->inst, signature, length, first);
}
