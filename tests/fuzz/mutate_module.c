/* Mutates a module by instructions and operands. Most changes keep types right, since a module that
 * the validator refuses never reaches the passes. The IR is only read: edits go to the words. */
#include <stdlib.h>

#include "fuzz.h"
#include "ir/binary.h"
#include "ir/ir.h"
#include "text/operand_walk.h"

enum { MOST_TRIES = 24 };

typedef struct {
    Context context;
    Sample *sample;
    Random *random;
    Module *module;
    InstVec insts;
    WordVec built; /* new instructions */
} Mutation;

typedef bool Likeness(const Inst *a, const Inst *b);

static uint32_t *words_of(const Mutation *m, const Inst *inst)
{
    return (uint32_t *)(void *)m->sample->data + (inst ? ir_word_offset(m->module, inst) : 0);
}

static uint32_t *operands_of(const Mutation *m, const Inst *inst)
{
    return words_of(m, inst) + ir_word_count(inst) - inst->count;
}

static uint32_t number_of(const Mutation *m, const Inst *inst)
{
    return ir_written_id(m->module, inst->id);
}

static uint32_t new_number(const Mutation *m)
{
    return words_of(m, NULL)[WORD_BOUND]++;
}

static void build(Mutation *m, Opcode opcode, Words rest)
{
    vec_push(&m->context.arena, &m->built, (rest.count + 1) << 16 | opcode);
    vec_for_each (word, &rest)
        vec_push(&m->context.arena, &m->built, word);
}

/* Puts what was built before an instruction, or in its place. Offsets are stale after it. */
static void place(Mutation *m, const Inst *inst, bool replaces)
{
    sample_splice(m->sample, ir_word_offset(m->module, inst) * sizeof(uint32_t),
                  replaces ? ir_word_count(inst) * sizeof(uint32_t) : 0, m->built.items,
                  m->built.count * sizeof(uint32_t));
}

/* Choosing */

static Inst *pick_any(const Mutation *m)
{
    return m->insts.items[random_below(m->random, m->insts.count)];
}

/* Code, mostly. */
static Inst *pick_subject(const Mutation *m)
{
    Inst *inst = pick_any(m);

    for (int i = 0; i < 2 && (!inst->block || ir_is_debug_info(inst)); i++)
        inst = pick_any(m);
    return inst;
}

static bool is_like(const Inst *a, const Inst *b)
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

static bool is_boolean(const Inst *a, const Inst *b)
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

/* An id that the user might have in place of the model; the model's own if there is no other. */
static uint32_t pick_id(const Mutation *m, const Inst *user, const Inst *model, Likeness *fits)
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

static uint32_t pick_literal(const Mutation *m, uint32_t old)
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

static uint32_t pick_operand(const Mutation *m, const Inst *user, OperandKind kind, uint32_t old,
                             const Inst *model)
{
    if (kind_is_id(kind))
        return pick_id(m, user, model, random_one_in(m->random, 4) ? is_anything : is_like);
    if (grammar_kinds[kind].category != CATEGORY_PLAIN)
        return pick_enumerant(m, kind, old);
    return pick_literal(m, old);
}

/* Makes the later uses of one value, or about half of them, use another. */
static void redirect(const Mutation *m, const Inst *from, uint32_t to, uint32_t after, bool all)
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

/* Changing one instruction */

static void change_operand(Mutation *m)
{
    Inst *inst = pick_subject(m);
    uint32_t index = random_below(m->random, inst->count);

    if (inst->count)
        operands_of(m, inst)[index] = pick_operand(m, inst, inst->kinds[index], inst->words[index],
                                                   ir_operand(m->module, inst, index));
}

static void change_constant(Mutation *m)
{
    Inst *inst = pick_any(m);

    for (int i = 0; i < MOST_TRIES && !opcode_is(inst->opcode, FAMILY_CONSTANT); i++)
        inst = pick_any(m);
    if (inst->count)
        operands_of(m, inst)[inst->count - 1] = pick_literal(m, inst->words[0]);
}

static void change_type(Mutation *m)
{
    Inst *inst = pick_any(m);

    if (inst->type->id)
        words_of(m, inst)[1] = pick_id(m, inst, inst->type, is_like);
}

/* Related opcodes have neighbouring numbers. */
static void change_opcode(Mutation *m)
{
    Inst *inst = pick_subject(m);
    const InstructionInfo *old = opcode_info(inst->opcode);

    for (int i = 0; i < MOST_TRIES; i++) {
        uint16_t opcode = (uint16_t)(inst->opcode + random_below(m->random, 25) - 12);
        const InstructionInfo *info = opcode_info(opcode);
        if (info != old && info->flags == old->flags && info->opcode_class == old->opcode_class &&
            info->least_operands <= inst->count && inst->count <= info->most_operands) {
            *words_of(m, inst) = ir_word_count(inst) << 16 | opcode;
            return;
        }
    }
}

static void change_length(Mutation *m)
{
    Inst *inst = pick_subject(m);
    WordVec rest = {0};
    uint32_t count = ir_word_count(inst) - 1, step = 1 + random_below(m->random, 2);
    const uint32_t *old = words_of(m, inst) + 1;

    count -= random_one_in(m->random, 2) ? MIN(step, count) : 0;
    for (uint32_t i = 0; i < count; i++)
        vec_push(&m->context.arena, &rest, old[i]);
    for (uint32_t i = 0; i < step && count + 1 == ir_word_count(inst); i++) {
        bool repeats = count >= step && random_one_in(m->random, 2);
        vec_push(&m->context.arena, &rest, repeats ? old[count - step + i] : pick_literal(m, 0));
    }
    build(m, inst->opcode, WORDS_OF(&rest));
    place(m, inst, true);
}

static void change_header(Mutation *m)
{
    uint32_t *header = words_of(m, NULL);

    if (random_one_in(m->random, 4))
        header[WORD_BOUND] = pick_literal(m, header[WORD_BOUND]);
    else
        header[WORD_VERSION] =
            SPIRV_VERSION(1, random_below(m->random, SPIRV_LATEST_MINOR_VERSION + 1));
}

/* Adding and removing */

static void erase(Mutation *m)
{
    Inst *inst = pick_any(m);

    if (inst->id)
        redirect(m, inst, pick_id(m, inst, inst, is_like), 0, true);
    place(m, inst, true);
}

/* Some uses get the copy, so that it is live. */
static void duplicate(Mutation *m)
{
    Inst *inst = pick_subject(m);
    uint32_t reach = random_one_in(m->random, 4) ? m->insts.count : 8;
    Inst *before = m->insts.items[(inst->order + random_below(m->random, reach)) % m->insts.count];

    build(m, inst->opcode, (Words){words_of(m, inst) + 1, ir_word_count(inst) - 1});
    if (inst->id) {
        uint32_t copy = m->built.items[m->built.count - inst->count - 1] = new_number(m);
        redirect(m, inst, copy, before->order, false);
    }
    place(m, before, false);
}

/* Fills in what the grammar asks for, with ids like the model. */
static void build_from_grammar(Mutation *m, Opcode opcode, Words start, const Inst *before,
                               const Inst *model)
{
    WordVec rest = {0};
    OperandWalk walk;

    vec_for_each (word, &start)
        vec_push(&m->context.arena, &rest, word);
    operand_walk_start(&walk, opcode_info(opcode)->operands);
    for (bool is_first = true; operand_walk_missing(&walk) || random_one_in(m->random, 2);
         is_first = false) {
        OperandKind kind = operand_walk_next(&walk);
        if (kind == KindNone)
            break;
        uint32_t word = is_first && kind_is_id(kind) ? number_of(m, model)
                                                     : pick_operand(m, before, kind, 0, model);
        vec_push(&m->context.arena, &rest, word);
        if (grammar_kinds[kind].category != CATEGORY_PLAIN)
            operand_walk_enter(&walk, kind, word);
    }
    build(m, opcode, WORDS_OF(&rest));
}

/* A new operation on a value, which some of the value's uses then get. */
static void add_operation(Mutation *m)
{
    static const Opcode globals[] = {OpUndef,          OpConstantNull,     OpSpecConstant,
                                     OpSpecConstantOp, OpConstantTrue,     OpSpecConstantTrue,
                                     OpConstant,       OpConstantComposite};
    static const Opcode moves[] = {OpUndef, OpCopyObject, OpBitcast,         OpAccessChain,
                                   OpStore, OpCopyMemory, OpCompositeInsert, OpVectorShuffle};
    Inst *value = pick_subject(m), *before = ir_next(value);
    uint32_t opcode = OpSNegate + random_below(m->random, OpBitCount + 1 - OpSNegate);

    if (!value->type->id)
        return;
    if (!value->block)
        opcode = RANDOM_ITEM(m->random, globals);
    else if (random_one_in(m->random, 3))
        opcode = RANDOM_ITEM(m->random, moves);
    else if (random_one_in(m->random, 4))
        opcode = random_below(m->random, random_one_in(m->random, 2) ? OpPtrDiff : OPCODE_LIMIT);

    uint32_t result = new_number(m);
    bool has_value = opcode_info(opcode)->flags & INSTRUCTION_HAS_TYPE;
    build_from_grammar(m, opcode, has_value ? WORDS(number_of(m, value->type), result) : NO_WORDS,
                       before, value);
    if (has_value)
        redirect(m, value, result, before->order, false);
    place(m, before, false);
}

static void add_declaration(Mutation *m)
{
    static const Opcode opcodes[] = {OpCapability,     OpExecutionMode, OpName,      OpDecorate,
                                     OpMemberDecorate, OpDecorate,      OpDecorateId};
    Opcode opcode = RANDOM_ITEM(m->random, opcodes);
    Inst *before = ir_next(&m->module->heads[opcode_home(opcode)]), *target = pick_any(m);

    if (opcode == OpExecutionMode)
        target = ir_operand(m->module, ir_first_in_section(m->module, SECTION_ENTRY_POINTS), 1);
    build_from_grammar(m, opcode, NO_WORDS, before, target);
    place(m, before, false);
}

/* Control flow */

static void change_terminator(Mutation *m)
{
    static const Opcode exits[] = {OpReturn, OpKill, OpUnreachable};
    Inst *inst = pick_subject(m);

    if (!ir_is_in_block(inst))
        return;
    Inst *last = inst->block->last, *label = inst->block->label;
    uint32_t other = pick_id(m, last, label, is_like);
    uint32_t usual = last->opcode == OpBranch ? *operands_of(m, last) : other;
    switch (random_below(m->random, 4)) {
    case 0: build(m, RANDOM_ITEM(m->random, exits), NO_WORDS); break;
    case 1: build(m, OpBranch, WORDS(other)); break;
    default: build(m, OpBranchConditional, WORDS(pick_id(m, last, last, is_boolean), usual, other));
    }
    place(m, last, true);
}

/* Puts an instruction in a new selection or loop. Half of the selections have an early exit. */
static void add_construct(Mutation *m)
{
    Inst *inst = pick_subject(m);
    uint32_t condition = pick_id(m, inst, inst, is_boolean);
    uint32_t header = new_number(m), body = new_number(m), merge = new_number(m);
    bool is_loop = random_one_in(m->random, 2);

    if (!ir_is_in_block(inst))
        return;
    if (is_loop) {
        build(m, OpBranch, WORDS(header));
        build(m, OpLabel, WORDS(header));
        build(m, OpLoopMerge, WORDS(merge, body, random_below(m->random, 2)));
        build(m, OpBranch, WORDS(body));
    } else {
        build(m, OpSelectionMerge, WORDS(merge, 0));
        build(m, OpBranchConditional, WORDS(condition, body, merge));
    }
    build(m, OpLabel, WORDS(body));
    build(m, inst->opcode, (Words){words_of(m, inst) + 1, ir_word_count(inst) - 1});
    if (is_loop)
        build(m, OpBranchConditional, WORDS(condition, header, merge));
    else if (random_one_in(m->random, 2))
        build(m, OpReturn, NO_WORDS);
    else
        build(m, OpBranch, WORDS(merge));
    build(m, OpLabel, WORDS(merge));
    place(m, inst, true);
}

static void mutate_once(void *argument)
{
    static void (*const changes[])(Mutation *) = {
        change_operand, change_operand, change_operand,  change_operand,    change_constant,
        change_type,    change_opcode,  change_opcode,   change_length,     change_header,
        erase,          erase,          duplicate,       duplicate,         add_operation,
        add_operation,  add_operation,  add_declaration, change_terminator, change_terminator,
        add_construct};
    Mutation *m = argument;

    m->module = ir_read(&m->context, words_of(m, NULL), m->sample->size / sizeof(uint32_t));
    ir_number_instructions(m->module);
    ir_for_each_inst (inst, m->module)
        vec_push(&m->context.arena, &m->insts, inst);
    if (m->insts.count == 0 || m->module->is_byte_swapped)
        context_abandon(&m->context, FAILURE_REFUSED);
    RANDOM_ITEM(m->random, changes)(m);
}

static void mutate_instruction(Sample *sample, Random *random)
{
    Mutation m = {.sample = sample, .random = random};

    context_init(&m.context, NULL);
    if (context_protect(&m.context, mutate_once, &m) != FAILURE_NONE)
        mutate_bytes(sample, random);
    context_release(&m.context);
}

static void change_flags(Sample *sample, Random *random)
{
    uint32_t seed = random_word(random);

    if (sample->size >= SPIRV_HEADER_WORDS * sizeof seed && random_one_in(random, 2))
        memcpy(sample->data + WORD_GENERATOR * sizeof seed, &seed, sizeof seed);
}

void mutate_module(Sample *sample, Random *random)
{
    change_flags(sample, random);
    do
        (random_one_in(random, 12) ? mutate_bytes : mutate_instruction)(sample, random);
    while (random_one_in(random, 3));
}

static void mutate_within(bool (*is_kept)(const Sample *), Sample *sample, Random *random)
{
    Sample attempt = {malloc(sample->capacity), 0, sample->capacity};

    for (int i = 0; attempt.data && i < MOST_TRIES; i++) {
        attempt.size = 0;
        sample_splice(&attempt, 0, 0, sample->data, sample->size);
        change_flags(&attempt, random);
        mutate_instruction(&attempt, random);
        if (!is_kept(&attempt))
            continue;
        sample_splice(sample, 0, sample->size, attempt.data, attempt.size);
        if (random_one_in(random, 3))
            break;
    }
    free(attempt.data);
}

void mutate_valid_module(Sample *sample, Random *random)
{
    mutate_within(sample_is_valid, sample, random);
}

/* Now and then not even sound, for the passes that take anything. */
void mutate_sound_module(Sample *sample, Random *random)
{
    if (random_one_in(random, 8))
        mutate_module(sample, random);
    else
        mutate_within(sample_is_sound, sample, random);
}
