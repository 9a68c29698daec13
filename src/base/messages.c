/* Lays a diagnostic out for people, and for the editors that read compilers' messages:
 *
 *     fog.spv: error: what is wrong [VUID-StandaloneSpirv-None-04667]
 *       at word 212: %12 = OpFAdd %float %a %b
 *       from fog.frag:7:12: color = a + b;
 *       --relax-block-layout would permit this
 */
#include "base/messages.h"

static void append_safely(Text *text, const char *string)
{
    text_append_printable(text, string, strlen(string));
}

static void append_position(Text *text, const Diagnostic *diagnostic)
{
    if (diagnostic->line)
        text_printf(text, ":%u", diagnostic->line);
    if (diagnostic->line && diagnostic->column)
        text_printf(text, ":%u", diagnostic->column);
}

static void append_headline(Text *text, const char *input_name, const Diagnostic *diagnostic)
{
    static const char severities[][8] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};

    append_safely(text, diagnostic->input ? diagnostic->input : input_name);
    if (!diagnostic->source_file)
        append_position(text, diagnostic);
    text_printf(text, ": %s: ", severities[diagnostic->severity]);
    if (diagnostic->pass)
        text_printf(text, "in pass %s: ", diagnostic->pass);
    append_safely(text, diagnostic->message);
    if (diagnostic->vuid)
        text_printf(text, " [%s]", diagnostic->vuid);
    if (diagnostic->word_offset && !diagnostic->instruction)
        text_printf(text, " (at word %zu)", diagnostic->word_offset);
    text_append_char(text, '\n');
}

static void append_instruction(Text *text, const Diagnostic *diagnostic)
{
    text_append(text, "  ");
    if (diagnostic->word_offset)
        text_printf(text, "at word %zu: ", diagnostic->word_offset);
    append_safely(text, diagnostic->instruction);
    text_append_char(text, '\n');
}

static void append_source(Text *text, const Diagnostic *diagnostic)
{
    text_append(text, "  ");
    if (diagnostic->source_file) {
        text_append(text, "from ");
        append_safely(text, diagnostic->source_file);
        append_position(text, diagnostic);
        text_append(text, diagnostic->source_text ? ": " : "");
    }
    if (diagnostic->source_text)
        append_safely(text, diagnostic->source_text + strspn(diagnostic->source_text, " \t"));
    text_append_char(text, '\n');
}

void append_diagnostic(Text *text, const char *input_name, const Diagnostic *diagnostic)
{
    append_headline(text, input_name, diagnostic);
    if (diagnostic->instruction)
        append_instruction(text, diagnostic);
    if (diagnostic->source_file || diagnostic->source_text)
        append_source(text, diagnostic);
    if (diagnostic->option)
        text_printf(text, "  %s would permit this\n", diagnostic->option);
}
