/* What one call into the library owns: its memory, its diagnostics and its way out.
 *
 * Running out of memory, passing a limit or breaking an invariant unwinds to context_protect, so
 * the code in between carries no error plumbing. Nothing leaks on the way, because every block of
 * memory is listed here. */
#ifndef SPVSLIM_BASE_CONTEXT_H
#define SPVSLIM_BASE_CONTEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/macros.h"

typedef enum {
    FAILURE_NONE,
    FAILURE_REFUSED,  /* the input is malformed or invalid, or a pass cannot handle it */
    FAILURE_LIMIT,    /* the input is past a documented limit */
    FAILURE_MEMORY,   /* the allocator said no */
    FAILURE_INTERNAL, /* our own mistake */
} Failure;

typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} Allocator;

/* malloc and free. */
Allocator allocator_standard(void);

struct Context {
    Allocator allocator;
    struct Slab *slabs;              /* all that the allocator has given, newest first */
    uint64_t bytes_held, most_bytes; /* in those; 0 is no limit */
    bool expects_much;               /* so that it may take more at a time than it needs yet */
    ArenaChunk *spare;               /* what arenas have given back */
    Arena arena;                     /* for what outlives the modules: diagnostics and outputs */
    Diagnostics diagnostics;
    const char *pass; /* the pass that is running or being checked, if any */
    jmp_buf *handler;
    Failure failure;
    char failure_message[512];
};

/* A null allocator means malloc and free. The context must not move afterwards. */
void context_init(Context *context, const Allocator *allocator);
void context_release(Context *context);

/* Memory for arenas to divide, until the context is released. The size must keep it aligned. */
void *context_take(Context *context, size_t size);

/* Runs work(argument), and returns why it unwound. Calls may nest. */
Failure context_protect(Context *context, void (*work)(void *argument), void *argument);

/* Unwinds, leaving the message in failure_message. */
_Noreturn void context_fail(Context *context, Failure failure, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Unwinds with no message, for a failure that the diagnostics already describe. */
_Noreturn void context_abandon(Context *context, Failure failure);

/* Unwinds further, with the failure that context_protect has just returned. */
_Noreturn void context_propagate(Context *context);

#endif
