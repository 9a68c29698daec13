/* Tells a binary from hex text, and names the likely mistake if the input is neither. */
#include "text/input.h"

#include "base/magic.h"
#include "text/text.h"

/* How much of a wrong input is looked at to tell what it is. */
enum { SAMPLE_SIZE = 4096 };

typedef struct {
    const char *clue;
    const char *verdict;
} Sign;

static const Sign leading_signs[] = {
    {"DXBC", "a DirectX shader (DXIL or DXBC), not SPIR-V; compile it with dxc -spirv"},
    {"BC\xC0\xDE", "LLVM bitcode, such as bare DXIL, not SPIR-V"},
    {"MTLB", "a Metal library, not SPIR-V"},
    {"version https://git-lfs", "a Git LFS pointer, not SPIR-V; fetch it with git lfs pull"},
    {"\xFF\xFE", "UTF-16 text, not SPIR-V; a shell's > may have re-encoded it"},
    {"\xFE\xFF", "UTF-16 text, not SPIR-V; a shell's > may have re-encoded it"},
};

static const Sign text_signs[] = {
    {"OpCapability", "SPIR-V assembly text, not a binary; assemble it with spvslim-as"},
    {"; SPIR-V", "SPIR-V assembly text, not a binary; assemble it with spvslim-as"},
    {"#version", "GLSL source text, not SPIR-V; compile it first"},
    {"", "text, not SPIR-V; shader source must be compiled first"},
};

static bool starts_with(Bytes input, const char *prefix)
{
    return input.size >= strlen(prefix) && memcmp(input.data, prefix, strlen(prefix)) == 0;
}

bool input_is_binary(Bytes input)
{
    return starts_with_magic(input.data, input.size);
}

static bool is_text(const char *sample, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)sample[i] < '\t')
            return false;
    return true;
}

static COLD _Noreturn void refuse(Context *context, Bytes input)
{
    size_t size = MIN(input.size, SAMPLE_SIZE);
    const char *sample = arena_extend(&context->arena, input.data, size, size + 1);

    if (size == 0)
        context_fail(context, FAILURE_REFUSED, "the input is empty");
    for (size_t i = 0; i < COUNT_OF(leading_signs); i++)
        if (starts_with(input, leading_signs[i].clue))
            context_fail(context, FAILURE_REFUSED, "this is %s", leading_signs[i].verdict);
    for (size_t i = 0; i < COUNT_OF(text_signs) && is_text(sample, size); i++)
        if (strstr(sample, text_signs[i].clue))
            context_fail(context, FAILURE_REFUSED, "this is %s", text_signs[i].verdict);
    if (size < sizeof(uint32_t))
        context_fail(context, FAILURE_REFUSED, "the input is cut short: it is less than one word");
    context_fail(context, FAILURE_REFUSED,
                 "this is not SPIR-V: it does not start with the magic number 0x%08x", SPIRV_MAGIC);
}

Words input_words(Context *context, Bytes input)
{
    size_t count = input.size / sizeof(uint32_t);

    if (!input_is_binary(input)) {
        if (!text_is_hex(input.data, input.size))
            refuse(context, input);
        return text_read_hex(context, input.data, input.size);
    }
    if (input.size % sizeof(uint32_t))
        context_fail(context, FAILURE_REFUSED,
                     "the module is cut short, padded or was copied as text: %zu bytes are not a "
                     "whole number of words",
                     input.size);
    if ((uintptr_t)input.data % sizeof(uint32_t))
        input.data = arena_copy(&context->arena, input.data, input.size);

    /* A count that does not fit is past the reader's limit all the same. */
    return (Words){input.data, (uint32_t)MIN(count, UINT32_MAX)};
}
