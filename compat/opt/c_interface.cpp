/* The optimizer for C, in terms of the class. */
#include "core/call.hpp"
#include "spirv-tools/optimizer.hpp"

struct spv_optimizer_t : spvtools::Optimizer {
    using Optimizer::Optimizer;

    bool is_incomplete = false; /* see spvslim::edit */
};

spv_optimizer_t *spvOptimizerCreate(spv_target_env env)
{
    return spvslim::create<spv_optimizer_t>(env);
}

void spvOptimizerDestroy(spv_optimizer_t *optimizer)
{
    delete optimizer;
}

void spvOptimizerSetMessageConsumer(spv_optimizer_t *optimizer, spv_message_consumer consumer)
{
    spvslim::edit(optimizer, [&] {
        optimizer->SetMessageConsumer([consumer](spv_message_level_t level, const char *source,
                                                 const spv_position_t &position,
                                                 const char *message) {
            if (consumer)
                consumer(level, source, &position, message);
        });
    });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t *optimizer)
{
    spvslim::edit(optimizer, [&] { optimizer->RegisterLegalizationPasses(); });
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t *optimizer)
{
    spvslim::edit(optimizer, [&] { optimizer->RegisterPerformancePasses(); });
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t *optimizer)
{
    spvslim::edit(optimizer, [&] { optimizer->RegisterSizePasses(); });
}

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t *optimizer, const char *flag)
{
    return optimizer && spvslim::unless_out_of_memory(
                            false, [&] { return optimizer->RegisterPassFromFlag(flag); });
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t *optimizer, const char **flags,
                                         size_t flag_count)
{
    return optimizer && spvslim::unless_out_of_memory(false, [&] {
               return optimizer->RegisterPassesFromFlags(
                   std::vector<std::string>(flags, flags + flag_count));
           });
}

bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t *optimizer,
                                                                    const char **flags,
                                                                    size_t flag_count)
{
    return optimizer && spvslim::unless_out_of_memory(false, [&] {
               return optimizer->RegisterPassesFromFlags(
                   std::vector<std::string>(flags, flags + flag_count), true);
           });
}

spv_result_t spvOptimizerRun(spv_optimizer_t *optimizer, const uint32_t *binary, size_t word_count,
                             spv_binary *optimized, spv_optimizer_options options)
{
    return spvslim::unless_out_of_memory(SPV_ERROR_OUT_OF_MEMORY, [&] {
        spvslim::Binary words;

        if (!optimizer || optimizer->is_incomplete)
            return SPV_ERROR_OUT_OF_MEMORY;
        if (!optimizer->Run(binary, word_count, &words, options))
            return SPV_ERROR_INTERNAL;
        *optimized = spvslim::new_binary(words);
        return SPV_SUCCESS;
    });
}
