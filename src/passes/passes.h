/* Every pass and recipe. table.c gives each its flag. */
#ifndef SPVSLIM_PASSES_PASSES_H
#define SPVSLIM_PASSES_PASSES_H

#include "passes/pass.h"

/* recipes.c */
Recipe recipe_for_speed;
Recipe recipe_for_size;
Recipe recipe_for_shipping;
Recipe recipe_for_legalizing;

/* arguments.c */
ArgumentCheck accepts_count;
uint32_t count_argument(const PassOptions *options); /* 0 if the flag had none */

/* strip/ */
PassFunction pass_strip_debug;
PassFunction pass_strip_non_semantic;
PassFunction pass_strip_printf;
PassFunction pass_sort_declarations;
PassFunction pass_compact_ids;
PassFunction pass_canonicalize_ids;
ArgumentCheck accepts_variants;

/* control/ */
PassFunction pass_inline;
PassFunction pass_inline_opaque;
PassFunction pass_merge_returns;
PassFunction pass_wrap_kills;
PassFunction pass_remove_dont_inline;
PassFunction pass_dead_branches;
PassFunction pass_merge_blocks;
PassFunction pass_simplify_cfg;
PassFunction pass_if_conversion;
PassFunction pass_sink;
PassFunction pass_work_around_switch_bugs;

/* loops/ */
PassFunction pass_unroll_loops;
PassFunction pass_unroll_loops_selectively;
PassFunction pass_unroll_loops_partially;
PassFunction pass_licm;
PassFunction pass_unswitch_loops;
PassFunction pass_peel_loops;
PassFunction pass_split_loops;
PassFunction pass_fuse_loops;

/* variables/ */
PassFunction pass_private_to_local;
PassFunction pass_sroa;
PassFunction pass_mem2reg;
PassFunction pass_propagate_array_copies;
PassFunction pass_simplify_parameters;
PassFunction pass_narrow_loads;
ArgumentCheck accepts_fraction;

/* values/ */
PassFunction pass_simplify_instructions;
PassFunction pass_reduce_strength;
PassFunction pass_sccp;
PassFunction pass_gvn;
PassFunction pass_unify_constants;
PassFunction pass_remove_duplicates;

/* dead/ */
PassFunction pass_adce;
PassFunction pass_dead_functions;
PassFunction pass_dead_variables;
PassFunction pass_dead_constants;
PassFunction pass_dead_declarations;
PassFunction pass_vector_dce;
PassFunction pass_dead_members;
PassFunction pass_dead_internal_members;

/* features/ */
PassFunction pass_trim_capabilities;
PassFunction pass_flatten_decorations;
PassFunction pass_relax_floats;
PassFunction pass_modify_reconvergence;
ArgumentCheck accepts_add_or_remove;

/* specialize/ */
PassFunction pass_specialize;
PassFunction pass_set_spec_defaults;
PassFunction pass_freeze_spec_constants;
PassFunction pass_fold_spec_constants;
PassFunction pass_fold_and_prune;
ArgumentCheck accepts_spec_settings;

/* interface/ */
PassFunction pass_unlist_unused_variables;
PassFunction pass_keep_entry_point;
PassFunction pass_next_stage;
PassFunction pass_dead_output_stores;
PassFunction pass_shorten_inputs;
PassFunction pass_shorten_outputs;
PassFunction pass_interface_sroa;
PassFunction pass_spread_volatile;
ArgumentCheck accepts_live_set;
ArgumentCheck accepts_any_stage;

/* descriptors/ */
PassFunction pass_split_descriptors;
PassFunction pass_split_descriptor_arrays;
PassFunction pass_split_descriptor_structs;
PassFunction pass_switch_on_descriptor_indexes;
PassFunction pass_split_combined_samplers;
PassFunction pass_resolve_binding_conflicts;
PassFunction pass_switch_descriptor_set;
PassFunction pass_clamp_indexes;
ArgumentCheck accepts_set_pair;

/* legalize/ */
PassFunction pass_fix_storage_class;
PassFunction pass_fix_returned_resources;
PassFunction pass_fix_local_resources;
PassFunction pass_fix_call_arguments;
PassFunction pass_fix_interpolants;
PassFunction pass_name_buffer_addresses;
PassFunction pass_flatten_resource_arrays;
PassFunction pass_merge_interlocks;
PassFunction pass_fix_forward_references;
bool warn_of_stored_handles(Module *module); /* returns whether there are any */

/* convert/ */
PassFunction pass_upgrade_memory_model;
PassFunction pass_convert_relaxed_to_half;
PassFunction pass_convert_to_sampled_image;
PassFunction pass_convert_to_untyped;
PassFunction pass_struct_packing;
PassFunction pass_amd_ext_to_khr;
PassFunction pass_replace_invalid_opcodes;
PassFunction pass_workaround_1209;
ArgumentCheck accepts_bindings;
ArgumentCheck accepts_packing;

#endif
