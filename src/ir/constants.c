#include "ir/constants.h"

#include "ir/types.h"

bool ir_scalar_bits(const Inst *constant, uint64_t *bits)
{
    if (!type_is(constant->type, T_SCALAR | T_NUMBER | T_BOOL))
        return false;
    switch (constant->opcode) {
    case OpConstantTrue: *bits = 1; return true;
    case OpConstantFalse:
    case OpConstantNull: *bits = 0; return true;
    case OpConstant:
        *bits = truncate_to_width((uint64_t)ir_word(constant, CONSTANT_VALUE + 1) << 32 |
                                      ir_word(constant, CONSTANT_VALUE),
                                  ir_word(constant->type, TYPE_NUMBER_WIDTH));
        return constant->count <= 2;
    default: return false;
    }
}

Inst *ir_const_scalar(Module *module, Inst *type, uint64_t bits)
{
    if (type->opcode == OpTypeBool)
        return ir_intern(module, bits ? OpConstantTrue : OpConstantFalse, type, NO_WORDS);

    /* A narrow literal fills its word with its sign if it is signed, and with zeros if not. */
    uint32_t width = ir_word(type, TYPE_NUMBER_WIDTH);
    bits = type_is(type, T_SIGNED) ? (uint64_t)sign_extend(bits, width)
                                   : truncate_to_width(bits, width);
    const uint32_t words[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    return ir_intern(module, OpConstant, type, (Words){words, width > 32 ? 2 : 1});
}

Inst *ir_const_bool(Module *module, bool value)
{
    return ir_const_scalar(module, ir_type_bool(module), value);
}

Inst *ir_const_uint(Module *module, uint32_t value)
{
    return ir_const_scalar(module, ir_type_uint(module), value);
}

Inst *ir_const_null(Module *module, Inst *type)
{
    return ir_intern(module, OpConstantNull, type, NO_WORDS);
}

Inst *ir_undef(Module *module, Inst *type)
{
    return ir_intern(module, OpUndef, type, NO_WORDS);
}
