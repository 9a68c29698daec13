/* Describes a module's interface as JSON. docs/reflection.md defines the format.
 *
 * The description is of the input, and says of each resource whether the output still has it. So it
 * is made in two steps, one on either side of the passes. */
#ifndef SPVSLIM_REFLECT_REFLECT_H
#define SPVSLIM_REFLECT_REFLECT_H

#include "base/text.h"
#include "ir/module.h"

typedef struct Reflection Reflection;

/* Before the first pass. The module need not be valid. The arena must not be the module's. */
const Reflection *reflect_input(Module *module, Arena *arena);

/* After the last pass, with the same module. The text is in the arena of the first step.
 * `origins` has the id in the input of each variable that was split from another. */
Text reflect_finish(const Reflection *reflection, Module *module, const Map *origins);

#endif
