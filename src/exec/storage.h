/* Sparse memory that remembers who touched each slot last, and so finds data races. Two accesses
 * race if one writes, not both are atomic, and no barrier lies between them. */
#ifndef SPVSLIM_EXEC_STORAGE_H
#define SPVSLIM_EXEC_STORAGE_H

#include "exec/group.h"
#include "exec/number.h"

/* An invocation, or one of these. */
typedef uint16_t Party;
enum {
    PARTY_OF_SUBGROUP = MOST_INVOCATIONS, /* plus its number: several of its invocations */
    PARTY_OF_WORKGROUP = 2 * MOST_INVOCATIONS,
};

typedef struct {
    uint32_t time; /* by the barriers' clock; 0 for never */
    Party party;
    bool is_atomic;
    bool is_unanimous; /* of a write: several wrote it, and all the same value */
} Access;

/* A byte or a cell. */
typedef struct {
    Cell value;
    Access read, write;
    uint32_t logged;   /* one more than the index of the trace's Write that put it here, or 0 */
    bool is_contested; /* two writes raced, so either may have won */
    bool has_value;    /* otherwise what was there at first shows */
} StorageSlot;

typedef struct {
    Arena *arena;
    Map pages;
    uint64_t last_key;
    StorageSlot *last_page;
    uint32_t subgroup_size;
    uint32_t clock, workgroup_barrier; /* the time now, and that of the last barrier */
    uint32_t *subgroup_barriers;
} Storage;

Storage storage_create(Arena *arena, uint32_t width, uint32_t subgroup_size);

enum { PAGE_SLOTS = 16 };

/* Null if it was never made. `area` is any hash that names a run of slots. */
static inline StorageSlot *storage_find(Storage *storage, uint64_t area, uint64_t index)
{
    uint64_t key = map_key(area) ^ index / PAGE_SLOTS;

    if (key != storage->last_key) {
        storage->last_key = key;
        storage->last_page = map_get(&storage->pages, key).pointer;
    }
    return storage->last_page ? &storage->last_page[index % PAGE_SLOTS] : NULL;
}

/* The page that was last looked for. Null if there is no more room. */
StorageSlot *storage_add_page(Storage *storage);

static inline StorageSlot *storage_make(Storage *storage, uint64_t area, uint64_t index)
{
    StorageSlot *slot = storage_find(storage, area, index);

    return slot || !storage_add_page(storage) ? slot : &storage->last_page[index % PAGE_SLOTS];
}

/* Of the invocations from `first` to `last`, or of some of them. */
Party storage_party(const Storage *storage, uint32_t first, uint32_t last);

/* From harmless to worst. After the last, some invocation has read a value by luck. */
typedef enum { RACE_NONE, RACE_OF_WRITES, RACE_WITH_READ } Race;

Race storage_note_read(const Storage *storage, StorageSlot *slot, Access read);

/* Call it before the value is replaced. */
Race storage_note_write(const Storage *storage, StorageSlot *slot, Access write, bool changes);

void storage_pass_workgroup_barrier(Storage *storage);
void storage_pass_subgroup_barrier(Storage *storage, uint32_t invocation);

#endif
