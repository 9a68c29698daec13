/* Reading constants, and finding or declaring one. A specialization constant has no known value. */
#ifndef SPVSLIM_IR_CONSTANTS_H
#define SPVSLIM_IR_CONSTANTS_H

#include "ir/module.h"

/* A constant whose value no specialization can change. */
static inline bool ir_is_fixed_constant(const Inst *inst)
{
    return opcode_is(inst->opcode, FAMILY_CONSTANT) &&
           !opcode_is(inst->opcode, FAMILY_SPEC_CONSTANT);
}

/* The bits of a fixed boolean, integer or float scalar of up to 64 bits, zero-extended. */
bool ir_scalar_bits(const Inst *constant, uint64_t *bits);

/* The same for integers alone. */
static inline bool ir_int_value(const Inst *constant, uint64_t *value)
{
    return constant->type->opcode == OpTypeInt && ir_scalar_bits(constant, value);
}

static inline uint64_t truncate_to_width(uint64_t bits, uint32_t width)
{
    return width < 64 ? bits & ((UINT64_C(1) << width) - 1) : bits;
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    uint64_t sign = UINT64_C(1) << ((width - 1) & 63);

    return (int64_t)((truncate_to_width(bits, width) ^ sign) - sign);
}

static inline bool is_power_of_two(uint64_t number)
{
    return number && !(number & (number - 1));
}

/* A boolean, integer or float scalar with these bits. */
Inst *ir_const_scalar(Module *module, Inst *type, uint64_t bits);
Inst *ir_const_bool(Module *module, bool value);
Inst *ir_const_uint(Module *module, uint32_t value);
Inst *ir_const_null(Module *module, Inst *type);
Inst *ir_undef(Module *module, Inst *type);

#endif
