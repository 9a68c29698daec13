/* How users name entry points: NAME, or NAME:STAGE where several stages share a name. */
#ifndef SPVSLIM_PASSES_INTERFACE_ENTRY_NAMES_H
#define SPVSLIM_PASSES_INTERFACE_ENTRY_NAMES_H

#include "passes/pass.h"

/* Those that answer to a name, or all if that is null. In scratch memory. */
EntryPoints entry_points_named(Module *module, const char *name);

/* All of them, for a message: main:vert, main:frag. In scratch memory. */
const char *describe_entry_points(Module *module);

#endif
