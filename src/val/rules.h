/* Every family of rules. rules.c says when each runs. */
#ifndef SPVSLIM_VAL_RULES_H
#define SPVSLIM_VAL_RULES_H

#include "val/validator.h"

/* In the order that they run. Each may rely on those above it having passed: for the structure of
 * the whole module, and for the globals before any code. usual/sweep.c has the exceptions. */
InstructionRule val_structure_rules;
FunctionRule val_control_flow_rules;
InstructionRule val_meaning_rules; /* those of its section */
FunctionRule val_function_rules;
InstructionRule val_declaration_rules;
EntryPointRule val_entry_point_rules;
extern ModuleRule *const val_module_rules[]; /* independent of each other; null ends the list */

/* If not, val_declaration_rules would pass every instruction. */
bool val_has_declaration_rules(const Validator *v);

/* structure/ */
ModuleRule val_check_header;
InstructionRule val_check_place;
InstructionRule val_check_ids;
FunctionRule val_check_block_order;
InstructionRule val_check_availability; /* once its ids are sound */
FunctionRule val_check_structured_flow;
InstructionRule val_check_essentials; /* in place of the rules for each section */

/* declarations/ */
InstructionRule val_check_requirements;
InstructionRule val_check_feature;
InstructionRule val_check_annotation;
InstructionRule val_check_decorated;
InstructionRule val_check_type;
InstructionRule val_check_constant;
InstructionRule val_check_constant_value; /* whatever capabilities its type needs */
InstructionRule val_check_function_inst;
InstructionRule val_check_branch;
InstructionRule val_check_entry_function;
InstructionRule val_check_mode;
InstructionRule val_check_stripped;
FunctionRule val_check_local_variable_count;
FunctionRule val_check_rounded_uses;
FunctionRule val_check_under_fast_math_default;
FunctionRule val_check_maximal_reconvergence;
EntryPointRule val_check_entry_point;
ModuleRule val_check_required_sections;
ModuleRule val_check_global_variable_count;
ModuleRule val_check_entry_points_differ;
ModuleRule val_check_mesh_flavours;
ModuleRule val_check_workgroup_sizes;

/* If so, val_check_requirements would pass every instruction. */
bool val_meets_all_requirements(Validator *v);

/* Applies a rule to the functions that entry points with the mode reach. */
void val_check_under_mode(Validator *v, ExecutionMode mode, FunctionRule *rule);

/* code/ */
InstructionRule val_check_storage_only;
bool val_has_storage_only_types(const Validator *v);
InstructionRule val_check_operation; /* whatever capabilities its types need */
ModuleRule val_check_graphs;

/* extended/ */
InstructionRule val_check_extended;
InstructionRule val_check_import_version;

/* memory/ */
InstructionRule val_memory_rules;
InstructionRule val_handle_use_rules;
InstructionRule val_heap_declaration_rules;
ModuleRule val_variable_pointer_rules;

/* image/ */
InstructionRule val_image_type_rules;
InstructionRule val_image_rules;
InstructionRule val_texel_pointer_rules;

/* interface/ */
InstructionRule val_interface_declaration_rules;
EntryPointRule val_interface_rules;
InstructionRule val_pointer_layout_rules;    /* of any instruction that returns a pointer */
InstructionRule val_built_in_constant_rules; /* of a constant that the subject uses */

/* The subject uses an untyped pointer as one to `data`. */
void val_untyped_layout_rules(Validator *v, const Inst *pointer, const Inst *data);

#endif
