/* Who refers to an id, and in which role.
 *
 * Each instruction has one Use for its result type and one for each operand word; those of one id
 * are doubly linked. They are built on first need, when every definition is known, so a forward
 * reference is a use like any other. So is a word that the grammar cannot explain. */
#ifndef SPVSLIM_IR_USES_H
#define SPVSLIM_IR_USES_H

#include "ir/module.h"

struct Use {
    Inst *user;       /* null once unlinked */
    Use *prev, *next; /* the first one's `prev` is the last; debug records come last */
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

static inline bool ir_use_is_unknown_word(const Use *use)
{
    return ir_use_index(use) != RESULT_TYPE_INDEX &&
           use->user->kinds[ir_use_index(use)] == KindUnknown;
}

Role ir_operand_role(const Module *module, const Inst *user, uint32_t index);

/* The common case, which needs no call: all its uses are strong. */
static inline bool ir_is_plain_code(const Inst *user)
{
    return user->block && user->ext_set == ExtSetNone;
}

static inline Role ir_use_role(const Module *module, const Use *use)
{
    if (ir_is_plain_code(use->user))
        return ROLE_STRONG;
    return ir_operand_role(module, use->user, ir_use_index(use));
}

Use *ir_skip_weak_uses(const Module *module, Use *use);

/* The first strong one from here on, or null. Debug records cost it no time. */
static inline Use *ir_strong_use_from(const Module *module, Use *use)
{
    return !use || ir_is_plain_code(use->user) ? use : ir_skip_weak_uses(module, use);
}

static inline bool ir_has_strong_use(Module *module, const Inst *def)
{
    return ir_strong_use_from(module, ir_first_use(module, def)) != NULL;
}

/* Null unless there is exactly one. */
static inline Use *ir_only_strong_use(Module *module, const Inst *def)
{
    Use *use = ir_strong_use_from(module, ir_first_use(module, def));

    return use && !ir_strong_use_from(module, use->next) ? use : NULL;
}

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

/* The body must edit no user. */
#define ir_for_each_strong_use(use, module, def)                                                   \
    for (Use *use = ir_strong_use_from(module, ir_first_use(module, def)); use;                    \
         use = ir_strong_use_from(module, use->next))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
