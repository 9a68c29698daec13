/* The rules that the driver and instructions.inc name. */
#ifndef SPVSLIM_VAL_RULES_H
#define SPVSLIM_VAL_RULES_H

#include "val/suspects.h"
#include "val/validator.h"

/* For an opcode whose signature says all. */
static inline void val_no_rule(Validator *v, const Inst *inst)
{
    (void)v;
    (void)inst;
}

#define RULE(opcode, rule, ...) InstructionRule rule;
#include "val/instructions.inc"

/* The phases, in the order that they run. Each may rely on those above it having passed. */
InstructionRule val_structure_rules;
FunctionRule val_control_flow_rules;
InstructionRule val_meaning_rules;
FunctionRule val_function_rules;
InstructionRule val_declaration_rules;
EntryPointRule val_entry_point_rules;
extern ModuleRule *const val_module_rules[]; /* independent of each other; null ends the list */

/* The first three phases in one go, which stops at the first error. */
void val_sweep(Validator *v, const Suspects *suspects);

/* The signature and the rule that instructions.inc gives its opcode. */
InstructionRule val_check_row;

/* If not, val_declaration_rules would pass every instruction. */
bool val_has_declaration_rules(const Validator *v);

/* requirements.c, stripped.c */
InstructionRule val_check_requirements;
InstructionRule val_check_stripped;

/* If so, val_check_requirements would pass every instruction. */
bool val_meets_all_requirements(Validator *v);
bool val_has_extension_for(Validator *v, const Requirement *requirement);

/* structure/ */
ModuleRule val_check_header;
FunctionRule val_check_block_order;
FunctionRule val_check_structured_flow;
InstructionRule val_check_incoming_values;
InstructionRule val_check_essentials;                    /* in place of val_meaning_rules */
void val_check_dominated(Validator *v, const Inst *def); /* the subject, by a def in its function */

/* declarations/ */
InstructionRule val_check_decorated;
InstructionRule val_check_unique; /* of a type that may not repeat */
EntryPointRule val_check_entry_point;
ModuleRule val_check_required_sections;
ModuleRule val_check_entry_points_differ;
ModuleRule val_check_mesh_flavours;
ModuleRule val_check_workgroup_sizes;

/* Applies a rule to the functions that entry points with the mode reach. */
void val_check_under_mode(Validator *v, ExecutionMode mode, FunctionRule *rule);

/* code/ */
FunctionRule val_check_rounded_uses;
FunctionRule val_check_under_fast_math_default;
FunctionRule val_check_maximal_reconvergence;
ModuleRule val_check_graphs;
InstructionRule val_check_storage_only_result;
void val_check_storage_only_use(Validator *v, const Inst *value);

/* memory/ */
FunctionRule val_check_local_variable_count;
ModuleRule val_check_global_variable_count;
InstructionRule val_heap_declaration_rules;
ModuleRule val_variable_pointer_rules;

/* warnings/ */
ModuleRule val_code_warnings;

/* interface/ */
InstructionRule val_interface_declaration_rules;
EntryPointRule val_interface_rules;
InstructionRule val_pointer_layout_rules;    /* of any instruction that returns a pointer */
InstructionRule val_built_in_constant_rules; /* of a constant that the subject uses */

/* The subject uses an untyped pointer as one to `data`. */
void val_untyped_layout_rules(Validator *v, const Inst *pointer, const Inst *data);

#endif
