#include "core/call.hpp"

namespace spvslim {
namespace {

/* Vulkan's validation layer looks for the VUID at the start. */
std::string spell(const SpvslimDiagnostic &said)
{
    std::string text = said.vuid ? "[" + std::string(said.vuid) + "] " : "";

    if (said.input)
        text += std::string(said.input) + ": ";
    if (said.pass)
        text += "in pass " + std::string(said.pass) + ": ";
    text += said.message;
    if (said.instruction)
        text += "\n  " + std::string(said.instruction) + "\n";
    return text;
}

spv_position_t position_of(const SpvslimDiagnostic &said, SpvslimTool tool)
{
    if (tool == SPVSLIM_ASSEMBLER && said.line && said.column)
        return {said.line - 1U, said.column - 1U, 0};
    return {0, 0, said.word_offset};
}

spv_message_level_t level_of(SpvslimSeverity severity)
{
    switch (severity) {
    case SPVSLIM_WARNING: return SPV_MSG_WARNING;
    case SPVSLIM_NOTE: return SPV_MSG_INFO;
    default: return SPV_MSG_ERROR;
    }
}

spv_result_t result_of(SpvslimStatus status, SpvslimTool tool)
{
    switch (status) {
    case SPVSLIM_OK: return SPV_SUCCESS;
    case SPVSLIM_REFUSED:
    case SPVSLIM_OVER_LIMIT:
        return tool == SPVSLIM_ASSEMBLER ? SPV_ERROR_INVALID_TEXT : SPV_ERROR_INVALID_BINARY;
    case SPVSLIM_OUT_OF_MEMORY: return SPV_ERROR_OUT_OF_MEMORY;
    case SPVSLIM_INTERNAL_ERROR: return SPV_ERROR_INTERNAL;
    default: return SPV_ERROR_INVALID_VALUE;
    }
}

} // namespace

Call::Call(SpvslimTool tool)
    : tool_(tool), options_(spvslim_options_create(tool, nullptr), spvslim_options_destroy),
      result_(nullptr, spvslim_result_destroy)
{}

void Call::set(const std::function<SpvslimStatus(SpvslimOptions *)> &setter)
{
    if (status_ == SPVSLIM_OK)
        status_ = setter(options_.get());
}

void Call::set(const std::string &flag)
{
    set([&](SpvslimOptions *options) { return spvslim_options_set(options, flag.c_str()); });
}

void Call::set(spv_target_env env)
{
    const char *name = environment_name(env);

    set("--target-env=" + (name ? name : std::to_string(env)));
}

void Call::set(const spv_validator_options_t &rules)
{
    if (rules.is_incomplete)
        status_ = SPVSLIM_OUT_OF_MEMORY;
    for (const auto &[flag, value] : rules.flags)
        set(flag + value);
}

void Call::perform(const std::function<SpvslimResult *(const SpvslimOptions *)> &function)
{
    if (status_ != SPVSLIM_OK)
        return;
    result_.reset(function(options_.get()));
    status_ = spvslim_result_status(result());
}

void Call::run(const uint32_t *words, size_t count)
{
    perform([&](const SpvslimOptions *options) {
        return spvslim_run(options, nullptr, words, count * sizeof *words);
    });
}

Binary Call::binary() const
{
    size_t count = 0;
    const uint32_t *words = spvslim_result_words(result(), &count);

    return Binary(words, words + count);
}

std::string Call::text(SpvslimOutput output) const
{
    size_t size = 0;
    const auto *chars = static_cast<const char *>(spvslim_result_output(result(), output, &size));

    return std::string(chars, chars + size);
}

spv_result_t Call::report(const spvtools::MessageConsumer &consumer,
                          spv_diagnostic *diagnostic) const
{
    if (diagnostic)
        *diagnostic = nullptr;
    if (!result_ && status_ != SPVSLIM_OUT_OF_MEMORY) {
        if (status_ != SPVSLIM_OK)
            report_error(consumer, diagnostic, {}, spvslim_options_error(options_.get()));
        return result_of(status_, tool_);
    }
    for (size_t i = 0; const SpvslimDiagnostic *said = spvslim_result_diagnostic(result(), i);
         i++) {
        spv_position_t position = position_of(*said, tool_);
        if (diagnostic && !*diagnostic && said->severity == SPVSLIM_ERROR)
            report_error(consumer, diagnostic, position, spell(*said));
        else if (!diagnostic && consumer)
            consumer(level_of(said->severity), "", position, spell(*said).c_str());
    }
    if (diagnostic && *diagnostic)
        (*diagnostic)->isTextSource = tool_ == SPVSLIM_ASSEMBLER;
    return result_of(status_, tool_);
}

void report_error(const spvtools::MessageConsumer &consumer, spv_diagnostic *diagnostic,
                  spv_position_t position, const std::string &message)
{
    if (diagnostic)
        *diagnostic = spvDiagnosticCreate(&position, message.c_str());
    else if (consumer)
        consumer(SPV_MSG_ERROR, "", position, message.c_str());
}

} // namespace spvslim
