/* The two halves of inlining: inline_cost.c decides, and inline.c edits. */
#ifndef SPVSLIM_PASSES_CONTROL_INLINE_H
#define SPVSLIM_PASSES_CONTROL_INLINE_H

#include "ir/ir.h"

typedef enum {
    INLINE_FOR_SIZE,  /* only where the module gets no larger */
    INLINE_FOR_SPEED, /* everywhere, until a budget for growth is spent */
    INLINE_OPAQUE,    /* the same, but only what takes or returns an image, sampler or the like */
} InlinePolicy;

/* By function index: whether calls to it are to be inlined. */
Bitset inline_choose_callees(Module *module, const CallGraph *calls, InlinePolicy policy);

#endif
