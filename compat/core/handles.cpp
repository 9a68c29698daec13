/* What the C interface hands out, and how it is freed. */
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "core/call.hpp"

namespace {

template <typename Item> Item *new_copy(const Item *items, size_t count)
{
    Item *copy = new Item[count];

    std::copy_n(items, count, copy);
    return copy;
}

} // namespace

spv_context spvContextCreate(spv_target_env env)
{
    return spvslim::environment_name(env) ? spvslim::create<spv_context_t>(env, nullptr) : nullptr;
}

void spvContextDestroy(spv_context context)
{
    delete context;
}

spv_binary spvslim::new_binary(const Binary &words)
{
    return new spv_binary_t{new_copy(words.data(), words.size()), words.size()};
}

void spvBinaryDestroy(spv_binary binary)
{
    if (binary)
        delete[] binary->code;
    delete binary;
}

spv_text spvslim::new_text(const std::string &text)
{
    return new spv_text_t{new_copy(text.c_str(), text.size() + 1), text.size()};
}

void spvTextDestroy(spv_text text)
{
    if (text)
        delete[] text->str;
    delete text;
}

spv_diagnostic spvDiagnosticCreate(spv_position position, const char *message)
{
    return spvslim::unless_out_of_memory<spv_diagnostic>(nullptr, [&] {
        return new spv_diagnostic_t{*position, new_copy(message, std::strlen(message) + 1), false};
    });
}

void spvDiagnosticDestroy(spv_diagnostic diagnostic)
{
    if (diagnostic)
        delete[] diagnostic->error;
    delete diagnostic;
}

spv_result_t spvDiagnosticPrint(spv_diagnostic diagnostic)
{
    if (!diagnostic)
        return SPV_ERROR_INVALID_DIAGNOSTIC;

    const spv_position_t &position = diagnostic->position;
    if (diagnostic->isTextSource)
        std::fprintf(stderr, "error: %zu:%zu: ", position.line + 1, position.column + 1);
    else
        std::fprintf(stderr, position.index ? "error: at word %zu: " : "error: ", position.index);
    std::fprintf(stderr, "%s\n", diagnostic->error);
    return SPV_SUCCESS;
}
