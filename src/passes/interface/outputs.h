/* The steps that take away outputs which the next stage does not need. */
#ifndef SPVSLIM_PASSES_INTERFACE_OUTPUTS_H
#define SPVSLIM_PASSES_INTERFACE_OUTPUTS_H

#include "passes/interface/io_variable.h"

/* dead_stores.c */

/* Adds the outputs that matter whatever the next shader does: those that transform feedback
 * captures, and the built-ins that only fixed function reads. */
void add_fixed_function_outputs(SlotSet *set, Varyings *varyings, const EntryPoint *entry);

/* Removes the stores to outputs that are not visible, unless the shader reads them back. */
void remove_dead_output_stores(Varyings *varyings, const EntryPoint *entry, const SlotSet *visible);

/* trailing_parts.c */

/* Drops the elements or members after the last that code names or that `declared` has. If that is
 * given, a vector loses components too, and a store of the whole names nothing. Call
 * ir_sort_globals afterwards. */
void drop_trailing_parts(Varyings *varyings, const IoVariable *io, const SlotSet *declared);

#endif
