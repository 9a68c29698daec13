/* Reads a module that is written out in hex, as bug reports and C arrays have them: all words or
 * all bytes, with blanks, commas, braces and C comments in between. */
#include "ir/number.h"
#include "text/lexer.h"
#include "text/text.h"

enum { BYTE_DIGITS = 2, WORD_DIGITS = 8 };

#define BETWEEN_NUMBERS ",;{}[]"

static bool accept(Lexer *lexer, const char *word)
{
    size_t length = strlen(word);

    if (length > (size_t)(lexer->end - lexer->at) || memcmp(lexer->at, word, length) != 0)
        return false;
    lexer->at += length;
    return true;
}

static void skip_past(Lexer *lexer, const char *word)
{
    while (lexer->at < lexer->end && !accept(lexer, word))
        lexer->at++;
}

static bool is_at_any(const Lexer *lexer, const char *characters)
{
    return lexer->at < lexer->end && *lexer->at && strchr(characters, *lexer->at);
}

static void skip_all(Lexer *lexer, const char *characters)
{
    while (is_at_any(lexer, characters))
        lexer->at++;
}

static void skip_to_line_end(Lexer *lexer)
{
    while (lexer->at < lexer->end && !is_at_any(lexer, "\r\n"))
        lexer->at++;
}

static bool skip_comment(Lexer *lexer)
{
    if (accept(lexer, "//"))
        skip_to_line_end(lexer);
    else if (accept(lexer, "/*"))
        skip_past(lexer, "*/");
    else
        return false;
    return true;
}

/* Takes the start of a preprocessor line, if its name starts with this. */
static bool accept_directive(Lexer *lexer, const char *name)
{
    Lexer rest = *lexer;

    if (!accept(&rest, "#"))
        return false;
    skip_all(&rest, " \t");
    if (!accept(&rest, name))
        return false;
    skip_all(&rest, " \t");
    *lexer = rest;
    return true;
}

/* From #if 0 to its own #else, #elif or #endif. */
static bool skip_disabled_lines(Lexer *lexer)
{
    Lexer rest = *lexer;

    if (!accept_directive(&rest, "if") || !accept(&rest, "0"))
        return false;
    for (size_t depth = 1; depth > 0 && rest.at < rest.end;) {
        if (accept_directive(&rest, "if"))
            depth++;
        else if (accept_directive(&rest, "endif") || (depth == 1 && accept_directive(&rest, "el")))
            depth--;
        else if (!skip_comment(&rest))
            rest.at++;
    }
    skip_to_line_end(&rest);
    *lexer = rest;
    return true;
}

/* Returns whether anything follows them. */
static bool skip_separators(Lexer *lexer, const char *punctuation)
{
    while (lexer->at < lexer->end) {
        if (is_blank(*lexer->at) || is_at_any(lexer, punctuation))
            lexer->at++;
        else if (!skip_comment(lexer) && !skip_disabled_lines(lexer))
            return true;
    }
    return false;
}

/* With a prefix, a number may leave out its leading zeros and have a C suffix. With none it has all
 * its digits, and needs no separator after it. */
static bool scan_number(Lexer *lexer, unsigned digits, uint32_t *value)
{
    bool has_prefix = accept(lexer, "0x") || accept(lexer, "0X") || accept(lexer, "\\x") ||
                      accept(lexer, "x") || accept(lexer, "X");
    unsigned count = 0;

    for (*value = 0; lexer->at < lexer->end && digit_value(*lexer->at) < 16; count++) {
        if (count == digits)
            return !has_prefix;
        *value = *value << 4 | digit_value(*lexer->at++);
    }
    if (has_prefix)
        skip_all(lexer, "uUlL");
    return has_prefix ? count > 0 : count == digits;
}

/* Bytes are taken as little-endian. If they are not, the reader sees that from the magic number. */
static bool scan_word(Lexer *lexer, unsigned digits, uint32_t *word)
{
    *word = 0;
    for (unsigned done = 0; done < WORD_DIGITS; done += digits) {
        uint32_t part;
        if (!skip_separators(lexer, BETWEEN_NUMBERS) || !scan_number(lexer, digits, &part))
            return false;
        *word |= part << 4 * done;
    }
    return true;
}

/* Zero, which is no magic number, if there is none. */
static uint32_t first_word(Lexer lexer, unsigned digits)
{
    uint32_t word;

    return scan_word(&lexer, digits, &word) ? word : 0;
}

/* Zero if the text does not start with the magic number. A bare 03022307 fits both, and is taken as
 * the bytes of a little-endian file: `xxd -p` writes those, and breaks its lines inside words. */
static unsigned digits_per_number(Lexer lexer)
{
    uint32_t word = first_word(lexer, WORD_DIGITS), bytes = first_word(lexer, BYTE_DIGITS);

    if (bytes == SPIRV_MAGIC)
        return BYTE_DIGITS;
    if (word == SPIRV_MAGIC || swap_bytes(word) == SPIRV_MAGIC)
        return WORD_DIGITS;
    return swap_bytes(bytes) == SPIRV_MAGIC ? BYTE_DIGITS : 0;
}

/* One character, or a whole string. */
static void skip_token(Lexer *lexer)
{
    if (*lexer->at++ != '"')
        return;
    while (lexer->at < lexer->end && !is_at_any(lexer, "\r\n") && !accept(lexer, "\""))
        if (!accept(lexer, "\\\"") && !accept(lexer, "\\\\"))
            lexer->at++;
}

/* Moves past the next C array that holds a module, and returns its initializer. Other braces, such
 * as a namespace's, are passed over. Empty if there is none. */
static Lexer take_array(Lexer *lexer)
{
    while (skip_separators(lexer, "")) {
        bool is_brace = *lexer->at == '{';
        skip_token(lexer);
        if (is_brace && (!skip_separators(lexer, BETWEEN_NUMBERS) || digits_per_number(*lexer)))
            break;
    }

    Lexer array = *lexer;
    while (skip_separators(lexer, "") && *lexer->at != ';')
        lexer->at++;
    array.end = lexer->at;
    return array;
}

/* The whole text, or else an array of it. */
static Lexer take_dump(Lexer *lexer)
{
    Lexer whole = *lexer;

    if (!digits_per_number(whole))
        return take_array(lexer);
    lexer->at = lexer->end;
    return whole;
}

bool text_is_hex(const char *source, size_t length)
{
    Lexer text = lexer_create(NULL, source, length);

    return digits_per_number(take_dump(&text)) != 0;
}

Words text_read_hex(Context *context, const char *source, size_t length)
{
    Lexer text = lexer_create(context, source, length);
    Lexer lexer = take_dump(&text);
    Lexer second = take_array(&text);
    unsigned digits = digits_per_number(lexer);
    WordVec words = {0};

    if (digits_per_number(second))
        lexer_fail(&second, second.at, "a second module starts here; give each a file of its own");
    while (skip_separators(&lexer, BETWEEN_NUMBERS)) {
        const char *start = lexer.at;
        uint32_t word;
        if (!scan_word(&lexer, digits, &word))
            lexer_fail(&lexer, start, "this hex dump is damaged or cut short: expected %s",
                       digits == WORD_DIGITS ? "a word of 8 digits" : "4 bytes of 2 digits each");
        vec_push(&context->arena, &words, word);
    }
    return WORDS_OF(&words);
}
