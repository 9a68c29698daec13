#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
    while (context->chunks) {
        ArenaChunk *chunk = context->chunks;
        context->chunks = chunk->next_in_context;
        UNPOISON(chunk + 1, chunk->size);
        context->allocator.release(context->allocator.user, chunk);
    }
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
