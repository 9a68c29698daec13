/* The values that constants have while nothing is specialized. Unlike ir/fold.h this declares
 * nothing, and it is safe on any module. The arithmetic is the same. */
#ifndef SPVSLIM_IR_FOLD_DEFAULTS_H
#define SPVSLIM_IR_FOLD_DEFAULTS_H

#include "ir/decorations.h"

typedef struct ConstantValue {
    uint64_t bits; /* of a scalar, zero-extended */
    bool is_known;
    bool is_specializable; /* it derives from a constant that has a SpecId */
    const Decor *spec_id;  /* if it is that constant itself */
    uint32_t part_count;   /* ask constant_value_part */
    const struct ConstantValue **parts;
} ConstantValue;

typedef struct ConstantDefaults ConstantDefaults;

/* A snapshot, in the arena. */
const ConstantDefaults *ir_constant_defaults(Module *module, Arena *arena);

/* Never null: what is no constant, or is undefined for these operands, is not known. */
const ConstantValue *constant_default(const ConstantDefaults *defaults, const Inst *constant);

/* The last part stands for all after it, and a value without parts for each of its own. */
static inline const ConstantValue *constant_value_part(const ConstantValue *value, uint32_t index)
{
    return value->part_count ? value->parts[MIN(index, value->part_count - 1)] : value;
}

#endif
