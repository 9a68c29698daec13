#ifndef SPVSLIM_BASE_MACROS_H
#define SPVSLIM_BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif

/* Marks error paths, so that the checks that lead to them stay small and straight. */
#define COLD __attribute__((cold, noinline))

/* The same for a path that is no error, but that few subjects take. */
#define NO_INLINE __attribute__((noinline))

/* Otherwise the compiler takes the end of a long chain of tests for rare, and makes it small. */
#define HOT __attribute__((hot))

/* For a step of a hot loop that is too long for the compiler to inline by itself. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

#endif
