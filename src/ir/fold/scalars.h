/* What each operation makes of one lane of its operands. */
#ifndef SPVSLIM_IR_FOLD_SCALARS_H
#define SPVSLIM_IR_FOLD_SCALARS_H

#include "grammar/grammar.h"

/* An opcode, or GLSL(an instruction of GLSL.std.450). */
typedef uint32_t Operation;

#define GLSL(number) (OPCODE_LIMIT + (number))

enum { MOST_ARGUMENTS = 4 };

/* A boolean has width 1. The bits past the width are zero. */
typedef struct {
    uint64_t bits;
    uint32_t width;
} Scalar;

typedef enum {
    OUTCOME_UNKNOWN, /* undefined for these operands, or up to the device */
    OUTCOME_ROUNDED, /* to nearest even */
    OUTCOME_EXACT,
} Outcome;

/* Sets the bits of `result`, whose width is given. Arguments past the last are to be zero. */
Outcome scalar_evaluate(Operation operation, const Scalar arguments[MOST_ARGUMENTS],
                        Scalar *result);

#endif
