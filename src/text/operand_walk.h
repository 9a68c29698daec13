/* Tells which operand comes next in an instruction that is being assembled.
 *
 * The grammar's list is only the start: an enumerant brings parameters, and OpExtInst and
 * OpSpecConstantOp go on with the operands of the instruction that they name. */
#ifndef SPVSLIM_TEXT_OPERAND_WALK_H
#define SPVSLIM_TEXT_OPERAND_WALK_H

#include "grammar/grammar.h"

/* The instruction's list, the parameters of each bit of a mask, and theirs in turn. */
enum { OPERAND_WALK_DEPTH = 36 };

typedef struct {
    Span pending[OPERAND_WALK_DEPTH]; /* a stack of what is left of each list */
    uint32_t depth;
    OperandKind second_of_pair;
    const OperandInfo *operand; /* the one that operand_walk_next last returned */
} OperandWalk;

static inline void operand_walk_start(OperandWalk *walk, Span operands)
{
    walk->pending[0] = operands;
    walk->depth = 1;
    walk->second_of_pair = KindNone;
    walk->operand = NULL;
}

/* Takes the next operand; KindNone if there can be no more. A pair comes as its two halves, and a
 * case of OpSwitch as KindLiteralContextDependentNumber. */
OperandKind operand_walk_next(OperandWalk *walk);

/* An operand that must still come, or null if the instruction may end here. */
const OperandInfo *operand_walk_missing(const OperandWalk *walk);

/* Queues the parameters of the enumerant or mask just taken. False if the value is unknown. */
bool operand_walk_enter(OperandWalk *walk, OperandKind kind, uint32_t value);

#endif
