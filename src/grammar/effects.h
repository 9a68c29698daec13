/* What executing an instruction does beside giving its result. opcodes.c says so for each opcode.
 * Passes ask ir/effects.h, which also looks at the operands. */
#ifndef SPVSLIM_GRAMMAR_EFFECTS_H
#define SPVSLIM_GRAMMAR_EFFECTS_H

#include <stdbool.h>

typedef unsigned Effects;

enum {
    EFFECT_LISTED = 1 << 0,       /* the other bits say all that it does */
    EFFECT_READS = 1 << 1,        /* memory, images or a ray query */
    EFFECT_WRITES = 1 << 2,       /* if it is listed: through a pointer operand, or to an image */
    EFFECT_CONVERGENT = 1 << 3,   /* it depends on which invocations execute it together */
    EFFECT_BOUND = 1 << 4,        /* it cannot leave its block */
    EFFECT_VOLATILE = 1 << 5,     /* each execution counts */
    EFFECT_SPECULATABLE = 1 << 6, /* no operands can make it do harm */

    /* Calls, atomics, barriers, demotion, terminators, and whatever is unfamiliar. */
    EFFECTS_OPAQUE =
        EFFECT_READS | EFFECT_WRITES | EFFECT_CONVERGENT | EFFECT_BOUND | EFFECT_VOLATILE,
};

/* Its result depends on its operands alone, wherever it stands, and it does nothing else. */
static inline bool effects_are_pure(Effects effects)
{
    return !(effects & EFFECTS_OPAQUE);
}

#endif
