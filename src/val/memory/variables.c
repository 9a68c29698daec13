/* Variables: where they stand, what they start with, and what their storage class lets
 * them hold. */
#include "val/image/image.h"
#include "val/memory/memory.h"

typedef struct {
    const Inst *inst;
    const Inst *data; /* `none` for an untyped variable that names no type */
    StorageClass storage;
} Variable;

static void check_place(Validator *v, const Variable *variable)
{
    StorageClass storage = variable->storage;
    StorageClass of_type = type_storage_class(variable->inst->type);

    val_require(v, storage != StorageClassGeneric && storage != StorageClassPhysicalStorageBuffer,
                NULL, "no variable can be in the %s storage class, which is for pointers only",
                val_spell_storage(storage));
    if (ir_function_of(variable->inst))
        val_require(v, storage == StorageClassFunction, NULL,
                    "a variable in a function must be in the Function storage class, not %s",
                    val_spell_storage(storage));
    else
        val_require(v, storage != StorageClassFunction, NULL,
                    "a variable in the Function storage class must be declared in a function");
    val_require(v, storage == of_type, NULL,
                "the variable is in the %s storage class, but its type points to %s",
                val_spell_storage(storage), val_spell_storage(of_type));
}

static void check_initializer(Validator *v, const Variable *variable, uint32_t index)
{
    const Inst *initializer = val_operand(v, variable->inst, index);
    StorageClass storage = variable->storage;
    bool is_global_variable =
        opcode_is(initializer->opcode, FAMILY_VARIABLE) && !ir_function_of(initializer);

    if (!is_global_variable && !opcode_is(initializer->opcode, FAMILY_CONSTANT))
        val_fail_operand(v, index, NULL, "a constant or a global variable");
    val_expect_type(v, index, variable->data);

    bool is_allowed = v->is_vulkan
                          ? val_storage_is(storage, STORAGE_INITIALIZED)
                          : storage != StorageClassInput && storage != StorageClassPushConstant &&
                                storage != StorageClassTaskPayloadWorkgroupEXT;
    val_require(v, is_allowed, STANDALONE("OpVariable-04651"),
                "a variable in the %s storage class cannot have an initializer",
                val_spell_storage(storage));
    if (v->is_vulkan && storage == StorageClassWorkgroup)
        val_require(v, initializer->opcode == OpConstantNull, STANDALONE("OpVariable-04734"),
                    "the initializer of a Workgroup variable must be OpConstantNull, not %s",
                    val_spell_opcode(initializer));
}

static void check_missing_data_type(Validator *v, const Variable *variable)
{
    StorageClass storage = variable->storage;
    bool needs_type = v->is_vulkan
                          ? storage != StorageClassUniformConstant
                          : storage == StorageClassFunction || storage == StorageClassPrivate ||
                                storage == StorageClassWorkgroup;

    val_require(v, !needs_type, STANDALONE("OpUntypedVariableKHR-11167"),
                "an untyped variable in the %s storage class needs a data type",
                val_spell_storage(storage));
    val_require(v, !v->is_vulkan || val_is_heap(v, variable->inst),
                STANDALONE("OpUntypedVariableKHR-11347"),
                "an untyped variable needs a data type, unless it is the SamplerHeapEXT or "
                "ResourceHeapEXT built-in");
}

static void check_booleans(Validator *v, const Variable *variable)
{
    StorageClass storage = variable->storage;

    if (!type_contains(variable->data, HAS_BOOL) || val_storage_is(storage, STORAGE_BOOLEANS))
        return;
    val_require(v, storage == StorageClassInput || storage == StorageClassOutput, NULL,
                "a boolean has no size, so a variable in the %s storage class cannot hold one",
                val_spell_storage(storage));
    val_require(v,
                val_decoration(v, variable->inst, DecorationBuiltIn) ||
                    !(val_type_facts(v, variable->data).holds & HOLDS_PLAIN_BOOL),
                STANDALONE("Input-07290"), "an %s variable can hold a boolean only as a built-in",
                val_spell_storage(storage));
}

static void check_held_pointers(Validator *v, const Variable *variable)
{
    if (!type_contains(variable->data, HAS_LOGICAL_POINTER) || !val_is_logical(v) ||
        val_relaxes_pointers(v))
        return;

    uint16_t holds = val_type_facts(v, variable->data).holds;
    if (holds & HOLDS_FIXED_POINTER)
        val_fail_without(
            v, "--relax-logical-pointer", NULL,
            "a variable cannot hold %s: the only logical pointers that it can hold are to "
            "StorageBuffer, with the "
            "VariablePointersStorageBuffer capability, and to Workgroup, with VariablePointers",
            val_spell_type(v, variable->data));
    if (variable->storage != StorageClassFunction && variable->storage != StorageClassPrivate)
        val_fail_without(
            v, "--relax-logical-pointer", NULL,
            "a variable that holds a logical pointer must be Function or Private, not %s",
            val_spell_storage(variable->storage));
}

static void check_cooperative(Validator *v, const Variable *variable)
{
    if (!type_contains(variable->data, HAS_COOPERATIVE) ||
        variable->storage == StorageClassFunction || variable->storage == StorageClassPrivate)
        return;
    val_require(
        v,
        (!v->is_vulkan || val_has(v, CapabilityLongVectorEXT)) &&
            !(val_type_facts(v, variable->data).holds & HOLDS_COOP_MATRIX),
        NULL,
        "a variable that holds a cooperative matrix or vector must be Function or Private, not %s",
        val_spell_storage(variable->storage));
}

static void check_sub_byte_floats(Validator *v, const Variable *variable)
{
    if (type_contains(variable->data, HAS_ENCODED_FLOAT) &&
        (val_type_facts(v, variable->data).holds & HOLDS_SUB_BYTE_FLOAT))
        val_require(
            v,
            variable->storage == StorageClassFunction || variable->storage == StorageClassPrivate,
            NULL, "a variable that holds 4- or 6-bit floats must be Function or Private, not %s",
            val_spell_storage(variable->storage));
}

static void check_small_width(Validator *v, StorageClass storage, const Inst *data, uint32_t width)
{
    bool is_buffer_block =
        storage == StorageClassUniform &&
        val_decoration(v, type_without_arrays(v->module, data), DecorationBufferBlock);
    const StorageInfo *info =
        val_storage_info(is_buffer_block ? StorageClassStorageBuffer : storage);
    Capability needed = width == 8 ? info->access_8_bit : info->access_16_bit;

    val_require(v, needed != NO_CAPABILITY, NULL,
                "the %s storage class can hold %u-bit numbers only with their own capability: %s",
                val_spell_storage(storage), width, width == 8 ? "Int8" : "Int16 or Float16");
    val_require(v, val_has(v, needed), NULL,
                "%u-bit numbers in the %s storage class need the %s capability", width,
                val_spell_storage(storage), enumerant_name(KindCapability, needed));
}

static void check_small_numbers(Validator *v, const Variable *variable)
{
    const Inst *data = variable->data;
    StorageClass storage = variable->storage;

    if (data->opcode == OpTypePointer) {
        storage = type_storage_class(data);
        data = type_pointee(v->module, data);
    }
    if (!type_is_storage_only(v->module, data))
        return;
    if ((type_contains(data, HAS_INT16) && !val_has(v, CapabilityInt16)) ||
        (type_contains(data, HAS_FLOAT16) && !val_has(v, CapabilityFloat16)))
        check_small_width(v, storage, data, 16);
    if (type_contains(data, HAS_INT8) && !val_has(v, CapabilityInt8))
        check_small_width(v, storage, data, 8);
}

static const Inst *without_one_array(const Validator *v, const Inst *type)
{
    if (v->options->awaits_legalization)
        return type_without_arrays(v->module, type);
    return type_is_array(type) ? type_element(v->module, type, 0) : type;
}

static void expect_data(Validator *v, const Variable *variable, bool holds, const char *vuid,
                        const char *expected)
{
    val_require(v, holds, vuid, "a variable in the %s storage class must hold %s, but %s holds %s",
                val_spell_storage(variable->storage), expected, val_spell_id(v, variable->inst),
                val_spell_type(v, variable->data));
}

static bool is_descriptor(const Inst *type)
{
    return type->opcode == OpTypeImage || type->opcode == OpTypeSampler ||
           type->opcode == OpTypeSampledImage || type->opcode == OpTypeAccelerationStructureKHR ||
           type->opcode == OpTypeTensorARM;
}

static bool is_image_of(const Validator *v, const Inst *type, Dim dim)
{
    return type->opcode == OpTypeImage && val_image(v, type).dim == dim;
}

static void check_tile_attachment(Validator *v, const Variable *variable)
{
    const Inst *data = variable->data;

    if (data->opcode == OpTypeImage) {
        expect_data(v, variable, is_image_of(v, data, Dim2D), STANDALONE("OpTypeImage-10693"),
                    "a 2D image");
        expect_data(v, variable, val_image(v, data).sampled != SAMPLED_UNKNOWN,
                    STANDALONE("OpTypeImage-10694"), "a sampled or a storage image");
    }
    val_require(v,
                val_decoration(v, variable->inst, DecorationDescriptorSet) &&
                    val_decoration(v, variable->inst, DecorationBinding),
                STANDALONE("TileAttachmentQCOM-10695"),
                "a tile attachment needs a DescriptorSet and a Binding");
}

static void check_vulkan_resource(Validator *v, const Variable *variable)
{
    const Inst *element = without_one_array(v, variable->data);

    switch (variable->storage) {
    case StorageClassPushConstant:
        expect_data(
            v, variable,
            variable->data->opcode == OpTypeStruct ||
                (element->opcode == OpTypeStruct && val_has(v, CapabilityPushConstantBanksNV)),
            STANDALONE("PushConstant-06808"), "a struct");
        break;
    case StorageClassUniform:
    case StorageClassStorageBuffer:
        expect_data(v, variable, element->opcode == OpTypeStruct, STANDALONE("Uniform-06807"),
                    "a struct or an array of structs");
        break;
    case StorageClassUniformConstant:
        expect_data(
            v, variable, is_descriptor(element), STANDALONE("UniformConstant-04655"),
            "an image, a sampler, an acceleration structure, a tensor or an array of these");
        break;
    default: break;
    }
}

static void check_vulkan_runtime_array(Validator *v, const Variable *variable)
{
    const char *vuid = STANDALONE("OpTypeRuntimeArray-04680");
    const Inst *data = variable->data;
    StorageClass storage = variable->storage;
    bool is_buffer = storage == StorageClassStorageBuffer || storage == StorageClassUniform;

    if (data->opcode == OpTypeRuntimeArray) {
        val_require(v, val_has(v, CapabilityRuntimeDescriptorArray), vuid,
                    "a runtime array outside a block needs the RuntimeDescriptorArray capability");
        val_require(
            v, is_buffer || storage == StorageClassUniformConstant, vuid,
            "a runtime array outside a block must be of descriptors, not in the %s storage class",
            val_spell_storage(storage));
    } else if (data->opcode == OpTypeStruct &&
               type_element(v->module, data, data->count - 1U)->opcode == OpTypeRuntimeArray) {
        val_require(v, is_buffer, vuid,
                    "a struct with a runtime array must be in the StorageBuffer or Uniform storage "
                    "class, not %s",
                    val_spell_storage(storage));
        val_require(
            v,
            storage == StorageClassUniform ? ir_is_block_type(v->module, data)
                                           : val_decoration(v, data, DecorationBlock) != NULL,
            vuid, "%s has a runtime array, so it must be decorated Block", val_spell_type(v, data));
    }
}

static void check_vulkan_contents(Validator *v, const Variable *variable)
{
    StorageClass storage = variable->storage;

    if (val_has(v, CapabilityLongVectorEXT) && !val_storage_is(storage, STORAGE_LONG_VECTORS))
        val_require(v, !(val_type_facts(v, variable->data).holds & HOLDS_LONG_VECTOR),
                    STANDALONE("Type-12297"),
                    "the %s storage class cannot hold a vector of more than 4 components",
                    val_spell_storage(storage));
    if (storage != StorageClassInput && storage != StorageClassOutput)
        val_require(v,
                    !val_decoration(v, variable->inst, DecorationInvariant) &&
                        !val_any_member_has(v, variable->data, DecorationInvariant),
                    STANDALONE("Invariant-04677"),
                    "Invariant is for Input and Output variables, but %s is %s",
                    val_spell_id(v, variable->inst), val_spell_storage(storage));
}

void val_check_variable(Validator *v, const Inst *inst)
{
    bool is_untyped = inst->opcode == OpUntypedVariableKHR;
    uint32_t initializer = is_untyped ? UNTYPED_VARIABLE_KHR_INITIALIZER : VARIABLE_INITIALIZER;
    Variable variable = {inst, ir_variable_data_type(v->module, inst),
                         (StorageClass)ir_word(inst, VARIABLE_STORAGE_CLASS)};

    val_expect_type_opcode(v, RESULT_TYPE_INDEX,
                           is_untyped ? OpTypeUntypedPointerKHR : OpTypePointer);
    check_place(v, &variable);
    if (is_untyped && inst->count == UNTYPED_VARIABLE_KHR_DATA_TYPE) {
        check_missing_data_type(v, &variable);
        return;
    }
    val_require(v, opcode_is(variable.data->opcode, FAMILY_TYPE), NULL,
                "the data type %s is not a type", val_spell_id(v, variable.data));
    if (initializer < inst->count)
        check_initializer(v, &variable, initializer);
    check_booleans(v, &variable);
    check_held_pointers(v, &variable);
    if (v->is_vulkan) {
        check_vulkan_resource(v, &variable);
        check_vulkan_runtime_array(v, &variable);
        check_vulkan_contents(v, &variable);
    }
    check_cooperative(v, &variable);
    check_sub_byte_floats(v, &variable);
    check_small_numbers(v, &variable);
    if (variable.storage == StorageClassTileAttachmentQCOM)
        check_tile_attachment(v, &variable);
    if (variable.storage == StorageClassTileImageEXT)
        expect_data(v, &variable,
                    is_image_of(v, without_one_array(v, variable.data), DimTileImageDataEXT),
                    STANDALONE("None-08724"), "tile images");
}

void val_check_local_variable_count(Validator *v, Function *function)
{
    uint32_t count = 0;

    /* Each variable has an id, so few modules need counting. */
    if (!function->first_block || v->module->id_limit <= v->options->limits.local_variables)
        return;
    ir_for_each_in_block (inst, function->first_block)
        count += opcode_is(inst->opcode, FAMILY_VARIABLE);
    val_expect_within(v, "--max-local-variables", "the number of local variables", count,
                      v->options->limits.local_variables);
}

void val_check_global_variable_count(Validator *v)
{
    uint32_t count = 0;

    if (v->module->id_limit <= v->options->limits.global_variables)
        return;
    ir_for_each_in_section (inst, v->module, SECTION_GLOBALS)
        count += opcode_is(inst->opcode, FAMILY_VARIABLE);
    val_expect_within(v, "--max-global-variables", "the number of global variables", count,
                      v->options->limits.global_variables);
}
