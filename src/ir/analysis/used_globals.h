/* The global variables that an entry point statically uses. It is a snapshot, like the CFG. */
#ifndef SPVSLIM_IR_ANALYSIS_USED_GLOBALS_H
#define SPVSLIM_IR_ANALYSIS_USED_GLOBALS_H

#include "ir/module.h"

typedef struct UsedGlobals {
    Module *module;
    Arena *arena;
    InstVec *by_function; /* by function index: those that it names itself */
    uint32_t *last_seen;  /* by id: the search that last found it */
    uint32_t search;
} UsedGlobals;

/* Reads every function once. The result and all answers live in the arena. */
UsedGlobals *ir_used_globals(Module *module, Arena *arena);

/* Those that the function, its callees or their initializers name: each once, as they are found. */
InstVec used_globals_of(UsedGlobals *used, Function *root);

#endif
