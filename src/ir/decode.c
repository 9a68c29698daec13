/* Works out what each operand word of an instruction is, once, for the reader and for edits. */
#include "base/text.h"
#include "grammar/operand_walk.h"
#include "ir/internal.h"

typedef struct {
    Module *module;
    Inst *inst;
    const IdTranslator *translator;
    OperandWalk walk;
    uint32_t at; /* the next word */
} Decoder;

static void take_ids(Decoder *decoder, OperandKind kind, uint32_t count)
{
    const IdTranslator *translator = decoder->translator;
    Inst *inst = decoder->inst;

    for (; count > 0; count--, decoder->at++) {
        inst->kinds[decoder->at] = (uint8_t)kind;
        if (translator)
            inst->words[decoder->at] =
                translator->translate(translator->state, inst->words[decoder->at]);
    }
}

static void take_rest_as(Decoder *decoder, OperandKind kind)
{
    take_ids(decoder, kind, decoder->inst->count - decoder->at);
    operand_walk_start(&decoder->walk, (Span){0});
}

/* Any of the words may be an id, so each is treated as one. */
static void take_rest_as_unknown(Decoder *decoder)
{
    take_rest_as(decoder, KindUnknown);
    decoder->inst->flags |= INST_UNKNOWN;
}

static const char *take_literal(Decoder *decoder, OperandKind kind, uint32_t length)
{
    uint8_t *kinds = &decoder->inst->kinds[decoder->at];

    if (length > decoder->inst->count - decoder->at)
        return kind == KindLiteralString ? "has a string with no end"
                                         : "has a number with fewer words than its type needs";
    kinds[0] = (uint8_t)kind;
    for (uint32_t i = 1; i < length; i++)
        kinds[i] = KindContinued;
    decoder->at += length;
    return NULL;
}

static const char *take_string(Decoder *decoder)
{
    const char *start = (const char *)&decoder->inst->words[decoder->at];
    const char *end = memchr(start, 0, sizeof(uint32_t) * (decoder->inst->count - decoder->at));

    return take_literal(decoder, KindLiteralString,
                        end ? (uint32_t)(end - start) / sizeof(uint32_t) + 1 : UINT32_MAX);
}

static const char *take_typed_number(Decoder *decoder)
{
    const Inst *inst = decoder->inst;
    bool is_case = inst->opcode == OpSwitch;
    const Inst *type = is_case ? ir_operand_type(decoder->module, inst, 0) : inst->type;

    if (is_case && type->opcode != OpTypeInt)
        return "needs a selector that is a scalar integer, defined before it";
    if (type->opcode != OpTypeInt && type->opcode != OpTypeFloat)
        return "needs a result type that is a scalar integer or float, declared before it";
    uint32_t width = MAX(ir_word(type, 0), 1);
    return take_literal(decoder, KindLiteralContextDependentNumber, (width - 1) / 32 + 1);
}

static const char *enter_ext_inst(Decoder *decoder, uint32_t number)
{
    const Inst *import = ir_operand(decoder->module, decoder->inst, EXT_IMPORT);

    if (import->opcode != OpExtInstImport)
        return "needs a set that an earlier OpExtInstImport declares";
    decoder->inst->ext_set = import->ext_set;

    /* A non-semantic set has ids for operands whatever its version, so it can always be stripped.
     * Counting them is left to the validator. */
    if (ext_set_is_non_semantic(import->ext_set)) {
        take_rest_as(decoder, KindIdRef);
        return NULL;
    }
    const InstructionInfo *info = ext_inst_info(import->ext_set, number);
    if (info)
        operand_walk_start(&decoder->walk, info->operands);
    else
        take_rest_as_unknown(decoder);
    return NULL;
}

static const char *take_operand(Decoder *decoder, OperandKind kind)
{
    if (kind_is_id(kind)) {
        take_ids(decoder, kind, 1);
        return NULL;
    }
    if (kind == KindLiteralString)
        return take_string(decoder);
    if (kind == KindLiteralContextDependentNumber)
        return take_typed_number(decoder);

    uint32_t word = decoder->inst->words[decoder->at];
    decoder->inst->kinds[decoder->at++] = (uint8_t)kind;
    if (kind == KindLiteralExtInstInteger)
        return enter_ext_inst(decoder, word);
    if (kind == KindLiteralSpecConstantOpInteger) {
        if (opcode_is_known(word))
            operand_walk_start(&decoder->walk, opcode_info(word)->operands);
        else
            take_rest_as_unknown(decoder);
    } else if (grammar_kinds[kind].category != CATEGORY_PLAIN &&
               !operand_walk_enter(&decoder->walk, kind, word)) {
        take_rest_as_unknown(decoder);
    }
    return NULL;
}

/* Decodes from `at` on, where the grammar still expects `operands`. */
static const char *take_operands(Module *module, Inst *inst, const IdTranslator *translator,
                                 uint32_t at, Span operands)
{
    Decoder decoder; /* the walk's stack is too large to zero for every instruction */

    decoder.module = module;
    decoder.inst = inst;
    decoder.translator = translator;
    decoder.at = at;
    operand_walk_start(&decoder.walk, operands);
    if (!opcode_is_known(inst->opcode))
        take_rest_as_unknown(&decoder);
    while (decoder.at < inst->count) {
        OperandKind kind = operand_walk_next(&decoder.walk);
        if (kind == KindNone)
            return "has more operands than it takes";
        const char *problem = take_operand(&decoder, kind);
        if (problem)
            return problem;
    }
    const OperandInfo *missing = operand_walk_missing(&decoder.walk);
    return missing ? arena_printf(&module->scratch, "lacks its %s operand",
                                  grammar_string(missing->name))
                   : NULL;
}

/* Most operands are one word and have no bearing on those that follow, so they need no walk.
 * Returns how many words those are, and leaves the rest of the list in `operands`. */
static uint32_t take_plain_operands(Inst *inst, Span *operands)
{
    const OperandInfo *operand = &grammar_operands[operands->first];
    const OperandInfo *end = operand + operands->count;
    uint8_t *kinds = inst->kinds;
    uint32_t count = inst->count;
    uint32_t at = 0;

    for (; at < count && operand < end; at++) {
        if (!kind_is_id(operand->kind) && operand->kind != KindLiteralInteger)
            break;
        kinds[at] = operand->kind;
        operand += operand->quantifier != QUANTIFIER_ANY;
    }
    *operands = (Span){(uint16_t)(operand - grammar_operands), (uint16_t)(end - operand)};
    return at;
}

const char *ir_decode(Module *module, Inst *inst, const IdTranslator *translator)
{
    const InstructionInfo *info = opcode_info(inst->opcode);
    Span operands = info->operands;
    uint32_t at = translator ? 0 : take_plain_operands(inst, &operands);

    inst->ext_set = ExtSetNone;
    if (at < inst->count || at < info->least_operands || !info->name) {
        const char *problem = take_operands(module, inst, translator, at, operands);
        if (problem)
            return problem;
    }
    if (inst->opcode == OpExtInstImport)
        inst->ext_set = (uint8_t)ext_set_by_name(ir_string(inst, 0));
    else if (opcode_is(inst->opcode, FAMILY_TYPE))
        inst->traits = ir_compute_type_traits(module, inst);
    return NULL;
}
