/* The nest of structured control-flow constructs in a function. It is a snapshot, like the CFG. */
#ifndef SPVSLIM_IR_ANALYSIS_CONSTRUCTS_H
#define SPVSLIM_IR_ANALYSIS_CONSTRUCTS_H

#include "ir/analysis/cfg.h"

typedef enum {
    CONSTRUCT_SELECTION,
    CONSTRUCT_SWITCH,
    CONSTRUCT_CASE, /* inside its switch */
    CONSTRUCT_LOOP,
    CONSTRUCT_CONTINUE, /* inside its loop; a loop that is its own continue target has none */
} ConstructKind;

typedef struct Construct {
    ConstructKind kind;
    Block *entry;           /* the header, the case's target or the continue target */
    Block *merge;           /* for a case or a continue construct, its parent's */
    Block *continue_target; /* of a loop or a continue construct */
    const struct Construct *parent;
    const struct Construct *loop;      /* the innermost, which may be itself */
    const struct Construct *breakable; /* the innermost loop or switch, which may be itself */
    uint32_t depth;                    /* how many selections, switches and loops deep it is */
    bool is_in_continue;               /* it is a continue construct, or in one at any depth */
} Construct;

typedef struct Constructs {
    const Cfg *cfg;              /* the structural one */
    const Construct **innermost; /* by block index */
} Constructs;

const Constructs *ir_constructs(Module *module, Function *function);

/* A header is in the construct that it heads, and a merge block is not. Null for a block outside
 * all constructs, and for one that is not structurally reachable. */
static inline const Construct *constructs_innermost(const Constructs *constructs,
                                                    const Block *block)
{
    return cfg_is_reachable(constructs->cfg, block) ? constructs->innermost[block->index] : NULL;
}

/* Header first, and each after its dominators; in scratch memory. */
BlockVec construct_blocks(Module *module, const Constructs *constructs, const Construct *construct);

/* In constant time. A loop contains its continue construct. */
static inline bool construct_contains(const Constructs *constructs, const Construct *construct,
                                      const Block *block)
{
    return cfg_dominates(constructs->cfg, construct->entry, block) &&
           !cfg_dominates(constructs->cfg, construct->merge, block);
}

#endif
