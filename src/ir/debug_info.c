#include "ir/debug_info.h"

#include "ir/constants.h"
#include "ir/edit.h"
#include "ir/types.h"
#include "ir/uses.h"

bool ir_has_debug_info(const Module *module)
{
    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if (ext_set_is_debug_info(import->ext_set))
            return true;
    return false;
}

static bool is_observable(const Inst *def)
{
    return def->block || opcode_is(def->opcode, FAMILY_VARIABLE | FAMILY_SPEC_CONSTANT);
}

bool ir_debug_operand_observes(const Module *module, const Inst *user, uint32_t index)
{
    const Inst *def = ir_operand(module, user, index);

    if (!kind_is_id(user->kinds[index]) || def->ext_set == user->ext_set || !is_observable(def))
        return false;
    switch (ir_word(user, EXT_INST_INSTRUCTION)) {
    case DebugDeclare:
    case DebugValue:
    case DebugFunctionDefinition: return true;
    case DebugFunction: return def->opcode == OpFunction;
    case DebugGlobalVariable: return opcode_is(def->opcode, FAMILY_VARIABLE | FAMILY_SPEC_CONSTANT);
    case DebugTypeArray:
    case DebugTypeVectorIdEXT:
    case DebugTypeCooperativeMatrixKHR: return opcode_is(def->opcode, FAMILY_SPEC_CONSTANT);
    default: return false;
    }
}

/* It stands right after the void type, which every user of it comes after too. */
static Inst *debug_info_none(Module *module, const Inst *user)
{
    Id import = ir_word(user, EXT_INST_SET);
    Cursor cursor = ir_after(module, user->type);
    Inst *next = ir_next(user->type);

    if (ir_is_debug_inst(next, DebugInfoNone) && ir_word(next, EXT_INST_SET) == import)
        return next;
    return ir_emit(&cursor, OpExtInst, user->type, WORDS(import, DebugInfoNone));
}

/* A length of 0 is one that is not known. It is declared first of all, so before its user. */
static Inst *unknown_length(Module *module)
{
    Inst *type = ir_type_uint(module);
    Cursor top = ir_after(module, &module->heads[SECTION_GLOBALS]);

    ir_move(&top, type);
    return ir_emit(&top, OpConstant, type, WORDS(0));
}

static Inst *unavailable_value(Module *module, const Inst *target)
{
    bool is_plain = !ir_is_erased(target->type) && type_is(target->type, T_NUMBER | T_BOOL);
    bool can_be_undefined = is_plain && !type_contains(target->type, HAS_SMALL_NUMBER);

    return ir_undef(module, can_be_undefined ? target->type : ir_type_uint(module));
}

Inst *ir_debug_stand_in(Module *module, const Inst *user, const Inst *target)
{
    switch (ir_word(user, EXT_INST_INSTRUCTION)) {
    case DebugValue: return unavailable_value(module, target);
    case DebugFunction:
    case DebugGlobalVariable: return debug_info_none(module, user);
    case DebugTypeArray:
    case DebugTypeVectorIdEXT:
    case DebugTypeCooperativeMatrixKHR: return unknown_length(module);
    default: return NULL;
    }
}

void ir_release_observer(Module *module, Inst *user, uint32_t index)
{
    const Inst *stand_in = ir_debug_stand_in(module, user, ir_operand(module, user, index));

    if (stand_in)
        ir_set_operand(module, user, index, stand_in->id);
    else
        ir_erase(module, user);
}

void ir_release_observers(Module *module, const Inst *target)
{
    ir_for_each_use (use, module, target)
        if (ir_use_role(module, use) == ROLE_OBSERVER)
            ir_release_observer(module, use->user, ir_use_index(use));
}

void ir_redeclare(Module *module, Inst *declare, const Inst *target)
{
    bool is_declarable =
        opcode_is(target->opcode, FAMILY_VARIABLE) || target->opcode == OpFunctionParameter;

    if (!is_declarable && type_contains(target->type, HAS_LOGICAL_POINTER | HAS_OPAQUE)) {
        ir_erase(module, declare);
        return;
    }
    if (!is_declarable)
        ir_set_operand(module, declare, EXT_INST_INSTRUCTION, DebugValue);
    ir_set_operand(module, declare, DEBUG_RECORD_VALUE, target->id);
}
