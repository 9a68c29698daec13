/* The grammar says which capabilities an opcode or an enumerant needs. The rest, such as Float64 or
 * VariablePointers, only the prose of the specification ties to types and operands, and each has a
 * rule here. A rule may err only towards needing. */
#include "passes/features/needs.h"

typedef struct {
    uint16_t first, last;
} CapabilityRun;

/* Left out are those that change the language (Shader, Kernel, Linkage, Addresses), and those that
 * hang on the bits of a run-time value, as ray flags do. */
static const CapabilityRun known_capabilities[] = {
    {CapabilityMatrix, CapabilityMatrix},
    {CapabilityGeometry, CapabilityTessellation},
    {CapabilityFloat16, CapabilityInt64Atomics},
    {CapabilityGroups, CapabilityGroups},
    {CapabilityInt16, CapabilitySampledRect},
    {CapabilityInt8, CapabilityMultiViewport},
    {CapabilityGroupNonUniform, CapabilityShaderViewportIndex},
    {CapabilityFragmentShadingRateKHR, CapabilityDrawParameters},
    {CapabilitySubgroupVoteKHR, CapabilityVariablePointers},
    {CapabilitySampleMaskPostDepthCoverage, CapabilityRoundingModeRTZ},
    {CapabilityRayQueryKHR, CapabilityRayQueryKHR},
    {CapabilityRayTracingKHR, CapabilityRayTracingKHR},
    {CapabilityStencilExportEXT, CapabilityStencilExportEXT},
    {CapabilityInt64ImageEXT, CapabilityShaderClockKHR},
    {CapabilityQuadControlKHR, CapabilityQuadControlKHR},
    {CapabilityShaderViewportIndexLayerEXT, CapabilityShaderViewportIndexLayerEXT},
    {CapabilityFragmentFullyCoveredEXT, CapabilityRayTracingPositionFetchKHR},
    {CapabilityVulkanMemoryModel, CapabilityComputeDerivativeGroupLinearKHR},
    {CapabilityFragmentShaderSampleInterlockEXT, CapabilityDemoteToHelperInvocation},
    {CapabilityRayQueryPositionFetchKHR, CapabilityRayQueryPositionFetchKHR},
    {CapabilityAtomicFloat32MinMaxEXT, CapabilityAtomicFloat16MinMaxEXT},
    {CapabilityExpectAssumeKHR, CapabilityExpectAssumeKHR},
    {CapabilityDotProductInputAll, CapabilityReplicatedCompositesEXT},
    {CapabilityGroupNonUniformRotateKHR, CapabilityAtomicFloat64AddEXT},
    {CapabilityAtomicFloat16AddEXT, CapabilityAtomicFloat16AddEXT},
};

bool needs_know(Capability capability)
{
    for (size_t i = 0; i < COUNT_OF(known_capabilities); i++)
        if (capability >= known_capabilities[i].first && capability <= known_capabilities[i].last)
            return true;
    return false;
}

static void need_if(Needs *needs, bool applies, Capability capability)
{
    if (applies)
        bitset_add(&needs->capabilities, capability);
}

static void need_run(Needs *needs, Capability first, Capability last)
{
    for (uint32_t capability = first; capability <= last; capability++)
        bitset_add(&needs->capabilities, capability);
}

/* Whether the choice of a resource is dynamic or non-uniform is the author's word. So all of these
 * may be needed by any array of resources, and by any other way to choose between them. */
static void need_for_choice_of_resource(Needs *needs)
{
    need_run(needs, CapabilityUniformBufferArrayDynamicIndexing,
             CapabilityStorageImageArrayDynamicIndexing);
    need_run(needs, CapabilityInputAttachmentArrayDynamicIndexing,
             CapabilityStorageTexelBufferArrayNonUniformIndexing);
}

/* The grammar */

static void add_alternatives(Bitset *set, Span alternatives)
{
    for (uint32_t i = 0; i < alternatives.count; i++)
        bitset_add(set, grammar_alternatives[alternatives.first + i]);
}

void need_extensions_for(Needs *needs, const Requirement *requirement)
{
    /* Vulkan 1.1 can take SPIR-V 1.4, but not the features that came with it. */
    uint32_t minor = requirement->first_minor_version == 4 ? 5 : requirement->first_minor_version;

    if (needs->module->version < SPIRV_VERSION(1, minor))
        add_alternatives(&needs->extensions, requirement->extensions);
}

static void need_requirement(Needs *needs, uint16_t row)
{
    add_alternatives(&needs->capabilities, grammar_requirements[row].capabilities);
    need_extensions_for(needs, &grammar_requirements[row]);
}

static void need_enumerant(Needs *needs, OperandKind kind, uint32_t value)
{
    const EnumerantInfo *info = enumerant_info(kind, value);

    if (info)
        need_requirement(needs, info->requirement);
}

static void need_for_scope(Needs *needs, const Inst *scope)
{
    uint64_t value = 0;
    bool is_unknown = !ir_int_value(scope, &value);
    bool is_subgroup = is_unknown || value == ScopeSubgroup;
    bool lacks_core_subgroups = needs->module->version < SPIRV_VERSION(1, 3);

    need_enumerant(needs, KindScope, (uint32_t)value);
    need_if(needs, is_unknown, CapabilityCooperativeMatrixKHR);
    need_if(needs,
            (is_unknown || value == ScopeDevice) &&
                ir_memory_model(needs->module) == MemoryModelVulkan,
            CapabilityVulkanMemoryModelDeviceScope);
    need_if(needs, is_subgroup, CapabilityGroupNonUniform);
    need_if(needs, is_subgroup && lacks_core_subgroups, CapabilitySubgroupBallotKHR);
    need_if(needs, is_subgroup && lacks_core_subgroups, CapabilitySubgroupVoteKHR);
    need_if(needs, is_subgroup && lacks_core_subgroups, CapabilityGroupNonUniformPartitionedEXT);
}

static void need_for_operand(Needs *needs, const Inst *inst, OperandKind kind, uint32_t word)
{
    if (kind == KindIdScope) {
        need_for_scope(needs, ir_def(needs->module, word));
    } else if (kind == KindLiteralSpecConstantOpInteger) {
        need_requirement(needs, opcode_info(word)->requirement);
    } else if (kind == KindLiteralExtInstInteger) {
        const InstructionInfo *info = ext_inst_info(inst->ext_set, word);
        need_requirement(needs, info ? info->requirement : NO_REQUIREMENT);
    } else if (grammar_kinds[kind].category == CATEGORY_MASK) {
        for (; word; word &= word - 1)
            need_enumerant(needs, kind, word & -word);
    } else if (grammar_kinds[kind].category == CATEGORY_VALUE) {
        need_enumerant(needs, kind, word);
        if (kind == KindDecoration && word == DecorationNonUniform)
            need_for_choice_of_resource(needs);
        if (kind == KindBuiltIn && word == BuiltInPointSize)
            need_run(needs, CapabilityTessellationPointSize, CapabilityGeometryPointSize);
    }
}

/* Numbers, and memory that holds small ones */

enum { HAS_16_BIT = HAS_INT16 | HAS_FLOAT16 };

static void need_for_storage(Needs *needs, StorageClass storage, const Inst *data)
{
    bool has_16 = type_contains(data, HAS_16_BIT | HAS_ENCODED_FLOAT);
    bool has_8 = type_contains(data, HAS_INT8 | HAS_ENCODED_FLOAT);

    switch (storage) {
    case StorageClassInput:
    case StorageClassOutput: need_if(needs, has_16, CapabilityStorageInputOutput16); break;
    case StorageClassPushConstant:
        need_if(needs, has_16, CapabilityStoragePushConstant16);
        need_if(needs, has_8, CapabilityStoragePushConstant8);
        break;
    case StorageClassUniform: /* which may be a BufferBlock: see need_for_variable */
        need_if(needs, has_8, CapabilityUniformAndStorageBuffer8BitAccess);
        /* fall through */
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassShaderRecordBufferKHR:
        need_if(needs, has_16, CapabilityStorageBuffer16BitAccess);
        need_if(needs, has_8, CapabilityStorageBuffer8BitAccess);
        break;
    default: break;
    }
}

static void need_for_number(Needs *needs, const Inst *type)
{
    Module *module = needs->module;

    need_if(needs, type_is(type, T_INT | T_8), CapabilityInt8);
    need_if(needs, type_is(type, T_INT | T_16), CapabilityInt16);
    need_if(needs, type_is(type, T_INT | T_64), CapabilityInt64);
    need_if(needs, type_is(type, T_IEEE_FLOAT | T_16), CapabilityFloat16);
    need_if(needs, type_is(type, T_FLOAT | T_64), CapabilityFloat64);

    /* An untyped pointer may lead to any type. */
    if (!ir_has_capability(module, CapabilityUntypedPointersKHR))
        return;
    if (type_is(type, T_16))
        need_run(needs, CapabilityStorageBuffer16BitAccess, CapabilityStorageInputOutput16);
    if (type_is(type, T_8))
        need_run(needs, CapabilityStorageBuffer8BitAccess, CapabilityStoragePushConstant8);
}

/* Without its own capability, a small type may be declared thanks to any one for storing it. */
static void need_one_of_run(Needs *needs, Capability first, Capability last)
{
    for (uint32_t capability = first; capability <= last; capability++)
        if (bitset_has(&needs->capabilities, capability) &&
            ir_has_capability(needs->module, capability))
            return;
    need_run(needs, first, last);
}

static bool is_lacking(const Needs *needs, Capability capability)
{
    return bitset_has(&needs->capabilities, capability) &&
           !ir_has_capability(needs->module, capability);
}

static void need_for_storage_only_types(Needs *needs)
{
    if (is_lacking(needs, CapabilityInt16) || is_lacking(needs, CapabilityFloat16))
        need_one_of_run(needs, CapabilityStorageBuffer16BitAccess, CapabilityStorageInputOutput16);
    if (is_lacking(needs, CapabilityInt8))
        need_one_of_run(needs, CapabilityStorageBuffer8BitAccess, CapabilityStoragePushConstant8);
}

/* Resources */

static void need_for_image(Needs *needs, const Inst *image)
{
    Dim dim = (Dim)ir_word(image, TYPE_IMAGE_DIM);
    bool is_storage = ir_word(image, TYPE_IMAGE_SAMPLED) != SAMPLED_TEXTURE;
    bool is_arrayed = ir_word(image, TYPE_IMAGE_ARRAYED);
    bool is_multisampled = ir_word(image, TYPE_IMAGE_MS);

    need_if(needs, is_storage && dim == Dim1D, CapabilityImage1D);
    need_if(needs, is_storage && dim == DimRect, CapabilityImageRect);
    need_if(needs, is_storage && dim == DimBuffer, CapabilityImageBuffer);
    need_if(needs, is_arrayed && dim == DimCube, CapabilitySampledCubeArray);
    need_if(needs, is_storage && is_arrayed && dim == DimCube, CapabilityImageCubeArray);
    need_if(needs, is_storage && is_multisampled && dim != DimSubpassData,
            CapabilityStorageImageMultisample);
    need_if(needs, is_storage && is_multisampled && is_arrayed, CapabilityImageMSArray);
    need_if(needs, type_is(ir_operand(needs->module, image, TYPE_IMAGE_SAMPLED_TYPE), T_INT | T_64),
            CapabilityInt64ImageEXT);
}

static bool lacks_format(const Inst *image)
{
    return ir_word(image, TYPE_IMAGE_FORMAT) == ImageFormatUnknown &&
           ir_word(image, TYPE_IMAGE_DIM) != DimSubpassData;
}

static bool holds_descriptors(StorageClass storage)
{
    return storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
           storage == StorageClassUniformConstant || storage == StorageClassTileAttachmentQCOM;
}

/* Whether it gives a resource, or a pointer into one, that none of its operands settles. */
static bool chooses_resource(const Module *module, const Inst *inst)
{
    if (!type_contains(inst->type, HAS_OPAQUE) &&
        !holds_descriptors(type_storage_class(inst->type)))
        return false;
    switch (inst->opcode) {
    case OpLoad:
        return !holds_descriptors(type_storage_class(ir_operand_type(module, inst, LOAD_POINTER)));
    case OpSelect:
    case OpPhi:
    case OpFunctionParameter:
    case OpFunctionCall:
    case OpCompositeExtract:
    case OpBitcast:
    case OpConvertUToImageNV:
    case OpConvertUToSamplerNV:
    case OpConvertUToSampledImageNV: return true;
    default: return false;
    }
}

static void need_for_variable(Needs *needs, const Inst *variable)
{
    Module *module = needs->module;
    StorageClass storage = type_storage_class(variable->type);
    const Inst *data = ir_variable_data_type(module, variable);

    if (storage == StorageClassUniform && type_contains(data, HAS_16_BIT | HAS_ENCODED_FLOAT))
        need_if(needs,
                !ir_decoration(module, type_without_arrays(module, data), DecorationBufferBlock),
                CapabilityUniformAndStorageBuffer16BitAccess);
    if (storage == StorageClassOutput)
        need_if(needs,
                ir_any_member_has(module, type_without_arrays(module, data), DecorationOffset),
                CapabilityTransformFeedback);

    /* One with no type may be a whole heap. */
    if (holds_descriptors(storage) && (type_is_array(data) || ir_is_none(data))) {
        need_if(needs, data->opcode != OpTypeArray, CapabilityRuntimeDescriptorArray);
        need_for_choice_of_resource(needs);
    }
}

/* Variable pointers */

static void need_variable_pointer(Needs *needs, const Inst *type)
{
    if (!type_contains(type, HAS_LOGICAL_POINTER))
        return;
    need_if(needs, true, CapabilityVariablePointersStorageBuffer);
    need_if(needs, type_storage_class(type) != StorageClassStorageBuffer,
            CapabilityVariablePointers);
}

/* Even into StorageBuffer, a choice between two buffers needs the full capability. */
static void need_for_choice(Needs *needs, const Inst *type)
{
    if (type_contains(type, HAS_LOGICAL_POINTER))
        need_run(needs, CapabilityVariablePointersStorageBuffer, CapabilityVariablePointers);
}

static void need_for_arguments(Needs *needs, const Inst *call)
{
    for (uint32_t index = FUNCTION_CALL_ARGUMENT_0; index < call->count; index++) {
        const Inst *argument = ir_operand(needs->module, call, index);
        if (type_storage_class(argument->type) == StorageClassWorkgroup &&
            !opcode_is(argument->opcode, FAMILY_VARIABLE) &&
            argument->opcode != OpFunctionParameter)
            need_variable_pointer(needs, argument->type);
    }
}

static void need_for_pointers(Needs *needs, const Inst *inst)
{
    switch (inst->opcode) {
    case OpTypePointer: need_for_choice(needs, type_pointee(needs->module, inst)); break;
    case OpFunctionParameter:
        if (type_storage_class(inst->type) == StorageClassStorageBuffer)
            need_variable_pointer(needs, inst->type);
        break;
    case OpFunctionCall: need_for_arguments(needs, inst); break;
    case OpPtrEqual:
    case OpPtrNotEqual:
    case OpPtrDiff:
        need_for_choice(needs, ir_operand_type(needs->module, inst, PTR_EQUAL_OPERAND_1));
        break;
    case OpPtrAccessChain:
    case OpUntypedPtrAccessChainKHR:
    case OpConstantNull: need_variable_pointer(needs, inst->type); break;
    case OpFunction:
    case OpSelect:
    case OpPhi:
    case OpLoad: need_for_choice(needs, inst->type); break;
    default: break;
    }
}

/* The whole module */

static void need_for_atomic(Needs *needs, const Inst *atomic)
{
    const Inst *data =
        atomic->id ? atomic->type : ir_operand_type(needs->module, atomic, atomic->count - 1U);

    need_if(needs, type_is(data, T_64), CapabilityInt64Atomics);
}

static void need_for_import(Needs *needs, const Inst *import)
{
    uint32_t extension = 0;

    if (extension_by_name(ir_string(import, EXT_INST_IMPORT_NAME), &extension))
        bitset_add(&needs->extensions, extension);
}

static void need_by_prose(Needs *needs, const Inst *inst)
{
    const Module *module = needs->module;

    switch (inst->opcode) {
    case OpExtInstImport: need_for_import(needs, inst); break;
    case OpTypeInt:
    case OpTypeFloat: need_for_number(needs, inst); break;
    case OpTypeImage: need_for_image(needs, inst); break;
    case OpTypePointer:
        need_for_storage(needs, type_storage_class(inst), type_pointee(module, inst));
        break;
    case OpVariable:
    case OpUntypedVariableKHR: need_for_variable(needs, inst); break;
    case OpImageRead:
    case OpImageSparseRead:
        need_if(needs, lacks_format(ir_operand_type(module, inst, IMAGE_READ_IMAGE)),
                CapabilityStorageImageReadWithoutFormat);
        break;
    case OpImageWrite:
        need_if(needs, lacks_format(ir_operand_type(module, inst, IMAGE_WRITE_IMAGE)),
                CapabilityStorageImageWriteWithoutFormat);
        break;
    default: break;
    }
    if (inst->opcode >= OpSDot && inst->opcode <= OpSUDotAccSat)
        need_run(needs, CapabilityDotProductInputAll, CapabilityDotProductInput4x8BitPacked);
    if (opcode_info(inst->opcode)->opcode_class == ClassAtomic)
        need_for_atomic(needs, inst);
    if (chooses_resource(module, inst))
        need_for_choice_of_resource(needs);
    need_for_pointers(needs, inst);
}

/* The grammar lets any of three capabilities bring these opcodes; the operation says which. */
static Capability capability_of_reduction(const Inst *inst)
{
    switch (ir_word(inst, GROUP_NON_UNIFORM_IADD_OPERATION)) {
    case GroupOperationReduce:
    case GroupOperationInclusiveScan:
    case GroupOperationExclusiveScan: return CapabilityGroupNonUniformArithmetic;
    case GroupOperationClusteredReduce: return CapabilityGroupNonUniformClustered;
    default: return CapabilityGroupNonUniformPartitionedEXT;
    }
}

static void need_by_grammar(Needs *needs, const Inst *inst)
{
    if (inst->opcode >= OpGroupNonUniformIAdd && inst->opcode <= OpGroupNonUniformLogicalXor &&
        ir_has_capability(needs->module, capability_of_reduction(inst))) {
        need_if(needs, true, capability_of_reduction(inst));
        need_for_scope(needs, ir_operand(needs->module, inst, GROUP_NON_UNIFORM_IADD_EXECUTION));
        return;
    }
    need_requirement(needs, opcode_info(inst->opcode)->requirement);
    for (uint32_t index = 0; index < inst->count; index++)
        if (inst->kinds[index] != KindIdRef)
            need_for_operand(needs, inst, inst->kinds[index], inst->words[index]);
}

Needs find_needs(Module *module)
{
    Needs needs = {module, bitset_create(&module->scratch, CAPABILITY_LIMIT),
                   bitset_create(&module->scratch, EXTENSION_COUNT)};

    ir_for_each_inst (inst, module) {
        if (inst->section == SECTION_CAPABILITIES)
            continue;
        need_by_grammar(&needs, inst);
        need_by_prose(&needs, inst);
    }
    need_for_storage_only_types(&needs);
    return needs;
}
