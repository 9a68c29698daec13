/* Finding, building and choosing the words of a module that is being mutated. */
#include "mutation.h"

uint32_t *words_of(const Mutation *m, const Inst *inst)
{
    return (uint32_t *)(void *)m->sample->data + (inst ? ir_word_offset(m->module, inst) : 0);
}

uint32_t *operands_of(const Mutation *m, const Inst *inst)
{
    return words_of(m, inst) + ir_word_count(inst) - inst->count;
}

uint32_t number_of(const Mutation *m, const Inst *inst)
{
    return ir_written_id(m->module, inst->id);
}

uint32_t new_number(const Mutation *m)
{
    return words_of(m, NULL)[WORD_BOUND]++;
}

void build(Mutation *m, Opcode opcode, Words rest)
{
    vec_push(&m->context.arena, &m->built, (rest.count + 1) << 16 | opcode);
    vec_for_each (word, &rest)
        vec_push(&m->context.arena, &m->built, word);
}

void build_copy(Mutation *m, const Inst *inst)
{
    build(m, inst->opcode, (Words){words_of(m, inst) + 1, ir_word_count(inst) - 1});
}

void place(Mutation *m, const Inst *inst, bool replaces)
{
    sample_splice(m->sample, ir_word_offset(m->module, inst) * sizeof(uint32_t),
                  replaces ? ir_word_count(inst) * sizeof(uint32_t) : 0, m->built.items,
                  m->built.count * sizeof(uint32_t));
    m->built.count = 0;
}

/* Choosing */

Inst *pick_any(const Mutation *m)
{
    return m->insts.items[random_below(m->random, m->insts.count)];
}

Inst *pick_subject(const Mutation *m)
{
    Inst *inst = pick_any(m);

    for (int i = 0; i < 2 && (!inst->block || ir_is_debug_info(inst)); i++)
        inst = pick_any(m);
    return inst;
}

bool is_like(const Inst *a, const Inst *b)
{
    if (opcode_is(a->opcode, FAMILY_TYPE))
        return opcode_is(b->opcode, FAMILY_TYPE);
    return a->type == b->type && (a->opcode == OpFunction) == (b->opcode == OpFunction) &&
           (a->type->id || a->opcode == b->opcode);
}

static bool is_anything(const Inst *a, const Inst *b)
{
    (void)a, (void)b;
    return true;
}

bool is_boolean(const Inst *a, const Inst *b)
{
    (void)a;
    return b->type->opcode == OpTypeBool && b->opcode != OpFunction;
}

static bool is_visible(const Inst *def, const Inst *user)
{
    if (def->block && def->opcode != OpFunction && user->block)
        return ir_function_of(def) == ir_function_of(user) &&
               (def->opcode == OpLabel || user->opcode == OpPhi || def->order < user->order);
    return def->order < user->order || def->opcode == OpFunction || user->section < SECTION_GLOBALS;
}

uint32_t pick_id(const Mutation *m, const Inst *user, const Inst *model, Likeness *fits)
{
    const Inst *chosen = model;
    uint32_t weights = 0;

    vec_for_each (def, &m->insts) {
        if (!def->id || def == model || !fits(model, def) || !is_visible(def, user))
            continue;
        uint32_t weight = def->block == user->block ? 4 : 1;
        weights += weight;
        if (random_below(m->random, weights) < weight)
            chosen = def;
    }
    return number_of(m, chosen);
}

uint32_t pick_literal(const Mutation *m, uint32_t old)
{
    static const uint32_t edges[] = {31,         32,         64,         255,        0x8000,
                                     0xFFFF,     0x10000,    0x3FFFFF,   0x7FFFFFFF, 0x80000000,
                                     0xFFFFFFFF, 0x3F800000, 0xBF800000, 0x40000000, 0x3F000000,
                                     0x7F800000, 0x7FC00000, 0x4F000000};

    switch (random_below(m->random, 4)) {
    case 0: return RANDOM_ITEM(m->random, edges);
    case 1: return old + random_below(m->random, 9) - 4;
    default: return random_below(m->random, 5);
    }
}

static uint32_t pick_enumerant(const Mutation *m, OperandKind kind, uint32_t old)
{
    enum { CORE_VALUES = 64, ALL_VALUES = 6700 };
    uint32_t limit = random_one_in(m->random, 4) ? ALL_VALUES : CORE_VALUES;
    bool is_mask = grammar_kinds[kind].category == CATEGORY_MASK;

    if (random_one_in(m->random, 8))
        return pick_literal(m, old);
    for (uint32_t i = 0; i < limit; i++) {
        uint32_t value = random_below(m->random, limit);
        if (enumerant_info(kind, is_mask ? 1U << value % 32 : value))
            return is_mask ? old ^ 1U << value % 32 : value;
    }
    return old;
}

uint32_t pick_operand(const Mutation *m, const Inst *user, OperandKind kind, uint32_t old,
                      const Inst *model)
{
    if (kind_is_id(kind))
        return pick_id(m, user, model, random_one_in(m->random, 4) ? is_anything : is_like);
    if (grammar_kinds[kind].category != CATEGORY_PLAIN)
        return pick_enumerant(m, kind, old);
    return pick_literal(m, old);
}

void redirect(const Mutation *m, const Inst *from, uint32_t to, uint32_t after, bool all)
{
    uint32_t *end = words_of(m, NULL) + SPIRV_HEADER_WORDS;

    vec_for_each (user, &m->insts) {
        end += ir_word_count(user);
        ir_for_each_id_operand (index, user)
            if (user->words[index] == from->id && user->order >= after &&
                (all || random_one_in(m->random, 2)))
                (end - user->count)[index] = to;
    }
}
