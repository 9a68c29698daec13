/* The flag, traits and help of each pass. */
#include "passes/passes.h"

enum { OUTSIDE_CODE = PASS_NEEDS_NO_STRUCTURE | PASS_SEES_MARKERS };

/* clang-format off */
const Pass pass_table[] = {
    /* Recipes */
    {"O", NULL, 0, "Optimize for speed.", recipe_for_speed},
    {"Os", NULL, 0, "Optimize for size.", recipe_for_size},
    {"ship", NULL, 0, "-Os, and then both strips.", recipe_for_shipping},

    /* Stripping */
    {"strip-debug", pass_strip_debug, OUTSIDE_CODE | PASS_STRIPS,
     "Remove names, sources, lines and all debug info. DebugPrintf and reflection stay."},
    {"strip-nonsemantic", pass_strip_non_semantic, OUTSIDE_CODE | PASS_STRIPS,
     "Remove NonSemantic.* sets, reflection decorations and the extensions that they need."},
    {"strip-reflect", pass_strip_non_semantic, OUTSIDE_CODE | PASS_STRIPS,
     "The same as --strip-nonsemantic."},
    {"compact-ids", pass_compact_ids, OUTSIDE_CODE,
     "Renumber ids from 1 with no gaps."},

    /* Control flow */
    {"inline-entry-points-exhaustive", pass_inline, 0,
     "Replace calls by their callees' bodies, within a budget for growth."},
    {"inline-entry-points-opaque", pass_inline_opaque, 0,
     "Inline only the functions that take or return images, samplers and the like."},
    {"merge-return", pass_merge_returns, 0,
     "Give each function one return, at its end."},
    {"wrap-opkill", pass_wrap_kills, 0,
     "Move a kill that keeps a function from being inlined into a function of its own."},
    {"remove-dont-inline", pass_remove_dont_inline, 0,
     "Remove the DontInline hint from all functions."},
    {"eliminate-dead-branches", pass_dead_branches, 0,
     "Fold branches on constants, and remove the blocks that cannot be reached."},
    {"merge-blocks", pass_merge_blocks, 0,
     "The same, and join the blocks that always run together."},
    {"cfg-cleanup", pass_cfg_cleanup, 0,
     "The same, and remove empty blocks and constructs that are not needed."},
    {"if-conversion", pass_if_conversion, 0,
     "Replace short branches that only choose a value by OpSelect."},
    {"loop-unroll", pass_unroll_loops, 0,
     "Unroll the loops that are marked Unroll and have a constant trip count."},
    {"loop-invariant-code-motion", pass_hoist_invariants, 0,
     "Move arithmetic that does not change in a loop out of it."},

    /* Variables */
    {"private-to-local", pass_private_to_local, 0,
     "Make a Private variable local to the entry point that alone uses it."},
    {"scalar-replacement", pass_split_aggregates, 0,
     "Split local structs and arrays into their elements."},
    {"ssa-rewrite", pass_promote_variables, 0,
     "Turn local variables into SSA values."},
    {"convert-local-access-chains", pass_promote_variables, 0,
     "The same as --ssa-rewrite."},
    {"eliminate-local-multi-store", pass_promote_variables, 0,
     "The same as --ssa-rewrite."},
    {"eliminate-local-single-block", pass_promote_variables, 0,
     "The same as --ssa-rewrite."},
    {"eliminate-local-single-store", pass_promote_variables, 0,
     "The same as --ssa-rewrite."},
    {"copy-propagate-arrays", pass_propagate_array_copies, 0,
     "Read from an array's read-only original instead of a local copy."},
    {"simplify-parameters", pass_simplify_parameters, 0,
     "Pass values instead of temporaries, and drop unused and constant parameters."},

    /* Values */
    {"simplify-instructions", pass_simplify_instructions, 0,
     "Fold constants, and rewrite arithmetic, composites and shuffles into fewer words."},
    {"eliminate-insert-extract", pass_simplify_instructions, 0,
     "The same as --simplify-instructions."},
    {"combine-access-chains", pass_simplify_instructions, 0,
     "The same as --simplify-instructions."},
    {"strength-reduction", pass_reduce_strength, 0,
     "Simplify, and multiply and divide by powers of two with shifts and masks."},
    {"ccp", pass_propagate_constants, 0,
     "Find the values that are constant on every path that can be taken."},
    {"redundancy-elimination", pass_number_values, 0,
     "Simplify, and remove repeated computations, repeated loads and needless stores."},
    {"local-redundancy-elimination", pass_number_values, 0,
     "The same as --redundancy-elimination."},
    {"unify-const", pass_unify_constants, 0,
     "Merge equal constants."},
    {"remove-duplicates", pass_remove_duplicates, 0,
     "Merge equal constants, types, decorations, imports, extensions and capabilities."},

    /* Dead code */
    {"eliminate-dead-code-aggressive", pass_dead_code, 0,
     "Remove all code and declarations that have no effect on what the module does."},
    {"eliminate-dead-functions", pass_dead_functions, 0,
     "Remove functions that no entry point or export reaches."},
    {"eliminate-dead-variables", pass_dead_variables, 0,
     "Remove global variables that nothing refers to."},
    {"eliminate-dead-const", pass_dead_constants, 0,
     "Remove constants that nothing refers to."},
    {"eliminate-dead-declarations", pass_dead_declarations, PASS_SEES_MARKERS,
     "Remove constants, types and imports that nothing refers to."},
    {"vector-dce", pass_dead_lanes, 0,
     "Stop computing the components of vectors that nothing reads."},
    {"eliminate-dead-inserts", pass_dead_lanes, 0,
     "The same as --vector-dce."},
    {"eliminate-dead-members", pass_dead_members, 0,
     "Remove the members of structs that nothing names. Offsets stay as they are."},

};
/* clang-format on */

const size_t pass_count = COUNT_OF(pass_table);

const Pass *pass_by_name(const char *name)
{
    for (size_t i = 0; i < pass_count; i++)
        if (strcmp(pass_table[i].name, name) == 0)
            return &pass_table[i];
    return NULL;
}
