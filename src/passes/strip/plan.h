/* What a strip would remove: baggage (see ir/keep.h), and whatever only the baggage needs. Passes
 * that must not be swayed by debug info ask here too. */
#ifndef SPVSLIM_PASSES_STRIP_PLAN_H
#define SPVSLIM_PASSES_STRIP_PLAN_H

#include "ir/keep.h"

typedef struct {
    Module *module;
    Keep keep;
    unsigned kinds; /* of baggage */
    InstVec doomed; /* without the annotations that go with their targets */
    Bitset doomed_ids;
} StripPlan;

/* In scratch memory. It changes nothing. */
StripPlan plan_strip(Module *module, unsigned keep_flags, unsigned kinds);

bool strip_removes_resultless(const StripPlan *plan, const Inst *inst);

/* Extensions are left out of account. */
static inline bool strip_removes(const StripPlan *plan, const Inst *inst)
{
    return inst->id ? bitset_has(&plan->doomed_ids, inst->id)
                    : strip_removes_resultless(plan, inst);
}

/* The size of the module once all its baggage is gone. */
size_t words_that_ship(Module *module);

#endif
