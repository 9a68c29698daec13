/* spvBinaryParse, and the enumerators for what the grammar calls by name. */
#include <cstring>
#include <string_view>

#include "core/call.hpp"

namespace {

struct Kind {
    std::string_view name;
    spv_operand_type_t type;
    bool is_mask;
};

#define VALUE(name, TYPE)                                                                          \
    {                                                                                              \
#name, SPV_OPERAND_TYPE_##TYPE, false                                                      \
    }
#define MASK(name, TYPE)                                                                           \
    {                                                                                              \
#name, SPV_OPERAND_TYPE_##TYPE, true                                                       \
    }

/* clang-format off */
constexpr Kind kinds[] = {
    VALUE(IdRef, ID),
    VALUE(IdResultType, TYPE_ID),
    VALUE(IdResult, RESULT_ID),
    VALUE(IdMemorySemantics, MEMORY_SEMANTICS_ID),
    VALUE(IdScope, SCOPE_ID),
    VALUE(LiteralInteger, LITERAL_INTEGER),
    VALUE(LiteralExtInstInteger, EXTENSION_INSTRUCTION_NUMBER),
    VALUE(LiteralSpecConstantOpInteger, SPEC_CONSTANT_OP_NUMBER),
    VALUE(LiteralContextDependentNumber, TYPED_LITERAL_NUMBER),
    VALUE(LiteralFloat, LITERAL_FLOAT),
    VALUE(LiteralString, LITERAL_STRING),
    VALUE(SourceLanguage, SOURCE_LANGUAGE),
    VALUE(ExecutionModel, EXECUTION_MODEL),
    VALUE(AddressingModel, ADDRESSING_MODEL),
    VALUE(MemoryModel, MEMORY_MODEL),
    VALUE(ExecutionMode, EXECUTION_MODE),
    VALUE(StorageClass, STORAGE_CLASS),
    VALUE(Dim, DIMENSIONALITY),
    VALUE(SamplerAddressingMode, SAMPLER_ADDRESSING_MODE),
    VALUE(SamplerFilterMode, SAMPLER_FILTER_MODE),
    VALUE(ImageFormat, SAMPLER_IMAGE_FORMAT),
    VALUE(ImageChannelOrder, IMAGE_CHANNEL_ORDER),
    VALUE(ImageChannelDataType, IMAGE_CHANNEL_DATA_TYPE),
    VALUE(FPRoundingMode, FP_ROUNDING_MODE),
    VALUE(LinkageType, LINKAGE_TYPE),
    VALUE(AccessQualifier, ACCESS_QUALIFIER),
    VALUE(FunctionParameterAttribute, FUNCTION_PARAMETER_ATTRIBUTE),
    VALUE(Decoration, DECORATION),
    VALUE(BuiltIn, BUILT_IN),
    VALUE(GroupOperation, GROUP_OPERATION),
    VALUE(KernelEnqueueFlags, KERNEL_ENQ_FLAGS),
    VALUE(KernelProfilingInfo, KERNEL_PROFILING_INFO),
    VALUE(Capability, CAPABILITY),
    VALUE(FPEncoding, FPENCODING),
    MASK(ImageOperands, IMAGE),
    MASK(FPFastMathMode, FP_FAST_MATH_MODE),
    MASK(SelectionControl, SELECTION_CONTROL),
    MASK(LoopControl, LOOP_CONTROL),
    MASK(FunctionControl, FUNCTION_CONTROL),
    MASK(MemoryAccess, MEMORY_ACCESS),
    MASK(FragmentShadingRate, FRAGMENT_SHADING_RATE),
    VALUE(FPDenormMode, FPDENORM_MODE),
    VALUE(FPOperationMode, FPOPERATION_MODE),
    VALUE(QuantizationModes, QUANTIZATION_MODES),
    VALUE(OverflowModes, OVERFLOW_MODES),
    VALUE(RayFlags, RAY_FLAGS),
    VALUE(RayQueryIntersection, RAY_QUERY_INTERSECTION),
    VALUE(RayQueryCommittedIntersectionType, RAY_QUERY_COMMITTED_INTERSECTION_TYPE),
    VALUE(RayQueryCandidateIntersectionType, RAY_QUERY_CANDIDATE_INTERSECTION_TYPE),
    VALUE(PackedVectorFormat, PACKED_VECTOR_FORMAT),
    MASK(CooperativeMatrixOperands, COOPERATIVE_MATRIX_OPERANDS),
    VALUE(CooperativeMatrixLayout, COOPERATIVE_MATRIX_LAYOUT),
    VALUE(CooperativeMatrixUse, COOPERATIVE_MATRIX_USE),
    VALUE(InitializationModeQualifier, INITIALIZATION_MODE_QUALIFIER),
    VALUE(HostAccessQualifier, HOST_ACCESS_QUALIFIER),
    VALUE(LoadCacheControl, LOAD_CACHE_CONTROL),
    VALUE(StoreCacheControl, STORE_CACHE_CONTROL),
    VALUE(NamedMaximumNumberOfRegisters, NAMED_MAXIMUM_NUMBER_OF_REGISTERS),
    MASK(RawAccessChainOperands, RAW_ACCESS_CHAIN_OPERANDS),
    VALUE(TensorClampMode, TENSOR_CLAMP_MODE),
    MASK(CooperativeMatrixReduce, COOPERATIVE_MATRIX_REDUCE),
    MASK(TensorAddressingOperands, TENSOR_ADDRESSING_OPERANDS),
    MASK(MatrixMultiplyAccumulateOperands, MATRIX_MULTIPLY_ACCUMULATE_OPERANDS),
    VALUE(CooperativeVectorMatrixLayout, COOPERATIVE_VECTOR_MATRIX_LAYOUT),
    VALUE(ComponentType, COMPONENT_TYPE),
    MASK(TensorOperands, TENSOR_OPERANDS),
    VALUE(GatherModes, GATHER_MODES),
    VALUE(KernelPropertyFlags, KERNEL_PROPERTY_FLAGS),

    /* The debug-info sets use the same names, each for kinds of its own. */
    MASK(DebugInfoFlags, DEBUG_INFO_FLAGS),
    VALUE(DebugBaseTypeAttributeEncoding, DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING),
    VALUE(DebugCompositeType, DEBUG_COMPOSITE_TYPE),
    VALUE(DebugTypeQualifier, DEBUG_TYPE_QUALIFIER),
    VALUE(DebugOperation, DEBUG_OPERATION),

    MASK(DebugInfoFlags, CLDEBUG100_DEBUG_INFO_FLAGS),
    VALUE(DebugBaseTypeAttributeEncoding, CLDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING),
    VALUE(DebugCompositeType, CLDEBUG100_DEBUG_COMPOSITE_TYPE),
    VALUE(DebugTypeQualifier, CLDEBUG100_DEBUG_TYPE_QUALIFIER),
    VALUE(DebugOperation, CLDEBUG100_DEBUG_OPERATION),
    VALUE(DebugImportedEntity, CLDEBUG100_DEBUG_IMPORTED_ENTITY),

    VALUE(DebugInfoFlags, SHDEBUG100_DEBUG_INFO_FLAGS),
    VALUE(DebugBaseTypeAttributeEncoding, SHDEBUG100_DEBUG_BASE_TYPE_ATTRIBUTE_ENCODING),
    VALUE(DebugCompositeType, SHDEBUG100_DEBUG_COMPOSITE_TYPE),
    VALUE(DebugTypeQualifier, SHDEBUG100_DEBUG_TYPE_QUALIFIER),
    VALUE(DebugOperation, SHDEBUG100_DEBUG_OPERATION),
    VALUE(DebugImportedEntity, SHDEBUG100_DEBUG_IMPORTED_ENTITY),
    VALUE(BuildIdentifierFlags, SHDEBUG100_BUILD_IDENTIFIER_FLAGS),
};

/* By the start of the name that imports them. The first that fits counts. */
constexpr std::pair<std::string_view, spv_ext_inst_type_t> sets[] = {
    {"GLSL.std.450", SPV_EXT_INST_TYPE_GLSL_STD_450},
    {"NonSemantic.Shader.DebugInfo.", SPV_EXT_INST_TYPE_NONSEMANTIC_SHADER_DEBUGINFO_100},
    {"OpenCL.std", SPV_EXT_INST_TYPE_OPENCL_STD},
    {"OpenCL.DebugInfo.100", SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100},
    {"DebugInfo", SPV_EXT_INST_TYPE_DEBUGINFO},
    {"SPV_AMD_shader_explicit_vertex_parameter", SPV_EXT_INST_TYPE_SPV_AMD_SHADER_EXPLICIT_VERTEX_PARAMETER},
    {"SPV_AMD_shader_trinary_minmax", SPV_EXT_INST_TYPE_SPV_AMD_SHADER_TRINARY_MINMAX},
    {"SPV_AMD_gcn_shader", SPV_EXT_INST_TYPE_SPV_AMD_GCN_SHADER},
    {"SPV_AMD_shader_ballot", SPV_EXT_INST_TYPE_SPV_AMD_SHADER_BALLOT},
    {"TOSA.001000.1", SPV_EXT_INST_TYPE_TOSA_001000_1},
    {"Arm.MotionEngine.100", SPV_EXT_INST_TYPE_ARM_MOTION_ENGINE_100},
    {"Arm.ExperimentalMLOperations.", SPV_EXT_INST_TYPE_ARM_EXPERIMENTAL_ML_OPERATIONS},
    {"NonSemantic.ClspvReflection.", SPV_EXT_INST_TYPE_NONSEMANTIC_CLSPVREFLECTION},
    {"NonSemantic.Graph.DebugInfo.", SPV_EXT_INST_TYPE_NONSEMANTIC_GRAPH_DEBUGINFO},
    {"NonSemantic.VkspReflection.", SPV_EXT_INST_TYPE_NONSEMANTIC_VKSPREFLECTION},
    {"NonSemantic.DebugPrintf", SPV_EXT_INST_TYPE_NONSEMANTIC_DEBUGPRINTF},
    {"NonSemantic.", SPV_EXT_INST_TYPE_NONSEMANTIC_UNKNOWN},
};

constexpr std::pair<std::string_view, spv_fp_encoding_t> encodings[] = {
    {"BFloat16KHR", SPV_FP_ENCODING_BFLOAT16},
    {"Float8E4M3EXT", SPV_FP_ENCODING_FLOAT8_E4M3},
    {"Float8E5M2EXT", SPV_FP_ENCODING_FLOAT8_E5M2},
    {"Float6E2M3EXT", SPV_FP_ENCODING_FLOAT6_E2M3},
    {"Float6E3M2EXT", SPV_FP_ENCODING_FLOAT6_E3M2},
    {"Float4E2M1EXT", SPV_FP_ENCODING_FLOAT4_E2M1},
    {"Float8UnsignedE8M0EXT", SPV_FP_ENCODING_FLOAT8_UNSIGNED_E8M0},
    {"MXInt8EXT", SPV_FP_ENCODING_MXINT8},
};
/* clang-format on */

template <typename Value, size_t count>
Value look_up(const std::pair<std::string_view, Value> (&table)[count], const char *name)
{
    for (const auto &[start, value] : table)
        if (name && std::strncmp(name, start.data(), start.size()) == 0)
            return value;
    return Value{};
}

const Kind *kind_of(spv_operand_type_t type)
{
    for (const Kind &kind : kinds)
        if (kind.type == type)
            return &kind;
    return nullptr;
}

bool is_of_first_debug_set(spv_operand_type_t type)
{
    return type >= SPV_OPERAND_TYPE_DEBUG_INFO_FLAGS && type <= SPV_OPERAND_TYPE_DEBUG_OPERATION;
}

spv_operand_type_t type_named(std::string_view name, spv_ext_inst_type_t set)
{
    bool is_opencl = set == SPV_EXT_INST_TYPE_OPENCL_DEBUGINFO_100;

    for (const Kind &kind : kinds)
        if (kind.name == name && !(is_opencl && is_of_first_debug_set(kind.type)))
            return kind.type;
    return SPV_OPERAND_TYPE_NONE;
}

spv_number_kind_t number_kind_of(SpvslimNumberKind kind)
{
    switch (kind) {
    case SPVSLIM_UNSIGNED: return SPV_NUMBER_UNSIGNED_INT;
    case SPVSLIM_SIGNED: return SPV_NUMBER_SIGNED_INT;
    case SPVSLIM_FLOAT: return SPV_NUMBER_FLOATING;
    default: return SPV_NUMBER_NONE;
    }
}

spv_parsed_operand_t convert(const SpvslimOperand &operand, spv_ext_inst_type_t set)
{
    return {operand.offset,
            operand.word_count,
            type_named(operand.kind, set),
            number_kind_of(operand.number_kind),
            operand.number_width,
            look_up(encodings, operand.float_encoding)};
}

spv_result_t announce_header(const spvslim::Call &call, const uint32_t *given, void *user_data,
                             spv_parsed_header_fn_t parse_header)
{
    const uint32_t *header = spvslim_result_words(call.result(), nullptr);
    bool is_little = *reinterpret_cast<const unsigned char *>(given) == (header[0] & 0xFF);

    return parse_header(user_data, is_little ? SPV_ENDIANNESS_LITTLE : SPV_ENDIANNESS_BIG,
                        header[0], header[1], header[2], header[3], header[4]);
}

} // namespace

spv_result_t spvBinaryParse(spv_const_context context, void *user_data, const uint32_t *words,
                            size_t word_count, spv_parsed_header_fn_t parse_header,
                            spv_parsed_instruction_fn_t parse_instruction,
                            spv_diagnostic *diagnostic)
{
    return spvslim::in_context(context, diagnostic, [&] {
        spvslim::Call call(SPVSLIM_DISASSEMBLER);
        std::vector<spv_parsed_operand_t> operands;

        call.perform([&](const SpvslimOptions *options) {
            return spvslim_parse(options, nullptr, words, word_count * sizeof *words);
        });

        spv_result_t result = call.report(context->consumer, diagnostic);
        if (result == SPV_SUCCESS && parse_header)
            result = announce_header(call, words, user_data, parse_header);
        for (size_t i = 0; result == SPV_SUCCESS && parse_instruction; i++) {
            const SpvslimInstruction *inst = spvslim_result_instruction(call.result(), i);
            if (!inst)
                break;

            spv_ext_inst_type_t set = look_up(sets, inst->extended_set);
            operands.clear();
            for (uint16_t j = 0; j < inst->operand_count; j++)
                operands.push_back(convert(inst->operands[j], set));

            const spv_parsed_instruction_t parsed = {
                inst->words,   inst->word_count, inst->opcode,    set,
                inst->type_id, inst->result_id,  operands.data(), inst->operand_count};
            result = parse_instruction(user_data, &parsed);
        }
        return result;
    });
}

bool spvOperandIsConcrete(spv_operand_type_t type)
{
    return kind_of(type) != nullptr;
}

bool spvOperandIsConcreteMask(spv_operand_type_t type)
{
    return spvOperandIsConcrete(type) && kind_of(type)->is_mask;
}

const char *spvOpcodeString(uint32_t opcode)
{
    const char *name = spvslim_opcode_name(opcode);

    return name ? name + std::strlen("Op") : "unknown";
}
