/* Growable arrays in an arena. A zeroed vector is empty. */
#ifndef SPVSLIM_BASE_VEC_H
#define SPVSLIM_BASE_VEC_H

#include <stdint.h>

#include "base/arena.h"
#include "base/compiler.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        uint32_t count, capacity;                                                                  \
    }

typedef VEC(uint32_t) WordVec;

void *vec_grow(Arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* The value may be a compound literal, and must not itself change the vector. */
#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        if ((vec)->count == (vec)->capacity)                                                       \
            (vec)->items = vec_grow(arena, (vec)->items, &(vec)->capacity, sizeof(*(vec)->items)); \
        (vec)->items[(vec)->count] = (__VA_ARGS__);                                                \
        (vec)->count++;                                                                            \
    } while (0)

/* Gives an empty vector room, to spare it growing step by step. */
#define vec_reserve(arena, vec, room)                                                              \
    ((vec)->capacity = (room),                                                                     \
     (vec)->items = arena_allocate(arena, (vec)->capacity * sizeof(*(vec)->items)))

#define vec_pop(vec) ((vec)->items[--(vec)->count])
#define vec_last(vec) ((vec)->items[(vec)->count - 1])

/* Visits each item by value, those pushed meanwhile included. Works on anything with `items` and
 * `count`. */
#define vec_for_each(item, vec)                                                                    \
    for (uint32_t item##_index = 0, item##_broke = 0;                                              \
         !item##_broke && item##_index < (vec)->count; item##_index++)                             \
        for (TYPE_OF(*(vec)->items) item = (item##_broke = 1, (vec)->items[item##_index]);         \
             item##_broke; item##_broke = 0)

/* Pushes all the items of anything else with `items` and `count`. */
#define vec_append(arena, vec, others)                                                             \
    do {                                                                                           \
        vec_for_each (appended, others)                                                            \
            vec_push(arena, vec, appended);                                                        \
    } while (0)

#endif
