#include "base/vec.h"

#include "base/context.h"

enum { FIRST_CAPACITY = 8 };

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size)
{
    if (*capacity > UINT32_MAX / 2)
        context_fail(arena->context, FAILURE_MEMORY, "out of memory");
    uint32_t larger = MAX(2 * *capacity, FIRST_CAPACITY);
    void *copy = arena_allocate(arena, larger * item_size);

    if (items)
        memcpy(copy, items, *capacity * item_size);
    *capacity = larger;
    return copy;
}
