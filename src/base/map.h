/* Hash tables with open addressing, in an arena. A zeroed one is empty. Neither can be walked, so
 * no output can come to depend on a hash. */
#ifndef SPVSLIM_BASE_MAP_H
#define SPVSLIM_BASE_MAP_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

typedef union {
    void *pointer;
    uint64_t number;
} MapValue;

typedef struct {
    uint64_t key; /* plus one, so that zero marks a free slot */
    MapValue value;
} MapSlot;

/* From numbers below UINT64_MAX to a pointer or a number. */
typedef struct {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

/* The key's value, or zero. */
MapValue map_get(const Map *map, uint64_t key);

/* The key's value, added as zero if absent. The address holds until the next addition. */
MapValue *map_at(Arena *arena, Map *map, uint64_t key);

static inline uint64_t map_pair_key(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* A set of objects that are found by their contents. */
typedef struct {
    Map by_hash; /* with one slot for each object, even where hashes are equal */
} HashSet;

typedef bool HashSetMatch(const void *object, const void *wanted);

void *hash_set_find(const HashSet *set, uint32_t hash, HashSetMatch *match, const void *wanted);
void hash_set_add(Arena *arena, HashSet *set, uint32_t hash, void *object);

/* Where the matching object is. If that holds null, the caller must put one there at once. */
void **hash_set_at(Arena *arena, HashSet *set, uint32_t hash, HashSetMatch *match,
                   const void *wanted);

/* Gives an empty set room for so many, to spare it growing step by step. */
void hash_set_reserve(Arena *arena, HashSet *set, uint32_t count);

static inline uint32_t hash_word(uint32_t hash, uint32_t word)
{
    return ((hash << 5 | hash >> 27) ^ word) * UINT32_C(0x9E3779B1);
}

static inline uint32_t hash_words(uint32_t hash, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash, words[i]);
    return hash;
}

uint32_t hash_bytes(const void *bytes, size_t count);

#endif
