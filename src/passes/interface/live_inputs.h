/* What a shader needs of the stage before it. */
#ifndef SPVSLIM_PASSES_INTERFACE_LIVE_INPUTS_H
#define SPVSLIM_PASSES_INTERFACE_LIVE_INPUTS_H

#include "passes/interface/io_variable.h"

/* Whether only the next stage reads this output, unless that is a fragment shader. */
bool built_in_passes_between_shaders(BuiltIn built_in);

/* Adds the inputs that an entry point may read or pass through. For a fragment shader, that
 * includes what clipping and rasterization read before it. */
void add_live_inputs(SlotSet *live, Varyings *varyings, const EntryPoint *entry);

/* The locations and the built-ins that any entry point may read, ascending, in the arena. */
void list_live_inputs(Module *module, Arena *arena, WordVec *locations, WordVec *built_ins);

#endif
