/* Holds the lines and columns in debug info to the source text that it embeds. */
#include "val/extended/extended.h"

/* The length of each line, its line feed included. */
typedef WordVec LineLengths;

static void add_text(Validator *v, LineLengths *lines, const Inst *string)
{
    const char *text = ir_string(string, STRING_STRING);

    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        vec_last(lines) += (uint32_t)(end - text) + 1;
        vec_push(v->arena, lines, 0);
    }
    vec_last(lines) += (uint32_t)strlen(text);
}

/* One sweep, because a DebugSourceContinued adds to the latest DebugSource wherever that is. */
static COLD void measure_sources(Validator *v)
{
    LineLengths *lines = NULL;

    v->source_lines = ARENA_NEW(v->arena, Map);
    ir_for_each_in_section (inst, v->module, SECTION_GLOBALS) {
        if (ir_is_debug_inst(inst, DebugSource)) {
            const Inst *text = val_operand(v, inst, DEBUG_SOURCE_TEXT);
            lines = *ir_string(text, STRING_STRING) ? ARENA_NEW(v->arena, LineLengths) : NULL;
            map_at(v->arena, v->source_lines, inst->id)->pointer = lines;
            if (lines) {
                vec_push(v->arena, lines, 0);
                add_text(v, lines, text);
            }
        } else if (lines && ir_is_ext_inst(inst, ExtSetShaderDebugInfo, DebugSourceContinued)) {
            add_text(v, lines, val_operand(v, inst, DEBUG_SOURCE_CONTINUED_TEXT));
        }
    }
}

void val_expect_source_position(Validator *v, const Inst *source, uint32_t line_index,
                                uint32_t column_index)
{
    if (!v->source_lines)
        measure_sources(v);

    const LineLengths *lines = map_get(v->source_lines, source->id).pointer;
    uint32_t line = val_debug_number(v, v->inst, line_index);
    uint32_t column = val_debug_number(v, v->inst, column_index);
    if (!lines || !line)
        return;

    /* A final line feed starts no further line. */
    uint32_t count = lines->count - (vec_last(lines) == 0);
    val_require(v, line <= count, NULL, "the %s of %s is %u, but its source has %u lines",
                val_spell_operand(v->inst, line_index), val_spell_opcode(v->inst), line, count);

    /* A column may be the one just past the text, on the last line as on any other. */
    uint32_t columns = lines->items[line - 1] + (line == lines->count);
    val_require(v, column <= columns, NULL,
                "the %s of %s is %u, but line %u of its source ends at column %u",
                val_spell_operand(v->inst, column_index), val_spell_opcode(v->inst), column, line,
                columns);
}
