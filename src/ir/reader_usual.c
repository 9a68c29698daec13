/* Nine instructions in ten have one of a few shapes, and only lengthen the function or section that
 * the last one is in. Here each shape is spelt out, so that it compiles to straight code. This can
 * only say yes: whatever does not fit is left to reader.c and the grammar's tables. An attempt
 * that fails has marked only such kinds as those will mark again. */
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
    return take_result(attempt, HEAD_WITH_ID, SORT_TYPE);
}

static ALWAYS_INLINE bool take_value(Attempt *attempt)
{
    if (!take_result(attempt, HEAD_WITH_TYPE_AND_ID, SORT_VALUE))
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

static ALWAYS_INLINE bool take_access(Attempt *attempt, uint32_t ids)
{
    return take_ids(attempt, ids) &&
           (is_done(attempt) || take_enumerant(attempt, KindMemoryAccess));
}

static ALWAYS_INLINE bool take_glsl(Attempt *attempt)
{
    if (!take_ids(attempt, 1) || !take_word(attempt, KindLiteralExtInstInteger))
        return false;

    const Inst *import = ir_def(attempt->module, attempt->words[attempt->head + EXT_INST_SET]);
    const InstructionInfo *info = ext_inst_info(ExtSetGlsl, attempt->words[attempt->at - 1]);
    attempt->ext_set = ExtSetGlsl;
    return import->opcode == OpExtInstImport && import->ext_set == ExtSetGlsl && info &&
           info->requirement == NO_REQUIREMENT &&
           take_only_ids(attempt, info->least_operands, info->leading_ids);
}

/* Any other operation on values, but for a call, which its function must note. */
static ALWAYS_INLINE bool take_operation(Attempt *attempt, uint32_t opcode)
{
    const InstructionInfo *info = opcode_info(opcode);

    ir_use_requirement(attempt->module, info->requirement);
    return info->head_words == HEAD_WITH_TYPE_AND_ID &&
           opcode_home(opcode) == attempt->last->section && opcode != OpFunctionCall &&
           take_value(attempt) && take_only_ids(attempt, info->least_operands, info->leading_ids);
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
        inst->traits = ir_compute_type_traits(module, inst);
    if (attempt->head != HEAD_ALONE)
        module->defs[attempt->id] = inst;
    attempt->last = last->next = inst;
    return true;
}

/* Anything else would be in no block. */
static ALWAYS_INLINE bool precedes_label(const Attempt *attempt)
{
    const uint32_t *next = attempt->words + attempt->length;

    return is_code(attempt) && next < attempt->end && (*next & 0xFFFF) == OpLabel;
}

/* The list is closed first, because a label takes over whatever follows it. */
static ALWAYS_INLINE bool start_block(Attempt *attempt)
{
    attempt->last->next = attempt->after;
    ir_list_add_boundary(attempt->module, attempt->last);
    return true;
}

static ALWAYS_INLINE bool take_instruction(Attempt *a, uint32_t opcode)
{
    switch (opcode) {
    case OpName: return is_in(a, SECTION_NAMES) && take_ids(a, 1) && take_string(a) && finish(a);
    case OpMemberName:
        return is_in(a, SECTION_NAMES) && take_ids(a, 1) && take_number(a) && take_string(a) &&
               finish(a);
    case OpDecorate:
        return is_in(a, SECTION_ANNOTATIONS) && take_ids(a, 1) &&
               take_enumerant(a, KindDecoration) && finish(a);
    case OpMemberDecorate:
        return is_in(a, SECTION_ANNOTATIONS) && take_ids(a, 1) && take_number(a) &&
               take_enumerant(a, KindDecoration) && finish(a);
    case OpTypeVoid: return is_in(a, SECTION_GLOBALS) && take_type(a) && finish(a);
    case OpTypeInt:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_number(a) && take_number(a) &&
               finish(a);
    case OpTypeFloat:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_number(a) && finish(a);
    case OpTypeVector:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_ids(a, 1) && take_number(a) &&
               finish(a);
    case OpTypeArray:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_ids(a, 2) && finish(a);
    case OpTypeFunction:
        return is_in(a, SECTION_GLOBALS) && take_result(a, HEAD_WITH_ID, SORT_FUNCTION_TYPE) &&
               take_only_ids(a, 1, UINT16_MAX) && finish(a);
    case OpTypeStruct:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_only_ids(a, 0, UINT16_MAX) &&
               finish(a);
    case OpTypePointer:
        return is_in(a, SECTION_GLOBALS) && take_type(a) && take_enumerant(a, KindStorageClass) &&
               take_ids(a, 1) && finish(a);
    case OpConstant:
        return is_in(a, SECTION_GLOBALS) && take_value(a) && take_constant(a) && finish(a);
    case OpVariable:
        return (is_code(a) || is_in(a, SECTION_GLOBALS)) && take_value(a) &&
               take_enumerant(a, KindStorageClass) && finish(a);
    case OpLoad: return is_code(a) && take_value(a) && take_access(a, 1) && finish(a);
    case OpStore: return is_code(a) && take_access(a, 2) && finish(a);
    case OpCompositeExtract:
        return is_code(a) && take_value(a) && take_ids(a, 1) && take_numbers(a) && finish(a);
    case OpCompositeInsert:
    case OpVectorShuffle:
        return is_code(a) && take_value(a) && take_ids(a, 2) && take_numbers(a) && finish(a);
    case OpExtInst: return is_code(a) && take_value(a) && take_glsl(a) && finish(a);
    case OpBranch: return precedes_label(a) && take_ids(a, 1) && finish(a);
    case OpBranchConditional: return precedes_label(a) && take_ids(a, 3) && finish(a);
    case OpLabel:
        return is_code(a) && take_result(a, HEAD_WITH_ID, SORT_LABEL) && finish(a) &&
               start_block(a);
    case OpSelectionMerge:
        return is_code(a) && take_ids(a, 1) && take_enumerant(a, KindSelectionControl) && finish(a);
    default: return take_operation(a, opcode) && finish(a);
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
