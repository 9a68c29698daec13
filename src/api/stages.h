/* The part of the interface that concerns the stages before and after a module. */
#ifndef SPVSLIM_API_STAGES_H
#define SPVSLIM_API_STAGES_H

#include "api/result.h"

/* Null if none was given. It refuses one that is not valid. */
const struct NextStage *read_next_stage(Job *job);

/* Puts them in the result and in its report. */
void deliver_live_inputs(const Job *job, Module *module);

#endif
