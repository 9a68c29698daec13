/* Nine instructions in ten have one of a few shapes, and only lengthen the block or section that
 * the last one is in. Here each shape is spelt out, so that it compiles to straight code. This can
 * only say yes: whatever does not fit is left to reader.c and the grammar's tables. */
#include "ir/reader.h"
#include "ir/types.h"

/* One instruction, as far as it has been taken. */
typedef struct {
    Module *module;
    const Inst *last;
    const uint32_t *words;
    uint8_t *kinds;
    uint32_t length;
    uint32_t head, id_end, at; /* where its operands start, its ids end and the next word is */
    Inst *type;
    Id id;
    Sort sort;
} Attempt;

static ALWAYS_INLINE bool is_in(const Attempt *attempt, Section section)
{
    return attempt->last->section == section;
}

/* A run in the functions is within a block. */
static ALWAYS_INLINE bool is_code(const Attempt *attempt)
{
    return is_in(attempt, SECTION_FUNCTIONS);
}

static ALWAYS_INLINE bool is_done(const Attempt *attempt)
{
    return attempt->at == attempt->length;
}

static ALWAYS_INLINE bool take_result(Attempt *attempt, uint32_t head, Sort sort)
{
    const Module *module = attempt->module;

    if (attempt->length < head)
        return false;
    attempt->head = attempt->id_end = attempt->at = head;
    attempt->id = attempt->words[head - 1];
    attempt->sort = sort;
    return attempt->id && attempt->id < module->id_limit &&
           module->defs[attempt->id] == &module->none;
}

static ALWAYS_INLINE bool take_type(Attempt *attempt)
{
    return take_result(attempt, 2, SORT_TYPE);
}

static ALWAYS_INLINE bool take_value(Attempt *attempt)
{
    if (!take_result(attempt, 3, SORT_VALUE))
        return false;
    attempt->type = ir_def(attempt->module, attempt->words[1]);
    return attempt->type->id;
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

/* Up to four, which is as many as a vector has lanes. */
static ALWAYS_INLINE bool take_numbers(Attempt *attempt)
{
    if (take_number(attempt) && take_number(attempt) && take_number(attempt))
        take_number(attempt);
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

static ALWAYS_INLINE bool take_access(Attempt *attempt, uint32_t ids)
{
    return take_ids(attempt, ids) &&
           (is_done(attempt) || take_enumerant(attempt, KindMemoryAccess));
}

/* Any other operation on values that any module may use. */
static ALWAYS_INLINE bool take_operation(Attempt *attempt, uint32_t opcode)
{
    const InstructionInfo *info = opcode_info(opcode);

    return info->head_words == 3 && info->requirement == NO_REQUIREMENT &&
           opcode_home(opcode) == attempt->last->section && opcode != OpFunctionCall &&
           opcode != OpFunction && take_value(attempt) &&
           take_only_ids(attempt, info->least_operands, info->leading_ids);
}

static ALWAYS_INLINE bool take_instruction(Attempt *a, uint32_t opcode)
{
    switch (opcode) {
    case OpName: return is_in(a, SECTION_NAMES) && take_ids(a, 1) && take_string(a);
    case OpMemberName:
        return is_in(a, SECTION_NAMES) && take_ids(a, 1) && take_number(a) && take_string(a);
    case OpDecorate:
        return is_in(a, SECTION_ANNOTATIONS) && take_ids(a, 1) && take_enumerant(a, KindDecoration);
    case OpMemberDecorate:
        return is_in(a, SECTION_ANNOTATIONS) && take_ids(a, 1) && take_number(a) &&
               take_enumerant(a, KindDecoration);
    case OpTypeVoid: return is_in(a, SECTION_GLOBALS) && take_type(a);
    case OpTypeInt:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_number(a) && take_number(a);
    case OpTypeFloat: return is_in(a, SECTION_GLOBALS) && take_type(a) && take_number(a);
    case OpTypeVector:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_ids(a, 1) && take_number(a);
    case OpTypeStruct:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_only_ids(a, 0, UINT16_MAX);
    case OpTypePointer:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_enumerant(a, KindStorageClass) &&
               take_ids(a, 1);
    case OpConstant: return is_in(a, SECTION_GLOBALS) && take_value(a) && take_constant(a);
    case OpVariable:
        return (is_code(a) || is_in(a, SECTION_GLOBALS)) && take_value(a) &&
               take_enumerant(a, KindStorageClass);
    case OpLoad: return is_code(a) && take_value(a) && take_access(a, 1);
    case OpStore: return is_code(a) && take_access(a, 2);
    case OpCompositeExtract:
        return is_code(a) && take_value(a) && take_ids(a, 1) && take_numbers(a);
    case OpCompositeInsert:
    case OpVectorShuffle: return is_code(a) && take_value(a) && take_ids(a, 2) && take_numbers(a);
    default: return take_operation(a, opcode);
    }
}

static ALWAYS_INLINE Inst *create(const Attempt *attempt, Inst *last, uint32_t *words)
{
    Module *module = attempt->module;
    Inst *inst = arena_allocate(&module->arena, sizeof *inst);

    *inst = (Inst){.prev = last,
                   .block = last->block,
                   .type = attempt->type,
                   .words = words + attempt->head,
                   .kinds = attempt->kinds + attempt->head,
                   .id = attempt->id,
                   .order = last->order + 1,
                   .opcode = (uint16_t)words[0],
                   .count = (uint16_t)(attempt->length - attempt->head),
                   .section = last->section,
                   .literal_tail = (uint8_t)(attempt->length - attempt->id_end),
                   .sort = attempt->sort};
    if (attempt->sort == SORT_TYPE)
        inst->traits = ir_compute_type_traits(module, inst);
    if (attempt->id)
        module->defs[attempt->id] = inst;
    return last->next = inst;
}

static bool may_be_lengthened(const Inst *last)
{
    if (last->section != SECTION_FUNCTIONS)
        return last->section >= SECTION_NAMES && last->section < SECTION_FUNCTIONS;
    return ir_is_in_block(last) && !opcode_is(last->opcode, FAMILY_TERMINATOR);
}

void ir_read_usual(Reader *reader)
{
    Module *module = reader->module;
    Inst *last = reader->last, *const after = last->next;
    uint32_t *words = reader->words + reader->offset, *const end = reader->words + reader->count;
    uint8_t *kinds = reader->kinds + reader->offset;

    if (reader->translator || !may_be_lengthened(last))
        return;
    while (words < end) {
        Attempt attempt = {module, last, words,         kinds, words[0] >> 16, 1,
                           1,      1,    &module->none, 0,     SORT_OTHER};
        if (attempt.length - 1 >= (size_t)(end - words) ||
            !take_instruction(&attempt, words[0] & 0xFFFF) || !is_done(&attempt))
            break;
        last = create(&attempt, last, words);
        words += attempt.length;
        kinds += attempt.length;
    }
    last->next = after;
    after->prev = reader->last = last;
    if (last->block)
        last->block->last = last;
    reader->offset = (size_t)(words - reader->words);
}
