#include "passes/mend.h"

static bool accesses_memory(const Inst *inst)
{
    switch (inst->opcode) {
    case OpLoad:
    case OpStore:
    case OpCooperativeMatrixLoadKHR:
    case OpCooperativeMatrixStoreKHR:
    case OpCooperativeMatrixLoadNV:
    case OpCooperativeMatrixStoreNV: return true;
    default: return false;
    }
}

void mend_undefined_pointers(Module *module)
{
    if (ir_addressing_model(module) != AddressingModelLogical)
        return;
    vec_for_each (inst, &module->changes.insts) {
        if (ir_is_erased(inst) || !accesses_memory(inst))
            continue;
        const Inst *pointer = ir_operand(module, inst, 0);
        if (pointer->opcode != OpUndef)
            continue;
        Cursor cursor = ir_before(module, inst);
        ir_set_operand(module, inst, 0,
                       ir_emit(&cursor, OpCopyObject, pointer->type, WORDS(pointer->id))->id);
    }
}
