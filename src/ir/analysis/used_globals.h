/* The global variables that an entry point statically uses. It is a snapshot, like the CFG. */
#ifndef SPVSLIM_IR_ANALYSIS_USED_GLOBALS_H
#define SPVSLIM_IR_ANALYSIS_USED_GLOBALS_H

#include "base/bitset.h"
#include "ir/analysis/entry_points.h"

typedef struct UsedGlobals {
    Module *module;
    Arena *arena;
    InstVec *by_function; /* by function index: those that it names itself */
    Bitset is_read;       /* by function index */
    uint32_t *last_seen;  /* by id: the search that last found it, or its function's index plus 1 */
    uint32_t search;
    uint64_t visits; /* to functions, calls and variables, in all searches */
} UsedGlobals;

/* A function is read once, on first need. The result and all answers live in the arena. */
UsedGlobals *ir_used_globals(Module *module, Arena *arena);

/* Whoever visits a function's operands anyway can spare that reading: adopt the function, and then
 * note each variable that it names. */
void used_globals_adopt(UsedGlobals *used, const Function *function);
void used_globals_note(UsedGlobals *used, const Function *function, Inst *variable);

/* Spares all further reading, if the module has its uses. They are then found in no set order. */
void used_globals_take_from_uses(UsedGlobals *used);

/* Those that the function, its callees or their initializers name: each once, as they are found. */
InstVec used_globals_of(UsedGlobals *used, Function *root);

/* The same, and those that instructions newer than the grammar may reach. */
InstVec used_globals_possibly(UsedGlobals *used, Function *root);

/* Vulkan's static use: the same for an entry point's function, and then the others that it lists.
 */
InstVec used_globals_statically(UsedGlobals *used, const EntryPoint *entry);

#endif
