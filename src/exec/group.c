#include "exec/group.h"

#include "base/macros.h"
#include "exec/number.h"

const Group *group_of(Groups *groups, const Members *members)
{
    uint16_t items[MOST_INVOCATIONS];
    uint32_t count = 0;
    uint64_t hash = 1, any = 0;

    for (uint32_t i = 0; i < COUNT_OF(members->words); i++) {
        hash = members->words[i] ? mix(hash + i, members->words[i]) : hash;
        any |= members->words[i];
    }
    if (!any)
        return NULL;

    MapValue *known = map_at(groups->arena, &groups->by_hash, map_key(hash));
    if (known->pointer)
        return known->pointer;
    for (uint32_t i = 0; i < COUNT_OF(members->words); i++)
        for (uint64_t rest = members->words[i]; rest; rest &= rest - 1)
            items[count++] = (uint16_t)(64 * i + lowest_bit(rest));

    Group group = {arena_copy(groups->arena, items, count * sizeof *items), count, *members};
    return known->pointer = arena_copy(groups->arena, &group, sizeof group);
}

const Group *group_union(Groups *groups, const Group *a, const Group *b)
{
    if (!a || !b)
        return a ? a : b;
    Members members = a->members;
    for (uint32_t i = 0; i < COUNT_OF(members.words); i++)
        members.words[i] |= b->members.words[i];
    return group_of(groups, &members);
}

bool groups_share_subgroup(const Group *a, const Group *b, uint32_t subgroup_size)
{
    for (uint32_t i = 0, k = 0; i < a->count && k < b->count;) {
        uint32_t of_a = a->items[i] / subgroup_size, of_b = b->items[k] / subgroup_size;
        if (of_a == of_b)
            return true;
        i += of_a < of_b;
        k += of_b < of_a;
    }
    return false;
}
