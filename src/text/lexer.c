/* Splits assembly text into tokens. Lines are counted only once there is a mistake to report. */
#include "text/lexer.h"

#include "base/text.h"

enum { LONGEST_QUOTE = 60 };

Lexer lexer_create(Context *context, const char *source, size_t length)
{
    static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
    const char *start = length ? source : "";
    const char *end = start + length;

    if (length >= sizeof byte_order_mark &&
        memcmp(start, byte_order_mark, sizeof byte_order_mark) == 0)
        start += sizeof byte_order_mark;
    return (Lexer){context, start, start, end};
}

static void skip_blanks_and_comments(Lexer *lexer)
{
    const char *at = lexer->at;

    for (bool in_comment = false; at < lexer->end; at++) {
        if (*at == '\n' || *at == '\r') {
            in_comment = false;
            lexer->has_crlf |= *at == '\n' && at > lexer->start && at[-1] == '\r';
        } else if (*at == ';') {
            in_comment = true;
        } else if (!in_comment && !is_blank(*at)) {
            break;
        }
    }
    lexer->at = at;
}

static const char *end_of_string(const Lexer *lexer, const char *quote)
{
    bool is_escaped = false;

    for (const char *at = quote + 1; at < lexer->end; at++) {
        if (*at == '"' && !is_escaped)
            return at + 1;
        is_escaped = *at == '\\' && !is_escaped;
    }
    lexer_fail(lexer, quote, "this string has no closing quote");
}

/* Parentheses and commas stand alone for the sake of OpUnknown(opcode, length). */
static bool is_punctuation(char character)
{
    return character == '=' || character == '(' || character == ',' || character == ')';
}

static const char *end_of_word(const Lexer *lexer, const char *at)
{
    while (at < lexer->end && !is_blank(*at) && *at != ';' && !is_punctuation(*at))
        at++;
    return at;
}

Token lexer_next(Lexer *lexer)
{
    skip_blanks_and_comments(lexer);

    const char *start = lexer->at;
    if (start == lexer->end)
        return (Token){start, 0};
    if (*start == '"')
        lexer->at = end_of_string(lexer, start);
    else
        lexer->at = is_punctuation(*start) ? start + 1 : end_of_word(lexer, start);
    return (Token){start, (size_t)(lexer->at - start)};
}

void lexer_fail(const Lexer *lexer, const char *place, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    Diagnostic *diagnostic = vdiagnose(lexer->context, SEVERITY_ERROR, format, arguments);
    va_end(arguments);

    diagnostic->line = diagnostic->column = 1;
    for (const char *at = lexer->start; at < place; at++) {
        if (*at == '\n') {
            diagnostic->line++;
            diagnostic->column = 1;
        } else if ((*at & 0xC0) != 0x80) { /* a UTF-8 character counts once */
            diagnostic->column++;
        }
    }
    context_abandon(lexer->context, FAILURE_REFUSED);
}

const char *lexer_describe(const Lexer *lexer, Token token)
{
    if (token.length == 0)
        return "the end of the text";
    Text text = text_create(&lexer->context->arena);
    text_append_char(&text, '\'');
    text_append_printable(&text, token.chars, MIN(token.length, (size_t)LONGEST_QUOTE));
    text_append(&text, token.length > LONGEST_QUOTE ? "...'" : "'");
    return text.chars;
}
