/* The C++ interface of SPIRV-Tools 2026.4, as spvslim provides it. libspirv.h explains what these
 * classes wrap. Their data members are part of the binary interface. */
#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_
#define INCLUDE_SPIRV_TOOLS_LIBSPIRV_HPP_

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libspirv.h"

namespace spvtools {

using MessageConsumer = std::function<void(spv_message_level_t level, const char *source,
                                           const spv_position_t &position, const char *message)>;
using HeaderParser = std::function<spv_result_t(spv_endianness_t, const spv_parsed_header_t &)>;
using InstructionParser = std::function<spv_result_t(const spv_parsed_instruction_t &)>;

class Context {
public:
    explicit Context(spv_target_env env);
    Context(Context &&other);
    Context &operator=(Context &&other);
    Context(const Context &) = delete;
    Context &operator=(const Context &) = delete;
    ~Context();

    /* It hears of each call that is given no spv_diagnostic to fill. */
    void SetMessageConsumer(MessageConsumer consumer);

    spv_context &CContext();
    const spv_context &CContext() const;

private:
    spv_context context_;
};

class ValidatorOptions {
public:
    ValidatorOptions() : options_(spvValidatorOptionsCreate()) {}
    ~ValidatorOptions() { spvValidatorOptionsDestroy(options_); }
    operator spv_validator_options() const { return options_; }

    void SetUniversalLimit(spv_validator_limit which, uint32_t limit)
    {
        spvValidatorOptionsSetUniversalLimit(options_, which, limit);
    }
    void SetRelaxStructStore(bool on) { spvValidatorOptionsSetRelaxStoreStruct(options_, on); }
    void SetRelaxLogicalPointer(bool on)
    {
        spvValidatorOptionsSetRelaxLogicalPointer(options_, on);
    }
    void SetBeforeHlslLegalization(bool on)
    {
        spvValidatorOptionsSetBeforeHlslLegalization(options_, on);
    }
    void SetRelaxBlockLayout(bool on) { spvValidatorOptionsSetRelaxBlockLayout(options_, on); }
    void SetUniformBufferStandardLayout(bool on)
    {
        spvValidatorOptionsSetUniformBufferStandardLayout(options_, on);
    }
    void SetScalarBlockLayout(bool on) { spvValidatorOptionsSetScalarBlockLayout(options_, on); }
    void SetWorkgroupScalarBlockLayout(bool on)
    {
        spvValidatorOptionsSetWorkgroupScalarBlockLayout(options_, on);
    }
    void SetSkipBlockLayout(bool on) { spvValidatorOptionsSetSkipBlockLayout(options_, on); }
    void SetAllowLocalSizeId(bool on) { spvValidatorOptionsSetAllowLocalSizeId(options_, on); }
    void SetAllowOffsetTextureOperand(bool on)
    {
        spvValidatorOptionsSetAllowOffsetTextureOperand(options_, on);
    }
    void SetAllowVulkan32BitBitwise(bool on)
    {
        spvValidatorOptionsSetAllowVulkan32BitBitwise(options_, on);
    }
    void SetFriendlyNames(bool on) { spvValidatorOptionsSetFriendlyNames(options_, on); }
    void SetBufferDescriptorLayout(uint32_t size, uint32_t alignment)
    {
        spvValidatorOptionsSetBufferDescriptorLayout(options_, size, alignment);
    }
    void SetImageDescriptorLayout(uint32_t size, uint32_t alignment)
    {
        spvValidatorOptionsSetImageDescriptorLayout(options_, size, alignment);
    }
    void SetSamplerDescriptorLayout(uint32_t size, uint32_t alignment)
    {
        spvValidatorOptionsSetSamplerDescriptorLayout(options_, size, alignment);
    }
    void SetTensorDescriptorLayout(uint32_t size, uint32_t alignment)
    {
        spvValidatorOptionsSetTensorDescriptorLayout(options_, size, alignment);
    }

private:
    spv_validator_options options_;
};

class OptimizerOptions {
public:
    OptimizerOptions() : options_(spvOptimizerOptionsCreate()) {}
    ~OptimizerOptions() { spvOptimizerOptionsDestroy(options_); }
    operator spv_optimizer_options() const { return options_; }

    void set_run_validator(bool on) { spvOptimizerOptionsSetRunValidator(options_, on); }
    void set_validator_options(const ValidatorOptions &rules)
    {
        spvOptimizerOptionsSetValidatorOptions(options_, rules);
    }
    void set_max_id_bound(uint32_t bound) { spvOptimizerOptionsSetMaxIdBound(options_, bound); }
    void set_preserve_bindings(bool on) { spvOptimizerOptionsSetPreserveBindings(options_, on); }
    void set_preserve_spec_constants(bool on)
    {
        spvOptimizerOptionsSetPreserveSpecConstants(options_, on);
    }

private:
    spv_optimizer_options options_;
};

/* Each method returns whether it succeeded, and tells the consumer if not. A failure leaves the
 * output as it was. The sizes of binaries are in words. */
class SpirvTools {
public:
    enum {
        kDefaultAssembleOption = SPV_TEXT_TO_BINARY_OPTION_NONE,
        kDefaultDisassembleOption =
            SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
    };

    explicit SpirvTools(spv_target_env env);
    SpirvTools(const SpirvTools &) = delete;
    SpirvTools &operator=(const SpirvTools &) = delete;
    ~SpirvTools();

    /* Whether there is such an environment. */
    bool IsValid() const;

    void SetMessageConsumer(MessageConsumer consumer);

    bool Assemble(const std::string &text, std::vector<uint32_t> *binary,
                  uint32_t options = kDefaultAssembleOption) const;
    bool Assemble(const char *text, size_t length, std::vector<uint32_t> *binary,
                  uint32_t options = kDefaultAssembleOption) const;

    bool Disassemble(const std::vector<uint32_t> &binary, std::string *text,
                     uint32_t options = kDefaultDisassembleOption) const;
    bool Disassemble(const uint32_t *binary, size_t size, std::string *text,
                     uint32_t options = kDefaultDisassembleOption) const;

    bool Parse(const std::vector<uint32_t> &binary, const HeaderParser &parse_header,
               const InstructionParser &parse_instruction, spv_diagnostic *diagnostic = nullptr);

    bool Validate(const std::vector<uint32_t> &binary) const;
    bool Validate(const uint32_t *binary, size_t size) const;
    bool Validate(const uint32_t *binary, size_t size, spv_validator_options options) const;

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace spvtools

#endif
