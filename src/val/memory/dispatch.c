/* Hands each memory instruction, and each use of a pointer or a handle, to its rules. */
#include "ir/analysis/used_globals.h"
#include "val/image/image.h"
#include "val/memory/memory.h"

void val_memory_rules(Validator *v, const Inst *inst)
{
    switch (inst->opcode) {
    case OpVariable:
    case OpUntypedVariableKHR: val_variable(v, inst); break;
    case OpLoad: val_load(v, inst); break;
    case OpStore: val_store(v, inst); break;
    case OpCopyMemory:
    case OpCopyMemorySized: val_copy_memory(v, inst); break;
    case OpRawAccessChainNV: val_raw_access_chain(v, inst); break;
    case OpArrayLength:
    case OpUntypedArrayLengthKHR: val_array_length(v, inst); break;
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff: val_pointer_comparison(v, inst); break;
    case OpImageTexelPointer:
    case OpUntypedImageTexelPointerEXT: val_texel_pointer_rules(v, inst); break;
    case OpBufferPointerEXT: val_buffer_pointer(v, inst); break;
    default:
        if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN))
            val_access_chain(v, inst);
    }
}

void val_handle_use_rules(Validator *v, const Inst *inst)
{
    if (inst->type->traits & T_POINTER) {
        val_check_pointer_result(v);
        val_pointer_layout_rules(v, inst);
    }
    if (!inst->block)
        return;
    if (inst->opcode == OpFunction)
        used_globals_adopt(v->used_globals, inst->block->function);
    ir_for_each_id_operand (index, inst) {
        Inst *operand = ir_def(v->module, inst->words[index]);
        if (operand->type->traits & T_POINTER)
            val_check_pointer_operand(v, operand);
        else if (operand->opcode == OpSampledImage)
            val_check_sampled_image_use(v, operand);
        else if (operand->opcode == OpConstantComposite ||
                 operand->opcode == OpSpecConstantComposite)
            val_built_in_constant_rules(v, operand);
    }
}
