/* Bump allocation. Memory is given back in bulk, never piece by piece, and an allocation never
 * returns null: failure unwinds through the arena's context. */
#ifndef SPVSLIM_BASE_ARENA_H
#define SPVSLIM_BASE_ARENA_H

#include <stddef.h>
#include <string.h>

#include "base/poison.h"

typedef struct Context Context;

enum { ARENA_ALIGNMENT = 8, HUGE_PAGE = 2 << 20 };

typedef struct ArenaChunk {
    _Alignas(ARENA_ALIGNMENT) struct ArenaChunk *next; /* in its arena, or among the spare ones */
    size_t size;                                       /* of the bytes that follow this header */
} ArenaChunk;

typedef struct {
    Context *context;
    ArenaChunk *chunks; /* newest first */
    char *cursor;
    size_t room; /* bytes left after the cursor */
    size_t size; /* of all its chunks */
} Arena;

/* An arena's state, to return to with arena_rewind. */
typedef struct {
    Arena state;
} ArenaMark;

static inline Arena arena_create(Context *context)
{
    return (Arena){.context = context};
}

void *arena_allocate_chunk(Arena *arena, size_t wanted);

/* The bytes that an allocation takes up. */
static inline size_t arena_footprint(size_t size)
{
    return (size + RED_ZONE + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Uninitialized memory. */
static inline void *arena_allocate(Arena *arena, size_t size)
{
    if (size + RED_ZONE >= arena->room)
        return arena_allocate_chunk(arena, size);
    void *memory = arena->cursor;
    arena->cursor += arena_footprint(size);
    arena->room -= arena_footprint(size);
    UNPOISON(memory, size);
    return memory;
}

static inline void *arena_allocate_zeroed(Arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *source, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, source, size) : copy;
}

/* One zeroed object, or an array of them. */
#define ARENA_NEW(arena, Type) ((Type *)arena_allocate_zeroed(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count)                                                            \
    ((Type *)arena_allocate_zeroed(arena, sizeof(Type) * (size_t)(count)))

/* A larger copy of an array, zeroed past the old end. */
void *arena_extend(Arena *arena, const void *old, size_t old_size, size_t new_size);

static inline ArenaMark arena_mark(const Arena *arena)
{
    return (ArenaMark){*arena};
}

/* Gives back all that was allocated since the mark, including what older vectors grew into. */
void arena_rewind(Arena *arena, ArenaMark mark);
void arena_clear(Arena *arena);

#endif
