/* The rules that are not lane-wise algebra or composite building, and the choice of rule. */
#include "ir/fold/floats.h"
#include "ir/operand_limits.h"
#include "passes/values/simplify/simplifier.h"

/* Longer chains are left apart, so that a chain of chains cannot grow with the square. */
enum { MOST_CHAIN_INDEXES = 16, CHAIN_WORDS_WITHOUT_INDEXES = 4 };

static Inst *operand(const Simplifier *simplifier, const Inst *inst, uint32_t index)
{
    return ir_operand(simplifier->module, inst, index);
}

/* The one operand of a cast, a conversion, a copy or the like. */
static Inst *source_of(const Simplifier *simplifier, const Inst *inst)
{
    return operand(simplifier, inst, BITCAST_OPERAND);
}

/* The scalar that fills every lane, if the vector is built that way. */
static Inst *splatted_scalar(const Simplifier *simplifier, const Inst *vector)
{
    if (vector->opcode != OpCompositeConstruct || !type_is(vector->type, T_VECTOR))
        return NULL;
    Inst *scalar = operand(simplifier, vector, COMPOSITE_CONSTRUCT_CONSTITUENTS);
    for (uint32_t i = 0; i < vector->count; i++)
        if (vector->words[i] != scalar->id)
            return NULL;
    return type_is(scalar->type, T_SCALAR) ? scalar : NULL;
}

/* Phis and selects */

/* An undefined input may be taken for the others' value, where that is available. */
static bool simplify_phi(Simplifier *simplifier, Inst *phi)
{
    Inst *value = NULL, *undefined = NULL;

    for (uint32_t i = 0; i < phi->count; i += 2) {
        Inst *input = operand(simplifier, phi, i);
        if (input->opcode == OpUndef)
            undefined = input;
        else if (input != phi && value && input != value)
            return false;
        else if (input != phi)
            value = input;
    }
    value = value ? value : undefined;
    if (value && ir_is_in_block(value) &&
        (value->block == phi->block || !cfg_dominates(simplifier->cfg, value->block, phi->block)))
        return false;
    return simplifier_replace(simplifier, phi, value);
}

static bool select_by_constant(Simplifier *simplifier, Inst *select, const Inst *condition)
{
    Module *module = simplifier->module;
    uint32_t count = type_lanes(module, condition->type);
    uint32_t words[VECTOR_SHUFFLE_COMPONENTS + MOST_LANES] = {select->words[SELECT_OBJECT_1],
                                                              select->words[SELECT_OBJECT_2]};
    uint64_t is_true;

    if (constant_splat_bits(module, condition, &is_true))
        return simplifier_replace(
            simplifier, select,
            operand(simplifier, select, is_true ? SELECT_OBJECT_1 : SELECT_OBJECT_2));
    if (count > MOST_LANES || !type_is(select->type, T_VECTOR))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Inst *lane = constant_part(module, condition, i);
        if (!lane || !ir_scalar_bits(lane, &is_true))
            return false;
        words[VECTOR_SHUFFLE_COMPONENTS + i] = is_true ? i : count + i;
    }
    return simplifier_rewrite(simplifier, select, OpVectorShuffle,
                              (Words){words, VECTOR_SHUFFLE_COMPONENTS + count});
}

static bool simplify_select(Simplifier *simplifier, Inst *select)
{
    const Inst *condition = operand(simplifier, select, SELECT_CONDITION);
    Inst *yes = operand(simplifier, select, SELECT_OBJECT_1);
    Inst *no = operand(simplifier, select, SELECT_OBJECT_2);

    if (yes == no || no->opcode == OpUndef)
        return simplifier_replace(simplifier, select, yes);
    if (yes->opcode == OpUndef)
        return simplifier_replace(simplifier, select, no);
    if (ir_is_fixed_constant(condition))
        return select_by_constant(simplifier, select, condition);
    if (condition->opcode == OpLogicalNot)
        return simplifier_rewrite(simplifier, select, OpSelect,
                                  WORDS(condition->words[LOGICAL_NOT_OPERAND], no->id, yes->id));

    const Inst *scalar = splatted_scalar(simplifier, condition);
    if (scalar && simplifier->module->version >= SPIRV_VERSION(1, 4))
        return simplifier_set_operand(simplifier, select, SELECT_CONDITION, scalar);
    for (uint32_t side = SELECT_OBJECT_1; side <= SELECT_OBJECT_2; side++) {
        const Inst *inner = operand(simplifier, select, side);
        if (inner->opcode == OpSelect && inner->words[SELECT_CONDITION] == condition->id)
            return simplifier_set_operand(simplifier, select, side,
                                          operand(simplifier, inner, side));
    }
    return simplify_algebra(simplifier, select);
}

static Inst *fold_with_operand(Simplifier *simplifier, const Inst *inst, uint32_t index, Id id)
{
    Words words = simplifier_join(simplifier, ir_words(inst), NO_WORDS);

    simplifier->words.items[index] = id;
    return fold_inst_with(&simplifier->folder, inst, words);
}

/* f(p ? a : b) is p ? f(a) : f(b), which is one instruction fewer where both fold. */
static bool fold_both_sides(Simplifier *simplifier, Inst *inst, uint32_t index)
{
    const Inst *select = operand(simplifier, inst, index);

    if (!type_is(select->type, T_SCALAR) || !type_is(inst->type, T_SCALAR | T_BOOL | T_NUMBER) ||
        !(type_is(inst->type, T_BOOL) || has_one_user(simplifier, select)))
        return false;
    const Inst *yes = fold_with_operand(simplifier, inst, index, select->words[SELECT_OBJECT_1]);
    const Inst *no =
        yes ? fold_with_operand(simplifier, inst, index, select->words[SELECT_OBJECT_2]) : NULL;
    return no && simplifier_rewrite(simplifier, inst, OpSelect,
                                    WORDS(select->words[SELECT_CONDITION], yes->id, no->id));
}

static inline bool fold_into_select(Simplifier *simplifier, Inst *inst, uint32_t index)
{
    return operand(simplifier, inst, index)->opcode == OpSelect &&
           fold_both_sides(simplifier, inst, index);
}

/* Casts */

/* Whether each operand, and the result, may be signed or unsigned to the same effect. */
static bool ignores_signedness(Opcode opcode)
{
    switch (opcode) {
    case OpSNegate:
    case OpIAdd:
    case OpISub:
    case OpIMul:
    case OpNot:
    case OpBitwiseOr:
    case OpBitwiseXor:
    case OpBitwiseAnd:
    case OpShiftLeftLogical:
    case OpShiftRightLogical:
    case OpShiftRightArithmetic:
    case OpConvertSToF:
    case OpConvertUToF: return true;
    default: return opcode >= OpIEqual && opcode <= OpSLessThanEqual;
    }
}

/* With relaxed precision, signedness says how a value is widened. */
static bool is_sign_cast(const Simplifier *simplifier, const Inst *cast)
{
    Module *module = simplifier->module;

    if (cast->opcode != OpBitcast || !type_is(cast->type, T_INT))
        return false;
    const Inst *source = source_of(simplifier, cast);
    return type_is(source->type, T_INT) &&
           type_width(module, source->type) == type_width(module, cast->type) &&
           !ir_is_decorated(module, cast) && !ir_is_decorated(module, source);
}

static bool skip_sign_casts(Simplifier *simplifier, Inst *inst, uint32_t first)
{
    for (uint32_t i = first; i < inst->count; i++) {
        const Inst *cast = operand(simplifier, inst, i);
        if (is_sign_cast(simplifier, cast) &&
            !ir_decoration(simplifier->module, inst, DecorationRelaxedPrecision))
            return simplifier_set_operand(simplifier, inst, i, source_of(simplifier, cast));
    }
    return false;
}

static bool simplify_bitcast(Simplifier *simplifier, Inst *cast)
{
    Module *module = simplifier->module;
    Inst *source = source_of(simplifier, cast);

    if (type_contains(cast->type, HAS_POINTER) || type_contains(source->type, HAS_POINTER))
        return false;
    if (source->type == cast->type)
        return simplifier_replace(simplifier, cast, source);
    if (source->opcode == OpBitcast && !ir_is_decorated(module, source) &&
        !type_contains(source_of(simplifier, source)->type, HAS_POINTER))
        return simplifier_set_operand(simplifier, cast, BITCAST_OPERAND,
                                      source_of(simplifier, source));
    if (ignores_signedness(source->opcode) && is_sign_cast(simplifier, cast) &&
        has_one_user(simplifier, source)) {
        /* The operation stays where it is, outside any loop that the cast is in. */
        Cursor cursor = ir_after(module, source);
        return simplifier_replace(
            simplifier, cast,
            simplifier_emit(simplifier, &cursor, source->opcode, cast->type, ir_words(source)));
    }
    return fold_into_select(simplifier, cast, BITCAST_OPERAND);
}

/* Widening and narrowing again changes nothing. */
static bool simplify_conversion(Simplifier *simplifier, Inst *outer)
{
    Module *module = simplifier->module;
    const Inst *inner = source_of(simplifier, outer);
    bool is_float = outer->opcode == OpFConvert;
    bool pairs = is_float ? inner->opcode == OpFConvert && simplifier->folder.may_keep_denormals
                          : inner->opcode == OpUConvert || inner->opcode == OpSConvert;

    return pairs && type_width(module, inner->type) > type_width(module, outer->type) &&
           !((inner->type->traits | outer->type->traits) & T_ENCODED_FLOAT) &&
           !ir_is_decorated(module, inner) && !ir_is_decorated(module, outer) &&
           simplifier_replace(simplifier, outer, source_of(simplifier, inner));
}

static bool simplify_copy(Simplifier *simplifier, Inst *copy)
{
    Inst *source = source_of(simplifier, copy);

    ir_for_each_use (use, simplifier->module, copy)
        if (!ir_operand_may_take(simplifier->module, use->user, ir_use_index(use), source))
            return false;
    return simplifier_replace(simplifier, copy, source);
}

static bool simplify_logical_copy(Simplifier *simplifier, Inst *copy)
{
    const Inst *inner = source_of(simplifier, copy);

    if (inner->opcode != OpCopyLogical)
        return false;
    Inst *source = source_of(simplifier, inner);
    return source->type == copy->type
               ? simplifier_replace(simplifier, copy, source)
               : simplifier_set_operand(simplifier, copy, COPY_LOGICAL_OPERAND, source);
}

/* Pointers */

static bool simplify_chain(Simplifier *simplifier, Inst *chain)
{
    Module *module = simplifier->module;
    Inst *base = operand(simplifier, chain, ACCESS_CHAIN_BASE);
    Words own = ir_words_from(chain, ACCESS_CHAIN_INDEXES);
    uint32_t inherited = ir_words_from(base, ACCESS_CHAIN_INDEXES).count;

    if (!own.count)
        return simplifier_replace(simplifier, chain, base);
    if (!ir_is_plain_chain(base) || !inherited || inherited + own.count > MOST_CHAIN_INDEXES)
        return false;

    /* Each user repeats the base's indexes, which must cost no more than the base did. */
    if (!is_used_only_by(simplifier, base, chain->opcode,
                         1 + CHAIN_WORDS_WITHOUT_INDEXES / inherited))
        return false;
    ir_for_each_decoration (decor, module, base, NO_MEMBER)
        if (decor->kind != DecorationNonUniform)
            return false;
    ir_copy_decorations(module, base, chain);
    return simplifier_rewrite(simplifier, chain,
                              base->opcode == chain->opcode ? chain->opcode : OpAccessChain,
                              simplifier_join(simplifier, ir_words(base), own));
}

static bool simplify_store(Simplifier *simplifier, Inst *store)
{
    return operand(simplifier, store, STORE_OBJECT)->opcode == OpUndef &&
           store->count == STORE_MEMORY_ACCESS &&
           !(ir_effects(simplifier->module, store) & EFFECT_VOLATILE) &&
           simplifier_erase(simplifier, store);
}

/* Vectors and matrices */

static bool simplify_dynamic_lane(Simplifier *simplifier, Inst *inst)
{
    const Inst *vector = operand(simplifier, inst, VECTOR_EXTRACT_DYNAMIC_VECTOR);
    uint64_t lane;

    if (!ir_int_value(operand(simplifier, inst, inst->count - 1U), &lane) ||
        lane >= type_lanes(simplifier->module, vector->type))
        return false;
    if (inst->opcode == OpVectorExtractDynamic)
        return simplifier_rewrite(simplifier, inst, OpCompositeExtract,
                                  WORDS(vector->id, (uint32_t)lane));
    return simplifier_rewrite(
        simplifier, inst, OpCompositeInsert,
        WORDS(inst->words[VECTOR_INSERT_DYNAMIC_COMPONENT], vector->id, (uint32_t)lane));
}

static bool multiply_by_scalar(Simplifier *simplifier, Inst *product)
{
    for (uint32_t side = 0; side < 2; side++) {
        const Inst *scalar = splatted_scalar(simplifier, operand(simplifier, product, side));
        if (scalar)
            return simplifier_rewrite(simplifier, product, OpVectorTimesScalar,
                                      WORDS(product->words[!side], scalar->id));
    }
    return false;
}

static bool simplify_scaling(Simplifier *simplifier, Inst *product)
{
    const Inst *scalar = operand(simplifier, product, VECTOR_TIMES_SCALAR_SCALAR);
    uint64_t bits;

    return simplifier->folder.may_keep_denormals && simplifier->folder.knows_floats &&
           type_is(scalar->type, T_IEEE_FLOAT) &&
           constant_splat_bits(simplifier->module, scalar, &bits) &&
           bits == float_one(ir_word(scalar->type, TYPE_FLOAT_WIDTH)) &&
           simplifier_replace(simplifier, product,
                              operand(simplifier, product, VECTOR_TIMES_SCALAR_VECTOR));
}

/* Replaces an instruction that takes out again what `wrapper` put in. */
static bool undo(Simplifier *simplifier, Inst *inst, Opcode wrapper)
{
    const Inst *inner = source_of(simplifier, inst);

    return inner->opcode == wrapper &&
           simplifier_replace(simplifier, inst, source_of(simplifier, inner));
}

static bool simplify_arithmetic(Simplifier *simplifier, Inst *inst)
{
    uint32_t first = inst->opcode == OpExtInst ? EXT_INST_OPERAND_1 : 0;

    if (inst->opcode == OpExtInst ? inst->ext_set != ExtSetGlsl
                                  : !(opcode_effects(inst->opcode) & EFFECT_LISTED) || !inst->count)
        return false;
    return simplify_algebra(simplifier, inst) ||
           (ignores_signedness(inst->opcode) && skip_sign_casts(simplifier, inst, 0)) ||
           (inst->opcode == OpFMul && multiply_by_scalar(simplifier, inst)) ||
           fold_into_select(simplifier, inst, first) ||
           (inst->count == first + 2 && inst->kinds[first + 1] == KindIdRef &&
            fold_into_select(simplifier, inst, first + 1));
}

/* Vulkan allows a variable Offset only in a gather. The two bits are neighbours, so no operand
 * moves. */
static bool simplify_texel_offset(Simplifier *simplifier, Inst *inst)
{
    uint32_t at = 0;

    while (at < inst->count && inst->kinds[at] != KindImageOperands)
        at++;

    uint32_t mask = ir_word(inst, at), offset = at + 1;
    if (!(mask & ImageOperandsOffsetMask) || (mask & ImageOperandsConstOffsetMask))
        return false;
    for (uint32_t lower = mask & (ImageOperandsOffsetMask - 1); lower; lower &= lower - 1)
        offset += enumerant_info(KindImageOperands, lower & -lower)->parameters.count;
    if (!opcode_is(operand(simplifier, inst, offset)->opcode, FAMILY_CONSTANT))
        return false;
    ir_set_operand(simplifier->module, inst, at,
                   mask ^ (ImageOperandsOffsetMask | ImageOperandsConstOffsetMask));
    return true;
}

bool simplify_by_opcode(Simplifier *simplifier, Inst *inst)
{
    switch (inst->opcode) {
    case OpLoad:
    case OpVariable: return false;
    case OpStore: return simplify_store(simplifier, inst);
    case OpAccessChain:
    case OpInBoundsAccessChain: return simplify_chain(simplifier, inst);
    case OpPhi: return simplify_phi(simplifier, inst);
    case OpSelect: return simplify_select(simplifier, inst);
    case OpUndef:
        return simplifier_replace(simplifier, inst, ir_undef(simplifier->module, inst->type));
    case OpCopyObject: return simplify_copy(simplifier, inst);
    case OpCopyLogical: return simplify_logical_copy(simplifier, inst);
    case OpBitcast: return simplify_bitcast(simplifier, inst);
    case OpUConvert:
    case OpSConvert:
    case OpFConvert: return simplify_conversion(simplifier, inst);
    case OpCompositeExtract: return simplify_extract(simplifier, inst);
    case OpCompositeInsert: return simplify_insert(simplifier, inst);
    case OpCompositeConstruct: return simplify_construct(simplifier, inst);
    case OpVectorShuffle: return simplify_vector(simplifier, inst);
    case OpVectorExtractDynamic:
    case OpVectorInsertDynamic: return simplify_dynamic_lane(simplifier, inst);
    case OpVectorTimesScalar:
    case OpMatrixTimesScalar: return simplify_scaling(simplifier, inst);
    case OpMatrixTimesVector:
    case OpVectorTimesMatrix: return simplify_matrix_by_vector(simplifier, inst);
    case OpMatrixTimesMatrix: return simplify_matrix_by_matrix(simplifier, inst);
    case OpTranspose: return undo(simplifier, inst, OpTranspose);
    case OpImage: return undo(simplifier, inst, OpSampledImage);
    default:
        return opcode_info(inst->opcode)->opcode_class == ClassImage
                   ? simplify_texel_offset(simplifier, inst)
                   : simplify_arithmetic(simplifier, inst);
    }
}
