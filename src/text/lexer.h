/* Splits assembly text into tokens, and reports mistakes by line and column. */
#ifndef SPVSLIM_TEXT_LEXER_H
#define SPVSLIM_TEXT_LEXER_H

#include "base/context.h"

/* A word, `=`, or a string with its quotes. It is empty at the end of the text. */
typedef struct {
    const char *chars;
    size_t length;
} Token;

typedef struct {
    Context *context;
    const char *start, *at, *end;
    bool has_crlf; /* some line outside a string has ended in CR LF */
} Lexer;

/* It starts past any byte-order mark. */
Lexer lexer_create(Context *context, const char *source, size_t length);
Token lexer_next(Lexer *lexer);

/* Refuses the text, with a diagnostic about that place in it. */
COLD _Noreturn void lexer_fail(const Lexer *lexer, const char *place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* For messages: quoted, harmless and short. */
const char *lexer_describe(const Lexer *lexer, Token token);

static inline bool token_starts_with(Token token, char character)
{
    return token.length > 0 && token.chars[0] == character;
}

static inline bool token_is(Token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.chars, word, token.length) == 0;
}

static inline Token token_rest(Token token)
{
    return (Token){token.chars + 1, token.length - 1};
}

static inline bool is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

static inline bool is_name_character(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

#endif
