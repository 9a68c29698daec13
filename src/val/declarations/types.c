/* Declarations of the core types, and that no type is declared twice. */
#include "ir/number.h"
#include "val/declarations/declarations.h"
#include "val/memory/memory.h"

static inline const Inst *type_operand(Validator *v, const Inst *inst, uint32_t index)
{
    const Inst *type = val_operand(v, inst, index);

    val_require(v, opcode_is(type->opcode, FAMILY_TYPE), NULL,
                "the %s of %s must be a type, but %s is a value", val_spell_operand(inst, index),
                val_spell_opcode(inst), val_spell_id(v, type));
    return type;
}

static const Inst *data_type_operand(Validator *v, const Inst *inst, uint32_t index)
{
    const Inst *type = type_operand(v, inst, index);

    val_require(v, type->opcode != OpTypeVoid, NULL, "the %s of %s cannot be void",
                val_spell_operand(inst, index), val_spell_opcode(inst));
    return type;
}

static bool has_16_bit_storage(const Validator *v)
{
    return val_has(v, CapabilityStorageBuffer16BitAccess) ||
           val_has(v, CapabilityStoragePushConstant16) ||
           val_has(v, CapabilityStorageInputOutput16) ||
           val_has(v, CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
}

static bool has_8_bit_storage(const Validator *v)
{
    return val_has(v, CapabilityStorageBuffer8BitAccess) ||
           val_has(v, CapabilityStoragePushConstant8) ||
           val_has(v, CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR);
}

static void require_width(Validator *v, const Inst *type, Capability capability, bool is_excused)
{
    val_require(v, is_excused || val_has(v, capability), NULL,
                "the %u-bit type %s needs the capability %s", type->words[TYPE_INT_WIDTH],
                val_spell_type(v, type), enumerant_name(KindCapability, capability));
}

void val_check_int_type(Validator *v, const Inst *type)
{
    uint32_t width = type->words[TYPE_INT_WIDTH];
    uint32_t signedness = type->words[TYPE_INT_SIGNEDNESS];
    bool has_any_width = val_has(v, CapabilityArbitraryPrecisionIntegersALTERA);

    val_require(v, width > 0, NULL, "an integer type cannot be 0 bits wide");
    switch (width) {
    case 4: require_width(v, type, CapabilityInt4TypeINTEL, has_any_width); break;
    case 8: require_width(v, type, CapabilityInt8, has_8_bit_storage(v)); break;
    case 16:
        require_width(v, type, CapabilityInt16,
                      has_16_bit_storage(v) || ir_has_extension(v->module, AMD_gpu_shader_int16));
        break;
    case 32: break;
    case 64: require_width(v, type, CapabilityInt64, val_has(v, CapabilityInt64ImageEXT)); break;
    default: require_width(v, type, CapabilityArbitraryPrecisionIntegersALTERA, false);
    }
    val_require(v, signedness <= 1, NULL, "an integer's signedness must be 0 or 1, but is %u",
                signedness);
    val_require(v, !signedness || width != 32 || !val_has(v, CapabilityKernel), NULL,
                "with the capability Kernel, a 32-bit integer's signedness must be 0");
}

void val_check_float_type(Validator *v, const Inst *type)
{
    uint32_t width = type->words[TYPE_FLOAT_WIDTH];

    if (type->count > TYPE_FLOAT_FLOATING_POINT_ENCODING) {
        val_require(v, number_format(OpTypeFloat, ir_words(type)).kind == NUMBER_FLOAT, NULL,
                    "%s is not %u bits wide", val_spell_type(v, type), width);
    } else if (width == 16) {
        require_width(v, type, CapabilityFloat16,
                      val_has(v, CapabilityFloat16Buffer) || has_16_bit_storage(v) ||
                          ir_has_extension(v->module, AMD_gpu_shader_half_float) ||
                          ir_has_extension(v->module, AMD_gpu_shader_half_float_fetch));
    } else if (width == 64) {
        require_width(v, type, CapabilityFloat64, false);
    } else {
        val_require(v, width == 32, NULL,
                    "a float with no encoding must be 16, 32 or 64 bits wide, not %u", width);
    }
}

void val_check_vector_type(Validator *v, const Inst *type)
{
    const Inst *component = type_operand(v, type, TYPE_VECTOR_COMPONENT_TYPE);
    TypeClass pointers = val_has(v, CapabilityMaskedGatherScatterINTEL) ? T_POINTER : 0;
    uint32_t lanes = type->words[TYPE_VECTOR_COMPONENT_COUNT];

    val_require(v, type_is(component, T_SCALAR | T_NUMBER | T_BOOL | pointers), NULL,
                "a vector's components must be numbers or booleans, but are %s",
                val_spell_type(v, component));
    if ((lanes >= 2 && lanes <= 4) || (lanes > 0 && val_has(v, CapabilityLongVectorEXT)) ||
        (lanes > 4 && val_has(v, CapabilityVectorAnyINTEL)))
        return;
    val_require(v, (lanes == 8 || lanes == 16) && val_has(v, CapabilityVector16),
                STANDALONE("None-12295"),
                "a vector must have 2, 3 or 4 components, not %u; Vector16 allows 8 and 16, and "
                "LongVectorEXT any number",
                lanes);
}

void val_check_matrix_type(Validator *v, const Inst *type)
{
    const Inst *column = type_operand(v, type, TYPE_MATRIX_COLUMN_TYPE);
    uint32_t columns = type->words[TYPE_MATRIX_COLUMN_COUNT];

    val_require(v, type_is(column, T_VECTOR | T_FLOAT), NULL,
                "a matrix's columns must be float vectors, but are %s", val_spell_type(v, column));
    val_require(v, columns >= 2 && columns <= 4, NULL,
                "a matrix must have 2, 3 or 4 columns, not %u", columns);
}

static void check_array_length(Validator *v)
{
    const Inst *length = val_expect_constant(v, TYPE_ARRAY_LENGTH, NULL);
    const Inst *type = val_expect_class(v, TYPE_ARRAY_LENGTH, T_INT | T_SCALAR, NULL);
    uint32_t any_bits = 0;

    if (length->opcode != OpConstant && length->opcode != OpConstantNull)
        return;
    for (uint32_t i = 0; i < length->count; i++)
        any_bits |= length->words[i];
    val_require(v, any_bits && !(type_is(type, T_SIGNED) && length->words[length->count - 1] >> 31),
                NULL, "an array's length must be at least 1, but %s is %s", val_spell_id(v, length),
                any_bits ? "negative" : "0");
}

void val_check_array_type(Validator *v, const Inst *type)
{
    const Inst *element = data_type_operand(v, type, TYPE_ARRAY_ELEMENT_TYPE);

    val_require(v, !v->is_vulkan || element->opcode != OpTypeRuntimeArray,
                STANDALONE("OpTypeRuntimeArray-04680"),
                "in Vulkan an array's elements cannot be runtime arrays");
    if (val_has(v, CapabilityShader) && ir_is_block_type(v->module, element))
        val_require(v,
                    !val_decoration(v, type, DecorationArrayStride) &&
                        !val_decoration(v, type, DecorationArrayStrideIdEXT),
                    NULL, "an array of blocks has no layout, so it cannot have a stride");
    if (type->opcode == OpTypeArray)
        check_array_length(v);
}

static bool may_hold_struct(const Validator *v, const Inst *type)
{
    return !((type_is_array(type) ? val_operand(v, type, TYPE_ARRAY_ELEMENT_TYPE) : type)->traits &
             T_ANY_COMPONENT);
}

/* Returns the depth of the structs in it. */
static uint32_t check_member(Validator *v, const Inst *type, uint32_t index)
{
    const Inst *member = data_type_operand(v, type, index);

    if (member->opcode == OpTypeRuntimeArray && v->is_vulkan)
        val_require(v, index + 1 == type->count && ir_is_block_type(v->module, type),
                    STANDALONE("OpTypeRuntimeArray-04680"),
                    "in Vulkan a runtime array must be the last member of a Block or BufferBlock");
    if (!may_hold_struct(v, member))
        return 0;

    TypeFacts facts = val_type_facts(v, member);
    val_require(v, !val_member_decoration(v, member, 0, DecorationBuiltIn), NULL,
                "%s has built-in members, so it cannot be a member of another struct",
                val_spell_type(v, member));
    val_require(v, !(facts.holds & HOLDS_BLOCK) || !ir_is_block_type(v->module, type), NULL,
                "a block cannot hold another, but member %u is or holds one", index);
    return facts.struct_depth;
}

static void check_opaque_members(Validator *v, const Inst *type)
{
    unsigned holds = val_type_facts(v, type).holds;
    bool has_heaps = val_has(v, CapabilityDescriptorHeapEXT);
    uint32_t member = 0;

    if (has_heaps ? !(holds & HOLDS_NON_DESCRIPTOR)
                  : val_has(v, CapabilityBindlessTextureNV) && !(holds & HOLDS_NON_TEXTURE))
        return;
    while (!type_contains(val_operand(v, type, member), HAS_OPAQUE))
        member++;
    val_fail_without(v, "--before-hlsl-legalization",
                     has_heaps ? STANDALONE("DescriptorHeapEXT-11482") : STANDALONE("None-04667"),
                     "in Vulkan a struct cannot hold an opaque type%s, but member %u is %s",
                     has_heaps ? " other than a descriptor" : "", member,
                     val_spell_type(v, val_operand(v, type, member)));
}

void val_check_struct_type(Validator *v, const Inst *type)
{
    const ValLimits *limits = &v->options->limits;
    uint32_t built_ins = 0, depth = 0;

    val_expect_within(v, "--max-struct-members", "the number of members", type->count,
                      limits->struct_members);
    for (uint32_t index = 0; index < type->count; index++) {
        uint32_t inner_depth = check_member(v, type, index);
        depth = MAX(depth, inner_depth + 1);
        built_ins += val_member_decoration(v, type, index, DecorationBuiltIn) != NULL;
    }
    val_expect_within(v, "--max-struct-depth", "the depth of nested structs", depth,
                      limits->struct_depth);
    val_require(v, built_ins == 0 || built_ins == type->count, NULL,
                "all or none of a struct's members must be built-ins, but %u of %u are", built_ins,
                type->count);
    if (v->is_vulkan && type_contains(type, HAS_OPAQUE) && !v->options->before_hlsl_legalization)
        check_opaque_members(v, type);
}

static bool vulkan_has_storage(StorageClass storage)
{
    switch (storage) {
    case StorageClassCrossWorkgroup:
    case StorageClassGeneric:
    case StorageClassAtomicCounter:
    case StorageClassCodeSectionINTEL:
    case StorageClassDeviceOnlyALTERA:
    case StorageClassHostOnlyALTERA: return false;
    default: return true;
    }
}

static bool vulkan_has_untyped(const Validator *v, StorageClass storage)
{
    switch (storage) {
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassUniform:
    case StorageClassPushConstant: return true;
    case StorageClassWorkgroup: return val_has(v, CapabilityWorkgroupMemoryExplicitLayoutKHR);
    case StorageClassUniformConstant:
    case StorageClassImage: return val_has(v, CapabilityDescriptorHeapEXT);
    default: return false;
    }
}

void val_check_pointer_type(Validator *v, const Inst *type)
{
    StorageClass storage = type->words[TYPE_POINTER_STORAGE_CLASS];

    if (type->opcode == OpTypePointer)
        type_operand(v, type, TYPE_POINTER_TYPE);
    else if (v->is_vulkan)
        val_require(v, vulkan_has_untyped(v, storage), STANDALONE("OpTypeUntypedPointerKHR-11417"),
                    "in Vulkan an untyped pointer needs memory with an explicit layout, which %s "
                    "does not have here",
                    val_spell_storage(storage));
    val_require(v, !v->is_vulkan || vulkan_has_storage(storage), STANDALONE("None-04643"),
                "Vulkan has no storage class %s", val_spell_storage(storage));
}

void val_check_forward_pointer(Validator *v, const Inst *inst)
{
    const Inst *pointer = val_operand(v, inst, TYPE_FORWARD_POINTER_TYPE);
    StorageClass storage = inst->words[TYPE_FORWARD_POINTER_STORAGE_CLASS];

    val_check_unique(v, inst);

    val_require(v, type_storage_class(pointer) == storage, NULL,
                "OpTypeForwardPointer announces a pointer to %s, but %s is %s",
                val_spell_storage(storage), val_spell_id(v, pointer), val_spell_type(v, pointer));
    val_require(v, type_pointee(v->module, pointer)->opcode == OpTypeStruct, NULL,
                "a forward pointer must point to a struct, but is %s", val_spell_type(v, pointer));
    val_require(v, !v->is_vulkan || storage == StorageClassPhysicalStorageBuffer,
                STANDALONE("OpTypeForwardPointer-04711"),
                "in Vulkan a forward pointer must be to PhysicalStorageBuffer, not %s",
                val_spell_storage(storage));
}

void val_check_function_type(Validator *v, const Inst *type)
{
    type_operand(v, type, TYPE_FUNCTION_RETURN_TYPE);
    for (uint32_t index = TYPE_FUNCTION_PARAMETER_0_TYPE; index < type->count; index++)
        data_type_operand(v, type, index);
    val_expect_within(v, "--max-function-args", "the number of parameters", type->count - 1U,
                      v->options->limits.function_arguments);
}

static bool is_same_declaration(const void *object, const void *wanted)
{
    const Inst *a = object;
    const Inst *b = wanted;

    return a->opcode == b->opcode && words_equal(ir_words(a), ir_words(b));
}

void val_check_unique(Validator *v, const Inst *type)
{
    uint32_t hash = hash_words(type->opcode, type->words, type->count);
    void **earlier = hash_set_at(v->arena, &v->unique_types, hash, is_same_declaration, type);

    if (!*earlier)
        *earlier = (Inst *)type;
    else if (*earlier != type && !ir_has_extension(v->module, VALIDATOR_ignore_type_decl_unique))
        val_fail(v, NULL, "this type may be declared only once, but the module already has %s",
                 val_spell_inst(v, *earlier));
}
