/* Every family of rules. rules.c says when each runs. */
#ifndef SPVSLIM_VAL_RULES_H
#define SPVSLIM_VAL_RULES_H

#include "val/validator.h"

/* In the order that they run. Each may rely on those above it having passed: for the structure of
 * the whole module, and for the globals before any code. */
InstructionRule val_structure_rules;
FunctionRule val_control_flow_rules;
InstructionRule val_instruction_rules;
FunctionRule val_function_rules;
InstructionRule val_declaration_rules;
EntryPointRule val_entry_point_rules;
ModuleRule val_module_rules;

/* structure/ */
ModuleRule val_check_header;
InstructionRule val_check_place;
InstructionRule val_check_ids;
FunctionRule val_check_dominance;
FunctionRule val_check_structured_flow;

/* declarations/ */

/* code/ */

/* extended/ */

/* memory/ */
InstructionRule val_memory_rules;
InstructionRule val_handle_use_rules;

/* interface/ */

#endif
