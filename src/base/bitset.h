/* A set of small numbers. Those past its size are never members. */
#ifndef SPVSLIM_BASE_BITSET_H
#define SPVSLIM_BASE_BITSET_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/compiler.h"

typedef struct {
    uint64_t *words;
    uint32_t size;
} Bitset;

static inline Bitset bitset_create(Arena *arena, uint32_t size)
{
    return (Bitset){ARENA_ARRAY(arena, uint64_t, size / 64 + 1), size};
}

static inline bool bitset_has(const Bitset *set, uint32_t number)
{
    return number < set->size && (set->words[number / 64] >> number % 64 & 1);
}

/* Returns whether the number is new to the set. */
static inline bool bitset_add(Bitset *set, uint32_t number)
{
    if (number >= set->size || bitset_has(set, number))
        return false;
    set->words[number / 64] |= UINT64_C(1) << number % 64;
    return true;
}

/* The least member from `number` on, or the set's size if there is none. */
static inline uint32_t bitset_next(const Bitset *set, uint32_t number)
{
    for (; number < set->size; number = (number | 63) + 1) {
        uint64_t rest = set->words[number / 64] >> number % 64;
        if (rest)
            return number + lowest_bit(rest);
    }
    return set->size;
}

static inline void bitset_remove(Bitset *set, uint32_t number)
{
    if (number < set->size)
        set->words[number / 64] &= ~(UINT64_C(1) << number % 64);
}

#endif
