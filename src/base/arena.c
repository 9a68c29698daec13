#include "base/arena.h"

#include <stdint.h>

#include "base/context.h"

/* Eight of the largest fill a huge page, with room for the headers. */
enum { SMALLEST_CHUNK = 16 << 10, LARGEST_SHARED_CHUNK = HUGE_PAGE / 8 - 64 };

/* Large ones are kept for large needs, which come again with each pass. */
static ArenaChunk *take_spare_chunk(Context *context, size_t size)
{
    ArenaChunk **best = NULL;

    for (ArenaChunk **link = &context->spare; *link; link = &(*link)->next) {
        if ((*link)->size < size || (best && (*link)->size >= (*best)->size))
            continue;
        best = link;
        if ((*best)->size <= LARGEST_SHARED_CHUNK)
            break;
    }
    if (!best)
        return NULL;

    ArenaChunk *chunk = *best;
    *best = chunk->next;
    return chunk;
}

static ArenaChunk *create_chunk(Context *context, size_t size)
{
    ArenaChunk *chunk = context_take(context, sizeof *chunk + size);

    *chunk = (ArenaChunk){.size = size};
    POISON(chunk + 1, size);
    return chunk;
}

void *arena_allocate_chunk(Arena *arena, size_t wanted)
{
    if (wanted > SIZE_MAX / 2)
        context_fail(arena->context, FAILURE_MEMORY, "out of memory");
    size_t size = arena_footprint(wanted);

    /* Chunks double, so that a small module touches little memory and a large one few chunks. */
    size_t usual = MIN(MAX(arena->size, SMALLEST_CHUNK), LARGEST_SHARED_CHUNK);
    ArenaChunk *chunk = take_spare_chunk(arena->context, size);
    if (!chunk)
        chunk = create_chunk(arena->context, MAX(size, usual));
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->size += chunk->size;

    char *memory = (char *)(chunk + 1);
    if (chunk->size - size > arena->room) {
        arena->cursor = memory + size;
        arena->room = chunk->size - size;
    }
    UNPOISON(memory, wanted);
    return memory;
}

void *arena_extend(Arena *arena, const void *old, size_t old_size, size_t new_size)
{
    char *memory = arena_allocate(arena, new_size);

    if (old_size)
        memcpy(memory, old, old_size);
    memset(memory + old_size, 0, new_size - old_size);
    return memory;
}

void arena_rewind(Arena *arena, ArenaMark mark)
{
    while (arena->chunks != mark.state.chunks) {
        ArenaChunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        chunk->next = arena->context->spare;
        arena->context->spare = chunk;
        POISON(chunk + 1, chunk->size);
    }
    *arena = mark.state;
    POISON(arena->cursor, arena->room);
}

void arena_clear(Arena *arena)
{
    arena_rewind(arena, (ArenaMark){arena_create(arena->context)});
}
