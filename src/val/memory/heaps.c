/* Descriptor heaps: SPV_EXT_descriptor_heap. */
#include "val/memory/memory.h"

static bool is_built_in(const Validator *v, const Inst *variable, BuiltIn which)
{
    const Decor *decor = ir_decoration(v->module, variable, DecorationBuiltIn);

    return decor && decor_word(decor, 0) == which;
}

bool val_is_heap(const Validator *v, const Inst *variable)
{
    return is_built_in(v, variable, BuiltInSamplerHeapEXT) ||
           is_built_in(v, variable, BuiltInResourceHeapEXT);
}

void val_check_descriptor_load(Validator *v, const Inst *load)
{
    const char *vuid = NULL;
    BuiltIn heap = BuiltInResourceHeapEXT;

    if (!val_has(v, CapabilityDescriptorHeapEXT))
        return;
    switch (load->type->opcode) {
    case OpTypeSampler:
        vuid = STANDALONE("Result-11336");
        heap = BuiltInSamplerHeapEXT;
        break;
    case OpTypeImage: vuid = STANDALONE("Result-11337"); break;
    case OpTypeAccelerationStructureKHR: vuid = STANDALONE("Result-11339"); break;
    default: return;
    }

    const Inst *root = ir_pointer_root(v->module, val_operand(v, load, 0));
    StorageClass storage = type_storage_class(root->type);
    if (!opcode_is(root->opcode, FAMILY_VARIABLE) || storage == StorageClassFunction ||
        storage == StorageClassPrivate)
        return;
    val_require(v, is_built_in(v, root, heap) || ir_decoration(v->module, root, DecorationBinding),
                vuid, "%s is loaded from %s, which has no binding and is not the %s built-in",
                val_spell_type(v, load->type), val_spell_id(v, root),
                enumerant_name(KindBuiltIn, heap));
}

void val_buffer_pointer(Validator *v, const Inst *inst)
{
    StorageClass storage = type_storage_class(inst->type);

    if (storage != StorageClassUniform && storage != StorageClassStorageBuffer)
        val_fail_type(v, RESULT_TYPE_INDEX, NULL, "a Uniform or StorageBuffer pointer");
    val_expect_type_opcode(v, 0, OpTypeUntypedPointerKHR);

    const Inst *root = ir_pointer_root(v->module, val_operand(v, inst, 0));
    val_require(v,
                !opcode_is(root->opcode, FAMILY_VARIABLE) ||
                    is_built_in(v, root, BuiltInResourceHeapEXT),
                NULL, "the buffer must be in the ResourceHeapEXT built-in, but is in %s",
                val_spell_id(v, root));
}
