/* The expectations of signature.h that are no classes of types. */
#include "base/text.h"
#include "val/code/code.h"

#define AT(notion) [(notion) >> NOTION_SHIFT]

/* The type that a notion stands for, or points to. */
static const uint16_t notion_types[] = {
    AT(VOID) = OpTypeVoid,
    AT(EVENT) = OpTypeEvent,
    AT(DEVICE_EVENT) = OpTypeDeviceEvent,
    AT(QUEUE) = OpTypeQueue,
    AT(RESERVE_ID) = OpTypeReserveId,
    AT(NAMED_BARRIER) = OpTypeNamedBarrier,
    AT(PIPE_STORAGE) = OpTypePipeStorage,
    AT(IMAGE) = OpTypeImage,
    AT(TASK_SEQUENCE) = OpTypeTaskSequenceALTERA,
    AT(SAMPLER) = OpTypeSampler,
    AT(SAMPLED_IMAGE) = OpTypeSampledImage,
    AT(ACCELERATION) = OpTypeAccelerationStructureKHR,
    AT(TENSOR_LAYOUT) = OpTypeTensorLayoutNV,
    AT(TENSOR_VIEW) = OpTypeTensorViewNV,
    AT(STRUCT) = OpTypeStruct,
    AT(EVENT_POINTER) = OpTypeEvent,
    AT(RAY_QUERY) = OpTypeRayQueryKHR,
    AT(HIT_OBJECT_NV) = OpTypeHitObjectNV,
    AT(HIT_OBJECT) = OpTypeHitObjectEXT,
};

static const Stages notion_stages[] = {
    AT(IN_FRAGMENT) = STAGE_FRAGMENT,
    AT(IN_GEOMETRY) = STAGE_GEOMETRY,
    AT(IN_TASK) = STAGE_TASK_EXT,
    AT(IN_MESH) = STAGE_MESH_EXT,
    AT(IN_RAY_GENERATION) = STAGE_RAY_GENERATION,
    AT(IN_INTERSECTION) = STAGE_INTERSECTION,
    AT(IN_ANY_HIT) = STAGE_ANY_HIT,
    AT(IN_TRACING) = STAGES_THAT_TRACE,
    AT(IN_CALLING) = STAGES_THAT_TRACE | STAGE_CALLABLE,
};

static void expect_size_t(Validator *v, uint32_t index)
{
    AddressingModel model = ir_addressing_model(v->module);

    val_require(v, model == AddressingModelPhysical32 || model == AddressingModelPhysical64, NULL,
                "%s needs the Physical32 or Physical64 addressing model, but the module has %s",
                val_spell_opcode(v->inst), enumerant_name(KindAddressingModel, model));
    val_expect_class(v, index, INT | (model == AddressingModelPhysical32 ? T_32 : T_64), NULL);
}

static void expect_cluster_size(Validator *v, uint32_t index)
{
    val_expect_class(v, index, UINT, NULL);
    val_expect_constant(v, index, NULL);
}

static void expect_bit_field_base(Validator *v, uint32_t index)
{
    const Inst *type = val_type_at(v, index);

    if (v->is_vulkan && !v->options->allow_vulkan_32_bit_bitwise && !type_is(type, T_32))
        val_fail_without(v, "--allow-vulkan-32-bit-bitwise", RUNTIME("None-10824"),
                         "in Vulkan the Base of %s must have 32-bit components, but is %s",
                         val_spell_opcode(v->inst), val_spell_type(v, type));
}

static void expect_64_bits(Validator *v, uint32_t index)
{
    const Inst *type = val_type_at(v, index);

    if (!type_is(type, UINT | T_64) && !type_is(type, T_UNSIGNED | T_VEC2 | T_32))
        val_fail_type(v, index, NULL, "a 64-bit unsigned integer, or a vector of two 32-bit ones");
}

static void expect_pipe(Validator *v, uint32_t index, AccessQualifier access)
{
    if (ir_word(val_expect_type_opcode(v, index, OpTypePipe), TYPE_PIPE_QUALIFIER) != access)
        val_fail_type(
            v, index, NULL,
            arena_printf(v->arena, "a %s pipe", enumerant_name(KindAccessQualifier, access)));
}

static void expect_pointer_to(Validator *v, uint32_t index, Opcode pointee)
{
    if (type_pointee(v->module, val_type_at(v, index))->opcode != pointee)
        val_fail_type(v, index, NULL,
                      arena_printf(v->arena, "a pointer to an %s", opcode_name(pointee)));
}

static void expect_pointer_into(Validator *v, uint32_t index, StorageClass storage)
{
    if (type_storage_class(val_type_at(v, index)) != storage)
        val_fail_type(
            v, index, NULL,
            arena_printf(v->arena, "a pointer into %s storage", val_spell_storage(storage)));
}

static void expect_variable(Validator *v, uint32_t index, StorageClass one, StorageClass other)
{
    const Inst *operand = val_operand(v, v->inst, index);
    StorageClass storage = type_storage_class(operand->type);

    if (!opcode_is(operand->opcode, FAMILY_VARIABLE))
        val_fail_operand(v, index, NULL, "a variable");
    if (storage != one && storage != other)
        val_fail_type(v, index, NULL,
                      arena_printf(v->arena, "in %s%s%s storage", val_spell_storage(one),
                                   one == other ? "" : " or ",
                                   one == other ? "" : val_spell_storage(other)));
}

static void expect_several(Validator *v, uint32_t index, Opcode container, uint32_t count,
                           TypeClass element)
{
    const Inst *type = val_type_at(v, index);

    if (type->opcode != container || type_element_count(v->module, type) != count ||
        !type_is(type_element(v->module, type, 0), element))
        val_fail_type(v, index, NULL,
                      arena_printf(v->arena, "an %s of %u, each %s", opcode_name(container), count,
                                   val_spell_class(v, element)));
}

static void expect_ray_flags(Validator *v, uint32_t index)
{
    uint64_t flags = 0;

    ir_int_value(val_operand(v, v->inst, index), &flags);
    val_require(v,
                !(flags & RayFlagsForceOpacityMicromap2StateEXTMask) ||
                    val_has(v, CapabilityRayTracingOpacityMicromapEXT),
                NULL,
                "the ray flag ForceOpacityMicromap2StateEXT needs the capability "
                "RayTracingOpacityMicromapEXT");
}

void val_expect_notion(Validator *v, uint32_t index, Expectation notion)
{
    uint32_t number = notion >> NOTION_SHIFT;

    switch (notion) {
    case SIZE_T: expect_size_t(v, index); break;
    case EXECUTION_SCOPE: val_expect_execution_scope(v, index); break;
    case MEMORY_SCOPE: val_expect_memory_scope(v, index); break;
    case SEMANTICS: val_expect_semantics(v, index, index - 1); break;
    case CLUSTER_SIZE: expect_cluster_size(v, index); break;
    case BIT_FIELD_BASE: expect_bit_field_base(v, index); break;
    case BITS_64: expect_64_bits(v, index); break;
    case PIPE:
        if (ir_word(val_expect_type_opcode(v, index, OpTypePipe), TYPE_PIPE_QUALIFIER) ==
            AccessQualifierReadWrite)
            val_fail_type(v, index, NULL, "a ReadOnly or WriteOnly pipe");
        break;
    case READ_PIPE: expect_pipe(v, index, AccessQualifierReadOnly); break;
    case WRITE_PIPE: expect_pipe(v, index, AccessQualifierWriteOnly); break;
    case GENERIC_POINTER: expect_pointer_into(v, index, StorageClassGeneric); break;
    case GLOBAL_POINTER: expect_pointer_into(v, index, StorageClassCrossWorkgroup); break;
    case LOCAL_POINTER: expect_pointer_into(v, index, StorageClassFunction); break;
    case EVENT_POINTER:
        if (val_type_at(v, index)->opcode != OpTypeUntypedPointerKHR)
            expect_pointer_to(v, index, notion_types[number]);
        break;
    case RAY_QUERY: expect_pointer_to(v, index, notion_types[number]); break;
    case HIT_OBJECT_NV:
    case HIT_OBJECT:
        expect_pointer_to(v, index, notion_types[number]);
        val_expect_reached_from(v, STAGES_THAT_TRACE);
        break;
    case RAY_PAYLOAD:
        expect_variable(v, index, StorageClassRayPayloadKHR, StorageClassIncomingRayPayloadKHR);
        break;
    case CALLABLE_DATA:
        expect_variable(v, index, StorageClassCallableDataKHR, StorageClassIncomingCallableDataKHR);
        break;
    case HIT_ATTRIBUTES_NV:
        expect_variable(v, index, StorageClassHitObjectAttributeNV,
                        StorageClassHitObjectAttributeNV);
        break;
    case HIT_ATTRIBUTES:
        expect_variable(v, index, StorageClassHitObjectAttributeEXT,
                        StorageClassHitObjectAttributeEXT);
        break;
    case TASK_PAYLOAD:
        expect_variable(v, index, StorageClassTaskPayloadWorkgroupEXT,
                        StorageClassTaskPayloadWorkgroupEXT);
        break;
    case TRANSFORM: expect_several(v, index, OpTypeMatrix, 4, F32_VEC3); break;
    case THREE_POSITIONS: expect_several(v, index, OpTypeArray, 3, F32_VEC3); break;
    case TWO_POSITIONS: expect_several(v, index, OpTypeArray, 2, F32_VEC3); break;
    case TWO_RADII: expect_several(v, index, OpTypeArray, 2, F32); break;
    case RAY_FLAGS: expect_ray_flags(v, index); break;
    default:
        if (number < COUNT_OF(notion_stages) && notion_stages[number])
            val_expect_reached_from(v, notion_stages[number]);
        else
            val_expect_type_opcode(v, index, notion_types[number]);
    }
}
