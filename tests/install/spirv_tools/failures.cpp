/* Calls the C interface with no context, and then with each allocation failing in turn. */
#include <cstdio>
#include <cstdlib>
#include <new>

#include <spirv-tools/libspirv.h>

static long allocations_left = -1;

void *operator new(size_t size)
{
    if (allocations_left-- == 0)
        throw std::bad_alloc();
    return std::malloc(size);
}

static const char source[] = "OpCapability Shader\n"
                             "OpCapability Linkage\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "%unused = OpTypeBool\n";

/* The size of the optimized module, or 0. Nothing is freed. */
static size_t optimize()
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_validator_options rules = spvValidatorOptionsCreate();
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spv_binary before = nullptr, after = nullptr;
    spv_text text = nullptr;

    spvValidatorOptionsSetScalarBlockLayout(rules, true);
    spvOptimizerOptionsSetValidatorOptions(options, rules);
    spvOptimizerRegisterPerformancePasses(optimizer);
    if (spvTextToBinary(context, source, sizeof source, &before, nullptr) ||
        spvValidateBinary(context, before->code, before->wordCount, nullptr) ||
        spvBinaryToText(context, before->code, before->wordCount, 0, &text, nullptr) ||
        spvOptimizerRun(optimizer, before->code, before->wordCount, &after, options))
        return 0;
    return after->wordCount;
}

int main()
{
    const uint32_t header[] = {0x07230203, 0x10000, 0, 1, 0};
    spv_context none = spvContextCreate(SPV_ENV_MAX);
    spv_binary binary = nullptr;

    std::printf("%d %d %d %d\n", spvTextToBinary(none, source, sizeof source, &binary, nullptr),
                spvBinaryToText(none, header, 5, 0, nullptr, nullptr),
                spvValidateBinary(none, header, 5, nullptr),
                spvBinaryParse(none, nullptr, header, 5, nullptr, nullptr, nullptr));
    for (long failing = 0; allocations_left < 0; failing++) {
        allocations_left = failing;
        std::printf("%zu\n", optimize());
    }
}
