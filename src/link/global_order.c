/* An initializer or debug info may now name a variable that a later input defines.
 *
 * Sorting alone could pull a type that points to itself away from its forward declaration. So the
 * variables first go behind all types, together with all that may depend on them. */
#include "link/linker.h"

static bool names_later_variable(const Module *module, const Inst *global)
{
    ir_for_each_id_operand (index, global)
        if (global->words[index] > global->id &&
            opcode_is(ir_operand(module, global, index)->opcode, FAMILY_VARIABLE))
            return global->id != 0;
    return false;
}

static bool goes_behind(const Bitset *behind, const Inst *global)
{
    ir_for_each_id_operand (index, global)
        if (bitset_has(behind, global->words[index]))
            return true;
    return opcode_is(global->opcode, FAMILY_VARIABLE | FAMILY_EXT_INST) ||
           global->opcode == OpLine || global->opcode == OpNoLine;
}

void link_order_globals(Linker *linker)
{
    Module *module = linker->module;
    Bitset behind = bitset_create(&module->scratch, module->id_limit);
    InstVec moving = {0};
    bool is_in_order = true;

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        is_in_order &= !names_later_variable(module, global);
        if (opcode_is(global->opcode, FAMILY_VARIABLE))
            bitset_add(&behind, global->id);
    }
    if (is_in_order)
        return;
    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (goes_behind(&behind, global)) {
            bitset_add(&behind, global->id);
            vec_push(&module->scratch, &moving, global);
        }
    }

    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    vec_for_each (global, &moving)
        ir_move(&cursor, global);
    ir_sort_globals(module);
}
