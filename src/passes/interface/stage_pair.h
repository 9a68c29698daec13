/* Two stages that follow each other in a pipeline, each in a module of its own. */
#ifndef SPVSLIM_PASSES_INTERFACE_STAGE_PAIR_H
#define SPVSLIM_PASSES_INTERFACE_STAGE_PAIR_H

#include "ir/analysis/novelty.h"
#include "passes/interface/io_variable.h"

typedef struct NextStage {
    Module *module;         /* valid, as far as it is known */
    const char *name;       /* for messages */
    const char *entry_name; /* as for --entry-point; null if any will do */
    Novelty novelty;
} NextStage;

/* An unknown type, decoration or mode may change which outputs reach it. */
static inline bool next_stage_is_understood(const NextStage *next)
{
    return next->novelty < NOVELTY_DECLARATIONS;
}

typedef struct {
    const EntryPoint *producer, *consumer;
    SlotSet visible;  /* the outputs whose values the next stage or fixed function may read */
    SlotSet declared; /* those that must exist, read or not */
} StagePair;

/* In the arena. It refuses modules that do not give exactly one pair of entry points. */
const StagePair *find_stage_pair(Module *module, const NextStage *next, Arena *arena);

/* Refuses the pair, with an error for each input that is read and that no output provides. */
void require_matching_stages(Module *module, const NextStage *next, const StagePair *pair);

#endif
