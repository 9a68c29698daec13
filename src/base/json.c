/* Writes indented JSON. Control characters are all escaped, so it is safe on a terminal too. */
#include "base/json.h"

static void append_string(Text *text, const char *string)
{
    text_append_char(text, '"');
    for (size_t left = strlen(string); left > 0;) {
        size_t length = utf8_character_length(string, left);
        if (length == 0)
            text_append(text, "\\ufffd");
        else if (*string == '\t' || unicode_is_control(utf8_decode(string, length)))
            text_printf(text, "\\u%04x", utf8_decode(string, length));
        else if (*string == '"' || *string == '\\')
            text_printf(text, "\\%c", *string);
        else
            text_append_bytes(text, string, length);
        string += MAX(length, 1U);
        left -= MAX(length, 1U);
    }
    text_append_char(text, '"');
}

static void start_line(Json *json)
{
    text_append_char(&json->text, '\n');
    for (uint32_t level = 0; level < json->depth; level++)
        text_append(&json->text, "  ");
}

Text *json_item(Json *json, const char *key)
{
    if (json->has_items)
        text_append(&json->text, json->is_inline ? ", " : ",");
    if (json->depth > 0 && !json->is_inline)
        start_line(json);
    if (key) {
        append_string(&json->text, key);
        text_append(&json->text, ": ");
    }
    json->has_items = true;
    return &json->text;
}

static void open_with(Json *json, const char *key, char bracket)
{
    text_append_char(json_item(json, key), bracket);
    json->depth++;
    json->has_items = false;
}

static void close_with(Json *json, char bracket)
{
    json->depth--;
    if (json->has_items && !json->is_inline)
        start_line(json);
    text_append_char(&json->text, bracket);
    json->has_items = true;
    json->is_inline = false;
}

void json_open_object(Json *json, const char *key)
{
    open_with(json, key, '{');
}

void json_open_record(Json *json, const char *key)
{
    open_with(json, key, '{');
    json->is_inline = true;
}

void json_close_object(Json *json)
{
    close_with(json, '}');
}

void json_open_array(Json *json, const char *key)
{
    open_with(json, key, '[');
}

void json_open_row(Json *json, const char *key)
{
    open_with(json, key, '[');
    json->is_inline = true;
}

void json_close_array(Json *json)
{
    close_with(json, ']');
}

void json_string(Json *json, const char *key, const char *string)
{
    append_string(json_item(json, key), string);
}

void json_number(Json *json, const char *key, uint64_t number)
{
    text_append_number(json_item(json, key), number);
}

void json_bool(Json *json, const char *key, bool value)
{
    text_append(json_item(json, key), value ? "true" : "false");
}
