/* What an application and the other stages rely on, remembered so that a change to it
 * is noticed. */
#ifndef SPVSLIM_IR_ANALYSIS_INTERFACE_H
#define SPVSLIM_IR_ANALYSIS_INTERFACE_H

#include "ir/module.h"

typedef enum {
    /* Entry points and their execution modes, which any two modules can be compared by. */
    INTERFACE_OF_ENTRY_POINTS,

    /* Also the variables that the pipeline needs, and the sets, bindings, locations, layouts and
     * specialization ids. This goes by ids, so it is for the same module after some edits. */
    INTERFACE_IN_FULL,
} InterfaceScope;

typedef struct Interface Interface;

Interface *ir_remember_interface(Module *module, Arena *arena, InterfaceScope scope);

/* What has changed, as a sentence; null if nothing has. Entry points, modes and needed variables
 * must all be as they were. The rest may have gone, and struct members may have new numbers. */
const char *ir_interface_change(Interface *before, Module *module);

/* False if none of the module's listed changes can matter, which saves looking. */
bool ir_changes_touch_interface(const Module *module);

#endif
