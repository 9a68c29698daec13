/* Passes on a module that is newer than the grammar. Any word of an unknown instruction may be an
 * id, so nothing with such a number may change or go. */
#ifndef SPVSLIM_PASSES_NEWER_H
#define SPVSLIM_PASSES_NEWER_H

#include "ir/analysis/novelty.h"
#include "passes/pass.h"

/* Says what will not be validated. */
void warn_of_novelty(Module *module);

/* Says how far --next-stage can go by this module. */
void warn_of_newer_next_stage(Module *module);

/* Whether the user counts on more than speed or size from it. */
bool pass_promises_result(const Pass *pass);

/* The pass, or as much of it as is worth trying, or null. Whether that was safe shows afterwards.
 */
const Pass *pass_to_try(const Pass *pass, Novelty novelty);

/* Runs it, with each value that an unknown word may name as untouchable as that word's own
 * instruction. */
void run_around_unknown(const Pass *pass, Module *module, const PassOptions *options);

#endif
