/* Lets a device compute with 32-bit floats at lower precision. Types and variables stay as they
 * are, and so do the operations that depend on a float's very bits. */
#include "passes/features/relax_floats.h"

#include "passes/passes.h"

typedef struct {
    uint16_t first, last;
} Run;

static const Run relaxed_opcodes[] = {
    {OpLoad, OpLoad},
    {OpVectorExtractDynamic, OpTranspose},
    {OpImageSampleImplicitLod, OpImageDrefGather},
    {OpConvertSToF, OpConvertUToF},
    {OpFConvert, OpFConvert},
    {OpFNegate, OpFDiv},
    {OpFMod, OpDot},
    {OpSelect, OpSelect},
    {OpFOrdEqual, OpFUnordGreaterThanEqual},
    {OpPhi, OpPhi},
};

static const Run relaxed_glsl[] = {
    {GlslRound, GlslMatrixInverse}, {GlslFMin, GlslFma},    {GlslLdexp, GlslLdexp},
    {GlslLength, GlslRefract},      {GlslNMin, GlslNClamp},
};

static bool is_among(uint32_t number, const Run *runs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (number >= runs[i].first && number <= runs[i].last)
            return true;
    return false;
}

bool can_relax_precision(const Module *module, const Inst *inst)
{
    bool compares = inst->opcode >= OpFOrdEqual && inst->opcode <= OpFUnordGreaterThanEqual;

    if (!type_is(compares ? ir_operand_type(module, inst, FORD_EQUAL_OPERAND_1) : inst->type,
                 T_IEEE_FLOAT | T_32))
        return false;
    return inst->ext_set == ExtSetGlsl
               ? is_among(ir_word(inst, EXT_INST_INSTRUCTION), relaxed_glsl, COUNT_OF(relaxed_glsl))
               : is_among(inst->opcode, relaxed_opcodes, COUNT_OF(relaxed_opcodes));
}

void pass_relax_floats(Module *module, const PassOptions *options)
{
    (void)options;
    if (!ir_has_capability(module, CapabilityShader)) {
        diagnose(module->context, SEVERITY_WARNING,
                 "only shaders can have relaxed precision, so this module stays as it is");
        return;
    }
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (can_relax_precision(module, inst))
            ir_decorate(module, inst, NO_MEMBER, DecorationRelaxedPrecision, NO_WORDS);
}
