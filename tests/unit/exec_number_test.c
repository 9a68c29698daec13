/* The interpreter's narrow floats. */
#include <math.h>

#include "base/macros.h"
#include "exec/number.h"
#include "unit.h"

enum { LARGEST_HALF = 0x7BFF, HALF_INFINITY = 0x7C00, HALF_SIGN = 0x8000 };

START_TEST(every_half_comes_back_and_ties_go_to_even)
{
    for (uint64_t bits = 0; bits < LARGEST_HALF; bits++) {
        double number = decode_float(bits, FLOAT16),
               tie = (number + decode_float(bits + 1, FLOAT16)) / 2;
        if (encode_float(-number, FLOAT16) != (bits | HALF_SIGN) ||
            encode_float(tie, FLOAT16) != bits + bits % 2 ||
            encode_float(nextafter(tie, INFINITY), FLOAT16) != bits + 1)
            ck_abort_msg("wrong near 0x%x", (unsigned)bits);
    }
}
END_TEST

START_TEST(the_ends_of_the_range_are_right)
{
    ck_assert(decode_float(1, FLOAT16) == 0x1p-24);
    ck_assert(decode_float(LARGEST_HALF, FLOAT16) == 65504);
    ck_assert_uint_eq(encode_float(65519, FLOAT16), LARGEST_HALF);
    ck_assert_uint_eq(encode_float(65520, FLOAT16), HALF_INFINITY);
    ck_assert(isnan(decode_float(encode_float(NAN, FLOAT16), FLOAT16)));
}
END_TEST

/* The figures are those of the formats' specifications. */
START_TEST(each_encoding_has_its_own_range)
{
    static const struct {
        Scalar format;
        uint32_t one;
        double least, largest, beyond;
    } encodings[] = {
        {{SCALAR_FLOAT, 16, 8}, 0x3F80, 0x1p-133, 0x1.FEp127, INFINITY},
        {{SCALAR_FLOAT, 8, 5}, 0x3C, 0x1p-16, 57344, INFINITY},
        {{SCALAR_FLOAT, 8, 4}, 0x38, 0x1p-9, 448, NAN},
        {{SCALAR_FLOAT, 6, 3}, 0x0C, 0.0625, 28, 28},
        {{SCALAR_FLOAT, 6, 2}, 0x08, 0.125, 7.5, 7.5},
        {{SCALAR_FLOAT, 4, 2}, 0x2, 0.5, 6, 6},
    };

    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        Scalar format = encodings[i].format;
        double beyond = round_float(2 * encodings[i].largest, format);
        ck_assert_uint_eq(encode_float(1, format), encodings[i].one);
        ck_assert(decode_float(1, format) == encodings[i].least);
        ck_assert(largest_narrow_float(format) == encodings[i].largest);
        ck_assert(round_float(-encodings[i].largest, format) == -encodings[i].largest);
        ck_assert(isnan(encodings[i].beyond) ? isnan(beyond) : beyond == encodings[i].beyond);
    }
}
END_TEST

UNIT_SUITE(exec_number, each_encoding_has_its_own_range, every_half_comes_back_and_ties_go_to_even,
           the_ends_of_the_range_are_right)
