/* Checks instructions against signatures, and holds those of the core instructions. */
#include "base/text.h"
#include "val/code/code.h"

/* The rows lie end to end, and an opcode finds its own by offset. */
typedef struct {
#define ROW(opcode, ...) Expectation of_##opcode[COUNT_OF(((Expectation[]){__VA_ARGS__}))];
#include "val/code/signatures.inc"
#undef ROW
} Rows;

static const union {
    Rows rows;
    Expectation all[sizeof(Rows) / sizeof(Expectation)];
} signatures = {{
#define ROW(opcode, ...) {__VA_ARGS__},
#include "val/code/signatures.inc"
#undef ROW
}};

static const Span signature_spans[OPCODE_LIMIT] = {
#define ROW(opcode, ...)                                                                           \
    [opcode] = {offsetof(Rows, of_##opcode) / sizeof(Expectation),                                 \
                COUNT_OF(signatures.rows.of_##opcode)},
#include "val/code/signatures.inc"
#undef ROW
};

bool val_constants_differ(const Inst *a, const Inst *b)
{
    uint64_t first, second;

    return ir_int_value(a, &first) && ir_int_value(b, &second) && first != second;
}

bool val_same_shape(const Validator *v, const Inst *a, const Inst *b)
{
    if (a->traits & (T_SCALAR | T_VEC2 | T_VEC3 | T_VEC4) & b->traits)
        return true;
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

static COLD _Noreturn void fail_relation(Validator *v, uint32_t index, const char *aspect,
                                         const Inst *other)
{
    val_fail_type(v, index, NULL,
                  arena_printf(v->arena, "of the same %s as %s", aspect, val_spell_type(v, other)));
}

/* Types that specialization constants size may turn out the same, though declared apart. */
static bool is_cooperative_arithmetic(const Validator *v, const Inst *type, const Inst *other)
{
    return (type->traits & other->traits & (COOP | T_VECTOR_ID)) &&
           opcode_info(v->inst->opcode)->opcode_class == ClassArithmetic;
}

static void expect_relations(Validator *v, uint32_t index, Expectation expected, const Inst *type,
                             const Inst *other)
{
    const Module *module = v->module;

    if ((expected & SAME) && is_cooperative_arithmetic(v, type, other))
        expected |= SAME_SHAPE | SAME_COMPONENT;
    else if (expected & SAME)
        val_expect_type(v, index, other);
    if ((expected & SAME_SHAPE) && !val_same_shape(v, type, other))
        fail_relation(v, index, "shape", other);
    if ((expected & SAME_WIDTH) && type_width(module, type) != type_width(module, other))
        fail_relation(v, index, "bit width", other);
    if ((expected & SAME_COMPONENT) && type_scalar(module, type) != type_scalar(module, other))
        fail_relation(v, index, "component type", other);
}

static inline void expect(Validator *v, uint32_t index, Expectation expected, const Inst *type,
                          const Inst *other)
{
    TypeClass wanted = expected & CLASS_BITS;

    if (wanted && !type_is(type, wanted) && !is_sized_into_class(v, type, wanted))
        val_fail_type(v, index, NULL, val_spell_class(v, wanted));
    if (expected == wanted)
        return;
    if (type != other)
        expect_relations(v, index, expected, type, other);
    if (expected & CONSTANT)
        val_expect_constant(v, index, NULL);
    if (expected >> NOTION_SHIFT)
        val_expect_notion(v, index, expected >> NOTION_SHIFT << NOTION_SHIFT);
}

void val_expect(Validator *v, uint32_t index, Expectation expected, const Inst *other)
{
    const Inst *type = val_type_at(v, index);

    expect(v, index, expected, type, other ? other : v->inst->type);
}

void val_check_signature(Validator *v, const Expectation *signature, uint32_t length,
                         uint32_t first)
{
    const Inst *inst = v->inst;
    const Inst *previous = inst->type;
    uint32_t end = MIN(first + length - 1, inst->count);

    expect(v, RESULT_TYPE_INDEX, *signature++, inst->type, inst->type);
    for (uint32_t index = first; index < end; index++, signature++) {
        const Inst *type = ir_def(v->module, inst->words[index])->type;
        expect(v, index, *signature, type, *signature & AS_PREVIOUS ? previous : inst->type);
        previous = type;
    }
}

void val_signature_rules(Validator *v, const Inst *inst)
{
    Span span = inst->opcode < OPCODE_LIMIT ? signature_spans[inst->opcode] : (Span){0};

    if (span.count)
        val_check_signature(v, &signatures.all[span.first], span.count, 0);
}
