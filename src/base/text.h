/* A growable string in an arena, always terminated. */
#ifndef SPVSLIM_BASE_TEXT_H
#define SPVSLIM_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/macros.h"

typedef struct {
    Arena *arena;
    char *chars;
    size_t length, capacity;
} Text;

Text text_create(Arena *arena);
void text_append_bytes(Text *text, const char *bytes, size_t count);
void text_append(Text *text, const char *string);
void text_append_char(Text *text, char character);
void text_append_number(Text *text, uint64_t value);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* A finite value, as %g prints it in the C locale. */
void text_append_real(Text *text, double value, int digits);

/* Appends text from a module so that a terminal shows it and does not obey it: control characters
 * and bytes that are not UTF-8 become \xNN. */
void text_append_printable(Text *text, const char *bytes, size_t count);

/* The length of the well-formed UTF-8 character at the start of the bytes, or 0. */
size_t utf8_character_length(const char *bytes, size_t count);

/* The code point of a well-formed character. */
uint32_t utf8_decode(const char *character, size_t length);

/* Whether a terminal would obey it, or reorder the text around it. A tab does not count. */
bool unicode_is_control(uint32_t code_point);

/* A formatted string that lives as long as the arena. */
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
