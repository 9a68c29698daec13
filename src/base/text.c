#include "base/text.h"

#include <stdbool.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

Text text_create(Arena *arena)
{
    return (Text){arena, arena_allocate_zeroed(arena, FIRST_CAPACITY), 0, FIRST_CAPACITY};
}

static void make_room(Text *text, size_t count)
{
    if (count < text->capacity - text->length)
        return;
    size_t capacity = 2 * text->capacity + count;
    text->chars = memcpy(arena_allocate(text->arena, capacity), text->chars, text->length + 1);
    text->capacity = capacity;
}

void text_append_bytes(Text *text, const char *bytes, size_t count)
{
    make_room(text, count);
    memcpy(text->chars + text->length, bytes, count);
    text->length += count;
    text->chars[text->length] = '\0';
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char character)
{
    text_append_bytes(text, &character, 1);
}

void text_append_number(Text *text, uint64_t value)
{
    char digits[20];
    size_t first = sizeof digits;

    do
        digits[--first] = (char)('0' + value % 10);
    while (value /= 10);
    text_append_bytes(text, digits + first, sizeof digits - first);
}

void text_append_real(Text *text, double value, int digits)
{
    char spelling[64];

    snprintf(spelling, sizeof spelling, "%.*g", digits, value);

    /* Whatever the locale put between the digits is a point. */
    size_t whole = strspn(spelling, "0123456789e+-");
    text_append_bytes(text, spelling, whole);
    if (spelling[whole]) {
        text_append_char(text, '.');
        text_append(text, spelling + whole + strcspn(spelling + whole, "0123456789"));
    }
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list measured;

    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length <= 0)
        return;
    make_room(text, (size_t)length);
    vsnprintf(text->chars + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    Text text = text_create(arena);
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.chars;
}

size_t utf8_character_length(const char *bytes, size_t count)
{
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    static const struct {
        unsigned char last_lead, length, second_low, second_high;
    } forms[] = {
        {0x7F, 1},
        {0xC1, 0},
        {0xDF, 2, 0x80, 0xBF},
        {0xE0, 3, 0xA0, 0xBF},
        {0xEC, 3, 0x80, 0xBF},
        {0xED, 3, 0x80, 0x9F},
        {0xEF, 3, 0x80, 0xBF},
        {0xF0, 4, 0x90, 0xBF},
        {0xF3, 4, 0x80, 0xBF},
        {0xF4, 4, 0x80, 0x8F},
        {0xFF, 0},
    };
    const unsigned char *units = (const unsigned char *)bytes;
    size_t form = 0;

    if (count == 0)
        return 0;
    while (units[0] > forms[form].last_lead)
        form++;
    size_t length = forms[form].length;
    if (length > count)
        return 0;
    if (length > 1 && (units[1] < forms[form].second_low || units[1] > forms[form].second_high))
        return 0;
    for (size_t i = 2; i < length; i++)
        if ((units[i] & 0xC0) != 0x80)
            return 0;
    return length;
}

uint32_t utf8_decode(const char *character, size_t length)
{
    uint32_t code_point = (unsigned char)character[0] & 0xFFU >> length;

    for (size_t i = 1; i < length; i++)
        code_point = code_point << 6 | ((unsigned char)character[i] & 0x3F);
    return code_point;
}

bool unicode_is_control(uint32_t code_point)
{
    /* C0 and C1; then the bidirectional controls, with the line and paragraph separators. */
    static const struct {
        uint16_t first, last;
    } ranges[] = {{0x00, 0x08},     {0x0A, 0x1F},     {0x7F, 0x9F},    {0x061C, 0x061C},
                  {0x200E, 0x200F}, {0x2028, 0x202E}, {0x2066, 0x2069}};

    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (code_point <= ranges[i].last)
            return code_point >= ranges[i].first;
    return false;
}

void text_append_printable(Text *text, const char *bytes, size_t count)
{
    for (size_t at = 0; at < count;) {
        size_t length = utf8_character_length(bytes + at, count - at);
        if (length == 0 || unicode_is_control(utf8_decode(bytes + at, length))) {
            text_printf(text, "\\x%02X", (unsigned char)bytes[at++]);
        } else {
            text_append_bytes(text, bytes + at, length);
            at += length;
        }
    }
}
