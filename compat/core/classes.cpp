/* The classes of libspirv.hpp, in terms of the C interface. */
#include <utility>

#include "core/call.hpp"

namespace spvtools {

Context::Context(spv_target_env env) : context_(spvContextCreate(env)) {}

Context::Context(Context &&other) : context_(std::exchange(other.context_, nullptr)) {}

Context &Context::operator=(Context &&other)
{
    std::swap(context_, other.context_);
    return *this;
}

Context::~Context()
{
    spvContextDestroy(context_);
}

void Context::SetMessageConsumer(MessageConsumer consumer)
{
    if (context_)
        context_->consumer = std::move(consumer);
}

spv_context &Context::CContext()
{
    return context_;
}

const spv_context &Context::CContext() const
{
    return context_;
}

struct SpirvTools::Impl : Context {
    using Context::Context;
};

SpirvTools::SpirvTools(spv_target_env env) : impl_(std::make_unique<Impl>(env)) {}

SpirvTools::~SpirvTools() = default;

bool SpirvTools::IsValid() const
{
    return impl_->CContext() != nullptr;
}

void SpirvTools::SetMessageConsumer(MessageConsumer consumer)
{
    impl_->SetMessageConsumer(std::move(consumer));
}

bool SpirvTools::Assemble(const std::string &text, std::vector<uint32_t> *binary,
                          uint32_t options) const
{
    return Assemble(text.data(), text.size(), binary, options);
}

bool SpirvTools::Assemble(const char *text, size_t length, std::vector<uint32_t> *binary,
                          uint32_t options) const
{
    spv_binary made = nullptr;
    spv_result_t result =
        spvTextToBinaryWithOptions(impl_->CContext(), text, length, options, &made, nullptr);

    if (made)
        binary->assign(made->code, made->code + made->wordCount);
    spvBinaryDestroy(made);
    return result == SPV_SUCCESS;
}

bool SpirvTools::Disassemble(const std::vector<uint32_t> &binary, std::string *text,
                             uint32_t options) const
{
    return Disassemble(binary.data(), binary.size(), text, options);
}

bool SpirvTools::Disassemble(const uint32_t *binary, size_t size, std::string *text,
                             uint32_t options) const
{
    spv_text made = nullptr;
    spv_result_t result = spvBinaryToText(impl_->CContext(), binary, size, options, &made, nullptr);

    if (made)
        text->assign(made->str, made->length);
    spvTextDestroy(made);
    return result == SPV_SUCCESS;
}

bool SpirvTools::Parse(const std::vector<uint32_t> &binary, const HeaderParser &parse_header,
                       const InstructionParser &parse_instruction, spv_diagnostic *diagnostic)
{
    struct Parsers {
        const HeaderParser &header;
        const InstructionParser &instruction;
    } parsers = {parse_header, parse_instruction};

    auto on_header = [](void *user, spv_endianness_t endianness, uint32_t magic, uint32_t version,
                        uint32_t generator, uint32_t bound, uint32_t reserved) {
        return static_cast<Parsers *>(user)->header(endianness,
                                                    {magic, version, generator, bound, reserved});
    };
    auto on_instruction = [](void *user, const spv_parsed_instruction_t *instruction) {
        return static_cast<Parsers *>(user)->instruction(*instruction);
    };
    return spvBinaryParse(impl_->CContext(), &parsers, binary.data(), binary.size(),
                          parse_header ? +on_header : nullptr,
                          parse_instruction ? +on_instruction : nullptr, diagnostic) == SPV_SUCCESS;
}

bool SpirvTools::Validate(const std::vector<uint32_t> &binary) const
{
    return Validate(binary.data(), binary.size());
}

bool SpirvTools::Validate(const uint32_t *binary, size_t size) const
{
    return Validate(binary, size, nullptr);
}

bool SpirvTools::Validate(const uint32_t *binary, size_t size, spv_validator_options options) const
{
    spv_const_binary_t module = {binary, size};

    return spvValidateWithOptions(impl_->CContext(), options, &module, nullptr) == SPV_SUCCESS;
}

} // namespace spvtools
