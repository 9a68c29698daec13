/* HLSL's EvaluateAttribute functions take a value, but InterpolateAt* needs the input itself. This
 * follows the value back to the load that it came from.
 *
 *     v = load input
 *     r = InterpolateAtCentroid(v.yx)     =>     r = InterpolateAtCentroid(&input).yx
 */
#include "ir/fold.h"
#include "passes/passes.h"

/* The same in all three. */
enum { INTERPOLANT = GLSL_INTERPOLATE_AT_CENTROID_INTERPOLANT };

static bool interpolates(const Inst *inst)
{
    return ir_is_ext_inst(inst, ExtSetGlsl, GlslInterpolateAtCentroid) ||
           ir_is_ext_inst(inst, ExtSetGlsl, GlslInterpolateAtSample) ||
           ir_is_ext_inst(inst, ExtSetGlsl, GlslInterpolateAtOffset);
}

static bool loads_input(const Module *module, const Inst *value)
{
    return value->opcode == OpLoad &&
           type_storage_class(ir_operand_type(module, value, LOAD_POINTER)) == StorageClassInput;
}

/* A pointer to the input, or the part of one, that a value was read from; 0 if there is none. */
static Id input_behind(Cursor *cursor, const Inst *value)
{
    Module *module = cursor->module;
    const Inst *whole = ir_operand(module, value, COMPOSITE_EXTRACT_COMPOSITE);

    if (loads_input(module, value))
        return value->words[LOAD_POINTER];
    if (value->opcode != OpCompositeExtract || !loads_input(module, whole))
        return 0;
    return ir_emit_chain(cursor, ir_operand(module, whole, LOAD_POINTER), value->type,
                         ir_words_from(value, COMPOSITE_EXTRACT_INDEXES))
        ->id;
}

static bool is_swizzle(const Module *module, const Inst *value)
{
    if (value->opcode != OpVectorShuffle)
        return false;
    for (uint32_t i = VECTOR_SHUFFLE_COMPONENTS; i < value->count; i++)
        if (value->words[i] >=
            type_lanes(module, ir_operand_type(module, value, VECTOR_SHUFFLE_VECTOR_1)))
            return value->words[VECTOR_SHUFFLE_VECTOR_1] == value->words[VECTOR_SHUFFLE_VECTOR_2];
    return true;
}

/* No pointer stands for a swizzle, so the whole vector is interpolated and swizzled afterwards. */
static void fix_swizzled(Module *module, Inst *inst, const Inst *swizzle)
{
    const Inst *vector = ir_operand(module, swizzle, VECTOR_SHUFFLE_VECTOR_1);
    Cursor cursor = ir_before(module, inst);
    Id input = input_behind(&cursor, vector);

    if (!input)
        return;
    Inst *whole = ir_clone(&cursor, inst, NULL);
    ir_set_type(module, whole, vector->type);
    ir_set_operand(module, whole, INTERPOLANT, input);
    ir_rewrite(module, inst, OpVectorShuffle, ir_words(swizzle));
    ir_set_operand(module, inst, VECTOR_SHUFFLE_VECTOR_1, whole->id);
    ir_set_operand(module, inst, VECTOR_SHUFFLE_VECTOR_2, whole->id);
}

void pass_fix_interpolants(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        if (!interpolates(inst))
            continue;
        const Inst *value = ir_operand(module, inst, INTERPOLANT);
        Cursor cursor = ir_before(module, inst);
        Id input = input_behind(&cursor, value);
        if (input)
            ir_set_operand(module, inst, INTERPOLANT, input);
        else if (is_swizzle(module, value))
            fix_swizzled(module, inst, value);
    }
}
