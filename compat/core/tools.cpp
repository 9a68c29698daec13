/* Assembling, disassembling and validating. */
#include <algorithm>
#include <cstdio>

#include "core/call.hpp"

using spvslim::Call;

namespace {

struct Style {
    uint32_t option;
    const char *if_set;
    const char *if_clear;
};

constexpr Style styles[] = {
    {SPV_BINARY_TO_TEXT_OPTION_COLOR, "--color", nullptr},
    {SPV_BINARY_TO_TEXT_OPTION_INDENT, nullptr, "--no-indent"},
    {SPV_BINARY_TO_TEXT_OPTION_SHOW_BYTE_OFFSET, "--offsets", nullptr},
    {SPV_BINARY_TO_TEXT_OPTION_NO_HEADER, "--no-header", nullptr},
    {SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, nullptr, "--raw-id"},
    {SPV_BINARY_TO_TEXT_OPTION_COMMENT, "--comment", nullptr},
    {SPV_BINARY_TO_TEXT_OPTION_NESTED_INDENT, "--nested-indent", nullptr},
    {SPV_BINARY_TO_TEXT_OPTION_REORDER_BLOCKS, "--reorder-blocks", nullptr},
    {SPV_BINARY_TO_TEXT_OPTION_HANDLE_UNKNOWN_OPCODES, "--handle-unknown-opcodes", nullptr},
};

size_t byte_index(const std::string &source, const spv_position_t &position)
{
    size_t start = 0;

    for (size_t line = 0; line < position.line; line++)
        start = source.find('\n', start) + 1;
    return start + position.column;
}

} // namespace

spv_result_t spvTextToBinaryWithOptions(spv_const_context context, const char *text, size_t length,
                                        uint32_t options, spv_binary *binary,
                                        spv_diagnostic *diagnostic)
{
    return spvslim::in_context(context, diagnostic, [&] {
        if (!text) {
            spvslim::report_error(context->consumer, diagnostic, {},
                                  "there is no text to assemble");
            return SPV_ERROR_INVALID_TEXT;
        }
        if (!binary)
            return SPV_ERROR_INVALID_POINTER;

        /* The length may count a zero byte, and empty text is an empty module. */
        std::string source(text, std::find(text, text + length, '\0'));
        if (source.empty())
            source = "\n";

        Call call(SPVSLIM_ASSEMBLER);
        call.set(context->env);
        if (options & SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)
            call.set("--preserve-numeric-ids");
        call.perform([&](const SpvslimOptions *own) {
            return spvslim_run(own, nullptr, source.data(), source.size());
        });
        if (call.status() == SPVSLIM_OK)
            *binary = spvslim::new_binary(call.binary());

        spv_result_t result = call.report(context->consumer, diagnostic);
        if (diagnostic && *diagnostic)
            (*diagnostic)->position.index = byte_index(source, (*diagnostic)->position);
        return result;
    });
}

spv_result_t spvTextToBinary(spv_const_context context, const char *text, size_t length,
                             spv_binary *binary, spv_diagnostic *diagnostic)
{
    return spvTextToBinaryWithOptions(context, text, length, SPV_TEXT_TO_BINARY_OPTION_NONE, binary,
                                      diagnostic);
}

spv_result_t spvBinaryToText(spv_const_context context, const uint32_t *binary, size_t word_count,
                             uint32_t options, spv_text *text, spv_diagnostic *diagnostic)
{
    return spvslim::in_context(context, diagnostic, [&] {
        Call call(SPVSLIM_DISASSEMBLER);

        for (const Style &style : styles)
            if (const char *flag = options & style.option ? style.if_set : style.if_clear)
                call.set(flag);
        call.run(binary, word_count);
        if (call.status() == SPVSLIM_OK && (options & SPV_BINARY_TO_TEXT_OPTION_PRINT))
            std::fputs(call.text(SPVSLIM_OUTPUT_MAIN).c_str(), stdout);
        else if (call.status() == SPVSLIM_OK && text)
            *text = spvslim::new_text(call.text(SPVSLIM_OUTPUT_MAIN));
        return call.report(context->consumer, diagnostic);
    });
}

spv_result_t spvValidateWithOptions(spv_const_context context, spv_const_validator_options options,
                                    spv_const_binary binary, spv_diagnostic *diagnostic)
{
    return spvslim::in_context(context, diagnostic, [&] {
        Call call(SPVSLIM_VALIDATOR);

        call.set(context->env);
        call.set("--max-errors=1");
        if (options)
            call.set(*options);
        call.run(binary->code, binary->wordCount);
        return call.report(context->consumer, diagnostic);
    });
}

spv_result_t spvValidate(spv_const_context context, spv_const_binary binary,
                         spv_diagnostic *diagnostic)
{
    return spvValidateWithOptions(context, nullptr, binary, diagnostic);
}

spv_result_t spvValidateBinary(spv_const_context context, const uint32_t *words, size_t word_count,
                               spv_diagnostic *diagnostic)
{
    spv_const_binary_t binary = {words, word_count};

    return spvValidate(context, &binary, diagnostic);
}
