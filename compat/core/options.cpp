/* The options of the validator, each of which is a flag, and those of the optimizer. */
#include <iterator>

#include "core/call.hpp"

spv_validator_options spvValidatorOptionsCreate()
{
    return spvslim::create<spv_validator_options_t>();
}

void spvValidatorOptionsDestroy(spv_validator_options options)
{
    delete options;
}

void spvValidatorOptionsSetUniversalLimit(spv_validator_options options, spv_validator_limit which,
                                          uint32_t limit)
{
    static constexpr const char *flags[] = {
        "--max-struct-members",
        "--max-struct-depth",
        "--max-local-variables",
        "--max-global-variables",
        "--max-switch-branches",
        "--max-function-args",
        "--max-control-flow-nesting-depth",
        "--max-access-chain-indexes",
        "--max-id-bound",
    };

    if (static_cast<size_t>(which) < std::size(flags))
        spvslim::edit(options, [&] { options->flags[flags[which]] = "=" + std::to_string(limit); });
}

#define SWITCH(Name, flag)                                                                         \
    void spvValidatorOptionsSet##Name(spv_validator_options options, bool on)                      \
    {                                                                                              \
        spvslim::edit(options, [&] {                                                               \
            if (on)                                                                                \
                options->flags[flag] = "";                                                         \
            else                                                                                   \
                options->flags.erase(flag);                                                        \
        });                                                                                        \
    }

SWITCH(RelaxStoreStruct, "--relax-struct-store")
SWITCH(RelaxLogicalPointer, "--relax-logical-pointer")
SWITCH(BeforeHlslLegalization, "--before-hlsl-legalization")
SWITCH(RelaxBlockLayout, "--relax-block-layout")
SWITCH(UniformBufferStandardLayout, "--uniform-buffer-standard-layout")
SWITCH(ScalarBlockLayout, "--scalar-block-layout")
SWITCH(WorkgroupScalarBlockLayout, "--workgroup-scalar-block-layout")
SWITCH(SkipBlockLayout, "--skip-block-layout")
SWITCH(AllowLocalSizeId, "--allow-localsizeid")
SWITCH(AllowOffsetTextureOperand, "--allow-offset-texture-operand")
SWITCH(AllowVulkan32BitBitwise, "--allow-vulkan-32-bit-bitwise")

/* A device without descriptor heaps gives zeros. */
#define DESCRIPTOR_LAYOUT(Name, flag)                                                              \
    void spvValidatorOptionsSet##Name##DescriptorLayout(spv_validator_options options,             \
                                                        uint32_t size, uint32_t alignment)         \
    {                                                                                              \
        spvslim::edit(options, [&] {                                                               \
            if (size && alignment)                                                                 \
                options->flags[flag] =                                                             \
                    "=" + std::to_string(size) + ":" + std::to_string(alignment);                  \
            else                                                                                   \
                options->flags.erase(flag);                                                        \
        });                                                                                        \
    }

DESCRIPTOR_LAYOUT(Buffer, "--buffer-descriptor-layout")
DESCRIPTOR_LAYOUT(Image, "--image-descriptor-layout")
DESCRIPTOR_LAYOUT(Sampler, "--sampler-descriptor-layout")
DESCRIPTOR_LAYOUT(Tensor, "--tensor-descriptor-layout")

void spvValidatorOptionsSetFriendlyNames(spv_validator_options, bool) {}

spv_optimizer_options spvOptimizerOptionsCreate()
{
    return spvslim::create<spv_optimizer_options_t>();
}

void spvOptimizerOptionsDestroy(spv_optimizer_options options)
{
    delete options;
}

void spvOptimizerOptionsSetRunValidator(spv_optimizer_options options, bool on)
{
    spvslim::edit(options, [&] { options->runs_validator = on; });
}

void spvOptimizerOptionsSetValidatorOptions(spv_optimizer_options options,
                                            spv_validator_options rules)
{
    spvslim::edit(options, [&] {
        if (rules)
            options->rules = *rules;
        else
            options->is_incomplete = true;
    });
}

void spvOptimizerOptionsSetMaxIdBound(spv_optimizer_options options, uint32_t bound)
{
    spvslim::edit(options, [&] { options->id_bound = bound; });
}

void spvOptimizerOptionsSetPreserveBindings(spv_optimizer_options options, bool on)
{
    spvslim::edit(options, [&] { options->preserves_bindings = on; });
}

void spvOptimizerOptionsSetPreserveSpecConstants(spv_optimizer_options options, bool on)
{
    spvslim::edit(options, [&] { options->preserves_spec_constants = on; });
}
