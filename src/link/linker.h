/* What the steps of linking share. link.c has their order. */
#ifndef SPVSLIM_LINK_LINKER_H
#define SPVSLIM_LINK_LINKER_H

#include "ir/ir.h"
#include "link/link.h"
#include "link/unifier.h"

/* One input. */
typedef struct {
    const char *name;
    Module *module; /* until they are joined */
    Id first_id;    /* from then on */
} Unit;

typedef struct {
    Context *context;
    const LinkJob *job;
    VEC(Unit *) units;
    Module *module; /* all of them joined */
    Unifier unifier;
    uint32_t conflict_count;
} Linker;

/* The input that a definition of the joined module came from. */
const Unit *link_unit_of(const Linker *linker, const Inst *def);

/* Reports an error of one input. Linking goes on to the end of the step, to find the others.
 * `option` is the flag that would permit it, or null. */
void link_conflict(Linker *linker, const Unit *unit, const char *option, const char *format, ...)
    PRINTF_LIKE(4, 5);

typedef void LinkStep(Linker *linker);

/* headers.c */
LinkStep link_reconcile_headers;

/* join.c */
LinkStep link_join;

/* Numbers the ids from `next` on, as they are defined, and returns the next free number. */
Id link_renumber(Module *module, Id next);

/* workgroup_sizes.c */
LinkStep link_confine_workgroup_sizes;

/* duplicates.c */
LinkStep link_merge_duplicates;

/* symbols.c */
LinkStep link_resolve_symbols;
LinkStep link_cast_pointer_arguments;
LinkStep link_drop_linkage;

/* global_order.c */
LinkStep link_order_globals;

/* entry_points.c */
LinkStep link_check_entry_point_names;
LinkStep link_share_pipeline_variables;
LinkStep link_complete_interfaces;

#endif
