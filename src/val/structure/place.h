/* Where an instruction may stand: its section, and its place in a function or block.
 * Each instruction is judged by its neighbours alone. This is a part of instruction.c. */
#ifndef SPVSLIM_VAL_STRUCTURE_PLACE_H
#define SPVSLIM_VAL_STRUCTURE_PLACE_H

#include "val/rules.h"

typedef enum { OUTSIDE_FUNCTIONS, BETWEEN_BLOCKS, IN_BLOCK } Place;

static const char section_names[][32] = {
    [SECTION_CAPABILITIES] = "the capabilities",
    [SECTION_EXTENSIONS] = "the extensions",
    [SECTION_IMPORTS] = "the imported sets",
    [SECTION_MEMORY_MODEL] = "the memory model",
    [SECTION_SAMPLER_ADDRESSING] = "the sampler addressing mode",
    [SECTION_ENTRY_POINTS] = "the entry points",
    [SECTION_EXECUTION_MODES] = "the execution modes",
    [SECTION_SOURCES] = "the strings and sources",
    [SECTION_NAMES] = "the names",
    [SECTION_PROCESSES] = "the processes",
    [SECTION_ANNOTATIONS] = "the decorations",
    [SECTION_GLOBALS] = "the types and globals",
    [SECTION_FUNCTIONS] = "the functions",
    [SECTION_GRAPHS] = "the graphs",
};

static bool is_line_marker(const Inst *inst)
{
    return inst->opcode == OpLine || inst->opcode == OpNoLine;
}

/* Debug info that describes code, as opposed to declarations. */
static bool is_local_debug_info(const Inst *inst)
{
    if (!ir_is_debug_info(inst))
        return false;
    switch (ir_word(inst, EXT_INST_INSTRUCTION)) {
    case DebugScope:
    case DebugNoScope:
    case DebugDeclare:
    case DebugValue: return true;
    case DebugLine:
    case DebugNoLine:
    case DebugFunctionDefinition: return inst->ext_set == ExtSetShaderDebugInfo;
    default: return false;
    }
}

/* Shader debug info is made for consumers that do not know it, and to them it is code. */
static bool is_transparent(const Inst *inst)
{
    return is_line_marker(inst) || (ir_is_debug_info(inst) && !ir_is_non_semantic(inst));
}

static const Inst *previous_in_earnest(const Inst *inst)
{
    do
        inst = ir_prev(inst);
    while (is_transparent(inst));
    return inst;
}

static COLD _Noreturn void fail_section(Validator *v, const Inst *inst, Section home)
{
    if (home == SECTION_FUNCTIONS)
        val_fail(v, NULL, "%s must be in a block of a function, but is outside all functions",
                 val_spell_opcode(inst));
    val_fail(v, NULL, "%s belongs with %s, but is among %s", val_spell_opcode(inst),
             section_names[home], section_names[inst->section]);
}

static Section home_of_ext_inst(const Inst *inst)
{
    if (ir_is_debug_info(inst))
        return is_local_debug_info(inst) ? SECTION_FUNCTIONS : SECTION_GLOBALS;
    if (inst->section == SECTION_GRAPHS)
        return SECTION_GRAPHS;
    if (ir_is_non_semantic(inst) && (ir_is_in_block(inst) || inst->section != SECTION_FUNCTIONS))
        return MAX(inst->section, SECTION_GLOBALS);
    return SECTION_FUNCTIONS;
}

static Section second_home(uint32_t opcode)
{
    switch (opcode) {
    case OpAliasDomainDeclINTEL:
    case OpAliasScopeDeclINTEL:
    case OpAliasScopeListDeclINTEL: return SECTION_GLOBALS;
    case OpCompositeExtract: return SECTION_GRAPHS;
    default: return SECTION_END;
    }
}

static NO_INLINE void check_away_from_home(Validator *v, const Inst *inst, Section home)
{
    bool may_be_between_functions =
        is_line_marker(inst) || (ir_is_non_semantic(inst) && !ir_is_debug_info(inst));

    if (inst->section != second_home(inst->opcode) &&
        !(inst->section >= SECTION_FUNCTIONS && may_be_between_functions))
        fail_section(v, inst, home);
}

static ALWAYS_INLINE void check_outside_functions(Validator *v, const Inst *inst, Opcode opcode)
{
    bool is_extended = opcode == OpExtInst || opcode == OpExtInstWithForwardRefsKHR;
    Section home = is_extended ? home_of_ext_inst(inst) : opcode_home(opcode);

    if (home != inst->section || home == SECTION_FUNCTIONS)
        check_away_from_home(v, inst, home);
}

static void check_function_start(Validator *v, const Inst *inst)
{
    const Function *function = ir_function_of(inst);

    if (inst->section != SECTION_FUNCTIONS)
        fail_section(v, inst, SECTION_GLOBALS);
    val_require(v, function->end, NULL, "the function %s has no OpFunctionEnd",
                val_spell_id(v, inst));
    val_require(v, function->first_block || !function->prev || !function->prev->first_block, NULL,
                "the function %s has no body, so it must come before all that have one",
                val_spell_id(v, inst));
}

static void check_parameter(Validator *v, const Inst *inst)
{
    do
        inst = ir_prev(inst);
    while (is_line_marker(inst) || is_local_debug_info(inst));
    val_require(v, inst->opcode == OpFunction || inst->opcode == OpFunctionParameter, NULL,
                "OpFunctionParameter must follow OpFunction or another parameter, not %s",
                val_spell_opcode(inst));
}

static void check_between_blocks(Validator *v, const Inst *inst)
{
    if (inst->opcode == OpFunction)
        check_function_start(v, inst);
    else if (inst->opcode == OpFunctionParameter)
        check_parameter(v, inst);
    else if (inst->opcode != OpFunctionEnd && !is_line_marker(inst) && !is_local_debug_info(inst))
        val_fail(v, NULL, "%s is in no block: after %s there must be a label or the function's end",
                 val_spell_opcode(inst), val_spell_opcode(ir_prev(inst)));
}

static void check_variable_place(Validator *v, const Inst *inst)
{
    const Inst *before = previous_in_earnest(inst);

    val_require(v,
                !inst->block->prev &&
                    (before->opcode == OpLabel || opcode_is(before->opcode, FAMILY_VARIABLE)),
                NULL, "a function's variables must be at the start of its first block");
}

static void check_phi_place(Validator *v, const Inst *inst)
{
    const Inst *before = previous_in_earnest(inst);

    val_require(v, inst->block->prev, NULL, "OpPhi cannot be in a function's first block");
    val_require(v, before->opcode == OpLabel || before->opcode == OpPhi, NULL,
                "OpPhi must be at the start of its block, but follows %s",
                val_spell_opcode(before));
}

static void check_merge_place(Validator *v, const Inst *inst, Opcode beside_conditional)
{
    const Inst *next = ir_next(inst);

    val_require(v, next->opcode == OpBranchConditional || next->opcode == beside_conditional, NULL,
                "%s must come directly before OpBranchConditional or %s, not %s",
                val_spell_opcode(inst), opcode_name(beside_conditional), val_spell_opcode(next));
}

/* The reader starts no block after a terminator, but a pass might put code there. */
static COLD _Noreturn void fail_early_end(Validator *v, const Inst *inst)
{
    val_fail(v, NULL, "%s ends a block, but %s follows it", val_spell_opcode(inst),
             val_spell_opcode(ir_next(inst)));
}

static ALWAYS_INLINE void check_in_block(Validator *v, const Inst *inst, Opcode opcode)
{
    Section home = SECTION_FUNCTIONS;

    switch (opcode) {
    case OpLabel:
        val_require(v, opcode_is(inst->block->last->opcode, FAMILY_TERMINATOR), NULL,
                    "the block %s must end in a branch, a return or the like, but ends in %s",
                    val_spell_id(v, inst), val_spell_opcode(inst->block->last));
        break;
    case OpVariable:
    case OpUntypedVariableKHR: check_variable_place(v, inst); break;
    case OpPhi: check_phi_place(v, inst); break;
    case OpSelectionMerge: check_merge_place(v, inst, OpSwitch); break;
    case OpLoopMerge: check_merge_place(v, inst, OpBranch); break;
    case OpFunctionParameter: check_parameter(v, inst); break;
    case OpExtInst:
    case OpExtInstWithForwardRefsKHR: home = home_of_ext_inst(inst); break;
    case OpLine:
    case OpNoLine:
    case OpUndef:
    case OpConstantPipeStorage:
    case OpPoisonKHR: break;
    default: home = opcode_home(opcode);
    }
    if (home != SECTION_FUNCTIONS)
        fail_section(v, inst, home);
    if (opcode_is(opcode, FAMILY_TERMINATOR) && inst != inst->block->last)
        fail_early_end(v, inst);
}

static ALWAYS_INLINE Place place_of(const Inst *inst)
{
    return !inst->block ? OUTSIDE_FUNCTIONS : inst->block->label ? IN_BLOCK : BETWEEN_BLOCKS;
}

static ALWAYS_INLINE void check_place(Validator *v, const Inst *inst, Opcode opcode, Place place)
{
    if (place == IN_BLOCK)
        check_in_block(v, inst, opcode);
    else if (place == BETWEEN_BLOCKS)
        check_between_blocks(v, inst);
    else
        check_outside_functions(v, inst, opcode);
}

#endif
