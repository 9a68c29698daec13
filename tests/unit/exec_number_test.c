/* The interpreter's half floats. */
#include <math.h>

#include "exec/number.h"
#include "unit.h"

enum { LARGEST_HALF = 0x7BFF, HALF_INFINITY = 0x7C00, HALF_SIGN = 0x8000 };

START_TEST(every_half_comes_back_and_ties_go_to_even)
{
    for (uint64_t bits = 0; bits < LARGEST_HALF; bits++) {
        double number = decode_float(bits, 16), tie = (number + decode_float(bits + 1, 16)) / 2;
        if (encode_float(-number, 16) != (bits | HALF_SIGN) ||
            encode_float(tie, 16) != bits + bits % 2 ||
            encode_float(nextafter(tie, INFINITY), 16) != bits + 1)
            ck_abort_msg("wrong near 0x%x", (unsigned)bits);
    }
}
END_TEST

START_TEST(the_ends_of_the_range_are_right)
{
    ck_assert(decode_float(1, 16) == 0x1p-24);
    ck_assert(decode_float(LARGEST_HALF, 16) == 65504);
    ck_assert_uint_eq(encode_float(65519, 16), LARGEST_HALF);
    ck_assert_uint_eq(encode_float(65520, 16), HALF_INFINITY);
    ck_assert(isnan(decode_float(encode_float(NAN, 16), 16)));
}
END_TEST

UNIT_SUITE(exec_number, every_half_comes_back_and_ties_go_to_even, the_ends_of_the_range_are_right)
