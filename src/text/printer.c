/* Prints single instructions so that they assemble back to the same words. An operand that has no
 * such spelling is printed as immediates, like `!7`; so are the literals after it, because an
 * assembler no longer follows the grammar from there. */
#include "text/printer.h"

#include "ir/byte_order.h"
#include "ir/number.h"

enum { LONGEST_IN_MESSAGE = 240 };

void print_color(Printer *printer, Color color)
{
    if (!printer->has_color)
        return;
    size_t before = printer->text->length;
    text_append(printer->text, "\033[");
    text_append_number(printer->text, color);
    text_append_char(printer->text, 'm');
    printer->invisible += printer->text->length - before;
}

void print_spaces(Printer *printer, size_t count)
{
    static const char spaces[] = "                ";

    for (size_t step; count > 0; count -= step) {
        step = MIN(count, sizeof spaces - 1);
        text_append_bytes(printer->text, spaces, step);
    }
}

static void print_id(Printer *printer, Id id, Color color)
{
    print_color(printer, color);
    text_append_char(printer->text, '%');
    names_append(printer->text, printer->names, id);
    print_color(printer, COLOR_RESET);
}

static void print_string_run(Printer *printer, const char *run, size_t length)
{
    if (printer->strings == STRINGS_EXACT)
        text_append_bytes(printer->text, run, length);
    else
        text_append_printable(printer->text, run, length);
}

static void print_string(Printer *printer, const char *string)
{
    Text *text = printer->text;

    text_append_char(text, '"');
    print_color(printer, COLOR_STRING);
    while (*string) {
        size_t length = strcspn(string, "\"\\\r\n");
        print_string_run(printer, string, length);
        string += length;
        if (*string == '"' || *string == '\\') {
            text_append_char(text, '\\');
            text_append_char(text, *string++);
        } else if (*string) {
            bool ends_line = string[0] == '\n' || string[1] == '\n';
            if (ends_line && printer->strings == STRINGS_PRINTABLE)
                text_append_char(text, *string++);
            else
                print_string_run(printer, string++, 1);
        }
    }
    print_color(printer, COLOR_RESET);
    text_append_char(text, '"');
}

static bool is_padded_with_zeros(const char *string)
{
    for (size_t at = strlen(string) + 1; at % sizeof(uint32_t) != 0; at++)
        if (string[at])
            return false;
    return true;
}

static bool print_number(Printer *printer, NumberFormat format, const uint32_t *words)
{
    print_color(printer, COLOR_NUMBER);
    bool is_printed = number_print(printer->text, format, words);
    print_color(printer, COLOR_RESET);
    return is_printed;
}

static bool print_typed_number(Printer *printer, const Inst *inst, uint32_t index)
{
    const Inst *type = inst->opcode == OpSwitch
                           ? ir_operand_type(printer->names->module, inst, SWITCH_SELECTOR)
                           : inst->type;
    NumberFormat format = number_format(type->opcode, ir_words(type));

    return number_word_count(format) == ir_next_operand(inst, index) - index &&
           print_number(printer, format, &inst->words[index]);
}

static bool print_enumerant(Printer *printer, OperandKind kind, uint32_t value)
{
    const EnumerantInfo *info = enumerant_info(kind, value);

    if (info)
        text_append(printer->text, grammar_string(info->name));
    return info != NULL;
}

static bool print_mask(Printer *printer, OperandKind kind, uint32_t mask)
{
    if (mask == 0)
        return print_enumerant(printer, kind, 0);
    for (uint32_t rest = mask; rest; rest &= rest - 1)
        if (!enumerant_info(kind, rest & -rest))
            return false;
    for (uint32_t rest = mask; rest; rest &= rest - 1) {
        if (rest != mask)
            text_append_char(printer->text, '|');
        print_enumerant(printer, kind, rest & -rest);
    }
    return true;
}

/* False, with nothing printed, if the literal has no spelling. */
static bool print_literal(Printer *printer, const Inst *inst, uint32_t index)
{
    OperandKind kind = inst->kinds[index];
    const uint32_t *word = &inst->words[index];
    const InstructionInfo *extended;

    switch (kind) {
    case KindLiteralInteger: return print_number(printer, FORMAT_UINT32, word);
    case KindLiteralFloat: return print_number(printer, FORMAT_FLOAT32, word);
    case KindLiteralContextDependentNumber: return print_typed_number(printer, inst, index);
    case KindLiteralString:
        if (!is_padded_with_zeros(ir_string(inst, index)))
            return false;
        print_string(printer, ir_string(inst, index));
        return true;
    case KindLiteralExtInstInteger:
        extended = ext_inst_info(inst->ext_set, *word);
        if (!extended)
            return print_number(printer, FORMAT_UINT32, word);
        text_append(printer->text, grammar_string(extended->name));
        return true;
    case KindLiteralSpecConstantOpInteger:
        if (!opcode_is_known(*word))
            return false;
        text_append(printer->text, opcode_name(*word) + strlen("Op"));
        return true;
    default:
        return grammar_kinds[kind].category == CATEGORY_MASK
                   ? print_mask(printer, kind, *word)
                   : print_enumerant(printer, kind, *word);
    }
}

static uint32_t written_word(const Printer *printer, const Inst *inst, uint32_t index)
{
    bool may_be_id = kind_is_id(inst->kinds[index]) || inst->kinds[index] == KindUnknown;
    uint32_t word = ir_binary_word(inst, index);

    return may_be_id ? ir_written_id(printer->names->module, word) : word;
}

void print_operands(Printer *printer, const Inst *inst, uint32_t first)
{
    bool is_raw = false;

    for (uint32_t index = first; index < inst->count;) {
        if (index > first)
            text_append_char(printer->text, ' ');
        if (kind_is_id(inst->kinds[index])) {
            print_id(printer, inst->words[index++], COLOR_ID);
        } else if (!is_raw && print_literal(printer, inst, index)) {
            index = ir_next_operand(inst, index);
        } else {
            is_raw = true;
            text_append_char(printer->text, '!');
            text_append_number(printer->text, written_word(printer, inst, index++));
        }
    }
}

void print_result(Printer *printer, const Inst *inst, size_t width)
{
    Text *text = printer->text;
    size_t start = text->length;

    if (!inst->id) {
        print_spaces(printer, width);
        return;
    }
    /* The name is printed once to measure it. */
    names_append(text, printer->names, inst->id);
    size_t length = text->length - start + strlen("% = ");
    text->length = start;
    print_spaces(printer, width - MIN(width, length));
    print_id(printer, inst->id, COLOR_RESULT);
    text_append(text, " = ");
}

void print_operation(Printer *printer, const Inst *inst)
{
    text_append(printer->text, opcode_name(inst->opcode));
    if (opcode_info(inst->opcode)->flags & INSTRUCTION_HAS_TYPE) {
        text_append_char(printer->text, ' ');
        print_id(printer, inst->type->id, COLOR_ID);
    }
    if (inst->count)
        text_append_char(printer->text, ' ');
    print_operands(printer, inst, 0);
}

void print_as_unknown(Printer *printer, const Inst *inst)
{
    const Module *module = printer->names->module;

    text_printf(printer->text, "OpUnknown(%u, %u)", inst->opcode, ir_word_count(inst));
    if (opcode_info(inst->opcode)->flags & INSTRUCTION_HAS_TYPE)
        text_printf(printer->text, " %u", ir_written_id(module, inst->type->id));
    if (opcode_info(inst->opcode)->flags & INSTRUCTION_HAS_RESULT)
        text_printf(printer->text, " %u", ir_written_id(module, inst->id));
    for (uint32_t index = 0; index < inst->count; index++)
        text_printf(printer->text, " %u", written_word(printer, inst, index));
}

const char *text_instruction(const IdNames *names, const Inst *inst, Arena *arena)
{
    Text text = text_create(arena);
    Printer printer = {&text, names, STRINGS_ONE_LINE};

    if (opcode_is_known(inst->opcode)) {
        print_result(&printer, inst, 0);
        print_operation(&printer, inst);
    } else {
        print_as_unknown(&printer, inst);
    }
    if (text.length > LONGEST_IN_MESSAGE) {
        text.length = LONGEST_IN_MESSAGE;
        while ((text.chars[text.length] & 0xC0) == 0x80) /* not inside a UTF-8 character */
            text.length--;
        text_append(&text, "...");
    }
    return text.chars;
}
