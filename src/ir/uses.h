/* Who refers to an id, and in which role.
 *
 * Each instruction has one Use for its result type and one for each operand word; those of one id
 * are doubly linked. They are built on first need, when every definition is known, so a forward
 * reference is a use like any other. So is a word that the grammar cannot explain. */
#ifndef SPVSLIM_IR_USES_H
#define SPVSLIM_IR_USES_H

#include "ir/module.h"

struct Use {
    Inst *user; /* null once unlinked */
    Use *prev, *next;
};

/* The operand index of a result type. */
#define RESULT_TYPE_INDEX UINT32_MAX

typedef enum {
    ROLE_STRONG,     /* needs its target: follows a replacement, and forbids erasing it */
    ROLE_ANNOTATION, /* describes its target: stays on a replacement, and is erased with it */
    ROLE_OBSERVER,   /* debug info watching its target: follows a replacement, and outlives it */
} Role;

void ir_build_uses(Module *module);

static inline Use *ir_first_use(Module *module, const Inst *def)
{
    if (!module->first_uses)
        ir_build_uses(module);
    return module->first_uses[def->id];
}

static inline uint32_t ir_use_index(const Use *use)
{
    return (uint32_t)(use - use->user->uses) - 1;
}

Role ir_operand_role(const Module *module, const Inst *user, uint32_t index);

static inline Role ir_use_role(const Module *module, const Use *use)
{
    /* Code, the common case, needs no call. */
    if (use->user->block && use->user->ext_set == ExtSetNone)
        return ROLE_STRONG;
    return ir_operand_role(module, use->user, ir_use_index(use));
}

bool ir_has_strong_use(Module *module, const Inst *def);

/* Null unless there is exactly one. */
Use *ir_only_strong_use(Module *module, const Inst *def);

static inline Use *ir_first_linked_use(Use *use)
{
    while (use && !use->user)
        use = use->next;
    return use;
}

/* In no particular order. The body may erase or rewrite any user, and may set the current operand;
 * it must not set another operand that is yet to be visited. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define ir_for_each_use(use, module, def)                                                          \
    for (Use *use = ir_first_use(module, def), *use##_next = NULL;                                 \
         use && (use##_next = use->next, true); use = ir_first_linked_use(use##_next))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
