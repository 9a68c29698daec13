#include "base/map.h"

#include "base/context.h"

enum { FIRST_CAPACITY = 32, SMALL_CAPACITY = 1024 };

static uint32_t first_probe(const Map *map, uint64_t stored_key)
{
    uint64_t mixed = (stored_key ^ stored_key >> 29) * UINT64_C(0x9E3779B97F4A7C15);

    return (uint32_t)(mixed >> 32) & (map->capacity - 1);
}

static uint32_t next_probe(const Map *map, uint32_t index)
{
    return (index + 1) & (map->capacity - 1);
}

static MapSlot *find_free_slot(const Map *map, uint64_t stored_key)
{
    uint32_t index = first_probe(map, stored_key);

    while (map->slots[index].key)
        index = next_probe(map, index);
    return &map->slots[index];
}

static void resize(Arena *arena, Map *map, uint32_t capacity)
{
    const Map old = *map;

    map->capacity = capacity;
    map->slots = ARENA_ARRAY(arena, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_free_slot(map, old.slots[i].key) = old.slots[i];
}

/* A small table grows fourfold, since moving its entries would cost more than its room does. */
static NO_INLINE void grow(Arena *arena, Map *map)
{
    if (map->capacity > UINT32_MAX / 2)
        context_fail(arena->context, FAILURE_MEMORY, "out of memory");
    resize(arena, map,
           MAX((map->capacity < SMALL_CAPACITY ? 4 : 2) * map->capacity, FIRST_CAPACITY));
}

/* The slot that matches, or else the free one where it would go. */
static ALWAYS_INLINE MapSlot *probe(const Map *map, uint64_t key, HashSetMatch *match,
                                    const void *wanted)
{
    for (uint32_t i = first_probe(map, key + 1);; i = next_probe(map, i)) {
        MapSlot *slot = &map->slots[i];
        if (!slot->key || (slot->key == key + 1 && (!match || match(slot->value.pointer, wanted))))
            return slot;
    }
}

/* `slot` is where the key would go in the table as it is. */
static inline MapValue *add(Arena *arena, Map *map, MapSlot *slot, uint64_t key)
{
    if (map->count >= map->capacity / 2) {
        grow(arena, map);
        slot = find_free_slot(map, key + 1);
    }
    slot->key = key + 1;
    map->count++;
    return &slot->value;
}

static ALWAYS_INLINE MapValue *find_or_add(Arena *arena, Map *map, uint64_t key,
                                           HashSetMatch *match, const void *wanted)
{
    if (!map->capacity)
        grow(arena, map);

    MapSlot *slot = probe(map, key, match, wanted);
    return slot->key ? &slot->value : add(arena, map, slot, key);
}

MapValue map_get(const Map *map, uint64_t key)
{
    return map->count ? probe(map, key, NULL, NULL)->value : (MapValue){.number = 0};
}

MapValue *map_at(Arena *arena, Map *map, uint64_t key)
{
    return find_or_add(arena, map, key, NULL, NULL);
}

void *hash_set_find(const HashSet *set, uint32_t hash, HashSetMatch *match, const void *wanted)
{
    return set->by_hash.count ? probe(&set->by_hash, hash, match, wanted)->value.pointer : NULL;
}

void **hash_set_at(Arena *arena, HashSet *set, uint32_t hash, HashSetMatch *match,
                   const void *wanted)
{
    return &find_or_add(arena, &set->by_hash, hash, match, wanted)->pointer;
}

void hash_set_reserve(Arena *arena, HashSet *set, uint32_t count)
{
    resize(arena, &set->by_hash, 4U << highest_bit(MAX(count, 1)));
}

static bool matches_nothing(const void *object, const void *wanted)
{
    (void)object;
    (void)wanted;
    return false;
}

void hash_set_add(Arena *arena, HashSet *set, uint32_t hash, void *object)
{
    find_or_add(arena, &set->by_hash, hash, matches_nothing, NULL)->pointer = object;
}

uint32_t hash_bytes(const void *bytes, size_t count)
{
    uint32_t hash = 0;

    for (size_t i = 0; i < count; i++)
        hash = hash_word(hash, ((const unsigned char *)bytes)[i]);
    return hash;
}
