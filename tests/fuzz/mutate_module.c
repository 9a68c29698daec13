/* Mutates a module by instructions and operands. Most changes keep types right, since a module that
 * the validator refuses never reaches the passes. */
#include <stdlib.h>

#include "mutation.h"
#include "text/operand_walk.h"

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

    build_copy(m, inst);
    if (inst->id) {
        uint32_t copy = m->built.items[m->built.count - inst->count - 1] = new_number(m);
        redirect(m, inst, copy, before->order, false);
    }
    place(m, before, false);
}

/* What used it then refers ahead, which only some operands may. */
static void postpone(Mutation *m)
{
    Inst *inst = pick_any(m), *before = random_one_in(m->random, 4) ? NULL : pick_subject(m);

    if (before && before->order <= inst->order)
        return;
    build_copy(m, inst);
    place(m, before, false);
    place(m, inst, true);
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

/* These lift rules, or change what passes may assume. */
static void add_capability(Mutation *m)
{
    static const Capability capabilities[] = {CapabilityVariablePointers,
                                              CapabilityVariablePointersStorageBuffer,
                                              CapabilityAddresses,
                                              CapabilityLinkage,
                                              CapabilityKernel,
                                              CapabilityShaderNonUniform,
                                              CapabilityInt8,
                                              CapabilityInt16,
                                              CapabilityInt64,
                                              CapabilityFloat16,
                                              CapabilityFloat64};

    build(m, OpCapability, WORDS(RANDOM_ITEM(m->random, capabilities)));
    place(m, m->insts.items[0], false);
}

/* Everywhere at once, so that pointers still agree. */
static void change_storage_class(Mutation *m)
{
    StorageClass from = type_storage_class(pick_subject(m)->type);
    StorageClass to = random_below(m->random, StorageClassStorageBuffer + 1);

    vec_for_each (inst, &m->insts)
        if (inst->count && inst->kinds[0] == KindStorageClass && inst->words[0] == from)
            *operands_of(m, inst) = to;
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
    build_copy(m, inst);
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
    static Change *const changes[] = {change_operand,
                                      change_operand,
                                      change_operand,
                                      change_operand,
                                      change_constant,
                                      change_type,
                                      change_opcode,
                                      change_opcode,
                                      change_length,
                                      change_header,
                                      erase,
                                      erase,
                                      duplicate,
                                      duplicate,
                                      add_operation,
                                      add_operation,
                                      add_operation,
                                      postpone,
                                      add_declaration,
                                      change_terminator,
                                      change_terminator,
                                      add_construct,
                                      add_capability,
                                      change_storage_class,
                                      route_through_variable,
                                      route_through_variable,
                                      route_through_struct,
                                      route_through_choice,
                                      route_through_loop,
                                      move_to_function,
                                      move_to_function};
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
