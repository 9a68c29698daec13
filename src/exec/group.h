/* Sets of invocations. Each is made once in a run, so equal sets are the same object. */
#ifndef SPVSLIM_EXEC_GROUP_H
#define SPVSLIM_EXEC_GROUP_H

#include "base/map.h"

enum { MOST_INVOCATIONS = 1024, QUAD_SIZE = 4 };

typedef struct {
    uint64_t words[MOST_INVOCATIONS / 64];
} Members;

/* Never empty: null stands for that. */
typedef struct {
    const uint16_t *items; /* in rising order */
    uint32_t count;
    Members members;
} Group;

typedef struct {
    Arena *arena;
    Map by_hash;
} Groups;

static inline void members_add(Members *members, uint32_t invocation)
{
    members->words[invocation / 64] |= UINT64_C(1) << invocation % 64;
}

static inline uint32_t group_last(const Group *group)
{
    return group->items[group->count - 1];
}

static inline bool group_has(const Group *group, uint64_t invocation)
{
    return invocation < MOST_INVOCATIONS &&
           (group->members.words[invocation / 64] >> invocation % 64 & 1);
}

static inline bool group_contains(const Group *whole, const Group *part)
{
    for (uint32_t i = 0; whole != part && i <= group_last(part) / 64; i++)
        if (part->members.words[i] & ~whole->members.words[i])
            return false;
    return true;
}

const Group *group_of(Groups *groups, const Members *members);
const Group *group_union(Groups *groups, const Group *a, const Group *b);

/* Whether some subgroup has invocations in both. */
bool groups_share_subgroup(const Group *a, const Group *b, uint32_t subgroup_size);

#endif
