/* The flag, traits and help of each pass. */
#include "passes/passes.h"

enum {
    OUTSIDE_CODE = PASS_NEEDS_NO_STRUCTURE | PASS_SEES_MARKERS,
    SPECIALIZES = PASS_SEES_MARKERS | PASS_CHANGES_INTERFACE | PASS_REVEALS_ERRORS,
};

/* clang-format off */
const Pass pass_table[] = {
    /* Recipes */
    {"O", NULL, 0, "Optimize for speed.", recipe_for_speed},
    {"Os", NULL, 0, "Optimize for size.", recipe_for_size},
    {"ship", NULL, 0, "-Os, --trim-capabilities and both strips, in a canonical order.", recipe_for_shipping},
    {"legalize-hlsl", NULL, PASS_LEGALIZES,
     "Make what an HLSL compiler writes legal for Vulkan.", recipe_for_legalizing},

    /* Stripping */
    {"strip-debug", pass_strip_debug, OUTSIDE_CODE | PASS_STRIPS,
     "Remove names, sources, lines and all debug info. DebugPrintf and reflection stay."},
    {"strip-nonsemantic", pass_strip_non_semantic, OUTSIDE_CODE | PASS_STRIPS,
     "Remove NonSemantic.* sets, reflection decorations and the extensions that they need."},
    {"strip-reflect", pass_strip_non_semantic, OUTSIDE_CODE | PASS_STRIPS,
     "The same as --strip-nonsemantic."},
    {"strip-printf", pass_strip_printf, OUTSIDE_CODE,
     "Remove DebugPrintf and every other NonSemantic.* set but debug info."},
    {"sort-declarations", pass_sort_declarations, PASS_SEES_MARKERS,
     "Put globals, decorations and interface lists in an order that depends on the code alone."},
    {"compact-ids", pass_compact_ids, OUTSIDE_CODE,
     "Renumber ids from 1 with no gaps, those of debug info last."},
    {"canonicalize-ids", pass_canonicalize_ids, OUTSIDE_CODE,
     "Number ids by what they stand for, so that an archive of modules compresses better."},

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
    {"cfg-cleanup", pass_simplify_cfg, 0,
     "The same, and remove empty blocks and constructs that are not needed."},
    {"if-conversion", pass_if_conversion, 0,
     "Replace short branches that only choose a value by OpSelect."},
    {"loop-unroll", pass_unroll_loops, 0,
     "Unroll the loops that are marked Unroll and have a constant trip count."},
    {"loop-invariant-code-motion", pass_licm, 0,
     "Move arithmetic that does not change in a loop out of it."},

    /* Variables */
    {"private-to-local", pass_private_to_local, 0,
     "Make a Private variable local to the entry point that alone uses it."},
    {"scalar-replacement", pass_sroa, PASS_ARGUMENT_IS_OPTIONAL,
     "Split local structs and arrays into their elements, if they have at most N; 0 means any.",
     NULL, "N", accepts_count},
    {"ssa-rewrite", pass_mem2reg, 0,
     "Turn local variables into SSA values."},
    {"convert-local-access-chains", pass_mem2reg, 0,
     "The same as --ssa-rewrite."},
    {"eliminate-local-multi-store", pass_mem2reg, 0,
     "The same as --ssa-rewrite."},
    {"eliminate-local-single-block", pass_mem2reg, 0,
     "The same as --ssa-rewrite."},
    {"eliminate-local-single-store", pass_mem2reg, 0,
     "The same as --ssa-rewrite."},
    {"copy-propagate-arrays", pass_propagate_array_copies, 0,
     "Read from an array's read-only original instead of a local copy."},
    {"simplify-parameters", pass_simplify_parameters, 0,
     "Pass values instead of temporaries, and drop unused and constant parameters."},

    {"reduce-load-size", pass_narrow_loads, PASS_ARGUMENT_IS_OPTIONAL,
     "Load only the used elements of a struct or array, if they are less than SHARE of it (0.9).",
     NULL, "SHARE", accepts_fraction},

    /* Values */
    {"simplify-instructions", pass_simplify_instructions, 0,
     "Fold constants, and rewrite arithmetic, composites and shuffles into fewer words."},
    {"eliminate-insert-extract", pass_simplify_instructions, 0,
     "The same as --simplify-instructions."},
    {"combine-access-chains", pass_simplify_instructions, 0,
     "The same as --simplify-instructions."},
    {"strength-reduction", pass_reduce_strength, 0,
     "Simplify, and multiply and divide by powers of two with shifts and masks."},
    {"ccp", pass_sccp, 0,
     "Find the values that are constant on every path that can be taken."},
    {"redundancy-elimination", pass_gvn, 0,
     "Simplify, and remove repeated computations, repeated loads and needless stores."},
    {"local-redundancy-elimination", pass_gvn, 0,
     "The same as --redundancy-elimination."},
    {"unify-const", pass_unify_constants, 0,
     "Merge equal constants."},
    {"remove-duplicates", pass_remove_duplicates, 0,
     "Merge equal constants, types, decorations, imports, extensions and capabilities."},

    /* Dead code */
    {"eliminate-dead-code-aggressive", pass_adce, 0,
     "Remove all code and declarations that have no effect on what the module does."},
    {"eliminate-dead-functions", pass_dead_functions, 0,
     "Remove functions that no entry point or export reaches."},
    {"eliminate-dead-variables", pass_dead_variables, 0,
     "Remove global variables that nothing refers to."},
    {"eliminate-dead-const", pass_dead_constants, 0,
     "Remove constants that nothing refers to."},
    {"eliminate-dead-declarations", pass_dead_declarations, PASS_SEES_MARKERS,
     "Remove constants, types and imports that nothing refers to."},
    {"vector-dce", pass_vector_dce, 0,
     "Stop computing the components of vectors that nothing reads."},
    {"eliminate-dead-inserts", pass_vector_dce, 0,
     "The same as --vector-dce."},
    {"eliminate-dead-members", pass_dead_members, 0,
     "Remove the members of structs that nothing names. Offsets stay as they are."},
    {"eliminate-dead-internal-members", pass_dead_internal_members, 0,
     "The same, but only in structs whose layout no application can see."},

    /* Features */
    {"trim-capabilities", pass_trim_capabilities, PASS_SEES_MARKERS,
     "Remove the capabilities and extensions that nothing relies on."},
    {"flatten-decorations", pass_flatten_decorations, PASS_SEES_MARKERS | PASS_REVEALS_ERRORS,
     "Replace decoration groups by a decoration on each target."},
    {"relax-float-ops", pass_relax_floats, PASS_SEES_MARKERS | PASS_CHANGES_RESULTS,
     "Decorate 32-bit float operations with RelaxedPrecision."},
    {"modify-maximal-reconvergence", pass_modify_reconvergence,
     PASS_CHANGES_INTERFACE | PASS_REVEALS_ERRORS,
     "Add or remove the MaximallyReconvergesKHR mode of every entry point.",
     NULL, "add|remove", accepts_add_or_remove},

    /* Specialization */
    {"specialize", pass_specialize, SPECIALIZES | PASS_CHANGES_RESULTS,
     "Make these specialization constants ordinary ones with these values, and fold.",
     NULL, "ID:VALUE,...", accepts_spec_settings},
    {"set-spec-const-default-value", pass_set_spec_defaults, SPECIALIZES | PASS_CHANGES_RESULTS,
     "Set the default values of specialization constants.",
     NULL, "'ID:VALUE ...'", accepts_spec_settings},
    {"freeze-spec-const", pass_freeze_spec_constants, SPECIALIZES | PASS_CHANGES_RESULTS,
     "Make every specialization constant an ordinary one, with its default value."},
    {"fold-spec-const-op-composite", pass_fold_spec_constants,
     PASS_SEES_MARKERS | PASS_REVEALS_ERRORS,
     "Compute the specialization operations and composites whose operands are fixed."},

    /* Interface */
    {"remove-unused-interface-variables", pass_unlist_unused_variables,
     PASS_SEES_MARKERS | PASS_CHANGES_INTERFACE,
     "Take the variables that an entry point does not use off its list, outputs included."},
    {"eliminate-dead-input-components", pass_shorten_inputs,
     PASS_SEES_MARKERS | PASS_CHANGES_INTERFACE,
     "Drop the trailing elements of a vertex shader's inputs that it never reads."},
    {"spread-volatile-semantics", pass_spread_volatile, PASS_SEES_MARKERS,
     "Mark as volatile the built-ins that can change while an invocation runs."},

    /* Descriptors */
    {"descriptor-scalar-replacement", pass_split_descriptors,
     PASS_LEGALIZES | PASS_CHANGES_INTERFACE,
     "Give each element of an array or struct of resources a variable and a binding."},
    {"descriptor-array-scalar-replacement", pass_split_descriptor_arrays,
     PASS_LEGALIZES | PASS_CHANGES_INTERFACE,
     "The same, for arrays only."},
    {"descriptor-composite-scalar-replacement", pass_split_descriptor_structs,
     PASS_LEGALIZES | PASS_CHANGES_INTERFACE,
     "The same, for structs and arrays of structs only."},
    {"replace-desc-array-access-using-var-index", pass_switch_on_descriptor_indexes, 0,
     "Replace a dynamic index into an array of resources by a switch over constant ones."},
    {"split-combined-image-sampler", pass_split_combined_samplers, PASS_CHANGES_INTERFACE,
     "Split each combined image sampler into an image and a sampler at the same binding."},
    {"resolve-binding-conflicts", pass_resolve_binding_conflicts,
     PASS_SEES_MARKERS | PASS_CHANGES_INTERFACE,
     "Move resources to higher bindings until no entry point uses two at the same one."},
    {"switch-descriptorset", pass_switch_descriptor_set, OUTSIDE_CODE | PASS_CHANGES_INTERFACE,
     "Move the resources of one descriptor set to another.", NULL, "FROM:TO", accepts_set_pair},
    {"graphics-robust-access", pass_clamp_indexes, PASS_CHANGES_RESULTS,
     "Clamp the indexes of access chains to the bounds of what they index."},

    /* The parts of --legalize-hlsl */
    {"fix-storage-class", pass_fix_pointer_types, PASS_LEGALIZES,
     "Give each derived pointer the storage class and type that follow from its base."},
    {"fix-func-call-param", pass_fix_call_arguments, PASS_LEGALIZES,
     "Pass a part of a local variable to a function through a temporary."},
    {"interpolate-fixup", pass_fix_interpolants, PASS_LEGALIZES,
     "Make InterpolateAt* take an input, not a value that was loaded from it."},
    {"legalize-multidim-array", pass_flatten_resource_arrays,
     PASS_LEGALIZES | PASS_CHANGES_INTERFACE,
     "Make each array of arrays of resources a single array."},
    {"dedupe-interlock-invocation", pass_merge_interlocks, PASS_CHANGES_RESULTS,
     "Give a fragment shader that has several critical sections a single one."},
    {"fix-opextinst-opcodes", pass_fix_forward_references, OUTSIDE_CODE,
     "Use OpExtInstWithForwardRefsKHR just where a non-semantic instruction needs it."},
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
