/* Ids: each is defined, in time, and is the sort of thing that its user takes.
 *
 * Nearly every operand is a value that was defined earlier. A table says which are something else.
 * This is a part of instruction.c. */
#ifndef SPVSLIM_VAL_STRUCTURE_IDS_H
#define SPVSLIM_VAL_STRUCTURE_IDS_H

#include "val/rules.h"

enum {
    ID_VALUE = 1 << SORT_VALUE,
    ID_TYPE = 1 << SORT_TYPE,
    ID_FUNCTION_TYPE = 1 << SORT_FUNCTION_TYPE,
    ID_FUNCTION = 1 << SORT_FUNCTION,
    ID_LABEL = 1 << SORT_LABEL,
    ID_GROUP = 1 << SORT_GROUP,
    ID_NON_SEMANTIC = 1 << SORT_NON_SEMANTIC,
    ID_OTHER = 1 << SORT_OTHER,
    ID_ANY = (1 << 8) - 1,
    ID_FORWARD = 1 << 8,   /* it may be defined later */
    ID_MENTIONED = 1 << 9, /* by an annotation, which is no use of a value */

    LATER_ANY = ID_ANY | ID_FORWARD,
    TARGET = LATER_ANY | ID_MENTIONED,
    LABEL = ID_LABEL | ID_FORWARD,
    CALLEE = ID_FUNCTION | ID_FORWARD,
    LATER_VALUE = ID_VALUE | ID_FORWARD,
    TYPE_OR_VALUE = ID_TYPE | ID_VALUE,
};

static const char sort_names[][32] = {
    "a value",
    "a type",
    "a function type",
    "a function",
    "a label",
    "a decoration group",
    "a non-semantic result",
    "a string or other declaration",
};

/* The operand at `index` is of some sorts, and all the rest of others. */
typedef struct {
    uint16_t sorts, other_sorts, index;
} IdShape;

#define ALL(sorts) sorts, sorts
#define AT(index, sorts) sorts, ID_VALUE, index

static const IdShape id_shapes[OPCODE_LIMIT] = {
    [OpName] = {ALL(TARGET)},
    [OpMemberName] = {ALL(TARGET)},
    [OpDecorate] = {ALL(TARGET)},
    [OpDecorateString] = {ALL(TARGET)},
    [OpMemberDecorate] = {ALL(TARGET)},
    [OpMemberDecorateString] = {ALL(TARGET)},
    [OpDecorateId] = {TARGET, TARGET & ~ID_NON_SEMANTIC},
    [OpMemberDecorateIdEXT] = {TARGET, TARGET & ~ID_NON_SEMANTIC},
    [OpGroupDecorate] = {ID_GROUP, TARGET},
    [OpGroupMemberDecorate] = {ID_GROUP, TARGET},
    [OpSource] = {ALL(ID_ANY)},
    [OpLine] = {ALL(ID_ANY)},
    [OpEntryPoint] = {CALLEE, LATER_VALUE, ENTRY_POINT_ENTRY_POINT},
    [OpConditionalEntryPointINTEL] = {CALLEE, LATER_VALUE,
                                      CONDITIONAL_ENTRY_POINT_INTEL_ENTRY_POINT},
    [OpGraphEntryPointARM] = {ALL(LATER_VALUE)},
    [OpConditionalCapabilityINTEL] = {ALL(LATER_VALUE)},
    [OpConditionalExtensionINTEL] = {ALL(LATER_VALUE)},
    [OpExecutionMode] = {CALLEE, LATER_VALUE | ID_TYPE | ID_OTHER},
    [OpExecutionModeId] = {CALLEE, LATER_VALUE | ID_TYPE | ID_OTHER},
    [OpTypeForwardPointer] = {ALL(ID_TYPE | ID_FORWARD)},

    [OpExtInst] = {AT(EXT_INST_SET, ID_OTHER)},
    [OpExtInstWithForwardRefsKHR] = {ID_OTHER, LATER_ANY},
    [OpPhi] = {LATER_VALUE, LABEL}, /* by turns */
    [OpFunction] = {AT(FUNCTION_TYPE, ID_FUNCTION_TYPE)},
    [OpBranch] = {ALL(LABEL)},
    [OpSelectionMerge] = {ALL(LABEL)},
    [OpLoopMerge] = {ALL(LABEL)},
    [OpBranchConditional] = {ID_VALUE, LABEL},
    [OpSwitch] = {ID_VALUE, LABEL},

    [OpFunctionCall] = {CALLEE, ID_VALUE},
    [OpConstantFunctionPointerINTEL] = {CALLEE, ID_VALUE},
    [OpTaskSequenceCreateALTERA] = {CALLEE, ID_VALUE},
    [OpGetKernelWorkGroupSize] = {CALLEE, ID_VALUE},
    [OpGetKernelPreferredWorkGroupSizeMultiple] = {CALLEE, ID_VALUE},
    [OpGetKernelMaxNumSubgroups] = {CALLEE, ID_VALUE},
    [OpGetKernelNDrangeSubGroupCount] = {AT(GET_KERNEL_NDRANGE_SUB_GROUP_COUNT_INVOKE, CALLEE)},
    [OpGetKernelNDrangeMaxSubGroupSize] = {AT(GET_KERNEL_NDRANGE_MAX_SUB_GROUP_SIZE_INVOKE,
                                              CALLEE)},
    [OpGetKernelLocalSizeForSubgroupCount] = {AT(GET_KERNEL_LOCAL_SIZE_FOR_SUBGROUP_COUNT_INVOKE,
                                                 CALLEE)},
    [OpCooperativeMatrixPerElementOpNV] = {AT(COOPERATIVE_MATRIX_PER_ELEMENT_OP_EXT_FUNC, CALLEE)},
    [OpCooperativeMatrixReduceNV] = {AT(COOPERATIVE_MATRIX_REDUCE_EXT_COMBINE_FUNC, CALLEE)},
    [OpEnqueueKernel] = {AT(ENQUEUE_KERNEL_INVOKE, CALLEE)},

    [OpUntypedAccessChainKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedInBoundsAccessChainKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedPtrAccessChainKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedInBoundsPtrAccessChainKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedArrayLengthKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedImageTexelPointerEXT] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedVariableLengthArrayINTEL] = {TYPE_OR_VALUE, ID_VALUE},
    [OpCooperativeMatrixLengthKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpCooperativeMatrixLengthNV] = {TYPE_OR_VALUE, ID_VALUE},
    [OpIsNodePayloadValidAMDX] = {TYPE_OR_VALUE, ID_VALUE},
    [OpConstantSizeOfEXT] = {TYPE_OR_VALUE, ID_VALUE},
    [OpSizeOf] = {TYPE_OR_VALUE, ID_VALUE},
    [OpAbortKHR] = {TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedVariableKHR] = {AT(UNTYPED_VARIABLE_KHR_DATA_TYPE, TYPE_OR_VALUE)},

    [OpAsmINTEL] = {ID_FUNCTION_TYPE, ID_OTHER},
    [OpAliasScopeDeclINTEL] = {ALL(ID_OTHER)},
    [OpAliasScopeListDeclINTEL] = {ALL(ID_OTHER)},
    [OpTypeStructContinuedINTEL] = {ALL(ID_TYPE)},
};

#undef ALL
#undef AT

static ALWAYS_INLINE bool has_listed_shape(uint32_t opcode)
{
    return opcode < OPCODE_LIMIT && id_shapes[opcode].sorts;
}

static ALWAYS_INLINE IdShape listed_shape(uint32_t opcode)
{
    return has_listed_shape(opcode) ? id_shapes[opcode] : (IdShape){ID_VALUE, ID_VALUE};
}

/* Of anything but a type, whose operands are types or values. */
static ALWAYS_INLINE IdShape id_shape(const Inst *inst, Opcode opcode)
{
    if (opcode != OpSpecConstantOp)
        return listed_shape(opcode);

    IdShape embedded = listed_shape(inst->words[SPEC_CONSTANT_OP_OPCODE]);
    embedded.index++;
    return embedded;
}

static ALWAYS_INLINE unsigned sorts_at(IdShape shape, Opcode opcode, uint32_t index)
{
    return (opcode == OpPhi ? index % 2 : index) == shape.index ? shape.sorts : shape.other_sorts;
}

static ALWAYS_INLINE unsigned sort_of(const Inst *def)
{
    return 1U << def->sort;
}

/* The two older debug-info sets may name a later function, and a later member of a composite. */
static bool debug_operand_may_be_later(const Inst *inst, const Inst *def)
{
    return ir_is_debug_inst(inst, DebugTypeComposite) ||
           (ir_is_debug_inst(inst, DebugFunction) && def->opcode == OpFunction);
}

/* What the parameters of a mask may be, beyond values. */
static unsigned sorts_after_mask(const Inst *inst, uint32_t index, const Inst *def)
{
    while (def->sort != SORT_VALUE && index-- > 0) {
        if (inst->kinds[index] == KindTensorAddressingOperands)
            return CALLEE;
        if (inst->kinds[index] == KindMemoryAccess)
            return inst->words[index] &
                           (MemoryAccessAliasScopeINTELMaskMask | MemoryAccessNoAliasINTELMaskMask)
                       ? ID_OTHER
                       : 0;
    }
    return 0;
}

/* What the module or the instruction's other operands allow beside the sorts of its shape. */
static unsigned further_sorts(Validator *v, const Inst *inst, uint32_t index, const Inst *def)
{
    if (opcode_is(inst->opcode, FAMILY_EXT_INST)) {
        if (index == EXT_INST_SET || !(ir_is_non_semantic(inst) || ir_is_debug_info(inst)))
            return 0;
        return !ir_is_non_semantic(inst) && debug_operand_may_be_later(inst, def) ? LATER_ANY
                                                                                  : ID_ANY;
    }
    if (!opcode_is(inst->opcode, FAMILY_TYPE))
        return sorts_after_mask(inst, index, def);

    bool may_be_function =
        inst->opcode == OpTypePointer && val_has(v, CapabilityFunctionPointersINTEL);
    return (may_be_function ? ID_FUNCTION_TYPE : 0) |
           (bitset_has(&v->forward_pointers, def->id) ? ID_FORWARD : 0);
}

static const char *spell_sort(unsigned sorts)
{
    return sort_names[lowest_bit((sorts & TYPE_OR_VALUE) == TYPE_OR_VALUE ? ID_TYPE : sorts)];
}

static NO_INLINE void check_sort_and_order(Validator *v, const Inst *inst, uint32_t index,
                                           const Inst *def, unsigned sorts)
{
    val_require(v, def->id, NULL, "%s uses %%%u, which nothing defines", val_spell_opcode(inst),
                ir_written_id(v->module, inst->words[index]));
    sorts |= further_sorts(v, inst, index, def);
    val_require(v, sorts & sort_of(def), NULL, "the %s of %s must be %s, but %s is %s",
                val_spell_operand(inst, index), val_spell_opcode(inst), spell_sort(sorts),
                val_spell_id(v, def), spell_sort(sort_of(def)));
    val_require(v, def->order < inst->order || (sorts & ID_FORWARD), NULL,
                "%s uses %s before its definition", val_spell_opcode(inst), val_spell_id(v, def));
}

static COLD _Noreturn void fail_function(Validator *v, const Inst *inst, const Inst *def)
{
    val_require(v, def->block, NULL, "%s uses %s, a label outside all functions",
                val_spell_opcode(inst), val_spell_id(v, def));
    val_fail(v, NULL, "%s uses %s, which belongs to another function, %s", val_spell_opcode(inst),
             val_spell_id(v, def), val_spell_id(v, def->block->function->inst));
}

static ALWAYS_INLINE bool has_sort(const Inst *def, unsigned sorts)
{
    if (sorts == ID_VALUE)
        return def->sort == SORT_VALUE;
    /* An id that nothing defines has the sort ID_OTHER. */
    return ((sorts & ID_ANY) == ID_ANY || (sorts & sort_of(def))) &&
           (!(sorts & ID_OTHER) || def->id);
}

static ALWAYS_INLINE void check_id(Validator *v, const Inst *inst, uint32_t index, const Inst *def,
                                   unsigned sorts, bool is_in_function)
{
    if (!has_sort(def, sorts) || !(sorts & ID_FORWARD || def->order < inst->order))
        check_sort_and_order(v, inst, index, def, sorts);
    if (!is_in_function)
        return;
    if (sorts & ID_LABEL && def->sort == SORT_LABEL) {
        if (ir_function_of(def) != v->function)
            fail_function(v, inst, def);
    } else if (def->block != inst->block && def->block && def->block != v->first_block) {
        if (def->block->function != v->function && def->sort != SORT_FUNCTION)
            fail_function(v, inst, def);
        if (v->checks_dominance)
            val_check_dominated(v, def);
    }
}

static COLD _Noreturn void fail_result_type(Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;

    val_require(v, !ir_is_none(type), NULL, "the result type of %s is %%%u, which nothing defines",
                val_spell_opcode(inst), ir_written_id(v->module, type->id));
    val_require(v, type->sort == SORT_TYPE, NULL,
                "the result type of %s must be a type of data, but %s is %s",
                val_spell_opcode(inst), val_spell_id(v, type), spell_sort(sort_of(type)));
    val_fail(v, NULL, "%s uses the type %s before its definition", val_spell_opcode(inst),
             val_spell_id(v, type));
}

static ALWAYS_INLINE void check_result_type(Validator *v, const Inst *inst, Opcode opcode)
{
    if (inst->id && (inst->type->sort != SORT_TYPE || inst->type->order >= inst->order) &&
        (opcode_info(opcode)->flags & INSTRUCTION_HAS_TYPE))
        fail_result_type(v, inst);
}

static void announce_forward_pointer(Validator *v, const Inst *inst)
{
    if (!v->forward_pointers.size)
        v->forward_pointers = bitset_create(v->arena, v->module->id_limit);
    if (type_is_pointer(val_operand(v, inst, TYPE_FORWARD_POINTER_TYPE)))
        bitset_add(&v->forward_pointers, inst->words[TYPE_FORWARD_POINTER_TYPE]);
}

#endif
