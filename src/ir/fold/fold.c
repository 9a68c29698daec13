/* Folds instructions. Numbers are spread into a flat list of lanes, computed on, and gathered into
 * a constant again; other composites are taken apart and put together as constants. */
#include "ir/fold.h"

#include "ir/fold/floats.h"
#include "ir/number.h"

/* The scalars of a scalar, a vector, or a matrix column by column. */
typedef struct {
    uint64_t bits[MOST_LANES];
    uint32_t count, rows, width;
} Lanes;

/* Each level of an insert makes a new constant. */
enum { MOST_INSERT_DEPTH = 4 };

Folder folder_create(Module *module)
{
    /* One shader may show a constant that another hides, so only exact results may be known. */
    bool is_invariant = ir_has_invariant_output(module);

    return (Folder){
        .module = module,
        .knows_floats = !ir_has_capability(module, CapabilityRoundToInfinityINTEL) &&
                        !ir_has_capability(module, CapabilityFloatingPointModeINTEL) &&
                        !ir_has_capability(module, CapabilityFunctionFloatControlINTEL),
        .rounds_to_nearest = !is_invariant && !ir_has_capability(module, CapabilityRoundingModeRTZ),
        .may_keep_denormals =
            !is_invariant && !ir_has_capability(module, CapabilityDenormFlushToZero),
    };
}

/* Constants */

static bool can_be_constant(Module *module, const Inst *type)
{
    return !type_contains(type, HAS_OPAQUE | HAS_POINTER | HAS_RUNTIME_ARRAY | HAS_COOPERATIVE |
                                    HAS_SPEC_SIZED_ARRAY) &&
           !type_is_storage_only(module, type);
}

/* A composite constant may hold undefined parts. */
static bool is_known(const Inst *value)
{
    return ir_is_fixed_constant(value) || (value->opcode == OpUndef && !value->block);
}

Inst *constant_part(Module *module, const Inst *constant, uint32_t index)
{
    if (index >= type_element_count(module, constant->type))
        return NULL;
    Inst *type = type_element(module, constant->type, index);
    switch (constant->opcode) {
    case OpConstantComposite:
        return index < constant->count ? ir_operand(module, constant, index) : NULL;
    case OpConstantCompositeReplicateEXT:
        return ir_operand(module, constant, CONSTANT_COMPOSITE_REPLICATE_EXT_VALUE);
    case OpConstantNull:
        if (!can_be_constant(module, type))
            return NULL;
        return type_is(type, T_SCALAR) ? ir_const_scalar(module, type, 0)
                                       : ir_const_null(module, type);
    default: return NULL;
    }
}

/* Like constant_part, but it declares nothing: each part of a null is that null. */
static const Inst *peek_part(const Module *module, const Inst *constant, uint32_t index)
{
    switch (constant->opcode) {
    case OpConstantComposite: return ir_operand(module, constant, index);
    case OpConstantCompositeReplicateEXT:
        return ir_operand(module, constant, CONSTANT_COMPOSITE_REPLICATE_EXT_VALUE);
    default: return constant;
    }
}

static bool spread(const Module *module, const Inst *constant, Lanes *lanes)
{
    const Inst *type = constant->type;
    bool is_matrix = type->opcode == OpTypeMatrix;
    uint32_t columns = is_matrix ? ir_word(type, TYPE_MATRIX_COLUMN_COUNT) : 1;

    if (!type_is(type, T_BOOL | T_NUMBER | T_SCALAR | T_VECTOR | T_MATRIX))
        return false;
    lanes->rows = type_lanes(module, is_matrix ? type_element(module, type, 0) : type);
    lanes->width = MAX(type_width(module, type), 1);
    lanes->count = columns * lanes->rows;
    if (columns > MOST_LANES || lanes->rows > MOST_LANES || lanes->count > MOST_LANES)
        return false;
    for (uint32_t i = 0; i < lanes->count; i++) {
        const Inst *column = is_matrix ? peek_part(module, constant, i / lanes->rows) : constant;
        const Inst *scalar = peek_part(module, column, i % lanes->rows);
        lanes->bits[i] = 0;
        if (scalar->opcode != OpConstantNull && !ir_scalar_bits(scalar, &lanes->bits[i]))
            return false;
    }
    return lanes->count > 0 && lanes->width <= 64;
}

static Inst *gather_vector(Module *module, Inst *type, const uint64_t *bits)
{
    Inst *scalar = type_scalar(module, type);
    uint32_t count = type_lanes(module, type);
    Id parts[MOST_LANES];

    if (scalar == type)
        return ir_const_scalar(module, type, bits[0]);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = ir_const_scalar(module, scalar, bits[i])->id;
    return ir_intern(module, OpConstantComposite, type, (Words){parts, count});
}

static Inst *gather(Module *module, Inst *type, const Lanes *lanes)
{
    if (type->opcode != OpTypeMatrix)
        return type_lanes(module, type) == lanes->count ? gather_vector(module, type, lanes->bits)
                                                        : NULL;
    Inst *column = type_element(module, type, 0);
    uint32_t count = ir_word(type, TYPE_MATRIX_COLUMN_COUNT), rows = type_lanes(module, column);
    Id parts[MOST_LANES];
    if (count * rows != lanes->count)
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = gather_vector(module, column, &lanes->bits[(size_t)i * rows])->id;
    return ir_intern(module, OpConstantComposite, type, (Words){parts, count});
}

bool constant_splat_bits(const Module *module, const Inst *constant, uint64_t *bits)
{
    Lanes lanes;

    if (type_is(constant->type, T_ENCODED_FLOAT))
        return false;
    if (constant->opcode == OpConstant)
        return ir_scalar_bits(constant, bits);
    if (!ir_is_fixed_constant(constant) || !spread(module, constant, &lanes))
        return false;
    for (uint32_t i = 1; i < lanes.count; i++)
        if (lanes.bits[i] != lanes.bits[0])
            return false;
    *bits = lanes.bits[0];
    return true;
}

Inst *constant_splat(Module *module, Inst *type, uint64_t bits)
{
    uint64_t lanes[MOST_LANES];

    ir_require(module, type_lanes(module, type) <= MOST_LANES);
    for (uint32_t i = 0; i < MOST_LANES; i++)
        lanes[i] = bits;
    return gather_vector(module, type, lanes);
}

/* Arithmetic */

/* A scalar argument serves every lane. */
static bool each_lane(const Folder *folder, Operation operation, const Lanes *arguments,
                      Lanes *result)
{
    result->count = MAX(arguments[0].count, arguments[1].count);
    for (uint32_t lane = 0; lane < result->count; lane++) {
        Scalar scalars[MOST_ARGUMENTS] = {0}, value = {.width = result->width};
        for (uint32_t i = 0; i < MOST_ARGUMENTS && arguments[i].count; i++)
            scalars[i] = (Scalar){arguments[i].bits[lane % arguments[i].count], arguments[i].width};
        if (scalar_evaluate(operation, scalars, &value) <
            (folder->rounds_to_nearest ? OUTCOME_ROUNDED : OUTCOME_EXACT))
            return false;
        result->bits[lane] = value.bits;
    }
    return true;
}

/* A device may add in any order, so no step may round. */
static bool multiply_matrices(const Lanes *left, uint32_t rows, const Lanes *right, Lanes *result)
{
    uint32_t terms = left->count / rows;
    FloatUnit unit = {.width = result->width};

    result->count = rows * (right->count / terms);
    if (result->count > MOST_LANES)
        return false;
    for (uint32_t i = 0; i < result->count; i++) {
        result->bits[i] = sign_bit(unit.width); /* negative zero adds nothing */
        for (uint32_t term = 0; term < terms; term++)
            result->bits[i] = float_add(&unit, result->bits[i],
                                        float_multiply(&unit, left->bits[term * rows + i % rows],
                                                       right->bits[i / rows * terms + term]));
    }
    return !unit.has_failed && !unit.has_rounded;
}

static bool transpose(const Lanes *matrix, Lanes *result)
{
    uint32_t columns = matrix->count / matrix->rows;

    result->count = matrix->count;
    for (uint32_t i = 0; i < result->count; i++)
        result->bits[i] = matrix->bits[i % columns * matrix->rows + i / columns];
    return true;
}

static bool any_or_all(const Lanes *vector, bool wants_all, Lanes *result)
{
    uint64_t trues = 0;

    for (uint32_t i = 0; i < vector->count; i++)
        trues += vector->bits[i];
    result->count = 1;
    result->bits[0] = wants_all ? trues == vector->count : trues > 0;
    return true;
}

/* The same bits in lanes of another width, the first lane lowest. */
static bool repack(const Lanes *from, Lanes *result)
{
    uint32_t total = from->count * from->width, step = MIN(from->width, result->width);

    result->count = total / result->width;
    if (result->count > MOST_LANES || MAX(from->width, result->width) % step)
        return false;
    for (uint32_t at = 0; at < total; at += step) {
        uint64_t piece = truncate_to_width(from->bits[at / from->width] >> at % from->width, step);
        result->bits[at / result->width] |= piece << at % result->width;
    }
    return true;
}

static bool convert_halves(const Lanes *from, uint32_t width, Lanes *result)
{
    FloatUnit unit = {.width = width};

    *result = (Lanes){.count = from->count, .width = width};
    for (uint32_t i = 0; i < from->count; i++)
        result->bits[i] = float_from_float(&unit, from->bits[i], from->width);
    return !unit.has_failed && !unit.has_rounded;
}

static bool extract_bits(const Lanes *base, uint64_t offset, Lanes *result)
{
    if (result->width > base->width || offset > base->width - result->width)
        return false;
    result->count = base->count;
    for (uint32_t i = 0; i < base->count; i++)
        result->bits[i] = truncate_to_width(base->bits[i] >> offset, result->width);
    return true;
}

/* From bfloat16 or a narrower encoding. Devices round the other way as they like, so that stays. */
static bool decode_floats(const Inst *encoding, const Lanes *from, Lanes *result)
{
    NumberFormat format = number_format(OpTypeFloat, ir_words(encoding));
    FloatUnit unit = {.width = result->width};
    uint64_t wide;

    result->count = from->count;
    for (uint32_t i = 0; i < from->count; i++) {
        if (format.kind != NUMBER_FLOAT || !number_widen(format, from->bits[i], &wide))
            return false;
        result->bits[i] = unit.width == 64 ? wide : float_from_float(&unit, wide, 64);
    }
    return !unit.has_failed && !unit.has_rounded;
}

static bool compute(const Folder *folder, Operation operation, const Lanes *arguments,
                    Lanes *result)
{
    const Lanes *a = &arguments[0], *b = &arguments[1];
    Lanes halves = {.width = 16};

    switch (operation) {
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return each_lane(folder, OpFMul, arguments, result);
    case OpDot:
    case OpVectorTimesMatrix: return multiply_matrices(a, 1, b, result);
    case OpOuterProduct:
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix: return multiply_matrices(a, a->rows, b, result);
    case OpTranspose: return transpose(a, result);
    case OpAny:
    case OpAll: return any_or_all(a, operation == OpAll, result);
    case OpBitcastExtractEXT: return extract_bits(a, b->bits[0], result);
    case OpBitcast:
    case GLSL(GlslPackDouble2x32):
    case GLSL(GlslUnpackDouble2x32): return repack(a, result);
    case GLSL(GlslPackHalf2x16): return convert_halves(a, 16, &halves) && repack(&halves, result);
    case GLSL(GlslUnpackHalf2x16): return repack(a, &halves) && convert_halves(&halves, 32, result);
    default: return each_lane(folder, operation, arguments, result);
    }
}

/* The arguments are all ids. */
static Inst *fold_arithmetic(const Folder *folder, Operation operation, Inst *type, Words arguments)
{
    Module *module = folder->module;
    uint32_t traits = type->traits;

    if (!arguments.count || arguments.count > MOST_ARGUMENTS)
        return NULL;
    vec_for_each (argument, &arguments)
        if (!ir_is_fixed_constant(ir_def(module, argument)))
            return NULL;

    Lanes lanes[MOST_ARGUMENTS] = {0}, result = {.width = MAX(type_width(module, type), 1)};
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Inst *argument = ir_def(module, arguments.items[i]);
        traits |= argument->type->traits;
        if (!spread(module, argument, &lanes[i]))
            return NULL;
    }
    if (!type_is(type, T_BOOL | T_NUMBER) || result.width > 64 || !can_be_constant(module, type) ||
        ((traits & T_FLOAT) && !folder->knows_floats))
        return NULL;

    bool folds = false;
    if (!(traits & T_ENCODED_FLOAT) || operation == OpBitcastExtractEXT)
        folds = compute(folder, operation, lanes, &result);
    else if (operation == OpFConvert && type_is(type, T_IEEE_FLOAT))
        folds = decode_floats(type_scalar(module, ir_def(module, arguments.items[0])->type), lanes,
                              &result);
    return folds ? gather(module, type, &result) : NULL;
}

/* Composites */

static Inst *fold_extract(Module *module, Inst *constant, Words path)
{
    for (uint32_t i = 0; constant && i < path.count; i++)
        constant = constant_part(module, constant, path.items[i]);
    return constant && is_known(constant) ? constant : NULL;
}

/* Appends all the parts of a constant to a list with room for MOST_LANES. */
static bool append_parts(Module *module, const Inst *constant, Id *parts, uint32_t *count)
{
    uint64_t more = type_element_count(module, constant->type);

    if (more > MOST_LANES - *count)
        return false;
    for (uint32_t i = 0; i < more; i++) {
        const Inst *part = constant_part(module, constant, i);
        if (!part)
            return false;
        parts[(*count)++] = part->id;
    }
    return more > 0;
}

static Inst *fold_construct(Module *module, Inst *type, Words operands)
{
    Id parts[MOST_LANES];
    uint32_t count = 0;

    vec_for_each (operand, &operands)
        if (!is_known(ir_def(module, operand)))
            return NULL;
    if (operands.count == type_element_count(module, type))
        return ir_intern(module, OpConstantComposite, type, operands);
    if (!type_is(type, T_VECTOR) || type_lanes(module, type) > MOST_LANES)
        return NULL;
    vec_for_each (operand, &operands) {
        const Inst *part = ir_def(module, operand);
        if (type_is(part->type, T_SCALAR))
            parts[count++] = operand;
        else if (!append_parts(module, part, parts, &count))
            return NULL;
    }
    return ir_intern(module, OpConstantComposite, type, (Words){parts, count});
}

static Inst *fold_insert(Module *module, Words operands)
{
    const uint32_t *path = operands.items + COMPOSITE_INSERT_INDEXES;
    uint32_t depth = operands.count - COMPOSITE_INSERT_INDEXES;
    Inst *value = ir_def(module, operands.items[COMPOSITE_INSERT_OBJECT]);
    Inst *composite = ir_def(module, operands.items[COMPOSITE_INSERT_COMPOSITE]);

    if (!is_known(value) || depth > MOST_INSERT_DEPTH)
        return NULL;
    while (depth-- > 0) {
        const Inst *outer = fold_extract(module, composite, (Words){path, depth});
        Id parts[MOST_LANES];
        uint32_t count = 0;
        if (!outer || !append_parts(module, outer, parts, &count) || path[depth] >= count)
            return NULL;
        parts[path[depth]] = value->id;
        value = ir_intern(module, OpConstantComposite, outer->type, (Words){parts, count});
    }
    return value;
}

static Inst *fold_shuffle(Module *module, Inst *type, Words operands)
{
    const Inst *first = ir_def(module, operands.items[VECTOR_SHUFFLE_VECTOR_1]);
    const Inst *second = ir_def(module, operands.items[VECTOR_SHUFFLE_VECTOR_2]);
    uint32_t split = type_lanes(module, first->type),
             count = operands.count - VECTOR_SHUFFLE_COMPONENTS;
    Id parts[MOST_LANES];

    if (count > MOST_LANES)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = operands.items[VECTOR_SHUFFLE_COMPONENTS + i];
        const Inst *part = lane < split ? constant_part(module, first, lane)
                                        : constant_part(module, second, lane - split);
        if (!part)
            return NULL;
        parts[i] = part->id;
    }
    return fold_construct(module, type, (Words){parts, count});
}

static Inst *fold_select(const Folder *folder, Inst *type, Words operands)
{
    uint64_t condition;

    if (!constant_splat_bits(folder->module,
                             ir_def(folder->module, operands.items[SELECT_CONDITION]), &condition))
        return fold_arithmetic(folder, OpSelect, type, operands);
    return fold_extract(
        folder->module,
        ir_def(folder->module, operands.items[condition ? SELECT_OBJECT_1 : SELECT_OBJECT_2]),
        NO_WORDS);
}

Inst *fold_operation(const Folder *folder, Opcode opcode, Inst *type, Words operands)
{
    Module *module = folder->module;
    Inst *first = ir_def(module, operands.count ? operands.items[0] : 0);
    uint64_t index;

    if (opcode == OpExtInst && first->ext_set == ExtSetGlsl)
        return fold_arithmetic(
            folder, GLSL(operands.items[EXT_INST_INSTRUCTION]), type,
            (Words){operands.items + EXT_INST_OPERAND_1, operands.count - EXT_INST_OPERAND_1});
    if (!is_known(first) || operands.count < opcode_info(opcode)->least_operands ||
        !effects_are_pure(opcode_effects(opcode)) || !can_be_constant(module, type))
        return NULL;
    switch (opcode) {
    case OpCopyObject: return first;
    case OpSelect: return fold_select(folder, type, operands);
    case OpCompositeConstruct: return fold_construct(module, type, operands);
    case OpCompositeInsert: return fold_insert(module, operands);
    case OpVectorShuffle: return fold_shuffle(module, type, operands);
    case OpCompositeExtract:
        return fold_extract(module, first,
                            (Words){operands.items + COMPOSITE_EXTRACT_INDEXES,
                                    operands.count - COMPOSITE_EXTRACT_INDEXES});
    case OpVectorExtractDynamic:
        return ir_int_value(ir_def(module, operands.items[VECTOR_EXTRACT_DYNAMIC_INDEX]), &index) &&
                       index < MOST_LANES
                   ? fold_extract(module, first, WORDS((uint32_t)index))
                   : NULL;
    default:
        return opcode_info(opcode)->flags & INSTRUCTION_ALL_ID_REFS
                   ? fold_arithmetic(folder, opcode, type, operands)
                   : NULL;
    }
}

Inst *fold_inst_with(const Folder *folder, const Inst *inst, Words operands)
{
    if (ir_decoration(folder->module, inst, DecorationFPRoundingMode) ||
        ir_decoration(folder->module, inst, DecorationSaturatedConversion))
        return NULL;
    return fold_operation(folder, inst->opcode, inst->type, operands);
}
