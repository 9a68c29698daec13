#include "base/arena.h"

#include <stdint.h>

#include "base/context.h"

enum { SMALLEST_CHUNK = 16 << 10, LARGEST_SHARED_CHUNK = 2 << 20 };

static ArenaChunk *take_spare_chunk(Context *context, size_t size)
{
    for (ArenaChunk **link = &context->spare; *link; link = &(*link)->next) {
        ArenaChunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

static ArenaChunk *create_chunk(Context *context, size_t size)
{
    if (context->most_bytes && context->bytes_held + size > context->most_bytes)
        context_fail(context, FAILURE_LIMIT,
                     "the work would pass the limit of %u MiB of memory for an input of this size",
                     (unsigned)(context->most_bytes >> 20));

    ArenaChunk *chunk = context->allocator.allocate(context->allocator.user, sizeof *chunk + size);
    if (!chunk)
        context_fail(context, FAILURE_MEMORY, "out of memory");
    *chunk = (ArenaChunk){.next_in_context = context->chunks, .size = size};
    context->chunks = chunk;
    context->bytes_held += size;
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
