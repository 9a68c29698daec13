/* Which families of rules see which subjects. */
#include "val/rules.h"

/* Every instruction: its place, and its ids. */
void val_structure_rules(Validator *v, const Inst *inst)
{
    val_check_place(v, inst);
    val_check_ids(v, inst);
}

void val_control_flow_rules(Validator *v, Function *function)
{
    if (!function->first_block)
        return;
    val_check_dominance(v, function);
    val_check_structured_flow(v, function);
}

/* Every instruction. A family ignores the opcodes that are not its own. */
void val_instruction_rules(Validator *v, const Inst *inst)
{
    (void)v;
    switch ((OpcodeClass)opcode_info(inst->opcode)->opcode_class) {
    case ClassModeSetting:
    case ClassDebug:
    case ClassAnnotation: break;
    case ClassTypeDeclaration:
    case ClassConstantCreation: break;
    case ClassFunction:
    case ClassControlFlow: break;
    case ClassExtension: break;
    case ClassMemory: val_memory_rules(v, inst); break;
    case ClassImage: break;
    default: break;
    }
    val_handle_use_rules(v, inst);
}

void val_function_rules(Validator *v, Function *function)
{
    (void)v, (void)function;
}

/* Every global with a result, now that all of them are known to be valid in themselves: for what
 * walks a type or weighs a target's decorations together. */
void val_declaration_rules(Validator *v, const Inst *inst)
{
    (void)v, (void)inst;
}

void val_entry_point_rules(Validator *v, const EntryPoint *entry)
{
    (void)v, (void)entry;
}

void val_module_rules(Validator *v)
{
    (void)v;
}
