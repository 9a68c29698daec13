/* Constant folding: the constant that an operation makes of constant operands.
 *
 * It folds only what every conforming device may compute: no undefined result, no NaN or denormal,
 * no function that is specified by a tolerance. A specialization constant is not a constant. */
#ifndef SPVSLIM_IR_FOLD_H
#define SPVSLIM_IR_FOLD_H

#include "ir/fold/scalars.h"
#include "ir/ir.h"

/* What the module's float controls leave to rely on. */
typedef struct {
    Module *module;
    bool knows_floats; /* it has no mode beyond the next two */
    bool rounds_to_nearest;
    bool may_keep_denormals;
} Folder;

Folder folder_create(Module *module);

/* `operands` are the words that an instruction with this opcode would have, so that a caller can
 * put constants in the place of values. Null if it does not fold. */
Inst *fold_operation(const Folder *folder, Opcode opcode, Inst *type, Words operands);

/* The same with the opcode and type of an instruction, whose decorations may forbid it. */
Inst *fold_inst_with(const Folder *folder, const Inst *inst, Words operands);

/* A member, element, column or component of a constant; null if it has no such part. */
Inst *constant_part(Module *module, const Inst *constant, uint32_t index);

/* The bits that every lane of a constant scalar or vector has. */
bool constant_splat_bits(const Module *module, const Inst *constant, uint64_t *bits);

/* The scalar or vector with these bits in every lane. */
Inst *constant_splat(Module *module, Inst *type, uint64_t bits);

enum { MOST_LANES = 16 };

static inline Operation operation_of(const Inst *inst)
{
    return inst->ext_set == ExtSetGlsl ? GLSL(ir_word(inst, EXT_INST_INSTRUCTION)) : inst->opcode;
}

static inline Words arguments_of(const Inst *inst)
{
    return ir_words_from(inst, inst->opcode == OpExtInst ? EXT_INST_OPERAND_1 : 0);
}

#endif
