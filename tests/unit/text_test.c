/* What only the library offers of text: instructions as messages quote them. */
#include "text/text.h"

#include "ir/binary.h"
#include "unit.h"

static const char *last_instruction(Context *context, const char *source)
{
    Words words = text_assemble(context, source, strlen(source), &(AssemblyOptions){0});
    Module *module = ir_read(context, words.items, words.count);
    const Inst *last = NULL;

    ir_for_each_inst (inst, module)
        last = inst;
    return text_instruction(text_id_names(module, &context->arena), last, &context->arena);
}

static void check_quoted_as(const char *source, const char *expected)
{
    Context context;

    context_init(&context, NULL);
    ck_assert_str_eq(last_instruction(&context, source), expected);
    context_release(&context);
}

START_TEST(ids_are_named_even_if_undefined)
{
    check_quoted_as("OpName %a \"a\" %f = OpTypeFloat 32 %sum = OpFAdd %f %a %b",
                    "%3 = OpFAdd %float %a %4");
}
END_TEST

START_TEST(strings_are_harmless_and_on_one_line)
{
    check_quoted_as("OpExtension \"a\n\033b\"", "OpExtension \"a\\x0A\\x1Bb\"");
}
END_TEST

START_TEST(what_is_unknown_is_shown_as_numbers)
{
    check_quoted_as("OpDecorate %a !99999 7", "OpDecorate %1 !99999 !7");
    check_quoted_as("OpUnknown(9999, 2) 7", "OpUnknown(9999, 2) 7");
}
END_TEST

START_TEST(long_instructions_are_cut_between_characters)
{
    Context context;

    context_init(&context, NULL);
    Text source = text_create(&context.arena);
    text_append(&source, "OpExtension \"");
    for (int i = 0; i < 1000; i++)
        text_append(&source, "\xC3\xA9");
    text_append(&source, "\"");

    const char *quoted = last_instruction(&context, source.chars);
    ck_assert_uint_lt(strlen(quoted), 300);
    ck_assert_str_eq(quoted + strlen(quoted) - 5, "\xC3\xA9...");
    context_release(&context);
}
END_TEST

UNIT_SUITE(text, ids_are_named_even_if_undefined, strings_are_harmless_and_on_one_line,
           what_is_unknown_is_shown_as_numbers, long_instructions_are_cut_between_characters)
