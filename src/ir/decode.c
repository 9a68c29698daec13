/* Works out what each operand word of an instruction is, once, for the reader and for edits.
 *
 * Most instructions have only plain ids, and need no more than counting. Most of the others are
 * done by one loop over the grammar's list. What that leaves is taken by recursive descent, which
 * the grammar keeps shallow: only an enumerant's parameters nest. */
#include "base/text.h"
#include "ir/internal.h"

_Static_assert(KindIdRef == 0, "zeroed kinds are those of plain ids");

typedef struct {
    Module *module;
    Inst *inst;
    const IdTranslator *translator;
    uint32_t at;     /* the next word */
    uint32_t id_end; /* the word after the last id */

    /* An embedded opcode replaces all that was still expected with operands of its own. */
    bool has_sequel;
    Span sequel;
} Decoder;

static const char *take_list(Decoder *decoder, Span operands);

static const InstructionInfo *use_ext_inst(Module *module, ExtSet set, uint32_t number)
{
    const InstructionInfo *info = ext_inst_info(set, number);

    if (info)
        ir_use_requirement(module, info->requirement);
    return info;
}

void ir_note_requirements(Module *module, const Inst *inst, uint32_t index)
{
    OperandKind kind = inst->kinds[index];
    uint32_t word = inst->words[index];

    if (kind == KindLiteralExtInstInteger)
        use_ext_inst(module, inst->ext_set, word);
    else if (grammar_kinds[kind].category == CATEGORY_VALUE)
        ir_use_enumerant(module, kind, word);
    else if (grammar_kinds[kind].category == CATEGORY_MASK)
        for (; word; word &= word - 1)
            ir_use_enumerant(module, kind, word & -word);
}

static bool has_more(const Decoder *decoder)
{
    return decoder->at < decoder->inst->count;
}

static void go_on_with(Decoder *decoder, Span operands)
{
    decoder->has_sequel = true;
    decoder->sequel = operands;
}

static uint32_t take_word(Decoder *decoder, OperandKind kind)
{
    uint32_t at = decoder->at++;

    decoder->inst->kinds[at] = (uint8_t)kind;
    return decoder->inst->words[at];
}

static inline void take_id(Decoder *decoder, OperandKind kind)
{
    const IdTranslator *translator = decoder->translator;
    uint32_t *word = &decoder->inst->words[decoder->at];

    take_word(decoder, kind);
    decoder->id_end = decoder->at;
    if (translator)
        *word = translator->translate(translator->state, *word);
}

static void take_rest_as(Decoder *decoder, OperandKind kind)
{
    while (has_more(decoder))
        take_id(decoder, kind);
    go_on_with(decoder, (Span){0});
}

/* Any of the words may be an id, so each is treated as one. */
static COLD void take_rest_as_unknown(Decoder *decoder)
{
    take_rest_as(decoder, KindUnknown);
    decoder->inst->flags |= INST_UNKNOWN;
}

static COLD const char *lack(const Decoder *decoder, const OperandInfo *operand)
{
    return arena_printf(&decoder->module->scratch, "lacks its %s operand",
                        grammar_string(operand->name));
}

static const char *take_string(Decoder *decoder)
{
    Inst *inst = decoder->inst;

    decoder->at = ir_mark_string(inst->words, inst->kinds, decoder->at, inst->count);
    return decoder->at ? NULL : "has a string with no end";
}

static const char *take_number(Decoder *decoder, const Inst *type)
{
    uint32_t width = ir_word(type, TYPE_NUMBER_WIDTH);

    take_word(decoder, KindLiteralContextDependentNumber);
    for (; width > 32; width -= 32) {
        if (!has_more(decoder))
            return "has a number with fewer words than its type needs";
        take_word(decoder, KindContinued);
    }
    return NULL;
}

static const char *take_typed_number(Decoder *decoder)
{
    const Inst *inst = decoder->inst;
    bool is_case = inst->opcode == OpSwitch;
    const Inst *type =
        is_case ? ir_operand_type(decoder->module, inst, SWITCH_SELECTOR) : inst->type;

    if (is_case && type->opcode != OpTypeInt)
        return "needs a selector that is a scalar integer, defined before it";
    if (type->opcode != OpTypeInt && type->opcode != OpTypeFloat)
        return "needs a result type that is a scalar integer or float, declared before it";
    return take_number(decoder, type);
}

static const char *take_pair(Decoder *decoder, const OperandInfo *pair)
{
    const char *problem = NULL;

    if (pair->kind == KindPairLiteralIntegerIdRef)
        problem = take_typed_number(decoder);
    else
        take_id(decoder, KindIdRef);
    if (problem || !has_more(decoder))
        return problem ? problem : lack(decoder, pair);
    if (pair->kind == KindPairIdRefLiteralInteger)
        take_word(decoder, KindLiteralInteger);
    else
        take_id(decoder, KindIdRef);
    return NULL;
}

static const char *take_ext_inst(Decoder *decoder)
{
    uint32_t number = take_word(decoder, KindLiteralExtInstInteger);
    const Inst *import = ir_operand(decoder->module, decoder->inst, EXT_INST_SET);

    if (import->opcode != OpExtInstImport)
        return "needs a set that an earlier OpExtInstImport declares";
    decoder->inst->ext_set = import->ext_set;

    const InstructionInfo *info = use_ext_inst(decoder->module, import->ext_set, number);

    /* A non-semantic set has ids for operands whatever its version, so it can always be stripped.
     * Counting them is left to the validator. */
    if (ext_set_is_non_semantic(import->ext_set)) {
        decoder->inst->sort = SORT_NON_SEMANTIC;
        take_rest_as(decoder, KindIdRef);
        return NULL;
    }
    if (info)
        go_on_with(decoder, info->operands);
    else
        take_rest_as_unknown(decoder);
    return NULL;
}

static void take_opcode(Decoder *decoder)
{
    uint32_t opcode = take_word(decoder, KindLiteralSpecConstantOpInteger);

    if (opcode_is_known(opcode))
        go_on_with(decoder, opcode_info(opcode)->operands);
    else
        take_rest_as_unknown(decoder);
}

/* NOLINTBEGIN(misc-no-recursion): the grammar bounds the depth. */
static inline const char *take_parameters(Decoder *decoder, OperandKind kind, uint32_t value)
{
    const EnumerantInfo *info = ir_use_enumerant(decoder->module, kind, value);

    if (!info)
        take_rest_as_unknown(decoder);
    return info && info->parameters.count ? take_list(decoder, info->parameters) : NULL;
}

/* The lowest bit's parameters come first. */
static const char *take_mask(Decoder *decoder, OperandKind kind)
{
    const char *problem = NULL;

    for (uint32_t bits = take_word(decoder, kind); bits && !problem && !decoder->has_sequel;
         bits &= bits - 1)
        problem = take_parameters(decoder, kind, bits & -bits);
    return problem;
}

static const char *take_operand(Decoder *decoder, const OperandInfo *operand)
{
    OperandKind kind = operand->kind;

    if (grammar_kinds[kind].category == CATEGORY_VALUE)
        return take_parameters(decoder, kind, take_word(decoder, kind));
    if (grammar_kinds[kind].category == CATEGORY_MASK)
        return take_mask(decoder, kind);
    switch (kind) {
    case KindIdRef:
    case KindIdScope:
    case KindIdMemorySemantics: take_id(decoder, kind); return NULL;
    case KindLiteralString: return take_string(decoder);
    case KindLiteralContextDependentNumber: return take_typed_number(decoder);
    case KindPairIdRefIdRef:
    case KindPairIdRefLiteralInteger:
    case KindPairLiteralIntegerIdRef: return take_pair(decoder, operand);
    case KindLiteralExtInstInteger: return take_ext_inst(decoder);
    case KindLiteralSpecConstantOpInteger: take_opcode(decoder); return NULL;
    default: take_word(decoder, kind); return NULL;
    }
}

static const char *take_list(Decoder *decoder, Span operands)
{
    const OperandInfo *operand = &grammar_operands[operands.first];
    const OperandInfo *end = operand + operands.count;

    for (; operand < end; operand += operand->quantifier != QUANTIFIER_ANY) {
        if (!has_more(decoder))
            return operand->quantifier == QUANTIFIER_ONE ? lack(decoder, operand) : NULL;
        const char *problem = take_operand(decoder, operand);
        if (problem || decoder->has_sequel)
            return problem;
    }
    return NULL;
}
/* NOLINTEND(misc-no-recursion) */

static NO_INLINE const char *descend(Module *module, Inst *inst, const IdTranslator *translator)
{
    Decoder decoder = {module, inst, translator};

    if (opcode_is_known(inst->opcode))
        go_on_with(&decoder, opcode_info(inst->opcode)->operands);
    else
        take_rest_as_unknown(&decoder);
    while (decoder.has_sequel) {
        decoder.has_sequel = false;
        const char *problem = take_list(&decoder, decoder.sequel);
        if (problem)
            return problem;
    }
    if (has_more(&decoder))
        return "has more operands than it takes";
    inst->literal_tail = (uint8_t)MIN(inst->count - decoder.id_end, UINT8_MAX);
    return NULL;
}

/* The loop, for when there are more words than leading ids. Returns false if it meets anything
 * that nests, depends on another instruction, or is wrong. */
static bool take_flat_list(Module *module, Inst *inst, const InstructionInfo *info)
{
    uint32_t at = info->leading_ids, id_end = at, count = inst->count;
    const OperandInfo *operand = &grammar_operands[info->operands.first + at];
    const OperandInfo *end = &grammar_operands[info->operands.first + info->operands.count];

    while (at < count && operand < end) {
        OperandKind kind = operand->kind;
        operand += operand->quantifier != QUANTIFIER_ANY;
        inst->kinds[at++] = (uint8_t)kind;
        if (kind == KindLiteralInteger)
            continue;
        if (kind_is_id(kind)) {
            id_end = at;
        } else if (kind == KindLiteralString) {
            at = ir_mark_string(inst->words, inst->kinds, at - 1, count);
            if (!at)
                return false;
        } else if (grammar_kinds[kind].category == CATEGORY_VALUE) {
            const EnumerantInfo *enumerant = ir_use_enumerant(module, kind, inst->words[at - 1]);
            if (!enumerant || (enumerant->parameters.count && operand < end))
                return false;
            if (enumerant->parameters.count) {
                operand = &grammar_operands[enumerant->parameters.first];
                end = operand + enumerant->parameters.count;
            }
        } else {
            return false;
        }
    }
    inst->literal_tail = (uint8_t)MIN(count - id_end, UINT8_MAX);
    return at == count && (operand == end || operand->quantifier != QUANTIFIER_ONE);
}

const char *ir_decode_in_full(Module *module, Inst *inst, const IdTranslator *translator,
                              const InstructionInfo *info)
{
    bool is_decoded =
        !translator && (inst->count > info->leading_ids ? take_flat_list(module, inst, info)
                                                        : ir_has_only_ids(inst, info));
    const char *problem = is_decoded ? NULL : descend(module, inst, translator);

    if (problem)
        return problem;
    ir_use_requirement(module, info->requirement);
    if (inst->opcode == OpExtInstImport)
        inst->ext_set = ext_set_by_name(ir_string(inst, EXT_INST_IMPORT_NAME));
    else if (inst->sort == SORT_TYPE)
        ir_set_type_traits(module, inst);
    return NULL;
}
