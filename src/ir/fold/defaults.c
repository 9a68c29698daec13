/* A constant is declared after its operands, so one sweep evaluates them all. */
#include "ir/fold/defaults.h"

#include "ir/fold.h"

struct ConstantDefaults {
    Module *module;
    Arena *arena;
    const ConstantValue **by_id; /* null where nothing is known */
};

const ConstantValue *constant_default(const ConstantDefaults *defaults, const Inst *constant)
{
    static const ConstantValue unknown = {0};

    return defaults->by_id[constant->id] ? defaults->by_id[constant->id] : &unknown;
}

static const ConstantValue *operand_value(const ConstantDefaults *defaults, const Inst *inst,
                                          uint32_t index)
{
    return constant_default(defaults, ir_operand(defaults->module, inst, index));
}

/* The same, for the instruction that an OpSpecConstantOp holds. */
static const ConstantValue *argument_value(const ConstantDefaults *defaults, const Inst *inst,
                                           uint32_t index)
{
    return operand_value(defaults, inst, SPEC_CONSTANT_OP_OPCODE + 1 + index);
}

static const Inst *argument_type(const Module *module, const Inst *inst, uint32_t index)
{
    return ir_operand_type(module, inst, SPEC_CONSTANT_OP_OPCODE + 1 + index);
}

static Words arguments_from(const Inst *inst, uint32_t index)
{
    return ir_words_from(inst, SPEC_CONSTANT_OP_OPCODE + 1 + index);
}

/* It is not known, and has room for parts. */
static ConstantValue *new_value(const ConstantDefaults *defaults, const Inst *inst, uint32_t parts)
{
    ConstantValue *value = ARENA_NEW(defaults->arena, ConstantValue);

    value->spec_id = ir_decoration(defaults->module, inst, DecorationSpecId);
    value->is_specializable = value->spec_id != NULL;
    ir_for_each_id_operand (index, inst)
        value->is_specializable |= operand_value(defaults, inst, index)->is_specializable;
    value->part_count = parts;
    value->parts = ARENA_ARRAY(defaults->arena, const ConstantValue *, parts);
    return value;
}

static const ConstantValue *literal(const ConstantDefaults *defaults, const Inst *inst)
{
    ConstantValue *value = new_value(defaults, inst, 0);
    uint64_t bits =
        (uint64_t)ir_word(inst, CONSTANT_VALUE + 1) << 32 | ir_word(inst, CONSTANT_VALUE);

    value->is_known = type_width(defaults->module, inst->type) <= 64;
    value->bits = inst->opcode == OpConstantTrue || inst->opcode == OpSpecConstantTrue
                      ? 1
                      : truncate_to_width(bits, type_width(defaults->module, inst->type));
    return value;
}

static const ConstantValue *construct(const ConstantDefaults *defaults, const Inst *inst)
{
    ConstantValue *value = new_value(defaults, inst, inst->count);

    for (uint32_t i = 0; i < inst->count; i++)
        value->parts[i] = operand_value(defaults, inst, i);
    return value;
}

static const ConstantValue *extract(const ConstantDefaults *defaults, const Inst *inst)
{
    const ConstantValue *value = argument_value(defaults, inst, COMPOSITE_EXTRACT_COMPOSITE);
    const Words path = arguments_from(inst, COMPOSITE_EXTRACT_INDEXES);

    vec_for_each (index, &path)
        value = constant_value_part(value, index);
    return value;
}

static const ConstantValue *insert(const ConstantDefaults *defaults, const Inst *inst)
{
    const ConstantValue *whole = argument_value(defaults, inst, COMPOSITE_INSERT_COMPOSITE);
    const ConstantValue **place = &whole;
    const Words path = arguments_from(inst, COMPOSITE_INSERT_INDEXES);
    const Inst *type = inst->type;

    vec_for_each (index, &path) {
        uint64_t count = type_element_count(defaults->module, type);
        if (index >= count || count > MOST_LANES)
            return new_value(defaults, inst, 0);
        ConstantValue *copy = new_value(defaults, inst, (uint32_t)count);
        for (uint32_t i = 0; i < count; i++)
            copy->parts[i] = constant_value_part(*place, i);
        *place = copy;
        place = &copy->parts[index];
        type = type_element(defaults->module, type, index);
    }
    *place = argument_value(defaults, inst, COMPOSITE_INSERT_OBJECT);
    return whole;
}

static const ConstantValue *shuffle(const ConstantDefaults *defaults, const Inst *inst)
{
    const Module *module = defaults->module;
    const Words lanes = arguments_from(inst, VECTOR_SHUFFLE_COMPONENTS);
    const ConstantValue *first = argument_value(defaults, inst, VECTOR_SHUFFLE_VECTOR_1);
    const ConstantValue *second = argument_value(defaults, inst, VECTOR_SHUFFLE_VECTOR_2);
    uint32_t split = type_lanes(module, argument_type(module, inst, VECTOR_SHUFFLE_VECTOR_1));
    ConstantValue *value = new_value(defaults, inst, lanes.count);

    vec_for_each (lane, &lanes)
        value->parts[lane_index] = lane == NO_LANE ? constant_default(defaults, &module->none)
                                   : lane < split  ? constant_value_part(first, lane)
                                                   : constant_value_part(second, lane - split);
    return value;
}

static uint32_t lane_width(const Module *module, const Inst *type)
{
    return MIN(MAX(type_width(module, type), 1), 64);
}

static const ConstantValue *compute_lane(const ConstantDefaults *defaults, const Inst *inst,
                                         uint32_t lane)
{
    const Module *module = defaults->module;
    ConstantValue *value = ARENA_NEW(defaults->arena, ConstantValue);
    Scalar arguments[MOST_ARGUMENTS] = {0}, result = {.width = lane_width(module, inst->type)};

    value->is_known = true;
    for (uint32_t i = 0; i < MIN(arguments_from(inst, 0).count, MOST_ARGUMENTS); i++) {
        const ConstantValue *part = constant_value_part(argument_value(defaults, inst, i), lane);
        arguments[i] = (Scalar){part->bits, lane_width(module, argument_type(module, inst, i))};
        value->is_known &= part->is_known;
        value->is_specializable |= part->is_specializable;
    }
    value->is_known &= scalar_evaluate(ir_word(inst, SPEC_CONSTANT_OP_OPCODE), arguments,
                                       &result) != OUTCOME_UNKNOWN;
    value->bits = result.bits;
    return value;
}

static const ConstantValue *compute(const ConstantDefaults *defaults, const Inst *inst)
{
    uint32_t lanes = type_lanes(defaults->module, inst->type);

    if (lanes == 1)
        return compute_lane(defaults, inst, 0);
    ConstantValue *value = new_value(defaults, inst, lanes <= MOST_LANES ? lanes : 0);
    for (uint32_t lane = 0; lane < value->part_count; lane++)
        value->parts[lane] = compute_lane(defaults, inst, lane);
    return value;
}

static const ConstantValue *evaluate(const ConstantDefaults *defaults, const Inst *inst)
{
    switch (inst->opcode) {
    case OpConstant:
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstantNull:
    case OpSpecConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse: return literal(defaults, inst);
    case OpConstantComposite:
    case OpConstantCompositeReplicateEXT:
    case OpSpecConstantComposite:
    case OpSpecConstantCompositeReplicateEXT: return construct(defaults, inst);
    case OpSpecConstantOp: break;
    default: return new_value(defaults, inst, 0);
    }
    switch (ir_word(inst, SPEC_CONSTANT_OP_OPCODE)) {
    case OpCompositeExtract: return extract(defaults, inst);
    case OpCompositeInsert: return insert(defaults, inst);
    case OpVectorShuffle: return shuffle(defaults, inst);
    default: return compute(defaults, inst);
    }
}

const ConstantDefaults *ir_constant_defaults(Module *module, Arena *arena)
{
    ConstantDefaults *defaults = ARENA_NEW(arena, ConstantDefaults);

    *defaults = (ConstantDefaults){module, arena,
                                   ARENA_ARRAY(arena, const ConstantValue *, module->id_limit)};
    ir_for_each_in_section (inst, module, SECTION_GLOBALS)
        if (inst->id && opcode_is(inst->opcode, FAMILY_CONSTANT))
            defaults->by_id[inst->id] = evaluate(defaults, inst);
    return defaults;
}
