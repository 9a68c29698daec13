#include "ir/source_lines.h"

#include <stdlib.h>

#include "base/text.h"
#include "ir/constants.h"

enum { MOST_LINE_BYTES = 240 };

static bool is_shader_debug(const Inst *inst, uint32_t number)
{
    return ir_is_ext_inst(inst, ExtSetShaderDebugInfo, number);
}

/* A marker holds until the next one, or to the end of its block. */
static const Inst *marker_for(const Inst *inst)
{
    for (const Inst *at = ir_prev(inst); at->section == inst->section; at = ir_prev(at)) {
        if (at->opcode == OpLine || is_shader_debug(at, DebugLine))
            return at;
        if (at->opcode == OpNoLine || is_shader_debug(at, DebugNoLine) ||
            opcode_is(at->opcode, FAMILY_TERMINATOR))
            break;
    }
    return NULL;
}

static void append_source(const Module *module, const Inst *file, Text *text)
{
    ir_for_each_in_section (inst, module, SECTION_SOURCES) {
        if (inst->opcode != OpSource || ir_word(inst, SOURCE_FILE) != file->id)
            continue;
        text_append(text, ir_string(inst, SOURCE_SOURCE));
        for (const Inst *more = ir_next(inst); more->opcode == OpSourceContinued;
             more = ir_next(more))
            text_append(text, ir_string(more, SOURCE_CONTINUED_SOURCE));
        return;
    }
}

static void append_debug_source(const Module *module, const Inst *source, Text *text)
{
    text_append(text, ir_string(ir_operand(module, source, DEBUG_SOURCE_TEXT), STRING_STRING));
    for (const Inst *more = ir_next(source); is_shader_debug(more, DebugSourceContinued);
         more = ir_next(more))
        text_append(
            text, ir_string(ir_operand(module, more, DEBUG_SOURCE_CONTINUED_TEXT), STRING_STRING));
}

/* Follows #line directives, which compilers put before the user's text. The last line that has the
 * number is the one, as preambles come first. */
static const char *find_line(const char *source, uint32_t wanted)
{
    static const char directive[] = "#line ";
    const char *found = NULL;
    unsigned long number = 1;

    for (const char *line = source; *line; line += *line == '\n') {
        if (strncmp(line, directive, strlen(directive)) == 0)
            number = strtoul(line + strlen(directive), NULL, 10);
        else if (number++ == wanted)
            found = line;
        line += strcspn(line, "\n");
    }
    return found;
}

static uint32_t number_at(const Module *module, const Inst *inst, uint32_t index)
{
    uint64_t value = 0;

    ir_int_value(ir_operand(module, inst, index), &value);
    return (uint32_t)value;
}

void ir_locate(Module *module, const Inst *inst, Diagnostic *diagnostic)
{
    Arena *arena = &module->context->arena;
    const Inst *marker = marker_for(inst);
    Text source = text_create(&module->scratch);

    if (!marker)
        return;
    const Inst *file = ir_operand(module, marker, LINE_FILE);
    if (marker->opcode == OpLine) {
        diagnostic->line = marker->words[LINE_LINE];
        diagnostic->column = marker->words[LINE_COLUMN];
        append_source(module, file, &source);
    } else {
        const Inst *debug_source = ir_operand(module, marker, DEBUG_LINE_SOURCE);
        file = ir_operand(module, debug_source, DEBUG_SOURCE_FILE);
        diagnostic->line = number_at(module, marker, DEBUG_LINE_START);
        diagnostic->column = number_at(module, marker, DEBUG_LINE_COLUMN_START);
        append_debug_source(module, debug_source, &source);
    }
    diagnostic->source_file = arena_printf(arena, "%s", ir_string(file, STRING_STRING));

    const char *line = find_line(source.chars, diagnostic->line);
    if (line)
        diagnostic->source_text =
            arena_printf(arena, "%.*s", (int)MIN(strcspn(line, "\r\n"), MOST_LINE_BYTES), line);
}
