/* Turns each pass token into flags. */
#include <algorithm>
#include <charconv>
#include <limits>
#include <map>

#include "opt/token.hpp"

namespace spvtools {

struct opt::DescriptorSetAndBinding {
    uint32_t set, binding;
};

using Token = Optimizer::PassToken;

Token::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Token::PassToken(PassToken &&) = default;
Token &Token::operator=(PassToken &&) = default;
Token::~PassToken() = default;

/* There is no such flag, so the run fails with its name. */
Token::PassToken(std::unique_ptr<opt::Pass> &&)
    : impl_(new Impl{{{"--pass-written-against-private-headers"}}})
{}

namespace {

Token token(spvslim::Step step)
{
    return std::make_unique<Token::Impl>(Token::Impl{std::move(step)});
}

Token flag(std::string text)
{
    return token({{std::move(text)}});
}

/* An empty list asks for nothing. */
Token flag_with_list(const std::string &name, const std::string &list)
{
    return list.empty() ? CreateNullPass() : flag(name + "=" + list);
}

/* Whatever the locale is. */
template <typename Number, typename... Format> std::string spell(Number number, Format... format)
{
    char digits[32];

    return {digits, std::to_chars(digits, std::end(digits), number, format...).ptr};
}

std::string spell_count(size_t count)
{
    return spell(std::min<size_t>(count, std::numeric_limits<uint32_t>::max()));
}

} // namespace

#define SPVSLIM_PASS(Name, text)                                                                   \
    Token Create##Name##Pass()                                                                     \
    {                                                                                              \
        return flag(text);                                                                         \
    }
#include "spirv-tools/passes.inc"

Token CreateNullPass()
{
    return token({});
}

Token CreatePropagateLineInfoPass()
{
    return CreateNullPass();
}

Token CreateRedundantLineInfoElimPass()
{
    return CreateNullPass();
}

Token CreateAggressiveDCEPass(bool preserve_interface)
{
    return CreateAggressiveDCEPass(preserve_interface, false);
}

Token CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs)
{
    const std::string adce = "--eliminate-dead-code-aggressive";

    if (remove_outputs && !preserve_interface)
        return token({{adce, "--remove-unused-interface-variables", adce}});
    return token({{adce}, preserve_interface});
}

Token CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string> &values)
{
    std::string list;

    for (const auto &[id, value] : std::map<uint32_t, std::string>(values.begin(), values.end()))
        list += spell(id) + ":" + value + " ";
    return flag_with_list("--set-spec-const-default-value", list);
}

Token CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>> &values)
{
    std::unordered_map<uint32_t, std::string> spelt;

    for (const auto &[id, words] : values)
        if (!words.empty())
            spelt[id] = "!" + spell(words[0] | (words.size() > 1 ? uint64_t{words[1]} << 32 : 0));
    return CreateSetSpecConstantDefaultValuePass(spelt);
}

Token CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t> *locations,
                                 std::unordered_set<uint32_t> *built_ins)
{
    return token({{"--live-inputs"}, false, {}, {locations, built_ins}});
}

Token CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t> *locations,
                                          std::unordered_set<uint32_t> *built_ins)
{
    return token({{}, false, {locations, built_ins}});
}

Token CreateScalarReplacementPass(uint32_t most_elements)
{
    return flag("--scalar-replacement=" + spell(most_elements));
}

Token CreateReduceLoadSizePass(double share)
{
    return flag("--reduce-load-size=" + spell(share, std::chars_format::fixed, 6));
}

Token CreateLoopUnrollPass(bool fully, int factor)
{
    if (fully)
        return flag("--loop-unroll");
    return factor > 1 ? flag("--loop-unroll-partial=" + spell(factor)) : CreateNullPass();
}

Token CreateLoopFissionPass(size_t registers)
{
    return flag("--loop-fission=" + spell_count(std::max<size_t>(registers, 1)));
}

Token CreateLoopFusionPass(size_t registers)
{
    return registers ? flag("--loop-fusion=" + spell_count(registers)) : CreateNullPass();
}

Token CreateStructPackingPass(const char *name, const char *rule)
{
    return flag("--struct-packing=" + std::string(name) + ":" + rule);
}

Token CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to)
{
    return flag("--switch-descriptorset=" + spell(from) + ":" + spell(to));
}

Token CreateModifyMaximalReconvergencePass(bool add)
{
    return flag(std::string("--modify-maximal-reconvergence=") + (add ? "add" : "remove"));
}

Token CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding> &bindings)
{
    std::string list;

    for (const auto &[set, binding] : bindings)
        list += (list.empty() ? "" : " ") + spell(set) + ":" + spell(binding);
    return flag_with_list("--convert-to-sampled-image", list);
}

} // namespace spvtools
