/* The rules of the extended instruction sets. */
#ifndef SPVSLIM_VAL_EXTENDED_EXTENDED_H
#define SPVSLIM_VAL_EXTENDED_EXTENDED_H

#include "val/code/code.h"

/* These see only instructions that the grammar knows, with all the operands that it requires. */
InstructionRule val_glsl_rules;
InstructionRule val_opencl_rules;
InstructionRule val_amd_rules;
InstructionRule val_debug_info_rules;
InstructionRule val_graph_debug_info_rules;
InstructionRule val_clspv_rules;

/* The version in the name of the subject's import must be this one or later. */
void val_expect_set_version(Validator *v, uint32_t version);

/* A number in debug info: a literal in the OpenCL set, and a constant in the shader set. */
static inline uint32_t val_debug_number(const Validator *v, const Inst *inst, uint32_t index)
{
    return kind_is_id(inst->kinds[index]) ? ir_word(val_operand(v, inst, index), CONSTANT_VALUE)
                                          : inst->words[index];
}

/* The subject's operands must lie within the text of a DebugSource, if it has any. */
void val_expect_source_position(Validator *v, const Inst *source, uint32_t line_index,
                                uint32_t column_index);

#endif
