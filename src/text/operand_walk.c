#include "text/operand_walk.h"

#include "base/compiler.h"

OperandKind operand_walk_next(OperandWalk *walk)
{
    if (walk->second_of_pair != KindNone) {
        OperandKind second = walk->second_of_pair;
        walk->second_of_pair = KindNone;
        return second;
    }
    while (walk->depth && walk->pending[walk->depth - 1].count == 0)
        walk->depth--;
    if (!walk->depth)
        return KindNone;

    Span *list = &walk->pending[walk->depth - 1];
    walk->operand = &grammar_operands[list->first];
    if (walk->operand->quantifier != QUANTIFIER_ANY)
        *list = (Span){(uint16_t)(list->first + 1), (uint16_t)(list->count - 1)};

    switch (walk->operand->kind) {
    case KindPairIdRefIdRef: walk->second_of_pair = KindIdRef; return KindIdRef;
    case KindPairIdRefLiteralInteger: walk->second_of_pair = KindLiteralInteger; return KindIdRef;
    case KindPairLiteralIntegerIdRef:
        walk->second_of_pair = KindIdRef;
        return KindLiteralContextDependentNumber;
    default: return walk->operand->kind;
    }
}

const OperandInfo *operand_walk_missing(const OperandWalk *walk)
{
    if (walk->second_of_pair != KindNone)
        return walk->operand;
    for (uint32_t level = walk->depth; level-- > 0;) {
        Span list = walk->pending[level];
        if (list.count && grammar_operands[list.first].quantifier == QUANTIFIER_ONE)
            return &grammar_operands[list.first];
    }
    return NULL;
}

static bool enter_enumerant(OperandWalk *walk, OperandKind kind, uint32_t value)
{
    const EnumerantInfo *info = enumerant_info(kind, value);

    if (!info || walk->depth == OPERAND_WALK_DEPTH)
        return false;
    if (info->parameters.count)
        walk->pending[walk->depth++] = info->parameters;
    return true;
}

bool operand_walk_enter(OperandWalk *walk, OperandKind kind, uint32_t value)
{
    if (grammar_kinds[kind].category == CATEGORY_VALUE)
        return enter_enumerant(walk, kind, value);

    /* The lowest bit's parameters come first, so they go on the stack last. */
    while (value) {
        uint32_t highest = UINT32_C(1) << highest_bit(value);
        if (!enter_enumerant(walk, kind, highest))
            return false;
        value ^= highest;
    }
    return true;
}
