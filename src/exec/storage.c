#include "exec/storage.h"

#include "base/macros.h"

enum { MOST_PAGES = 1 << 15 };

Storage storage_create(Arena *arena, uint32_t width, uint32_t subgroup_size)
{
    return (Storage){.arena = arena,
                     .subgroup_size = subgroup_size,
                     .clock = 1,
                     .subgroup_barriers = ARENA_ARRAY(arena, uint32_t, width / subgroup_size + 1)};
}

StorageSlot *storage_add_page(Storage *storage)
{
    if (storage->pages.count < MOST_PAGES) {
        storage->last_page = ARENA_ARRAY(storage->arena, StorageSlot, PAGE_SLOTS);
        map_at(storage->arena, &storage->pages, storage->last_key)->pointer = storage->last_page;
    }
    return storage->last_page;
}

/* The party of all in its subgroup, if it lies within one. */
static Party subgroup_of(const Storage *storage, Party party)
{
    return party < PARTY_OF_SUBGROUP
               ? (Party)(PARTY_OF_SUBGROUP + (party >> lowest_bit(storage->subgroup_size)))
               : party;
}

static Party join(const Storage *storage, Party a, Party b)
{
    if (a == b)
        return a;
    return subgroup_of(storage, a) == subgroup_of(storage, b) ? subgroup_of(storage, a)
                                                              : PARTY_OF_WORKGROUP;
}

Party storage_party(const Storage *storage, uint32_t first, uint32_t last)
{
    return join(storage, (Party)first, (Party)last);
}

static ALWAYS_INLINE bool happens_before(const Storage *storage, Access earlier, Access later)
{
    if (earlier.time <= storage->workgroup_barrier)
        return true;
    Party both = join(storage, earlier.party, later.party);
    return both < PARTY_OF_SUBGROUP ||
           (both < PARTY_OF_WORKGROUP &&
            earlier.time <= storage->subgroup_barriers[both - PARTY_OF_SUBGROUP]);
}

static ALWAYS_INLINE bool races(const Storage *storage, Access earlier, Access later)
{
    return !(earlier.is_atomic && later.is_atomic) && !happens_before(storage, earlier, later);
}

/* One record stands for all accesses that nothing orders. */
static ALWAYS_INLINE Access merge(const Storage *storage, Access earlier, Access later)
{
    if (!happens_before(storage, earlier, later)) {
        later.party = join(storage, earlier.party, later.party);
        later.is_atomic &= earlier.is_atomic;
    }
    return later;
}

Race storage_note_read(const Storage *storage, StorageSlot *slot, Access read)
{
    slot->read = merge(storage, slot->read, read);
    return slot->is_contested || (!slot->write.is_unanimous && races(storage, slot->write, read))
               ? RACE_WITH_READ
               : RACE_NONE;
}

/* To store what is there already races with nothing, and many shaders do. */
Race storage_note_write(const Storage *storage, StorageSlot *slot, Access write, bool changes)
{
    bool races_with_write = races(storage, slot->write, write);

    if (!changes) {
        slot->write.is_unanimous |= races_with_write;
        return RACE_NONE;
    }
    slot->write = merge(storage, slot->write, write);
    slot->is_contested = races_with_write;
    if (races(storage, slot->read, write))
        return RACE_WITH_READ;
    return races_with_write ? RACE_OF_WRITES : RACE_NONE;
}

void storage_pass_workgroup_barrier(Storage *storage)
{
    storage->workgroup_barrier = storage->clock++;
}

void storage_pass_subgroup_barrier(Storage *storage, uint32_t invocation)
{
    storage->subgroup_barriers[invocation / storage->subgroup_size] = storage->clock++;
}
