/* A client of SPIRV-Tools, which prints what it finds. It is built with either set of headers and
 * run on either set of libraries, and must always print the same.
 *
 *     client layouts | calls | tokens | own
 *     client parse FILE...
 *
 * test_spirv_tools.py writes layouts.inc and tokens.inc from the real headers. */
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

using namespace spvtools;
using Binary = std::vector<uint32_t>;

struct opt::DescriptorSetAndBinding {
    uint32_t set, binding;
};

#define SHOW(expression) std::printf("%s: %lld\n", #expression, static_cast<long long>(expression))

namespace {

const char vertex[] = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %read %unread
OpName %unread "unread"
OpName %Block "Block"
OpDecorate %read Location 0
OpDecorate %unread Location 1
OpDecorate %gain SpecId 3
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpDecorate %block DescriptorSet 0
OpDecorate %block Binding 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%gain = OpSpecConstant %float 1
%output = OpTypePointer Output %float
%read = OpVariable %output Output
%unread = OpVariable %output Output
%Block = OpTypeStruct %float
%uniform = OpTypePointer Uniform %Block
%block = OpVariable %uniform Uniform
%main = OpFunction %void None %action
%top = OpLabel
%unused = OpFNegate %float %gain
OpStore %read %gain
OpStore %unread %gain
OpReturn
OpFunctionEnd)";

const char fragment[] = R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %main "main" %read %unread %color
OpExecutionMode %main OriginUpperLeft
OpDecorate %read Location 0
OpDecorate %unread Location 1
OpDecorate %color Location 0
%void = OpTypeVoid
%action = OpTypeFunction %void
%float = OpTypeFloat 32
%input = OpTypePointer Input %float
%output = OpTypePointer Output %float
%read = OpVariable %input Input
%unread = OpVariable %input Input
%color = OpVariable %output Output
%main = OpFunction %void None %action
%top = OpLabel
%value = OpLoad %float %read
OpStore %color %value
OpReturn
OpFunctionEnd)";

const spv_target_env vulkan = SPV_ENV_VULKAN_1_1;
int errors;

void count_errors(spv_message_level_t level, const char *, const spv_position_t &, const char *)
{
    errors += level <= SPV_MSG_ERROR;
}

bool was_told()
{
    return std::exchange(errors, 0) > 0;
}

Binary assemble(std::string text, const std::string &old = "", const std::string &edit = "")
{
    Binary binary;

    SpirvTools(vulkan).Assemble(text.replace(text.find(old), old.size(), edit), &binary);
    return binary;
}

int count(const Binary &binary, const char *wanted)
{
    std::string text;
    int found = 0;

    SpirvTools(vulkan).Disassemble(binary, &text);
    for (size_t at = 0; (at = text.find(wanted, at)) != std::string::npos; at++)
        found++;
    return found;
}

void show_layouts()
{
#define TYPE(name) SHOW(sizeof(name)), SHOW(alignof(name))
#define FIELD(type, name) SHOW(offsetof(type, name)), SHOW(sizeof(type::name))
#include "layouts.inc"
    SHOW(kDefaultMaxIdBound);
    SHOW(SpirvTools::kDefaultAssembleOption), SHOW(SpirvTools::kDefaultDisassembleOption);
}

void show_environments()
{
    spv_target_env env = SPV_ENV_MAX;

    for (int i = 0; i < SPV_ENV_MAX; i++) {
        Binary header;
        if (i != SPV_ENV_WEBGPU_0 && SpirvTools(spv_target_env(i)).Assemble("", &header))
            SHOW(header[1]);
    }
    for (const char *name : {"vulkan1.1spv1.4", "opencl2.1embedded", "spv1.5", "opengl4.5", "x"})
        SHOW(spvParseTargetEnv(name, &env)), SHOW(env);
    for (uint32_t api = 0; api < 6; api++)
        for (uint32_t version = 0; version < 8; version++)
            SHOW(spvParseVulkanEnv(1 << 22 | api << 12, 1 << 16 | version << 8, &env) ? env : -1);
    SHOW(SpirvTools(SPV_ENV_MAX).IsValid());
}

void show_text_calls()
{
    Context context(vulkan);
    spv_binary binary = nullptr;
    spv_diagnostic diagnostic = nullptr;
    const char wrong[] = "OpCapability Shader\n  OpNonsense";
    Binary module = assemble(vertex);

    SHOW(spvTextToBinary(context.CContext(), wrong, sizeof wrong, &binary, &diagnostic) < 0);
    SHOW(diagnostic->isTextSource), SHOW(diagnostic->position.line);
    SHOW(diagnostic->position.column), SHOW(diagnostic->position.index);
    spvDiagnosticDestroy(diagnostic);

    SpirvTools tools(vulkan);
    tools.Assemble("%9 = OpTypeVoid", &module, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);
    SHOW(module.back());
    module = assemble(vertex);
    for (int bit : {0, 1, 3, 4, 6, 7, 8}) {
        std::string text;
        tools.Disassemble(module, &text, SPV_BIT(bit) | SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
        std::puts(text.c_str());
    }
    std::puts(spvOpcodeString(61));
    for (int type = 0; type < SPV_OPERAND_TYPE_NUM_OPERAND_TYPES; type++)
        std::printf("type %d: %d %d\n", type, spvOperandIsConcrete(spv_operand_type_t(type)),
                    spvOperandIsConcreteMask(spv_operand_type_t(type)));
}

void show_validation()
{
    Context context(vulkan);
    SpirvTools tools(vulkan);
    ValidatorOptions rules;
    spv_diagnostic diagnostic = nullptr;
    Binary unbound = assemble(vertex, "OpDecorate %block Binding 0");
    Binary odd = assemble(vertex, "Offset 0", "Offset 2");

    tools.SetMessageConsumer(count_errors);
    SHOW(tools.Validate(assemble(vertex))), SHOW(was_told());
    SHOW(tools.Validate(odd)), SHOW(was_told());
    for (bool skips : {true, false}) {
        rules.SetSkipBlockLayout(skips);
        SHOW(tools.Validate(odd.data(), odd.size(), rules)), SHOW(was_told());
    }
    rules.SetSkipBlockLayout(true);
    rules.SetUniversalLimit(spv_validator_limit_max_global_variables, 2);
    SHOW(tools.Validate(odd.data(), odd.size(), rules)), SHOW(was_told());
    SHOW(spvValidateBinary(context.CContext(), unbound.data(), unbound.size(), &diagnostic) < 0);
    std::printf("%.*s\n", int(std::strcspn(diagnostic->error, " ")), diagnostic->error);
    spvDiagnosticDestroy(diagnostic);
}

bool run(Optimizer &optimizer, Binary &module, spv_optimizer_options options)
{
    optimizer.SetMessageConsumer(count_errors);
    return optimizer.Run(module.data(), module.size(), &module, options);
}

Binary after(Optimizer::PassToken token, Binary module, bool preserves_bindings = false)
{
    Optimizer optimizer(vulkan);
    OptimizerOptions options;

    options.set_preserve_bindings(preserves_bindings);
    return run(optimizer.RegisterPass(std::move(token)), module, options) ? module : Binary();
}

void show_optimizing()
{
    const Binary good = assemble(vertex);
    Binary module = good;
    Optimizer optimizer(vulkan);
    OptimizerOptions options;

    optimizer.SetMessageConsumer(count_errors);
    SHOW(optimizer.RegisterPassFromFlag("--nonsense")), SHOW(was_told());
    SHOW(optimizer.FlagHasValidForm("-x")), SHOW(was_told());
    SHOW(optimizer.RegisterPassesFromFlags({"--strip-debug", "--compact-ids"}));
    for (const char *name : optimizer.GetPassNames())
        std::puts(name);
    SHOW(run(optimizer, module, options)), SHOW(count(module, "OpName"));
    SHOW(optimizer.GetPassNames().size());

    for (Binary invalid : {assemble(vertex, "Offset 0", "Offset 2"),
                           assemble(vertex, "OpDecorate %block Binding 0")}) {
        for (bool validates : {true, false}) {
            Optimizer fresh(vulkan);
            options.set_run_validator(validates);
            SHOW(run(fresh.RegisterPerformancePasses(), invalid, options)), SHOW(was_told());
            SHOW(count(invalid, "OpFNegate"));
        }
    }
    for (bool preserves : {false, true}) {
        SHOW(count(after(CreateAggressiveDCEPass(), good, preserves), "Binding"));
        SHOW(count(after(CreateAggressiveDCEPass(preserves), assemble(fragment)), "OpVariable"));
    }

    using Bits = std::unordered_map<uint32_t, Binary>;
    using Texts = std::unordered_map<uint32_t, std::string>;
    const Bits bits = {{3, {0x40200000}}, {9, {1}}};
    SHOW(count(after(CreateSetSpecConstantDefaultValuePass(bits), good), "2.5"));
    SHOW(count(after(CreateSetSpecConstantDefaultValuePass(Texts{{3, "7.5"}}), good), "7.5"));
    SHOW(count(after(CreateSwitchDescriptorSetPass(0, 4), good), "DescriptorSet 4"));
}

void show_stages()
{
    std::unordered_set<uint32_t> locations, built_ins;
    Binary reader = assemble(fragment), writer = assemble(vertex);
    Optimizer first(vulkan), second(vulkan);

    first.RegisterPass(CreateAnalyzeLiveInputPass(&locations, &built_ins));
    second.RegisterPass(CreateEliminateDeadOutputStoresPass(&locations, &built_ins))
        .RegisterPass(CreateAggressiveDCEPass(false, true));
    SHOW(run(first.RegisterPass(CreateCompactIdsPass()), reader, OptimizerOptions()));
    SHOW(locations.size()), SHOW(locations.count(0));
    SHOW(run(second, writer, OptimizerOptions()));
    SHOW(count(writer, "OpStore")), SHOW(count(writer, "Location"));
}

Binary with_symbol(const std::string &linkage, const std::string &more = "")
{
    return assemble("OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n"
                    "OpDecorate %v LinkageAttributes \"v\" " +
                    linkage +
                    "\n%f = OpTypeFloat 32 %p = OpTypePointer Private %f\n"
                    "%v = OpVariable %p Private\n" +
                    more);
}

void show_linking()
{
    Context context(SPV_ENV_UNIVERSAL_1_6);
    LinkerOptions options;
    Binary linked, old = with_symbol("Export");

    context.SetMessageConsumer(count_errors);
    options.SetCreateLibrary(true);
    SHOW(Link(context, {with_symbol("Import"), with_symbol("Export")}, &linked, options));
    SHOW(count(linked, "OpVariable")), SHOW(count(linked, "Export"));
    SHOW(Link(context, {with_symbol("Import")}, &linked, options)), SHOW(was_told());
    options.SetAllowPartialLinkage(true);
    SHOW(Link(context, {with_symbol("Import", "%bad = OpTypeVector %f 7")}, &linked, options));
    old[1] = 0x10000;
    SHOW(Link(context, {with_symbol("Import"), old}, &linked, options) < 0), SHOW(was_told());
    options.SetUseHighestVersion(true);
    SHOW(Link(context, {with_symbol("Import"), old}, &linked, options)), SHOW(linked[1]);
}

void show_c_optimizer()
{
    const Binary module = assemble(vertex);
    const char *flags[] = {"--strip-debug"};
    spv_optimizer_t *optimizer = spvOptimizerCreate(vulkan);
    spv_binary result = nullptr;

    spvOptimizerRegisterSizePasses(optimizer);
    SHOW(spvOptimizerRegisterPassesFromFlags(optimizer, flags, 1));
    SHOW(spvOptimizerRun(optimizer, module.data(), module.size(), &result, OptimizerOptions()));
    SHOW(count(Binary(result->code, result->code + result->wordCount), "OpName"));
    spvBinaryDestroy(result);
    SHOW(spvOptimizerRun(optimizer, module.data(), 3, &result, OptimizerOptions()));
    spvOptimizerDestroy(optimizer);
}

void show_tokens()
{
#define TOKEN(call) std::printf("%s: %d\n", #call, !after(call, assemble(vertex)).empty())
#include "tokens.inc"
    TOKEN(CreateLoopUnrollPass(true));
    TOKEN(CreateLoopUnrollPass(false, 2));
    TOKEN(CreateLoopFissionPass(8));
    TOKEN(CreateLoopFusionPass(8));
    TOKEN(CreateScalarReplacementPass(4));
    TOKEN(CreateReduceLoadSizePass(0.5));
    TOKEN(CreateStructPackingPass("Block", "std140"));
    TOKEN(CreateModifyMaximalReconvergencePass(true));
    TOKEN(CreateConvertToSampledImagePass({{1, 2}, {1, 3}}));
}

/* What only spvslim promises. */
void show_own_promises()
{
    Binary module = assemble(vertex, "%output =",
                             "%uint = OpTypeInt 32 0 %size = OpSpecConstant %uint 0\n"
                             "%array = OpTypeArray %float %size %output =");
    Optimizer optimizer(vulkan);
    OptimizerOptions options;
    std::ostringstream listing;

    options.set_run_validator(false);
    optimizer.SetPrintAll(&listing).RegisterPass(CreateFreezeSpecConstantValuePass());
    SHOW(SpirvTools(vulkan).Validate(module));
    SHOW(run(optimizer, module, options)), SHOW(was_told());
    SHOW(listing.str().find("OpTypeArray") != std::string::npos);
}

void show_parse(const char *path)
{
    std::ifstream file(path, std::ios::binary);
    Binary module;

    for (uint32_t word; file.read(reinterpret_cast<char *>(&word), sizeof word);)
        module.push_back(word);

    auto on_header = [](spv_endianness_t endianness, const spv_parsed_header_t &header) {
        std::printf("header %d %x %x %u\n", endianness, header.version, header.generator,
                    header.bound);
        return SPV_SUCCESS;
    };
    auto on_instruction = [](const spv_parsed_instruction_t &inst) {
        std::printf("%s %x set %d type %u id %u:", spvOpcodeString(inst.opcode),
                    inst.words[inst.num_words - 1], inst.ext_inst_type, inst.type_id,
                    inst.result_id);
        for (const auto *each = inst.operands; each < inst.operands + inst.num_operands; each++)
            std::printf(" %d@%d+%d/%d.%u.%d", each->type, each->offset, each->num_words,
                        each->number_kind, each->number_bit_width,
                        each->number_kind == SPV_NUMBER_FLOATING ? each->fp_encoding : 0);
        std::puts("");
        return SPV_SUCCESS;
    };
    SHOW(SpirvTools(SPV_ENV_UNIVERSAL_1_6).Parse(module, on_header, on_instruction));
}

} // namespace

int main(int argc, char **argv)
{
    const std::string job = argc > 1 ? argv[1] : "";

    if (job == "layouts")
        show_layouts();
    if (job == "calls")
        for (auto show : {show_environments, show_text_calls, show_validation, show_optimizing,
                          show_stages, show_linking, show_c_optimizer})
            show();
    if (job == "tokens")
        show_tokens();
    if (job == "own")
        show_own_promises();
    for (int i = 2; job == "parse" && i < argc; i++)
        show_parse(argv[i]);
}
