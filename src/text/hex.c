/* Reads a module that is written out in hex, as bug reports and C arrays have them: all words or
 * all bytes, with blanks, commas, braces and C comments in between. */
#include "ir/number.h"
#include "text/lexer.h"
#include "text/text.h"

enum { BYTE_DIGITS = 2, WORD_DIGITS = 8 };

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

/* Returns whether anything follows them. */
static bool skip_separators(Lexer *lexer)
{
    while (lexer->at < lexer->end) {
        if (is_blank(*lexer->at) || (*lexer->at && strchr(",;{}[]", *lexer->at)))
            lexer->at++;
        else if (accept(lexer, "//"))
            skip_past(lexer, "\n");
        else if (accept(lexer, "/*"))
            skip_past(lexer, "*/");
        else
            return true;
    }
    return false;
}

/* With a prefix, a number may leave out its leading zeros. With none it has all its digits, and
 * needs no separator after it. */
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
    return has_prefix ? count > 0 : count == digits;
}

/* Bytes are taken as little-endian. If they are not, the reader sees that from the magic number. */
static bool scan_word(Lexer *lexer, unsigned digits, uint32_t *word)
{
    *word = 0;
    for (unsigned done = 0; done < WORD_DIGITS; done += digits) {
        uint32_t part;
        if (!skip_separators(lexer) || !scan_number(lexer, digits, &part))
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

/* The whole text, or else the initializer of its first C array. */
static Lexer find_dump(Context *context, const char *source, size_t length)
{
    Lexer lexer = lexer_create(context, source, length);

    if (digits_per_number(lexer))
        return lexer;
    skip_past(&lexer, "{");

    Lexer rest = lexer;
    skip_past(&rest, "};");
    lexer.end = rest.at;
    return lexer;
}

bool text_is_hex(const char *source, size_t length)
{
    return digits_per_number(find_dump(NULL, source, length)) != 0;
}

Words text_read_hex(Context *context, const char *source, size_t length)
{
    Lexer lexer = find_dump(context, source, length);
    unsigned digits = digits_per_number(lexer);
    WordVec words = {0};

    while (skip_separators(&lexer)) {
        const char *start = lexer.at;
        uint32_t word;
        if (!scan_word(&lexer, digits, &word))
            lexer_fail(&lexer, start, "this hex dump is damaged or cut short: expected %s",
                       digits == WORD_DIGITS ? "a word of 8 digits" : "4 bytes of 2 digits each");
        vec_push(&context->arena, &words, word);
    }
    return WORDS_OF(&words);
}
