#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* One allocation, which starts with this. */
typedef struct Slab {
    _Alignas(ARENA_ALIGNMENT) struct Slab *next;
    size_t size, taken;
} Slab;

static void *allocate_with_malloc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_free(void *user, void *memory)
{
    (void)user;
    free(memory);
}

Allocator allocator_standard(void)
{
    return (Allocator){allocate_with_malloc, release_with_free, NULL};
}

void context_init(Context *context, const Allocator *allocator)
{
    *context = (Context){.allocator = allocator ? *allocator : allocator_standard()};
    context->arena = arena_create(context);
}

void context_release(Context *context)
{
    while (context->slabs) {
        Slab *slab = context->slabs;
        context->slabs = slab->next;
        UNPOISON(slab, slab->size);
        context->allocator.release(context->allocator.user, slab);
    }
}

/* The arenas of a large module share whole huge pages, which an allocator can then give it. */
static Slab *add_slab(Context *context, size_t size)
{
    if (context->expects_much || size >= HUGE_PAGE)
        size += -size % HUGE_PAGE;
    if (context->most_bytes && context->bytes_held + size > context->most_bytes)
        context_fail(context, FAILURE_LIMIT,
                     "the work would pass the limit of %u MiB of memory for an input of this size",
                     (unsigned)(context->most_bytes >> 20));

    Slab *slab = context->allocator.allocate(context->allocator.user, size);
    if (!slab)
        context_fail(context, FAILURE_MEMORY, "out of memory");
    *slab = (Slab){context->slabs, size, sizeof *slab};
    context->bytes_held += size;
    return context->slabs = slab;
}

void *context_take(Context *context, size_t size)
{
    Slab *slab = context->slabs;

    while (slab && slab->size - slab->taken < size)
        slab = slab->next;
    if (!slab)
        slab = add_slab(context, sizeof *slab + size);
    slab->taken += size;
    return (char *)slab + slab->taken - size;
}

Failure context_protect(Context *context, void (*work)(void *argument), void *argument)
{
    jmp_buf *outer = context->handler;
    jmp_buf handler;

    context->handler = &handler;
    if (setjmp(handler) == 0) {
        work(argument);
        context->failure = FAILURE_NONE;
    }
    context->handler = outer;
    return context->failure;
}

void context_propagate(Context *context)
{
    longjmp(*context->handler, 1);
}

void context_fail(Context *context, Failure failure, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(context->failure_message, sizeof context->failure_message, format, arguments);
    va_end(arguments);
    context->failure = failure;
    context_propagate(context);
}

void context_abandon(Context *context, Failure failure)
{
    context->failure_message[0] = '\0';
    context->failure = failure;
    context_propagate(context);
}
