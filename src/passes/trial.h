/* Work on a copy of the module, which takes its place only if all goes well. */
#ifndef SPVSLIM_PASSES_TRIAL_H
#define SPVSLIM_PASSES_TRIAL_H

#include "passes/manager.h"

/* Strips what made the input invalid: see cure.h. */
void cure_input(Pipeline *pipeline);

/* The copy is dropped if the pass touches what an unknown word may name. */
void try_pass(Pipeline *pipeline, const Pass *pass);

#endif
