#include "base/array_name.h"

#include "base/text.h"

#define DIGITS "0123456789"

static const char name_characters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS;

bool is_array_name_pattern(const char *pattern)
{
    for (const char *at = pattern; *at; at++)
        if (*at != '%' && !strchr(name_characters, *at))
            return false;
    return *pattern && strspn(pattern, DIGITS) == 0;
}

/* fog.frag.spv becomes fog_frag_spv. The folder plays no part, so that the header is the same
 * wherever it is built, and the ending keeps the name clear of keywords. */
static void append_file_name(Text *name, const char *path)
{
    for (const char *separator; (separator = strpbrk(path, "/\\"));)
        path = separator + 1;
    if (name->length == 0 && strspn(path, DIGITS) > 0)
        text_append(name, "spv_");
    for (const char *at = path; *at; at++) {
        if ((unsigned char)*at > 0x7F)
            text_printf(name, "x%02x", (unsigned char)*at);
        else
            text_append_bytes(name, strchr(name_characters, *at) ? at : "_", 1);
    }
    if (!strchr(path, '.'))
        text_append(name, "_spv");
}

const char *array_name(Arena *arena, const char *pattern, const char *input_name)
{
    Text name = text_create(arena);

    for (; *pattern; pattern++) {
        if (*pattern == '%')
            append_file_name(&name, input_name);
        else
            text_append_char(&name, *pattern);
    }
    return name.chars;
}
