/* How much of a module is newer than our grammar. */
#ifndef SPVSLIM_IR_ANALYSIS_NOVELTY_H
#define SPVSLIM_IR_ANALYSIS_NOVELTY_H

#include "ir/module.h"

/* Each leaves less to rely on than the one before. */
typedef enum {
    NOVELTY_NONE,         /* at most extensions and capabilities, which hold no ids */
    NOVELTY_OPERATIONS,   /* in functions */
    NOVELTY_DECLARATIONS, /* types, decorations or modes, which can change what known code means */
    NOVELTY_TERMINATORS,  /* so that not even the control flow is known */
} Novelty;

Novelty ir_novelty(const Module *module);

/* It may be what gives the target a use, as LinkageAttributes or SpecId does. */
bool ir_has_unknown_decoration(Module *module, const Inst *target);

/* An OpExtension or OpCapability that the grammar lacks. With one, the module may be valid for all
 * that we cannot read. */
bool ir_declares_unknown_feature(const Inst *inst);

/* The first such instruction, and an extension if there is one; null if there is none. */
const Inst *ir_first_unknown_feature(const Module *module);

/* "the extension SPV_X" or "capability 7000", safe to print. */
const char *ir_spell_unknown_feature(const Inst *declaration, Arena *arena);

#endif
