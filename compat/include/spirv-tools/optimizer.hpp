/* The optimizer of SPIRV-Tools 2026.4, as spvslim provides it in libSPIRV-Tools-opt. Each pass is a
 * flag of spvslim, whose --help and docs/passes.md explain it. */
#ifndef INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_
#define INCLUDE_SPIRV_TOOLS_OPTIMIZER_HPP_

#include <memory>
#include <ostream>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "libspirv.hpp"

namespace spvtools {

namespace opt {
class Pass;
struct DescriptorSetAndBinding; /* two uint32_t, in that order */
} // namespace opt

class Optimizer {
public:
    struct PassToken {
        struct Impl;

        PassToken(std::unique_ptr<Impl> impl);

        /* Such a pass is built on SPIRV-Tools' private classes, so a run with it fails. */
        PassToken(std::unique_ptr<opt::Pass> &&pass);

        PassToken(PassToken &&other);
        PassToken &operator=(PassToken &&other);
        PassToken(const PassToken &) = delete;
        PassToken &operator=(const PassToken &) = delete;
        ~PassToken();

        std::unique_ptr<Impl> impl_;
    };

    explicit Optimizer(spv_target_env env);
    Optimizer(const Optimizer &) = delete;
    Optimizer &operator=(const Optimizer &) = delete;
    ~Optimizer();

    void SetTargetEnv(spv_target_env env);
    void SetMessageConsumer(MessageConsumer consumer);
    const MessageConsumer &consumer() const;

    /* --print-all, --time-report and --validate-after-all. A null stream turns its report off. */
    Optimizer &SetPrintAll(std::ostream *out);
    Optimizer &SetTimeReport(std::ostream *out);
    Optimizer &SetValidateAfterAll(bool on);

    /* Passes run in the order that they are registered. If any is to preserve the interface, then
     * all do. The three recipes are -O, -Os and --legalize-hlsl. */
    Optimizer &RegisterPass(PassToken &&pass);
    Optimizer &RegisterPerformancePasses();
    Optimizer &RegisterPerformancePasses(bool preserve_interface);
    Optimizer &RegisterSizePasses();
    Optimizer &RegisterSizePasses(bool preserve_interface);
    Optimizer &RegisterLegalizationPasses();
    Optimizer &RegisterLegalizationPasses(bool preserve_interface);

    /* These take spvslim's own flags too, such as --ship and --verify. They stop at one that is
     * wrong, tell the consumer, and return false. */
    bool RegisterPassFromFlag(const std::string &flag);
    bool RegisterPassFromFlag(const std::string &flag, bool preserve_interface);
    bool RegisterPassesFromFlags(const std::vector<std::string> &flags);
    bool RegisterPassesFromFlags(const std::vector<std::string> &flags, bool preserve_interface);

    /* Whether it is -O or -Os, or starts with two dashes. */
    bool FlagHasValidForm(const std::string &flag) const;

    /* The flags without their dashes. They last until the next registration or run. */
    std::vector<const char *> GetPassNames() const;

    /* `optimized` may be the vector that holds the input, and a failure leaves it as it was. A run
     * that succeeds uses the passes up. */
    bool Run(const uint32_t *binary, size_t word_count, std::vector<uint32_t> *optimized) const;
    bool Run(const uint32_t *binary, size_t word_count, std::vector<uint32_t> *optimized,
             const ValidatorOptions &rules, bool skip_validation) const;
    bool Run(const uint32_t *binary, size_t word_count, std::vector<uint32_t> *optimized,
             spv_optimizer_options options) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

#define SPVSLIM_PASS(Name, flag) Optimizer::PassToken Create##Name##Pass();
#include "passes.inc"
#undef SPVSLIM_PASS

/* These do nothing. Every pass keeps lines and scopes right by itself. */
Optimizer::PassToken CreateNullPass();
Optimizer::PassToken CreatePropagateLineInfoPass();
Optimizer::PassToken CreateRedundantLineInfoElimPass();

/* With `remove_outputs`, outputs that are never written also leave the interface. */
Optimizer::PassToken CreateAggressiveDCEPass(bool preserve_interface);
Optimizer::PassToken CreateAggressiveDCEPass(bool preserve_interface, bool remove_outputs);

/* By SpecId: a value as text, or its bits with the low word first. */
Optimizer::PassToken
CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string> &values);
Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>> &values);

/* The first adds to the sets what a stage reads. Given those, the second removes the other stores
 * to outputs from the stage before it. The sets must last until the run. */
Optimizer::PassToken CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t> *locations,
                                                std::unordered_set<uint32_t> *built_ins);
Optimizer::PassToken CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t> *locations,
                                                         std::unordered_set<uint32_t> *built_ins);

/* The arguments of these are those of their flags. */
Optimizer::PassToken CreateScalarReplacementPass(uint32_t most_elements = 0);
Optimizer::PassToken CreateReduceLoadSizePass(double share = 0.9);
Optimizer::PassToken CreateLoopUnrollPass(bool fully, int factor = 0);
Optimizer::PassToken CreateLoopFissionPass(size_t registers);
Optimizer::PassToken CreateLoopFusionPass(size_t registers);
Optimizer::PassToken CreateStructPackingPass(const char *name, const char *rule);
Optimizer::PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to);
Optimizer::PassToken CreateModifyMaximalReconvergencePass(bool add);
Optimizer::PassToken
CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding> &bindings);

} // namespace spvtools

#endif
