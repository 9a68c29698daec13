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

static bool starts_with_magic(Lexer lexer, unsigned digits)
{
    uint32_t word;

    return scan_word(&lexer, digits, &word) &&
           (word == SPIRV_MAGIC || __builtin_bswap32(word) == SPIRV_MAGIC);
}

bool text_is_hex(const char *source, size_t length)
{
    Lexer lexer = lexer_create(NULL, source, length);

    return starts_with_magic(lexer, WORD_DIGITS) || starts_with_magic(lexer, BYTE_DIGITS);
}

Words text_read_hex(Context *context, const char *source, size_t length)
{
    Lexer lexer = lexer_create(context, source, length);
    unsigned digits = starts_with_magic(lexer, WORD_DIGITS) ? WORD_DIGITS : BYTE_DIGITS;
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
