#include "spirv-tools/linker.hpp"

#include "core/call.hpp"

using spvslim::Call;

namespace spvtools {
namespace {

Call link(spv_target_env env, const std::vector<SpvslimInput> &inputs, const LinkerOptions &options,
          bool validates)
{
    const std::pair<bool, const char *> flags[] = {
        {options.GetCreateLibrary(), "--create-library"},
        {options.GetVerifyIds(), "--verify-ids"},
        {options.GetAllowPartialLinkage(), "--allow-partial-linkage"},
        {options.GetUseHighestVersion(), "--use-highest-version"},
        {options.GetAllowPtrTypeMismatch(), "--allow-pointer-mismatch"},
        {!options.GetFnVarTargetsCsv().empty(), "--fnvar-targets"},
        {!options.GetFnVarArchitecturesCsv().empty(), "--fnvar-architectures"},
        {options.GetHasFnVarCapabilities(), "--fnvar-capabilities"},
        {!validates, "--skip-validation"},
    };
    Call call(SPVSLIM_LINKER);

    call.set(env);
    for (const auto &[is_wanted, flag] : flags)
        if (is_wanted)
            call.set(flag);
    call.perform([&](const SpvslimOptions *own) {
        return spvslim_link(own, nullptr, inputs.data(), inputs.size());
    });
    return call;
}

bool blames_an_input(const Call &call)
{
    if (call.status() != SPVSLIM_REFUSED)
        return false;
    for (size_t i = 0; const auto *said = spvslim_result_diagnostic(call.result(), i); i++)
        if (said->severity == SPVSLIM_ERROR && said->input)
            return true;
    return false;
}

} // namespace

spv_result_t Link(const Context &context, const uint32_t *const *binaries, const size_t *sizes,
                  size_t count, std::vector<uint32_t> *linked, const LinkerOptions &options)
{
    return spvslim::in_context(context.CContext(), nullptr, [&] {
        std::vector<std::string> names = options.GetInFiles();
        std::vector<SpvslimInput> inputs;

        names.resize(count);
        for (size_t i = 0; i < count; i++) {
            if (names[i].empty())
                names[i] = "input " + std::to_string(i + 1);
            inputs.push_back({names[i].c_str(), binaries[i], sizes[i] * sizeof(uint32_t)});
        }

        /* This interface never promised to validate. A conflict between inputs simply recurs. */
        Call call = link(context.CContext()->env, inputs, options, true);
        if (blames_an_input(call))
            call = link(context.CContext()->env, inputs, options, false);
        *linked = call.binary();
        return call.report(context.CContext()->consumer);
    });
}

spv_result_t Link(const Context &context, const std::vector<std::vector<uint32_t>> &binaries,
                  std::vector<uint32_t> *linked, const LinkerOptions &options)
{
    std::vector<const uint32_t *> words;
    std::vector<size_t> sizes;

    for (const spvslim::Binary &binary : binaries) {
        words.push_back(binary.data());
        sizes.push_back(binary.size());
    }
    return Link(context, words.data(), sizes.data(), binaries.size(), linked, options);
}

} // namespace spvtools
