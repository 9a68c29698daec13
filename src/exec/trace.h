/* What one run did that can be seen from outside. */
#ifndef SPVSLIM_EXEC_TRACE_H
#define SPVSLIM_EXEC_TRACE_H

#include "exec/world.h"

/* An instruction that acts on the world, or one scalar of its operands. */
typedef struct {
    uint32_t opcode;
    uint32_t operand, component; /* the operand counts from 1, and 0 is the instruction itself */
    Scalar scalar;
    Cell value;
} Event;

enum { WHOLE_SCALAR = UINT8_MAX };

/* The last thing stored at an address before others could look. Buffers may be seen through types
 * of any width, so each of their bytes has a Write of its own. */
typedef struct {
    uint64_t key; /* of the address, the byte and the occasion */
    Address address;
    Cell value;
    uint64_t replaced; /* the part that was there before, unless that was undefined */
    Scalar scalar;
    uint8_t byte; /* which part of the value; or WHOLE_SCALAR */
    bool replaced_undefined;
} Write;

typedef enum {
    ENDING_FINISHED,
    ENDING_UNDEFINED, /* behaviour */
    ENDING_OUT_OF_STEPS,
    ENDING_UNSUPPORTED,
} Ending;

typedef struct {
    VEC(Event) events; /* in order */
    VEC(Write) writes; /* their order does not matter */
    WordVec blocks;    /* the labels that were reached, each once */
    uint64_t steps;
    Ending ending;
    const char *reason; /* for the two endings that are an instruction's doing */
    const Inst *last;
} Trace;

static inline uint64_t part_of(uint64_t bits, uint8_t byte)
{
    return byte == WHOLE_SCALAR ? bits : bits >> 8 * byte & 0xFF;
}

/* The first thing that `second` does and `first` does not allow, in words; null if there is none.
 * What is undefined in `first` allows anything, but not the other way round. */
const char *trace_difference(Arena *arena, const Trace *first, const Trace *second);

/* Why a run did not finish, as a predicate: "divides by zero in OpSDiv". */
const char *trace_ending(Arena *arena, const Trace *trace);

#endif
