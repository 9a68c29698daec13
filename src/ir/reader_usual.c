/* Nine instructions in ten have one of a few opcodes, and only lengthen the function or section
 * that the last one is in. Here the grammar's operand list of each is expanded, so that it compiles
 * to straight code. Whatever does not fit is left to reader.c, which alone reports errors. An
 * attempt that fails has marked only such kinds as that will mark again. */
#include "grammar/generated/shapes.h"
#include "ir/reader.h"
#include "ir/types.h"

/* How many words come before the operands. */
enum { HEAD_ALONE = 1, HEAD_WITH_ID, HEAD_WITH_TYPE_AND_ID };

/* One instruction, as far as it has been taken. */
typedef struct {
    Module *module;
    Inst *last;
    Inst *after; /* the head of the next section */
    uint32_t *words, *end;
    uint8_t *kinds;
    uint32_t length;
    uint32_t head, id_end, at; /* where its operands start, its ids end and the next word is */
    Inst *type;
    Id id;
    Sort sort;
    ExtSet ext_set;
} Attempt;

/* A run in the functions is within a block, which holds whatever comes but for strays. */
static ALWAYS_INLINE bool stays_in_section(const Attempt *attempt, uint32_t opcode)
{
    Section section = attempt->last->section;

    return section == opcode_home(opcode) ||
           (section == SECTION_FUNCTIONS && opcode_home(opcode) >= SECTION_GLOBALS);
}

static ALWAYS_INLINE bool is_done(const Attempt *attempt)
{
    return attempt->at == attempt->length;
}

static ALWAYS_INLINE bool take_result_type(Attempt *attempt)
{
    if (attempt->length < HEAD_WITH_TYPE_AND_ID)
        return false;
    attempt->type = ir_def(attempt->module, attempt->words[attempt->at++]);
    attempt->sort = SORT_VALUE;
    return attempt->type->id;
}

static ALWAYS_INLINE bool take_result(Attempt *attempt, uint32_t opcode)
{
    const Module *module = attempt->module;

    if (is_done(attempt))
        return false;
    attempt->id = attempt->words[attempt->at++];
    attempt->head = attempt->id_end = attempt->at;
    if (attempt->head == HEAD_WITH_ID)
        attempt->sort = opcode_facts(opcode)->sort;
    return attempt->id && attempt->id < module->id_limit &&
           module->defs[attempt->id] == &module->none;
}

static ALWAYS_INLINE bool take_ids(Attempt *attempt, uint32_t count)
{
    attempt->id_end = attempt->at += count;
    return attempt->at <= attempt->length;
}

static ALWAYS_INLINE bool take_only_ids(Attempt *attempt, uint32_t least, uint32_t most)
{
    uint32_t count = attempt->length - attempt->at;

    return count >= least && count <= most && take_ids(attempt, count);
}

static ALWAYS_INLINE bool take_word(Attempt *attempt, OperandKind kind)
{
    if (is_done(attempt))
        return false;
    attempt->kinds[attempt->at++] = (uint8_t)kind;
    return true;
}

static ALWAYS_INLINE bool take_number(Attempt *attempt)
{
    return take_word(attempt, KindLiteralInteger);
}

/* At most as many as a vector usually has lanes. */
static ALWAYS_INLINE bool take_numbers(Attempt *attempt)
{
    enum { MOST_LANES = 4 };

    for (uint32_t taken = 0; taken < MOST_LANES; taken++)
        if (!take_number(attempt))
            break;
    return true;
}

static ALWAYS_INLINE bool take_constant(Attempt *attempt)
{
    const Inst *type = attempt->type;

    return (type->opcode == OpTypeInt || type->opcode == OpTypeFloat) && (type->traits & T_32) &&
           take_word(attempt, KindLiteralContextDependentNumber);
}

static ALWAYS_INLINE bool take_string(Attempt *attempt)
{
    attempt->at = ir_mark_string(attempt->words, attempt->kinds, attempt->at, attempt->length);
    return attempt->at && attempt->length <= UINT8_MAX;
}

/* A value or a mask of one bit at most, with no parameter but one number. */
static ALWAYS_INLINE bool take_enumerant(Attempt *attempt, OperandKind kind)
{
    if (!take_word(attempt, kind) || attempt->words[attempt->at - 1] >= LOW_VALUE_LIMIT)
        return false;

    const EnumerantInfo *info =
        ir_use_enumerant(attempt->module, kind, attempt->words[attempt->at - 1]);
    if (!info || !info->parameters.count)
        return info;
    return info->parameters.count == 1 &&
           grammar_operands[info->parameters.first].kind == KindLiteralInteger &&
           take_number(attempt);
}

static ALWAYS_INLINE bool take_glsl(Attempt *attempt)
{
    if (!take_word(attempt, KindLiteralExtInstInteger))
        return false;

    const Inst *import = ir_def(attempt->module, attempt->words[attempt->head + EXT_INST_SET]);
    const InstructionInfo *info = ext_inst_info(ExtSetGlsl, attempt->words[attempt->at - 1]);
    attempt->ext_set = ExtSetGlsl;
    return import->opcode == OpExtInstImport && import->ext_set == ExtSetGlsl && info &&
           info->requirement == NO_REQUIREMENT &&
           take_only_ids(attempt, info->least_operands, info->leading_ids);
}

/* The arguments but the first are constants, so this leaves one branch at most. */
static ALWAYS_INLINE bool take_operand(Attempt *attempt, uint32_t opcode, OperandKind kind,
                                       Quantifier quantifier)
{
    bool repeats = quantifier == QUANTIFIER_ANY;

    if (quantifier != QUANTIFIER_ONE && is_done(attempt))
        return true;
    switch (kind) {
    case KindIdResultType: return take_result_type(attempt);
    case KindIdResult: return take_result(attempt, opcode);
    case KindIdRef: return take_ids(attempt, repeats ? attempt->length - attempt->at : 1);
    case KindPairIdRefIdRef: return take_ids(attempt, (attempt->length - attempt->at) & ~1U);
    case KindLiteralInteger: return repeats ? take_numbers(attempt) : take_number(attempt);
    case KindLiteralString: return take_string(attempt);
    case KindLiteralContextDependentNumber: return take_constant(attempt);
    case KindLiteralExtInstInteger: return take_glsl(attempt);
    default: return take_enumerant(attempt, kind);
    }
}

/* Any other operation on values, but for a call, which its function must note. */
static ALWAYS_INLINE bool take_operation(Attempt *attempt, uint32_t opcode)
{
    const InstructionInfo *info = opcode_info(opcode);

    ir_use_requirement(attempt->module, info->requirement);
    return info->head_words == HEAD_WITH_TYPE_AND_ID &&
           opcode_home(opcode) == attempt->last->section && !opcode_is(opcode, FAMILY_CALL) &&
           take_result_type(attempt) && take_result(attempt, opcode) &&
           take_only_ids(attempt, info->least_operands, info->leading_ids);
}

/* Makes the instruction if that was all of it. */
static ALWAYS_INLINE bool finish(Attempt *attempt)
{
    Module *module = attempt->module;
    Inst *last = attempt->last;

    if (!is_done(attempt))
        return false;

    Inst *inst = arena_allocate(&module->arena, sizeof *inst);
    *inst = (Inst){.prev = last,
                   .block = last->block,
                   .type = attempt->type,
                   .words = attempt->words + attempt->head,
                   .kinds = attempt->kinds + attempt->head,
                   .id = attempt->id,
                   .order = last->order + 1,
                   .opcode = (uint16_t)attempt->words[0],
                   .count = (uint16_t)(attempt->length - attempt->head),
                   .section = last->section,
                   .literal_tail = (uint8_t)(attempt->length - attempt->id_end),
                   .ext_set = attempt->ext_set,
                   .sort = attempt->sort};
    if (attempt->sort == SORT_TYPE)
        ir_set_type_traits(module, inst);
    if (attempt->head != HEAD_ALONE)
        module->defs[attempt->id] = inst;
    attempt->last = last->next = inst;
    return true;
}

/* Anything else would be in no block. */
static ALWAYS_INLINE bool precedes_label(const Attempt *attempt)
{
    const uint32_t *next = attempt->words + attempt->length;

    return next < attempt->end && (*next & 0xFFFF) == OpLabel;
}

/* The list is closed first, because a label takes over whatever follows it. */
static ALWAYS_INLINE bool start_block(Attempt *attempt)
{
    attempt->last->next = attempt->after;
    ir_list_add_boundary(attempt->module, attempt->last);
    return true;
}

#define AND_TAKE(kind, quantifier) &&take_operand(attempt, opcode, kind, quantifier)
#define TAKE(name) (stays_in_section(attempt, name) SHAPE_OF_##name(AND_TAKE) && finish(attempt))
#define USUAL(name)                                                                                \
    case name: return TAKE(name)

static ALWAYS_INLINE bool take_instruction(Attempt *attempt, uint32_t opcode)
{
    switch (opcode) {
        USUAL(OpName);
        USUAL(OpMemberName);
        USUAL(OpDecorate);
        USUAL(OpMemberDecorate);
        USUAL(OpTypeVoid);
        USUAL(OpTypeInt);
        USUAL(OpTypeFloat);
        USUAL(OpTypeVector);
        USUAL(OpTypeArray);
        USUAL(OpTypeFunction);
        USUAL(OpTypeStruct);
        USUAL(OpTypePointer);
        USUAL(OpConstant);
        USUAL(OpVariable);
        USUAL(OpLoad);
        USUAL(OpStore);
        USUAL(OpAccessChain);
        USUAL(OpCompositeExtract);
        USUAL(OpCompositeInsert);
        USUAL(OpVectorShuffle);
        USUAL(OpExtInst);
        USUAL(OpSelectionMerge);
        USUAL(OpLoopMerge);
        USUAL(OpPhi);
        USUAL(OpSpecConstant);
    case OpBranch: return precedes_label(attempt) && TAKE(OpBranch);
    case OpBranchConditional: return precedes_label(attempt) && TAKE(OpBranchConditional);
    case OpLabel: return TAKE(OpLabel) && start_block(attempt);
    default: return take_operation(attempt, opcode) && finish(attempt);
    }
}

static bool may_be_lengthened(const Inst *last)
{
    if (last->section != SECTION_FUNCTIONS)
        return last->section >= SECTION_NAMES && last->section < SECTION_FUNCTIONS;
    return ir_is_in_block(last) && !opcode_is(last->opcode, FAMILY_TERMINATOR);
}

HOT void ir_read_usual(Reader *reader)
{
    Module *module = reader->module;
    Inst *last = reader->last, *const after = last->next;
    uint32_t *words = reader->words + reader->offset, *const end = reader->words + reader->count;
    uint8_t *kinds = reader->kinds + reader->offset;

    if (reader->translator || !may_be_lengthened(last))
        return;
    while (words < end) {
        Attempt attempt = {module,
                           last,
                           after,
                           words,
                           end,
                           kinds,
                           .length = words[0] >> 16,
                           .head = HEAD_ALONE,
                           .id_end = HEAD_ALONE,
                           .at = HEAD_ALONE,
                           .type = &module->none,
                           .sort = SORT_OTHER};
        bool fits = attempt.length - 1 < (size_t)(end - words); /* a length of 0 wraps around */
        if (!fits || !take_instruction(&attempt, words[0] & 0xFFFF))
            break;
        last = attempt.last;
        words += attempt.length;
        kinds += attempt.length;
    }
    last->next = after;
    after->prev = reader->last = last;
    if (last->block)
        last->block->last = last;
    reader->offset = (size_t)(words - reader->words);
}
