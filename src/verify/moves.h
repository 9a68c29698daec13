/* New values for knobs, which may bring a run nearer to a goal. */
#ifndef SPVSLIM_VERIFY_MOVES_H
#define SPVSLIM_VERIFY_MOVES_H

#include "exec/trace.h"

enum { MOST_SUSPECTS = 8 };

/* The knobs that a miss depends on, the likeliest first. */
typedef struct {
    Knob items[MOST_SUSPECTS];
    uint32_t count;
} Suspects;

Suspects find_suspects(const Knobs *knobs, const Miss *miss);
void drop_suspect(Suspects *suspects, const Address *address);

/* Gives the next untried value for one of the suspects, and advances the cursor, which starts at 0.
 * Returns null when there is none. */
const Knob *next_move(const Suspects *suspects, const Miss *miss, uint32_t *cursor, double *number);

/* Where the line through two tries says that the miss would vanish. False if it does not say. */
bool interpolate(const Knob *knob, const Miss *before, double tried, const Miss *after,
                 double *number);

/* A value that is tried for variety alone. */
double vary_knob(const Knob *knob, const Lore *lore, uint64_t random);

static inline bool knob_is_specialized(const Knob *knob)
{
    return knob->setting.address.place.naming == NAMED_BY_SPEC_ID;
}

#endif
