/* All that we take from a compiler beyond C11, each with a plain form. PLAIN_C asks for those forms
 * from any compiler, so that they can be tested. */
#ifndef SPVSLIM_BASE_COMPILER_H
#define SPVSLIM_BASE_COMPILER_H

#include <stdint.h>

/* The one thing with no plain form before C23. gcc, clang, tcc and MSVC 19.39 all spell it so. */
#define TYPE_OF(expression) __typeof__(expression)

#if (defined(__GNUC__) || defined(__clang__)) && !defined(PLAIN_C)
#define GNU_OR_PLAIN(gnu, plain) gnu
#define UNROLL_TWICE _Pragma("GCC unroll 2")
#define UNROLL_TABLE _Pragma("GCC unroll 32") /* its rows become constants */
#else
#define GNU_OR_PLAIN(gnu, plain) plain
#define UNROLL_TWICE
#define UNROLL_TABLE
#endif

#define ATTRIBUTES(...) GNU_OR_PLAIN(__attribute__((__VA_ARGS__)), )

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) ATTRIBUTES(format(gnu_printf, text, first))
#else
#define PRINTF_LIKE(text, first) ATTRIBUTES(format(printf, text, first))
#endif

/* Marks error paths, so that the checks that lead to them stay small and straight. */
#define COLD ATTRIBUTES(cold, noinline)

/* The same for a path that is no error, but that few subjects take. */
#define NO_INLINE ATTRIBUTES(noinline)

/* Otherwise the compiler takes the end of a long chain of tests for rare, and makes it small. */
#define HOT ATTRIBUTES(hot)

/* For a step of a hot loop that is too long for the compiler to inline by itself. */
#define ALWAYS_INLINE inline ATTRIBUTES(always_inline)

/* The type of bit-fields that are to share one byte. */
#define BYTE_FIELD GNU_OR_PLAIN(__extension__ uint8_t, unsigned)

/* The address need not be that of an object. */
#define PREFETCH(address) GNU_OR_PLAIN(__builtin_prefetch(address), (void)(address))

static inline uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

static inline unsigned count_ones(uint64_t bits)
{
    unsigned count = 0;

    for (; bits; bits &= bits - 1)
        count++;
    return count;
}

/* The index of the lowest bit that is set. There must be one. */
static inline unsigned lowest_bit(uint64_t bits)
{
    return GNU_OR_PLAIN((unsigned)__builtin_ctzll(bits), count_ones(~bits & (bits - 1)));
}

static inline unsigned highest_bit_by_halving(uint64_t bits)
{
    unsigned index = 0;

    for (unsigned step = 32; step; step /= 2)
        if (bits >> (index + step))
            index += step;
    return index;
}

/* The index of the highest bit that is set. There must be one. */
static inline unsigned highest_bit(uint64_t bits)
{
    return GNU_OR_PLAIN(63 - (unsigned)__builtin_clzll(bits), highest_bit_by_halving(bits));
}

#endif
