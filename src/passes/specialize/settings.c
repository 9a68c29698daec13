#include "passes/specialize/settings.h"

#include <ctype.h>

#include "ir/number.h"
#include "passes/passes.h"

#define BLANKS " \t\r\n"

typedef struct {
    uint32_t spec_id;
    const char *value;
    int length;
    bool is_used;
} Setting;

/* Takes the pair at *at, and what separates it from the next. False if there is none there. */
static bool scan_setting(const char **at, Setting *setting)
{
    const char *pair = *at + strspn(*at, BLANKS);
    size_t id_length = strcspn(pair, ":");
    uint64_t spec_id = 0;

    if (!pair[id_length] ||
        number_parse(NULL, FORMAT_UINT32, pair, id_length, &spec_id) != PARSE_OK)
        return false;
    const char *value = pair + id_length + 1;
    size_t length = strcspn(value, BLANKS ",:");
    *setting = (Setting){(uint32_t)spec_id, value, (int)length};
    *at = value + length + strspn(value + length, BLANKS ",");
    return length > 0;
}

static bool says(const Setting *setting, const char *word)
{
    return strlen(word) == (size_t)setting->length &&
           memcmp(setting->value, word, (size_t)setting->length) == 0;
}

/* After a "!", as in assembly, a value is the bits themselves, whatever their type. */
static bool gives_bits(const Setting *setting, uint64_t *bits)
{
    return setting->value[0] == '!' &&
           number_parse(NULL, (NumberFormat){NUMBER_UNSIGNED, 64}, setting->value + 1,
                        (size_t)setting->length - 1, bits) == PARSE_OK;
}

/* Only a module can say of what type it must be. */
static bool may_be_value(const Setting *setting)
{
    const char *start = setting->value + strspn(setting->value, "+-.");
    uint64_t bits;

    return isdigit((unsigned char)*start) || says(setting, "true") || says(setting, "false") ||
           gives_bits(setting, &bits);
}

static bool names_id(const char *list, uint32_t spec_id)
{
    for (Setting setting; scan_setting(&list, &setting);)
        if (setting.spec_id == spec_id)
            return true;
    return false;
}

bool accepts_spec_settings(const char *argument)
{
    do {
        Setting setting;
        if (!scan_setting(&argument, &setting) || !may_be_value(&setting) ||
            names_id(argument, setting.spec_id))
            return false;
    } while (*argument);
    return true;
}

static _Noreturn void refuse(Module *module, const Setting *setting, const char *expected)
{
    context_fail(module->context, FAILURE_REFUSED,
                 "specialization constant %u is %s, so it cannot be %.*s", setting->spec_id,
                 expected, setting->length, setting->value);
}

static void set_boolean(Module *module, Inst *constant, const Setting *setting)
{
    uint64_t bits = 0;
    bool is_raw = gives_bits(setting, &bits);
    bool is_true = bits || says(setting, "true") || says(setting, "1");
    Opcode opcode = is_true ? OpSpecConstantTrue : OpSpecConstantFalse;

    if (!is_raw && !is_true && !says(setting, "false") && !says(setting, "0"))
        refuse(module, setting, "a boolean");
    if (constant->opcode != opcode)
        ir_rewrite(module, constant, opcode, NO_WORDS);
}

static const char *spell_format(Module *module, NumberFormat format)
{
    static const char *const kinds[] = {[NUMBER_NONE] = "a number with no spelling",
                                        [NUMBER_UNSIGNED] = "an unsigned integer",
                                        [NUMBER_SIGNED] = "a signed integer",
                                        [NUMBER_FLOAT] = "a float"};

    return format.kind == NUMBER_NONE
               ? kinds[NUMBER_NONE]
               : arena_printf(&module->scratch, "%s of %u bits", kinds[format.kind], format.width);
}

static void set_number(Module *module, Inst *constant, const Setting *setting)
{
    NumberFormat format = number_format(constant->type->opcode, ir_words(constant->type));
    uint64_t bits = 0;

    if (format.kind != NUMBER_NONE && gives_bits(setting, &bits))
        bits = format.kind == NUMBER_SIGNED ? (uint64_t)sign_extend(bits, format.width)
                                            : truncate_to_width(bits, format.width);
    else if (format.kind == NUMBER_NONE || number_parse(&module->scratch, format, setting->value,
                                                        (size_t)setting->length, &bits) != PARSE_OK)
        refuse(module, setting, spell_format(module, format));
    for (uint32_t i = 0; i < number_word_count(format); i++)
        ir_set_operand(module, constant, SPEC_CONSTANT_VALUE + i, (uint32_t)(bits >> 32 * i));
}

static Setting *setting_for(Module *module, const Map *by_id, const Inst *global)
{
    const Decor *spec_id = opcode_is(global->opcode, FAMILY_SPEC_CONSTANT)
                               ? ir_decoration(module, global, DecorationSpecId)
                               : NULL;

    return spec_id ? map_get(by_id, decor_word(spec_id, 0)).pointer : NULL;
}

InstVec apply_settings(Module *module, const char *list, bool warns_of_unknown_ids)
{
    Arena *scratch = &module->scratch;
    Map by_id = {0};
    InstVec named = {0};
    Setting pair;

    for (const char *at = list; scan_setting(&at, &pair);)
        map_at(scratch, &by_id, pair.spec_id)->pointer = arena_copy(scratch, &pair, sizeof pair);
    ir_for_each_in_section (constant, module, SECTION_GLOBALS) {
        Setting *setting = setting_for(module, &by_id, constant);
        if (!setting)
            continue;
        if (constant->type->opcode == OpTypeBool)
            set_boolean(module, constant, setting);
        else
            set_number(module, constant, setting);
        setting->is_used = true;
        vec_push(scratch, &named, constant);
    }
    for (const char *at = list; warns_of_unknown_ids && scan_setting(&at, &pair);)
        if (!((Setting *)map_get(&by_id, pair.spec_id).pointer)->is_used)
            diagnose(module->context, SEVERITY_WARNING, "there is no specialization constant %u",
                     pair.spec_id);
    return named;
}
