/* Does in 16-bit floats the arithmetic that RelaxedPrecision lets a device do so.
 *
 *     a = load x                            a = load x;  a16 = FConvert a
 *     b = a * a    (RelaxedPrecision)       b16 = a16 * a16
 *     c = b + a    (RelaxedPrecision)  =>   c16 = b16 + a16;  c = FConvert c16
 *     store y, c                            store y, c
 *
 * Memory, images and signatures keep their types. A value is converted once, where it is made. */
#include "ir/debug_info.h"
#include "passes/control/cfg_edit.h"
#include "passes/convert/lowering.h"
#include "passes/features/relax_floats.h"
#include "passes/passes.h"

typedef struct {
    Module *module;
    InstVec chosen; /* in the order of the module */
    Bitset is_chosen;
    Map narrowed; /* the 16-bit form, by the function's index and the value's id */
} Converter;

static bool is_single(const Inst *type)
{
    return type_is(type, T_IEEE_FLOAT | T_32);
}

static bool has_only_plain_operands(const Module *module, const Inst *inst)
{
    if (type_contains(inst->type, HAS_COOPERATIVE))
        return false;
    ir_for_each_id_operand (index, inst) {
        const Inst *type = ir_operand_type(module, inst, index);
        if (type->id && (!type_is(type, T_NUMBER | T_BOOL) || type_contains(type, HAS_COOPERATIVE)))
            return false;
    }
    return true;
}

static bool is_relaxed(const Converter *converter, const Inst *value)
{
    return bitset_has(&converter->is_chosen, value->id) ||
           ir_decoration(converter->module, value, DecorationRelaxedPrecision);
}

/* Compilers leave the decoration off what only rearranges relaxed values. */
static bool moves_relaxed_values(const Converter *converter, const Inst *inst)
{
    bool has_any = false;

    if (opcode_info(inst->opcode)->opcode_class != ClassComposite && inst->opcode != OpPhi &&
        inst->opcode != OpSelect)
        return false;
    ir_for_each_id_operand (index, inst) {
        const Inst *operand = ir_operand(converter->module, inst, index);
        if (!is_single(operand->type) || operand->opcode == OpUndef)
            continue;
        if (!is_relaxed(converter, operand))
            return false;
        has_any = true;
    }
    return has_any;
}

static Inst *with_scalar(Module *module, const Inst *type, Inst *scalar)
{
    if (type->opcode != OpTypeMatrix)
        return ir_type_vector(module, scalar, type_lanes(module, type));

    const Inst *column =
        ir_type_vector(module, scalar, type_lanes(module, type_element(module, type, 0)));
    return ir_intern(module, OpTypeMatrix, NULL,
                     WORDS(column->id, type->words[TYPE_MATRIX_COLUMN_COUNT]));
}

static Inst *with_width(Module *module, const Inst *type, uint32_t width)
{
    return with_scalar(module, type, ir_intern(module, OpTypeFloat, NULL, WORDS(width)));
}

static Inst *convert(Cursor cursor, const Inst *value, uint32_t width)
{
    Module *module = cursor.module;
    Inst *type = with_width(module, value->type, width);
    WordVec columns = {0};

    if (value->opcode == OpUndef)
        return ir_undef(module, type);
    if (type->opcode != OpTypeMatrix)
        return ir_emit(&cursor, OpFConvert, type, WORDS(value->id));
    for (uint32_t i = 0; i < type->words[TYPE_MATRIX_COLUMN_COUNT]; i++) {
        Id column = ir_emit(&cursor, OpCompositeExtract, type_element(module, value->type, i),
                            WORDS(value->id, i))
                        ->id;
        column = ir_emit(&cursor, OpFConvert, type_element(module, type, i), WORDS(column))->id;
        vec_push(&module->scratch, &columns, column);
    }
    return ir_emit(&cursor, OpCompositeConstruct, type, WORDS_OF(&columns));
}

static Cursor after_definition(Module *module, const Function *function, Inst *value)
{
    if (!ir_is_in_block(value) || value->opcode == OpUndef)
        return ir_after(module, cfg_prologue_end(module, function));
    return value->opcode == OpPhi ? ir_after_phis(module, value->block) : ir_after(module, value);
}

/* Gives it a 16-bit result, and its other users the 32-bit value that they had. */
static void narrow_result(Converter *converter, Inst *inst)
{
    Module *module = converter->module;
    VEC(Use *) others = {0};

    ir_for_each_use (use, module, inst)
        if (ir_use_role(module, use) == ROLE_STRONG &&
            !bitset_has(&converter->is_chosen, use->user->id))
            vec_push(&module->scratch, &others, use);
    ir_set_type(module, inst, with_width(module, inst->type, 16));
    if (others.count) {
        Id wide = convert(after_definition(module, inst->block->function, inst), inst, 32)->id;
        vec_for_each (use, &others)
            ir_set_operand(module, use->user, ir_use_index(use), wide);
        ir_for_each_use (use, module, inst)
            if (ir_use_role(module, use) == ROLE_OBSERVER)
                ir_set_operand(module, use->user, ir_use_index(use), wide);
    }
    ir_release_observers(module, inst);
}

static void narrow_operands(Converter *converter, Inst *inst)
{
    Module *module = converter->module;
    const Function *function = inst->block->function;

    ir_for_each_id_operand (index, inst) {
        Inst *operand = ir_operand(module, inst, index);
        if (!is_single(operand->type))
            continue;
        MapValue *half = map_at(&module->scratch, &converter->narrowed,
                                map_pair_key(function->index, operand->id));
        if (!half->pointer)
            half->pointer = convert(after_definition(module, function, operand), operand, 16);
        ir_set_operand(module, inst, index, ((const Inst *)half->pointer)->id);
    }
    if (inst->opcode == OpFConvert &&
        inst->type == ir_operand_type(module, inst, FCONVERT_FLOAT_VALUE))
        ir_rewrite(module, inst, OpCopyObject, ir_words(inst));
}

void pass_convert_relaxed_to_half(Module *module, const PassOptions *options)
{
    Converter converter = {module, {0}, bitset_create(&module->scratch, module->id_limit)};

    (void)options;
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        if (can_relax_precision(module, inst) && has_only_plain_operands(module, inst) &&
            (is_relaxed(&converter, inst) || moves_relaxed_values(&converter, inst))) {
            vec_push(&module->scratch, &converter.chosen, inst);
            bitset_add(&converter.is_chosen, inst->id);
        }
    }
    vec_for_each (inst, &converter.chosen)
        if (is_single(inst->type))
            narrow_result(&converter, inst);
    vec_for_each (inst, &converter.chosen)
        narrow_operands(&converter, inst);
    if (converter.chosen.count)
        add_capability(module, CapabilityFloat16);
    erase_decorations(module, DecorationRelaxedPrecision);
}
