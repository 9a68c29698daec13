/* Which instructions of a module matter. */
#ifndef SPVSLIM_PASSES_DEAD_LIVENESS_H
#define SPVSLIM_PASSES_DEAD_LIVENESS_H

#include "passes/pass.h"

/* What may be found dead. Everything else is taken to matter. */
enum {
    MORTAL_CODE = 1 << 0,
    MORTAL_FUNCTIONS = 1 << 1,
    MORTAL_VARIABLES = 1 << 2, /* global ones */
    MORTAL_INTERFACE = 1 << 3, /* those too that an entry point lists */
    MORTAL_CONSTANTS = 1 << 4,
    MORTAL_TYPES = 1 << 5, /* and imports */
    MORTAL_ALL = (1 << 6) - 1,
};

typedef struct {
    InstVec insts;    /* in the module's order; annotations are left to ir_erase */
    BlockVec headers; /* live blocks whose whole construct is among `insts` */
    const bool *live; /* by Inst.order, until instructions are added */
} DeadCode;

/* In scratch memory. */
DeadCode find_dead_code(Module *module, const PassOptions *options, unsigned mortal);

/* Finds it and erases it. */
void erase_dead_code(Module *module, const PassOptions *options, unsigned mortal);

#endif
