/* Collects the steps that are registered, and runs them in as few calls as it can. */
#include <algorithm>

#include "core/call.hpp"
#include "opt/token.hpp"

using spvslim::Binary;
using spvslim::Call;
using spvslim::Step;

namespace spvtools {
namespace {

using Steps = std::vector<Step>;

/* A caller that turns the validator off does not say which rules its module is meant for. So the
 * strictest that the input obeys are the ones that the output is held to. */
enum class Rules { given, any_device, none };

void set_rules(Call &call, spv_target_env env, const spv_optimizer_options_t &options, Rules rules)
{
    call.set(env);
    call.set("--max-errors=1");
    call.set(options.rules);
    if (options.id_bound != kDefaultMaxIdBound)
        call.set("--max-id-bound=" + std::to_string(options.id_bound));
    if (rules == Rules::any_device)
        for (const char *flag : {"--skip-block-layout", "--allow-localsizeid",
                                 "--allow-offset-texture-operand", "--allow-vulkan-32-bit-bitwise"})
            call.set(flag);
}

void set_live_outputs(Call &call, const spvslim::LiveSets &sets)
{
    const Binary locations(sets.locations->begin(), sets.locations->end());
    const Binary built_ins(sets.built_ins->begin(), sets.built_ins->end());
    const SpvslimLiveSet live = {locations.data(), locations.size(), built_ins.data(),
                                 built_ins.size()};

    call.set([&](SpvslimOptions *own) { return spvslim_options_add_live_outputs(own, &live); });
}

void take_live_inputs(const Call &call, const spvslim::LiveSets &sets)
{
    const SpvslimLiveSet *live = spvslim_result_live_inputs(call.result());

    sets.locations->insert(live->locations, live->locations + live->location_count);
    sets.built_ins->insert(live->built_ins, live->built_ins + live->built_in_count);
}

} // namespace

struct Optimizer::Impl {
    spv_target_env env;
    MessageConsumer consumer = nullptr;
    Steps steps = {};
    std::ostream *listings = nullptr, *times = nullptr;
    bool validates_after_all = false;

    Call attempt(const Steps &some, const Binary &input, const spv_optimizer_options_t &options,
                 Rules rules) const;
    bool obeys(const Binary &input, const spv_optimizer_options_t &options, Rules rules) const;
    bool run(const Steps &some, Binary &module, const spv_optimizer_options_t &options) const;
};

Call Optimizer::Impl::attempt(const Steps &some, const Binary &input,
                              const spv_optimizer_options_t &options, Rules rules) const
{
    auto preserves_interface = [](const Step &step) { return step.preserves_interface; };
    const std::pair<bool, const char *> flags[] = {
        {rules == Rules::none, "--skip-validation"},
        {options.preserves_bindings, "--preserve-bindings"},
        {options.preserves_spec_constants, "--preserve-spec-constants"},
        {std::any_of(steps.begin(), steps.end(), preserves_interface), "--preserve-interface"},
        {listings != nullptr, "--print-all"},
        {times != nullptr, "--time-report"},
        {validates_after_all, "--validate-after-all"},
    };
    Call call(SPVSLIM_OPTIMIZER);

    set_rules(call, env, options, rules);
    for (const auto &[is_wanted, flag] : flags)
        if (is_wanted)
            call.set(flag);
    for (const Step &step : some) {
        for (const std::string &flag : step.flags)
            call.set(flag);
        if (step.live_outputs.locations)
            set_live_outputs(call, step.live_outputs);
    }
    call.run(input.data(), input.size());
    return call;
}

bool Optimizer::Impl::obeys(const Binary &input, const spv_optimizer_options_t &options,
                            Rules rules) const
{
    Call call(SPVSLIM_VALIDATOR);

    set_rules(call, env, options, rules);
    call.run(input.data(), input.size());
    return call.status() == SPVSLIM_OK;
}

bool Optimizer::Impl::run(const Steps &some, Binary &module,
                          const spv_optimizer_options_t &options) const
{
    Rules rules = Rules::given;
    Call call = attempt(some, module, options, rules);

    while (call.status() == SPVSLIM_REFUSED && !options.runs_validator && rules != Rules::none &&
           !obeys(module, options, rules)) {
        rules = rules == Rules::given ? Rules::any_device : Rules::none;
        call = attempt(some, module, options, rules);
    }
    if (std::ostream *out = listings ? listings : times; out && call.result())
        *out << call.text(SPVSLIM_OUTPUT_REPORT);
    if (call.report(consumer) != SPV_SUCCESS)
        return false;
    if (!some.empty() && some.back().live_inputs.locations)
        take_live_inputs(call, some.back().live_inputs);
    module = call.binary();
    return true;
}

bool Optimizer::Run(const uint32_t *binary, size_t word_count, Binary *optimized,
                    spv_optimizer_options options) const
{
    const spv_optimizer_options_t settings = options ? *options : spv_optimizer_options_t{};
    Binary module(binary, binary + word_count);
    Steps pending;

    if (settings.is_incomplete || settings.rules.is_incomplete)
        return false;

    /* Live inputs are those of a call's output, so a step that wants them ends its call. */
    for (const Step &step : impl_->steps) {
        if (!pending.empty() && pending.back().live_inputs.locations &&
            !impl_->run(std::exchange(pending, {}), module, settings))
            return false;
        pending.push_back(step);
    }
    if (!impl_->run(pending, module, settings))
        return false;
    impl_->steps.clear();
    *optimized = std::move(module);
    return true;
}

bool Optimizer::Run(const uint32_t *binary, size_t word_count, Binary *optimized,
                    const ValidatorOptions &rules, bool skip_validation) const
{
    OptimizerOptions options;

    options.set_validator_options(rules);
    options.set_run_validator(!skip_validation);
    return Run(binary, word_count, optimized, options);
}

bool Optimizer::Run(const uint32_t *binary, size_t word_count, Binary *optimized) const
{
    return Run(binary, word_count, optimized, OptimizerOptions());
}

Optimizer::Optimizer(spv_target_env env) : impl_(new Impl{env}) {}

Optimizer::~Optimizer() = default;

void Optimizer::SetTargetEnv(spv_target_env env)
{
    impl_->env = env;
}

void Optimizer::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->consumer = std::move(consumer);
}

const MessageConsumer &Optimizer::consumer() const
{
    return impl_->consumer;
}

Optimizer &Optimizer::SetPrintAll(std::ostream *out)
{
    impl_->listings = out;
    return *this;
}

Optimizer &Optimizer::SetTimeReport(std::ostream *out)
{
    impl_->times = out;
    return *this;
}

Optimizer &Optimizer::SetValidateAfterAll(bool on)
{
    impl_->validates_after_all = on;
    return *this;
}

Optimizer &Optimizer::RegisterPass(PassToken &&pass)
{
    impl_->steps.push_back(std::move(pass.impl_->step));
    return *this;
}

#define RECIPE(Name, flag)                                                                         \
    Optimizer &Optimizer::Register##Name##Passes(bool preserve_interface)                          \
    {                                                                                              \
        RegisterPassFromFlag(flag, preserve_interface);                                            \
        return *this;                                                                              \
    }                                                                                              \
    Optimizer &Optimizer::Register##Name##Passes()                                                 \
    {                                                                                              \
        return Register##Name##Passes(false);                                                      \
    }

RECIPE(Performance, "-O")
RECIPE(Size, "-Os")
RECIPE(Legalization, "--legalize-hlsl")

bool Optimizer::FlagHasValidForm(const std::string &flag) const
{
    if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.compare(0, 2, "--") == 0))
        return true;
    spvslim::report_error(consumer(), nullptr, {},
                          "'" + flag + "' is not -O or -Os, and does not start with two dashes");
    return false;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag, bool preserve_interface)
{
    Call trial(SPVSLIM_OPTIMIZER);

    trial.set(flag);
    if (!FlagHasValidForm(flag) || trial.report(consumer()) != SPV_SUCCESS)
        return false;
    impl_->steps.push_back({{flag}, preserve_interface});
    return true;
}

bool Optimizer::RegisterPassFromFlag(const std::string &flag)
{
    return RegisterPassFromFlag(flag, false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags,
                                        bool preserve_interface)
{
    return std::all_of(flags.begin(), flags.end(), [&](const std::string &flag) {
        return RegisterPassFromFlag(flag, preserve_interface);
    });
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string> &flags)
{
    return RegisterPassesFromFlags(flags, false);
}

std::vector<const char *> Optimizer::GetPassNames() const
{
    std::vector<const char *> names;

    for (const Step &step : impl_->steps) {
        for (const std::string &flag : step.flags)
            names.push_back(flag.c_str() + flag.find_first_not_of('-'));
        if (step.live_outputs.locations)
            names.push_back("eliminate-dead-output-stores");
    }
    return names;
}

} // namespace spvtools
