#include "messages.h"

#include "base/json.h"
#include "os/os.h"

static const char *const severities[] = {
    [SPVSLIM_ERROR] = "error", [SPVSLIM_WARNING] = "warning", [SPVSLIM_NOTE] = "note"};

static void add_string(Json *json, const char *key, const char *string)
{
    if (string)
        json_string(json, key, string);
}

static void add_number(Json *json, const char *key, uint64_t number)
{
    if (number)
        json_number(json, key, number);
}

static void append_record(Text *text, const char *file, const SpvslimDiagnostic *diagnostic)
{
    Json json = {*text};

    json_open_record(&json, NULL);
    add_string(&json, "file", diagnostic->input ? diagnostic->input : file);
    add_string(&json, "severity", severities[diagnostic->severity]);
    add_string(&json, "message", diagnostic->message);
    add_string(&json, "vuid", diagnostic->vuid);
    add_string(&json, "option", diagnostic->option);
    add_string(&json, "pass", diagnostic->pass);
    add_string(&json, "instruction", diagnostic->instruction);
    add_number(&json, "word_offset", diagnostic->word_offset);
    add_string(&json, "source_file", diagnostic->source_file);
    add_string(&json, "source_text", diagnostic->source_text);
    add_number(&json, "line", diagnostic->line);
    add_number(&json, "column", diagnostic->column);
    json_close_object(&json);
    text_append_char(&json.text, '\n');
    *text = json.text;
}

void append_message(Text *text, const Command *command, SpvslimSeverity severity, const char *file,
                    const char *message)
{
    if (command->wants_json) {
        append_record(text, file, &(SpvslimDiagnostic){severity, message});
        return;
    }
    text_printf(text, "%s: %s: ", command->program->name, severities[severity]);
    text_append_printable(text, message, strlen(message));
    text_append_char(text, '\n');
}

void append_report(Text *text, const Command *command, const char *file, const char *report)
{
    if (report && command->wants_json)
        append_record(text, file, &(SpvslimDiagnostic){SPVSLIM_NOTE, report});
    else if (report)
        text_append(text, report);
}

void append_result(Text *text, const Command *command, const char *file,
                   const SpvslimResult *result)
{
    const char *messages = spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL);
    const SpvslimDiagnostic *diagnostic;

    append_report(text, command, file, spvslim_result_output(result, SPVSLIM_OUTPUT_REPORT, NULL));
    for (size_t i = 0; command->wants_json && (diagnostic = spvslim_result_diagnostic(result, i));
         i++)
        append_record(text, file, diagnostic);
    if (messages && !command->wants_json)
        text_append(text, messages);
}

const char *out_of_memory_message(const Command *command)
{
    return command->wants_json ? "{\"severity\": \"error\", \"message\": \"out of memory\"}\n"
                               : "error: out of memory\n";
}

/* If this fails there is nowhere to say so, and the exit status tells the rest. */
void show(const char *text)
{
    os_write_all(OS_STANDARD_ERROR, text, strlen(text));
}
