/* Every pass and recipe. table.c gives each its flag. */
#ifndef SPVSLIM_PASSES_PASSES_H
#define SPVSLIM_PASSES_PASSES_H

#include "passes/pass.h"

/* recipes.c */
Recipe recipe_for_speed;
Recipe recipe_for_size;
Recipe recipe_for_shipping;

/* strip/ */
PassFunction pass_strip_debug;
PassFunction pass_strip_non_semantic;
PassFunction pass_compact_ids;

/* control/ */
PassFunction pass_inline;
PassFunction pass_inline_opaque;
PassFunction pass_merge_returns;
PassFunction pass_wrap_kills;
PassFunction pass_remove_dont_inline;
PassFunction pass_dead_branches;
PassFunction pass_merge_blocks;
PassFunction pass_cfg_cleanup;
PassFunction pass_if_conversion;
PassFunction pass_unroll_loops;
PassFunction pass_hoist_invariants;

/* variables/ */
PassFunction pass_private_to_local;
PassFunction pass_split_aggregates;
PassFunction pass_promote_variables;
PassFunction pass_propagate_array_copies;
PassFunction pass_simplify_parameters;

/* values/ */
PassFunction pass_simplify_instructions;
PassFunction pass_reduce_strength;
PassFunction pass_propagate_constants;
PassFunction pass_number_values;
PassFunction pass_unify_constants;
PassFunction pass_remove_duplicates;

/* dead/ */
PassFunction pass_dead_code;
PassFunction pass_dead_functions;
PassFunction pass_dead_variables;
PassFunction pass_dead_constants;
PassFunction pass_dead_declarations;
PassFunction pass_dead_lanes;
PassFunction pass_dead_members;

#endif
