/* All the rules of one instruction, and the sweep that applies them to a module.
 *
 * The rules are written once, for any opcode. For the common opcodes the sweep has the compiler
 * make a copy with the opcode as a constant, in which the look-ups and switches fold away. So
 * nothing here says what is valid, and an opcode left off those lists is only slower. */
#include "val/code/signature.h"
#include "val/image/image.h"
#include "val/memory/pointers.h"
#include "val/structure/ids.h"
#include "val/structure/place.h"

/* The signatures lie end to end, and an opcode finds its own by offset. */
typedef struct {
#define RULE(opcode, rule, ...) Expectation of_##opcode[COUNT_OF(((Expectation[]){__VA_ARGS__}))];
#include "val/instructions.inc"
} Signatures;

static const union {
    Signatures rows;
    Expectation all[sizeof(Signatures) / sizeof(Expectation)];
} signatures = {{
#define RULE(opcode, rule, ...) {__VA_ARGS__},
#include "val/instructions.inc"
}};

static const Span signature_spans[OPCODE_LIMIT] = {
#define RULE(opcode, ...)                                                                          \
    [opcode] = {offsetof(Signatures, of_##opcode) / sizeof(Expectation),                           \
                COUNT_OF(signatures.rows.of_##opcode)},
#include "val/instructions.inc"
};

/* It is read at compile time only. A table of pointers would need relocating at each start. */
static const struct {
#define RULE(opcode, ...) InstructionRule *of_##opcode;
#include "val/instructions.inc"
} rules = {
#define RULE(opcode, rule, ...) rule,
#include "val/instructions.inc"
};

void val_check_row(Validator *v, const Inst *inst)
{
    Span span = inst->opcode < OPCODE_LIMIT ? signature_spans[inst->opcode] : (Span){0};

    if (span.count > 1 || (span.count && signatures.all[span.first] != ANY))
        val_check_signature(v, &signatures.all[span.first], span.count, 0);
    switch (inst->opcode) {
#define RULE(opcode, rule, ...)                                                                    \
    case opcode:                                                                                   \
        rule(v, inst);                                                                             \
        break;
#include "val/instructions.inc"
    default: break;
    }
}

typedef enum {
    STRUCTURE = 1 << 0, /* its place, and its ids */
    USES = 1 << 1,      /* what the values that it takes ask of their users */
    MEANING = 1 << 2,   /* its row of the table, and what its result's type and decorations ask */
    EVERYTHING = STRUCTURE | USES | MEANING,
} Aspects;

/* What a copy of the rules is told of the subject. */
typedef struct {
    Opcode opcode;
    Place place;
    InstructionRule *rule;
    const Expectation *signature; /* null if the rule checks that too */
    uint32_t signature_length;
} Known;

static ALWAYS_INLINE bool declares_type(const Inst *inst, Known known)
{
    return known.place == OUTSIDE_FUNCTIONS &&
           (inst->sort == SORT_TYPE || known.opcode == OpTypeFunction);
}

static ALWAYS_INLINE void check_use(Validator *v, Known known, Inst *value)
{
    bool is_in_function = known.place != OUTSIDE_FUNCTIONS;

    if (!(value->type->traits & v->restricted_traits))
        return;
    if (value->type->traits & T_POINTER) {
        if (is_in_function)
            val_check_pointer_operand(v, known.opcode, value);
    } else if (value->opcode == OpSampledImage && is_in_function) {
        val_check_sampled_image_use(v, value);
    } else if (v->may_have_storage_only_types) {
        val_check_storage_only_use(v, value);
    }
}

static ALWAYS_INLINE void check_meaning(Validator *v, const Inst *inst, Known known)
{
    if (!v->meets_all_requirements)
        val_check_requirements(v, inst);
    if (known.signature)
        val_expect_signature(v, inst, known.signature, known.signature_length, 0);
    known.rule(v, inst);
    if (!inst->id)
        return;
    if (declares_type(inst, known) && !val_type_may_repeat(known.opcode))
        val_check_unique(v, inst);
    if (inst->type->traits & v->restricted_traits) {
        if (inst->type->traits & T_POINTER)
            val_check_pointer_result(v, known.opcode, inst);
        else if (v->may_have_storage_only_types)
            val_check_storage_only_result(v, inst);
    }
    if (v->decorations[inst->id])
        val_check_decorated(v, inst);
}

static ALWAYS_INLINE void check_operands(Validator *v, const Inst *inst, Known known, IdShape shape,
                                         Aspects aspects)
{
    for (uint32_t index = 0, end = inst->count - inst->literal_tail; index < end; index++) {
        if (!kind_is_id(inst->kinds[index]))
            continue;
        unsigned sorts = sorts_at(shape, known.opcode, index);
        Inst *def = val_def(v, inst->words[index]);
        if (aspects & STRUCTURE)
            check_id(v, inst, index, def, sorts, known.place != OUTSIDE_FUNCTIONS);
        if ((aspects & USES) && (sorts & ID_VALUE) && !(sorts & ID_MENTIONED))
            check_use(v, known, def);
    }
}

static ALWAYS_INLINE void check(Validator *v, const Inst *inst, Known known, Aspects aspects)
{
    if (aspects & STRUCTURE) {
        /* One misplaced instruction makes all that follow it look misplaced. */
        if (aspects == EVERYTHING || !v->error_count)
            check_place(v, inst, known.opcode, known.place);
        check_result_type(v, inst, known.opcode);
    }
    if (declares_type(inst, known))
        check_operands(v, inst, known, (IdShape){TYPE_OR_VALUE, TYPE_OR_VALUE}, aspects);
    else
        check_operands(v, inst, known, id_shape(inst, known.opcode), aspects);
    if ((aspects & STRUCTURE) && known.opcode == OpPhi && v->checks_dominance)
        val_check_incoming_values(v, inst);
    if ((aspects & STRUCTURE) && known.opcode == OpTypeForwardPointer)
        announce_forward_pointer(v, inst);
    if (aspects & MEANING)
        check_meaning(v, inst, known);
}

static ALWAYS_INLINE Known any_opcode(const Inst *inst)
{
    return (Known){inst->opcode, place_of(inst), val_check_row};
}

void val_structure_rules(Validator *v, const Inst *inst)
{
    check(v, inst, any_opcode(inst), STRUCTURE);
}

/* An operand of the wrong type is better told so than that it is misused. */
void val_meaning_rules(Validator *v, const Inst *inst)
{
    check(v, inst, any_opcode(inst), MEANING);
    check(v, inst, any_opcode(inst), USES);
}

static NO_INLINE void check_uncommon(Validator *v, const Inst *inst)
{
    val_turn_to(v, inst);
    check(v, inst, any_opcode(inst), EVERYTHING);
    if (inst->opcode == OpFunctionEnd)
        val_control_flow_rules(v, inst->block->function);
}

/* Whether it may stand anywhere in a block that its operands reach. */
static bool stands_anywhere(const Inst *inst)
{
    return ir_is_in_block(inst) && !has_listed_shape(inst->opcode) &&
           !opcode_is(inst->opcode, FAMILY_BOUNDARY | FAMILY_TERMINATOR | FAMILY_VARIABLE);
}

/* For an instruction that was valid, and has not changed but for the flow around it. */
static ALWAYS_INLINE void check_rerouted(Validator *v, const Inst *inst)
{
    if (!stands_anywhere(inst)) {
        (ir_is_in_block(inst) ? check_uncommon : val_structure_rules)(v, inst);
        return;
    }
    ir_for_each_id_operand (index, inst) {
        Inst *def = val_own_operand(v, inst, index);
        if (!def->block)
            continue;
        check_id(v, inst, index, def, ID_VALUE, true);
        if (def->opcode == OpSampledImage)
            val_check_sampled_image_use(v, def);
    }
}

#define COMMON(opcode, place, aspects)                                                             \
    case opcode:                                                                                   \
        check(v, inst,                                                                             \
              (Known){opcode, place, rules.of_##opcode, signatures.rows.of_##opcode,               \
                      COUNT_OF(signatures.rows.of_##opcode)},                                      \
              aspects);                                                                            \
        break;
#define CODE(opcode) COMMON(opcode, IN_BLOCK, EVERYTHING)
#define FLOW(opcode) COMMON(opcode, IN_BLOCK, STRUCTURE)
#define GLOBAL(opcode) COMMON(opcode, OUTSIDE_FUNCTIONS, EVERYTHING)

/* clang-format off */
static HOT NO_INLINE void sweep_code(Validator *v, Range range)
{
    for (const Inst *inst = range.first; inst != range.end; inst = inst->next) {
        v->inst = inst;
        ir_prefetch_after(inst);
        switch (ir_is_in_block(inst) ? inst->opcode : OpNop) {
        CODE(OpVariable) CODE(OpLoad) CODE(OpStore) CODE(OpAccessChain)
        CODE(OpLabel) CODE(OpBranch) CODE(OpBranchConditional) CODE(OpSelectionMerge) CODE(OpReturn)
        CODE(OpCompositeConstruct) CODE(OpCompositeExtract) CODE(OpVectorShuffle) CODE(OpExtInst)
        CODE(OpFAdd) CODE(OpFSub) CODE(OpFMul) CODE(OpFDiv) CODE(OpVectorTimesScalar) CODE(OpDot)
        CODE(OpIAdd) CODE(OpISub) CODE(OpIMul) CODE(OpUDiv) CODE(OpULessThan)
        CODE(OpBitwiseAnd) CODE(OpShiftRightLogical) CODE(OpBitcast) CODE(OpMatrixTimesVector)
        CODE(OpPhi) CODE(OpLoopMerge) CODE(OpSelect) CODE(OpCompositeInsert) CODE(OpFunctionCall)
        CODE(OpUMod) CODE(OpBitwiseOr) CODE(OpShiftLeftLogical) CODE(OpIEqual) CODE(OpSLessThan)
        CODE(OpFConvert) CODE(OpUConvert) CODE(OpFOrdLessThan) CODE(OpFOrdGreaterThan)
        default: check_uncommon(v, inst);
        }
    }
}

static HOT NO_INLINE void sweep_rerouted(Validator *v, const Bitset *checked, Function *function)
{
    for (const Inst *inst = function->inst; inst != function->end; inst = inst->next) {
        v->inst = inst;
        ir_prefetch_after(inst);
        if (bitset_has(checked, inst->order))
            continue;
        switch (ir_is_in_block(inst) ? inst->opcode : OpNop) {
        FLOW(OpLabel) FLOW(OpBranch) FLOW(OpBranchConditional) FLOW(OpSelectionMerge)
        FLOW(OpLoopMerge) FLOW(OpPhi) FLOW(OpVariable)
        default: check_rerouted(v, inst);
        }
    }
    val_control_flow_rules(v, function);
}

static HOT NO_INLINE void sweep_declarations(Validator *v, Range range)
{
    for (const Inst *inst = range.first; inst != range.end; inst = inst->next) {
        v->inst = inst;
        switch (inst->block ? OpNop : inst->opcode) {
        GLOBAL(OpName) GLOBAL(OpMemberName) GLOBAL(OpDecorate) GLOBAL(OpMemberDecorate)
        GLOBAL(OpTypePointer) GLOBAL(OpTypeVector) GLOBAL(OpTypeStruct) GLOBAL(OpConstant)
        GLOBAL(OpTypeInt) GLOBAL(OpTypeFloat) GLOBAL(OpConstantComposite) GLOBAL(OpVariable)
        GLOBAL(OpTypeFunction) GLOBAL(OpTypeArray) GLOBAL(OpTypeMatrix) GLOBAL(OpCapability)
        GLOBAL(OpSpecConstantOp) GLOBAL(OpSpecConstant)
        default: check_uncommon(v, inst);
        }
    }
}
/* clang-format on */

static bool names_functions(Range range)
{
    return range.first->section == SECTION_ENTRY_POINTS ||
           range.first->section == SECTION_EXECUTION_MODES;
}

/* Naming a value in the preamble is no use of it. */
static void check_meaning_alone(Validator *v, const Inst *inst)
{
    check_meaning(v, inst, any_opcode(inst));
}

static void apply(Validator *v, Range range, InstructionRule *rule)
{
    for (const Inst *inst = range.first; inst != range.end; inst = inst->next) {
        val_turn_to(v, inst);
        rule(v, inst);
    }
}

/* An instruction is judged in full as it is met, so its rules may meet a later type, value or
 * function that is not sound. Two earlier refusals keep that safe. The header's rule refuses all
 * that the grammar lacks, so each instruction has its operands. And a forward pointer must lead to
 * a struct, so no walk through arrays reaches a type that is yet to be checked. */
void val_sweep(Validator *v, const Suspects *suspects)
{
    v->checks_dominance = true;
    vec_for_each (range, &suspects->ranges) {
        val_turn_to(v, range.first);
        if (names_functions(range))
            apply(v, range, val_structure_rules);
        else if (range.first->section < SECTION_FUNCTIONS)
            sweep_declarations(v, range);
        else
            sweep_code(v, range);
    }
    vec_for_each (function, &suspects->rerouted) {
        val_turn_to(v, function->inst);
        sweep_rerouted(v, &suspects->listed, function);
    }
    vec_for_each (range, &suspects->ranges)
        if (names_functions(range))
            apply(v, range, check_meaning_alone);
}
