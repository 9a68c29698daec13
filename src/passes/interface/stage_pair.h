/* Two stages that follow each other in a pipeline, each in a module of its own. */
#ifndef SPVSLIM_PASSES_INTERFACE_STAGE_PAIR_H
#define SPVSLIM_PASSES_INTERFACE_STAGE_PAIR_H

#include "passes/interface/io_variable.h"

typedef struct NextStage {
    Module *module;         /* valid */
    const char *name;       /* for messages */
    const char *entry_name; /* as for --entry-point; null if any will do */
} NextStage;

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
