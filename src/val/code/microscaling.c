/* The microscaling formats, which Vulkan lets a shader unpack and widen but not produce. */
#include "val/code/code.h"

static bool is_microscaling(const Validator *v, const Inst *type)
{
    uint32_t encoding = ir_word(type_scalar(v->module, type), TYPE_FLOAT_FLOATING_POINT_ENCODING);

    return type_is(type, T_ENCODED_FLOAT) && encoding >= FPEncodingFloat6E2M3EXT &&
           encoding <= FPEncodingMXInt8EXT;
}

static void refuse_microscaling(Validator *v, uint32_t index, const char *vuid)
{
    if (v->is_vulkan && is_microscaling(v, val_type_at(v, index)))
        val_fail_type(v, index, vuid, "of no microscaling format in Vulkan");
}

void val_check_float_and_integer(Validator *v, const Inst *inst)
{
    refuse_microscaling(
        v, type_is(inst->type, T_FLOAT) ? RESULT_TYPE_INDEX : CONVERT_FTO_U_FLOAT_VALUE,
        STANDALONE("OpConvertFToU-12465"));
}

void val_check_float_conversion(Validator *v, const Inst *inst)
{
    refuse_microscaling(v, RESULT_TYPE_INDEX, STANDALONE("OpFConvert-12466"));
    val_check_width_changes(v, inst);
}

void val_check_bitcast_extract(Validator *v, const Inst *inst)
{
    const Inst *base = val_type_at(v, BITCAST_EXTRACT_EXT_BASE);

    if (type_width(v->module, base) <= type_width(v->module, inst->type))
        val_fail_type(v, BITCAST_EXTRACT_EXT_BASE, NULL, "wider than the result");
    if (!v->is_vulkan)
        return;
    if (!type_is(inst->type, T_ENCODED_FLOAT | T_OTHER_WIDTH))
        val_fail_type(v, RESULT_TYPE_INDEX, STANDALONE("Result-12468"),
                      "a 4- or 6-bit float in Vulkan");
    val_expect_class(v, BITCAST_EXTRACT_EXT_BASE, T_INT, STANDALONE("Base-12469"));
}
