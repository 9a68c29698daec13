/* Literal numbers, to and from text.
 *
 * A normal 32- or 64-bit float is printed in decimal, with enough digits to come back exactly. All
 * other floats are printed in hex, where infinities and NaNs are the values of the exponent past
 * the largest: 0x1.8p+128. That keeps every payload. */
#include "ir/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "ir/constants.h"

/* Beyond any format's range, and far from overflowing a sum. */
#define EXPONENT_LIMIT (INT64_C(1) << 40)

NumberFormat number_format(uint32_t opcode, Words operands)
{
    enum { VARIANT = TYPE_INT_SIGNEDNESS }; /* or a float's encoding */
    enum { IEEE = -1 };
    static const struct {
        int encoding;
        NumberFormat format;
    } floats[] = {
        {IEEE, {NUMBER_FLOAT, 32, 23}},
        {IEEE, {NUMBER_FLOAT, 64, 52}},
        {IEEE, {NUMBER_FLOAT, 16, 10}},
        {FPEncodingBFloat16KHR, {NUMBER_FLOAT, 16, 7}},
        {FPEncodingFloat8E4M3EXT, {NUMBER_FLOAT, 8, 3, FLOAT_ONE_NAN}},
        {FPEncodingFloat8E5M2EXT, {NUMBER_FLOAT, 8, 2}},
        {FPEncodingFloat6E2M3EXT, {NUMBER_FLOAT, 6, 3, FLOAT_FINITE}},
        {FPEncodingFloat6E3M2EXT, {NUMBER_FLOAT, 6, 2, FLOAT_FINITE}},
        {FPEncodingFloat4E2M1EXT, {NUMBER_FLOAT, 4, 1, FLOAT_FINITE}},
        {FPEncodingFloat8UnsignedE8M0EXT, {NUMBER_FLOAT, 8, 0, FLOAT_POWER_OF_TWO}},
        {FPEncodingMXInt8EXT, {NUMBER_FLOAT, 8, 6, FLOAT_FIXED_POINT}},
    };
    uint32_t width = operands.count > TYPE_NUMBER_WIDTH ? operands.items[TYPE_NUMBER_WIDTH] : 0;
    int64_t variant = operands.count > VARIANT ? (int64_t)operands.items[VARIANT] : IEEE;

    if (opcode == OpTypeInt && width >= 1 && width <= 64)
        return (NumberFormat){variant ? NUMBER_SIGNED : NUMBER_UNSIGNED, (uint8_t)width};
    for (size_t i = 0; opcode == OpTypeFloat && i < COUNT_OF(floats); i++)
        if (floats[i].encoding == variant && floats[i].format.width == width)
            return floats[i].format;
    return (NumberFormat){NUMBER_NONE};
}

static uint64_t sign_bit(NumberFormat format)
{
    return UINT64_C(1) << (format.width - 1);
}

/* The exponent field with all its bits set. Half of it, rounded down, is the bias. */
static int top_exponent(NumberFormat format)
{
    return (1 << (format.width - 1 - format.fraction_bits)) - 1;
}

/* The two 8-bit layouts that are not a sign, an exponent and a fraction are spelt as doubles. */
static bool is_spelt_as_double(NumberFormat format)
{
    return format.layout == FLOAT_POWER_OF_TWO || format.layout == FLOAT_FIXED_POINT;
}

/* The least magnitude that is not a finite value. */
static uint64_t first_special(NumberFormat format)
{
    if (format.layout == FLOAT_IEEE)
        return (uint64_t)top_exponent(format) << format.fraction_bits;
    return sign_bit(format) - (format.layout == FLOAT_ONE_NAN);
}

static uint64_t bits_of(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static uint64_t as_double(NumberFormat format, uint64_t bits)
{
    return bits_of(format.layout == FLOAT_POWER_OF_TWO
                       ? ldexp(1, (int)bits - INT8_MAX)
                       : ldexp((double)sign_extend(bits, format.width), -format.fraction_bits));
}

bool number_widen(NumberFormat format, uint64_t bits, uint64_t *wide)
{
    if (is_spelt_as_double(format)) {
        *wide = as_double(format, bits);
        return bits != (format.layout == FLOAT_POWER_OF_TWO ? UINT8_MAX : sign_bit(format));
    }

    uint64_t magnitude = bits & ~sign_bit(format), one = UINT64_C(1) << format.fraction_bits;
    int exponent = (int)(magnitude >> format.fraction_bits) - top_exponent(format) / 2;
    double value =
        magnitude ? ldexp((double)(one + magnitude % one), exponent - format.fraction_bits) : 0;

    *wide = bits_of(bits == magnitude ? value : -value);
    return !magnitude || (magnitude >= one && magnitude < first_special(format));
}

/* Printing */

static void print_decimal_float(Text *text, NumberFormat format, uint64_t magnitude)
{
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)magnitude};
    union {
        uint64_t bits;
        double value;
    } wide = {magnitude};

    if (format.width == 32)
        text_append_real(text, narrow.value, FLT_DECIMAL_DIG);
    else
        text_append_real(text, wide.value, DBL_DECIMAL_DIG);
}

static void print_hex_float(Text *text, NumberFormat format, uint64_t magnitude)
{
    int exponent = (int)(magnitude >> format.fraction_bits);
    uint64_t fraction = magnitude << (64 - format.fraction_bits); /* aligned to the top */

    if (magnitude == 0) {
        text_append(text, "0x0p+0");
        return;
    }
    if (exponent == 0) {
        exponent = (int)highest_bit(fraction) - 63;
        fraction <<= 1 - exponent;
    }
    text_append(text, fraction ? "0x1." : "0x1");
    for (; fraction; fraction <<= 4)
        text_append_char(text, "0123456789abcdef"[fraction >> 60]);
    text_printf(text, "p%+d", exponent - top_exponent(format) / 2);
}

static void print_float(Text *text, NumberFormat format, uint64_t bits)
{
    bool is_narrow = format.width < 32;

    if (is_spelt_as_double(format)) {
        bits = as_double(format, bits);
        format = FORMAT_FLOAT64;
    }

    uint64_t magnitude = bits & ~sign_bit(format);
    int exponent = (int)(magnitude >> format.fraction_bits);
    bool is_normal = exponent != 0 && exponent != top_exponent(format);

    if (bits != magnitude)
        text_append_char(text, '-');
    if (!is_narrow && (is_normal || magnitude == 0))
        print_decimal_float(text, format, magnitude);
    else
        print_hex_float(text, format, magnitude);
}

bool number_print(Text *text, NumberFormat format, const uint32_t *words)
{
    if (format.kind == NUMBER_NONE)
        return false;
    uint32_t count = number_word_count(format);
    uint64_t stored = count == 2 ? (uint64_t)words[1] << 32 | words[0] : words[0];
    uint64_t bits = format.kind == NUMBER_SIGNED ? (uint64_t)sign_extend(stored, format.width)
                                                 : truncate_to_width(stored, format.width);

    if (truncate_to_width(bits, 32 * count) != stored)
        return false;
    if (format.kind == NUMBER_FLOAT) {
        print_float(text, format, bits);
    } else if (format.kind == NUMBER_SIGNED && (bits & sign_bit(format))) {
        text_append_char(text, '-');
        text_append_number(text, -bits);
    } else {
        text_append_number(text, bits);
    }
    return true;
}

/* Parsing */

typedef struct {
    const char *at, *end;
} Scanner;

static bool accept(Scanner *scanner, const char *any_of)
{
    if (scanner->at == scanner->end || !*scanner->at || !strchr(any_of, *scanner->at))
        return false;
    scanner->at++;
    return true;
}

static bool accept_minus(Scanner *scanner)
{
    return !accept(scanner, "+") && accept(scanner, "-");
}

static bool accept_hex_prefix(Scanner *scanner)
{
    Scanner ahead = *scanner;

    if (!accept(&ahead, "0") || !accept(&ahead, "xX"))
        return false;
    *scanner = ahead;
    return true;
}

/* Takes digits to the end of the text. */
static ParseResult scan_whole_number(Scanner *scanner, unsigned base, uint64_t *value)
{
    bool overflows = false;

    if (scanner->at == scanner->end)
        return PARSE_MALFORMED;
    for (*value = 0; scanner->at < scanner->end; scanner->at++) {
        unsigned digit = digit_value(*scanner->at);
        if (digit >= base)
            return PARSE_MALFORMED;
        overflows |= *value > UINT32_MAX && *value > (UINT64_MAX - digit) / base;
        *value = *value * base + digit;
    }
    return overflows ? PARSE_OUT_OF_RANGE : PARSE_OK;
}

/* As in C, a leading zero means octal. Hex gives the bits themselves, the sign's included. */
static ParseResult parse_integer(Scanner *scanner, NumberFormat format, uint64_t *bits)
{
    bool is_negative = accept_minus(scanner);
    bool is_hex = accept_hex_prefix(scanner);
    bool is_octal = scanner->at < scanner->end && *scanner->at == '0';
    uint64_t magnitude, most = truncate_to_width(UINT64_MAX, format.width);
    ParseResult result = scan_whole_number(scanner, is_hex ? 16 : is_octal ? 8 : 10, &magnitude);

    if (result != PARSE_OK)
        return result;
    if (is_negative)
        most = format.kind == NUMBER_SIGNED ? sign_bit(format) : 0;
    else if (format.kind == NUMBER_SIGNED && !is_hex)
        most /= 2;
    *bits = is_negative ? -magnitude : magnitude;
    if (format.kind == NUMBER_SIGNED)
        *bits = (uint64_t)sign_extend(*bits, format.width);
    return magnitude <= most ? PARSE_OK : PARSE_OUT_OF_RANGE;
}

/* Takes digits with at most one point among them, and returns how many follow the point. */
static int64_t scan_significand(Scanner *scanner, unsigned base, Text *digits)
{
    const char *point = NULL;

    for (; scanner->at < scanner->end; scanner->at++) {
        if (*scanner->at == '.' && !point)
            point = scanner->at;
        else if (digit_value(*scanner->at) < base)
            text_append_char(digits, *scanner->at);
        else
            break;
    }
    return point ? scanner->at - point - 1 : 0;
}

static bool scan_exponent(Scanner *scanner, int64_t *exponent)
{
    bool is_negative = accept_minus(scanner);
    uint64_t magnitude;
    ParseResult result = scan_whole_number(scanner, 10, &magnitude);

    *exponent =
        result == PARSE_OK && magnitude < EXPONENT_LIMIT ? (int64_t)magnitude : EXPONENT_LIMIT;
    if (is_negative)
        *exponent = -*exponent;
    return result != PARSE_MALFORMED;
}

/* Encodes significand * 2^exponent, rounded toward zero. The top exponent counts as in range. */
static ParseResult encode_float(NumberFormat format, uint64_t significand, int64_t exponent,
                                uint64_t *magnitude)
{
    *magnitude = 0;
    if (significand == 0)
        return PARSE_OK;
    int leading_zeros = 63 - (int)highest_bit(significand);
    int64_t biased = exponent + 63 - leading_zeros + top_exponent(format) / 2;
    if (biased > top_exponent(format))
        return PARSE_OUT_OF_RANGE;

    /* The leading one carries into the exponent field, unless the value is subnormal. */
    int64_t field = MAX(biased, 1);
    int64_t dropped = 63 - format.fraction_bits + field - biased;
    if (dropped < 64)
        *magnitude = ((uint64_t)(field - 1) << format.fraction_bits) +
                     (significand << leading_zeros >> dropped);
    return PARSE_OK;
}

static ParseResult encode_hex(NumberFormat format, const Text *digits, int64_t exponent,
                              uint64_t *magnitude)
{
    uint64_t significand = 0;

    for (size_t i = 0; i < digits->length; i++) {
        if (significand >> 60)
            exponent += 4;
        else
            significand = significand << 4 | digit_value(digits->chars[i]);
    }
    return encode_float(format, significand, exponent, magnitude);
}

/* A narrow float is the nearest 32-bit one, cut short: spirv-as gives the same bits. */
static ParseResult encode_decimal(NumberFormat format, Text *digits, int64_t exponent,
                                  uint64_t *magnitude)
{
    /* With no point in it, the number reads the same in every locale. */
    text_printf(digits, "e%lld", (long long)exponent);
    double value = format.width == 64 ? strtod(digits->chars, NULL) : strtof(digits->chars, NULL);
    int power;

    if (isinf(value))
        return PARSE_OUT_OF_RANGE;
    uint64_t significand = (uint64_t)ldexp(frexp(value, &power), DBL_MANT_DIG);
    ParseResult result = encode_float(format, significand, power - DBL_MANT_DIG, magnitude);
    return *magnitude < first_special(format) ? result : PARSE_OUT_OF_RANGE;
}

static ParseResult parse_float(Scanner *scanner, NumberFormat format, Text *digits, uint64_t *bits)
{
    bool is_negative = accept_minus(scanner);
    bool is_hex = accept_hex_prefix(scanner);
    int64_t fraction_digits = scan_significand(scanner, is_hex ? 16 : 10, digits);
    int64_t exponent = 0;
    bool is_complete = accept(scanner, is_hex ? "pP" : "eE")
                           ? scan_exponent(scanner, &exponent)
                           : !is_hex && scanner->at == scanner->end;

    if (!is_complete || digits->length == 0)
        return PARSE_MALFORMED;
    ParseResult result = is_hex ? encode_hex(format, digits, exponent - 4 * fraction_digits, bits)
                                : encode_decimal(format, digits, exponent - fraction_digits, bits);
    if (result == PARSE_OK && is_negative)
        *bits |= sign_bit(format);
    return result;
}

/* Nothing is rounded: the value must be one of the format's own. */
static ParseResult parse_as_double(Scanner *scanner, NumberFormat format, Text *digits,
                                   uint64_t *bits)
{
    uint64_t wide = 0;
    ParseResult result = parse_float(scanner, FORMAT_FLOAT64, digits, &wide);

    if (result != PARSE_OK)
        return result;
    for (*bits = 0; *bits >> format.width == 0; ++*bits)
        if (as_double(format, *bits) == wide)
            return PARSE_OK;
    return PARSE_OUT_OF_RANGE;
}

ParseResult number_parse(Arena *scratch, NumberFormat format, const char *chars, size_t length,
                         uint64_t *bits)
{
    Scanner scanner = {chars, chars + length};

    *bits = 0;
    if (format.kind != NUMBER_FLOAT)
        return parse_integer(&scanner, format, bits);
    ArenaMark mark = arena_mark(scratch);
    Text digits = text_create(scratch);
    ParseResult result = (is_spelt_as_double(format) ? parse_as_double : parse_float)(
        &scanner, format, &digits, bits);
    arena_rewind(scratch, mark);
    return result;
}
