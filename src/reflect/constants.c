/* Specialization constants and their defaults. */
#include <float.h>
#include <math.h>

#include "reflect/reflector.h"

/* JSON has no infinities or NaNs, so those are left to `default_bits`. */
static void write_float(Json *json, const Inst *type, uint64_t bits)
{
    int width = type_is(type, T_16) ? 16 : type_is(type, T_32) ? 32 : 64;
    int fraction_bits = width == 16 ? 10 : width == 32 ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1;
    int top_exponent = (1 << (width - 1 - fraction_bits)) - 1;
    int exponent = (int)(bits >> fraction_bits) & top_exponent;
    uint64_t significand = truncate_to_width(bits, (uint32_t)fraction_bits) |
                           (uint64_t)(exponent != 0) << fraction_bits;

    if (exponent == top_exponent)
        return;
    Text *text = json_item(json, "default_value");
    if (bits >> (width - 1))
        text_append_char(text, '-');
    text_append_real(
        text, ldexp((double)significand, MAX(exponent, 1) - top_exponent / 2 - fraction_bits),
        DBL_DECIMAL_DIG);
}

static void write_default(Reflector *r, const Inst *constant)
{
    Json *json = &r->json;
    const Inst *type = constant->type;
    uint32_t width = type_width(r->module, type);
    uint64_t bits = constant_default(r->defaults, constant)->bits;

    if (constant->opcode == OpSpecConstantTrue || constant->opcode == OpSpecConstantFalse)
        json_bool(json, "default_value", bits);
    if (constant->opcode != OpSpecConstant || width > 64)
        return;
    if (type_is(type, T_SIGNED))
        text_printf(json_item(json, "default_value"), "%lld", (long long)sign_extend(bits, width));
    else if (type_is(type, T_UNSIGNED))
        json_number(json, "default_value", bits);
    else if (type_is(type, T_IEEE_FLOAT | T_16 | T_32 | T_64))
        write_float(json, type, bits);
    text_printf(json_item(json, "default_bits"), "\"0x%0*llx\"", (int)width / 4,
                (unsigned long long)bits);
}

static void write_constant(Reflector *r, const Inst *constant, uint32_t spec_id)
{
    Json *json = &r->json;

    json_open_object(json, NULL);
    json_string(json, "name", reflect_name(r, constant, NO_MEMBER));
    json_number(json, "id", spec_id);
    reflect_type_of(r, constant->type);
    json_number(json, "variable_id", ir_written_id(r->module, constant->id));
    write_default(r, constant);
    reflect_survival(r, constant);
    json_close_object(json);
}

void reflect_specialization_constants(Reflector *r)
{
    bool is_open = false;

    ir_for_each_in_section (inst, r->module, SECTION_GLOBALS) {
        const Decor *spec_id = ir_decoration(r->module, inst, DecorationSpecId);
        if (!spec_id || !opcode_is(inst->opcode, FAMILY_SPEC_CONSTANT))
            continue;
        if (!is_open)
            json_open_array(&r->json, "specialization_constants");
        is_open = true;
        write_constant(r, inst, decor_word(spec_id, 0));
    }
    if (is_open)
        json_close_array(&r->json);
}
