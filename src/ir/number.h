/* Literal numbers of every width, to and from text. */
#ifndef SPVSLIM_IR_NUMBER_H
#define SPVSLIM_IR_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"
#include "ir/module.h"

typedef enum {
    NUMBER_NONE, /* not a number, or one that has no spelling but its words */
    NUMBER_UNSIGNED,
    NUMBER_SIGNED,
    NUMBER_FLOAT,
} NumberKind;

/* What a float's bits mean. */
typedef enum {
    FLOAT_IEEE,         /* the top exponent holds the infinities and NaNs */
    FLOAT_ONE_NAN,      /* it holds ordinary values and one NaN */
    FLOAT_FINITE,       /* it holds only ordinary values */
    FLOAT_POWER_OF_TWO, /* there is only an exponent, whose top is a NaN */
    FLOAT_FIXED_POINT,  /* a signed integer, some of whose bits are a fraction */
} FloatLayout;

typedef struct {
    uint8_t kind; /* NumberKind */
    uint8_t width;
    uint8_t fraction_bits;
    uint8_t layout; /* FloatLayout */
} NumberFormat;

#define FORMAT_UINT32 ((NumberFormat){NUMBER_UNSIGNED, 32})
#define FORMAT_INT32 ((NumberFormat){NUMBER_SIGNED, 32})
#define FORMAT_FLOAT32 ((NumberFormat){NUMBER_FLOAT, 32, 23})
#define FORMAT_FLOAT64 ((NumberFormat){NUMBER_FLOAT, 64, 52})

/* The format of the type that this opcode and these operands declare. */
NumberFormat number_format(uint32_t opcode, Words operands);

static inline uint32_t number_word_count(NumberFormat format)
{
    return format.width > 32 ? 2 : 1;
}

/* The bits of the double that a float equals. False if devices may disagree on it: it is subnormal,
 * infinite, a NaN or left undefined. */
bool number_widen(NumberFormat format, uint64_t bits, uint64_t *wide);

/* Prints a spelling that parses back to the same words. False, with nothing printed, if there is
 * none: the format is unknown, or the bits above its width are not what they should be. */
bool number_print(Text *text, NumberFormat format, const uint32_t *words);

typedef enum { PARSE_OK, PARSE_MALFORMED, PARSE_OUT_OF_RANGE } ParseResult;

/* The bits come extended to 64, as the words of a literal must be. */
ParseResult number_parse(Arena *scratch, NumberFormat format, const char *chars, size_t length,
                         uint64_t *bits);

/* 16 or more for what is no hex digit. */
static inline unsigned digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    character |= 'a' - 'A';
    return character >= 'a' && character <= 'f' ? (unsigned)(character - 'a' + 10) : 16;
}

#endif
