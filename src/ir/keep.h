/* What must not ship, and the exceptions that --keep makes. The strip passes and the validator's
 * release gate both ask here, so that they cannot disagree. */
#ifndef SPVSLIM_IR_KEEP_H
#define SPVSLIM_IR_KEEP_H

#include "base/bitset.h"
#include "ir/module.h"

enum {
    KEEP_INTERFACE_NAMES = 1 << 0, /* of interface variables, resources and their members */
    KEEP_PRINTF = 1 << 1,
    KEEP_NAMES = 1 << 2, /* all of them; --keep has no word for it */
};

/* Kinds of baggage. An instruction may be of several. */
enum {
    BAGGAGE_DEBUG = 1 << 0,
    BAGGAGE_NON_SEMANTIC = 1 << 1,
    BAGGAGE_REFLECTION = 1 << 2,
    BAGGAGE_INSTRUMENTATION = 1 << 3, /* non-semantic, but unlike debug info it keeps code alive */
    BAGGAGE_ALL = (1 << 4) - 1,
};

typedef struct {
    unsigned flags;
    Bitset named; /* the ids whose names stay */
} Keep;

/* In scratch memory. */
Keep ir_keep(Module *module, unsigned flags);

unsigned ir_classify_baggage(const Keep *keep, const Inst *inst);

/* The kinds of baggage that an instruction is; 0 if it is none or is kept. OpString and OpExtension
 * are not baggage in themselves: that depends on who still needs them. */
static inline unsigned ir_baggage(const Keep *keep, const Inst *inst)
{
    /* Of what has a result, only extended instructions and their sets can be. */
    return inst->id && inst->ext_set == ExtSetNone ? 0 : ir_classify_baggage(keep, inst);
}

/* The first section from which on nothing is baggage. */
Section ir_end_of_baggage(const Module *module);

/* The kinds of baggage that an OpExtension served, if nothing needs it any more; otherwise 0. */
unsigned ir_extension_baggage(const Module *module, const Inst *declaration);

#endif
