/* Hands out a module's instructions, with what the grammar says of each word. */
#include "api/result.h"
#include "ir/binary.h"
#include "ir/number.h"

static void describe_number(SpvslimOperand *operand, const Inst *type)
{
    operand->number_width = ir_word(type, TYPE_INT_WIDTH);
    if (type->opcode == OpTypeInt) {
        operand->number_kind =
            ir_word(type, TYPE_INT_SIGNEDNESS) ? SPVSLIM_SIGNED : SPVSLIM_UNSIGNED;
        return;
    }
    operand->number_kind = SPVSLIM_FLOAT;
    if (type->count > TYPE_FLOAT_FLOATING_POINT_ENCODING)
        operand->float_encoding =
            enumerant_name(KindFPEncoding, ir_word(type, TYPE_FLOAT_FLOATING_POINT_ENCODING));
}

static SpvslimOperand describe_operand(const Module *module, const Inst *inst, uint32_t index)
{
    OperandKind kind = inst->kinds[index];
    SpvslimOperand operand = {kind_name(kind),
                              (uint16_t)(opcode_info(inst->opcode)->head_words + index),
                              (uint16_t)(ir_next_operand(inst, index) - index)};

    if (kind == KindLiteralContextDependentNumber) {
        describe_number(&operand, inst->opcode == OpSwitch
                                      ? ir_operand_type(module, inst, SWITCH_SELECTOR)
                                      : inst->type);
    } else if (kind == KindLiteralInteger || kind == KindLiteralFloat) {
        operand.number_kind = kind == KindLiteralFloat ? SPVSLIM_FLOAT : SPVSLIM_UNSIGNED;
        operand.number_width = 32;
    }
    return operand;
}

static SpvslimInstruction describe(const Module *module, const Inst *inst, const uint32_t *words,
                                   Arena *arena)
{
    unsigned flags = opcode_info(inst->opcode)->flags;
    SpvslimOperand *operands = ARENA_ARRAY(arena, SpvslimOperand, ir_word_count(inst) - 1);
    uint16_t count = 0;

    if (flags & INSTRUCTION_HAS_TYPE)
        operands[count++] = (SpvslimOperand){kind_name(KindIdResultType), 1, 1};
    if (flags & INSTRUCTION_HAS_RESULT) {
        operands[count] = (SpvslimOperand){kind_name(KindIdResult), count + 1U, 1};
        count++;
    }
    for (uint32_t i = 0; i < inst->count; i = ir_next_operand(inst, i))
        operands[count++] = describe_operand(module, inst, i);

    const Inst *import = ir_operand(module, inst, EXT_INST_SET);
    bool is_extended = opcode_is(inst->opcode, FAMILY_EXT_INST);
    return (SpvslimInstruction){.words = words,
                                .word_count = (uint16_t)ir_word_count(inst),
                                .opcode = inst->opcode,
                                .type_id = ir_written_id(module, inst->type->id),
                                .result_id = ir_written_id(module, inst->id),
                                .extended_set =
                                    is_extended ? ir_string(import, EXT_INST_IMPORT_NAME) : NULL,
                                .operands = operands,
                                .operand_count = count};
}

void job_parse(void *argument)
{
    const Job *job = argument;
    SpvslimResult *result = job->result;
    Arena *arena = &result->context.arena;
    Words input = input_words(&result->context, job->input);
    Module *module = ir_read(&result->context, input.items, input.count);

    if (!job->options->disassembly.unknown_opcodes)
        text_refuse_unknown(module, arena);
    module->is_byte_swapped = false;
    result->words = ir_write(module, arena);

    SpvslimInstruction *instructions =
        ARENA_ARRAY(arena, SpvslimInstruction, ir_number_instructions(module));
    const uint32_t *words = result->words.items + SPIRV_HEADER_WORDS;
    size_t count = 0;
    ir_for_each_inst (inst, module) {
        instructions[count++] = describe(module, inst, words, arena);
        words += ir_word_count(inst);
    }
    result->instructions = instructions;
    result->instruction_count = count;
}

const SpvslimInstruction *spvslim_result_instruction(const SpvslimResult *result, size_t index)
{
    return result && index < result->instruction_count ? &result->instructions[index] : NULL;
}

const char *spvslim_opcode_name(uint32_t opcode)
{
    return opcode_is_known(opcode) ? opcode_name(opcode) : NULL;
}
