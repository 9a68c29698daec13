/* The plain forms of base/compiler.h, which gcc and clang would otherwise never compile. */
#ifndef PLAIN_C
#define PLAIN_C
#endif

#include "base/compiler.h"
#include "unit.h"

START_TEST(both_ends_of_every_run_of_bits_are_found)
{
    for (unsigned low = 0; low < 64; low++) {
        for (unsigned high = low; high < 64; high++) {
            uint64_t run = UINT64_MAX >> (63 - high) & UINT64_MAX << low;
            uint64_t ends = UINT64_C(1) << high | UINT64_C(1) << low;
            ck_assert(lowest_bit(run) == low && lowest_bit(ends) == low);
            ck_assert(highest_bit(run) == high && highest_bit(ends) == high);
            ck_assert(count_ones(run) == high - low + 1);
        }
    }
    ck_assert_uint_eq(count_ones(0), 0);
}
END_TEST

START_TEST(bytes_are_swapped)
{
    ck_assert_uint_eq(swap_bytes(0x8192A3B4), 0xB4A39281);
}
END_TEST

UNIT_SUITE(compiler, both_ends_of_every_run_of_bits_are_found, bytes_are_swapped)
