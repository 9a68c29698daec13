/* Ids: each is defined, in time, and is the sort of thing that its user takes.
 *
 * Nearly every operand is a value that was defined earlier. A table says which are something else.
 */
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
    ID_FORWARD = 1 << 8, /* it may be defined later */

    TARGET = ID_ANY | ID_FORWARD,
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

/* The operand at `index` is of one sort, and all others of another. */
typedef struct {
    uint16_t index, sorts, other_sorts;
} IdShape;

static const IdShape shapes[OPCODE_LIMIT] = {
    [OpName] = {0, TARGET, TARGET},
    [OpMemberName] = {0, TARGET, TARGET},
    [OpDecorate] = {0, TARGET, TARGET},
    [OpDecorateString] = {0, TARGET, TARGET},
    [OpMemberDecorate] = {0, TARGET, TARGET},
    [OpMemberDecorateString] = {0, TARGET, TARGET},
    [OpDecorateId] = {0, TARGET, TARGET & ~ID_NON_SEMANTIC},
    [OpMemberDecorateIdEXT] = {0, TARGET, TARGET & ~ID_NON_SEMANTIC},
    [OpGroupDecorate] = {0, ID_GROUP, TARGET},
    [OpGroupMemberDecorate] = {0, ID_GROUP, TARGET},
    [OpSource] = {0, ID_ANY, ID_ANY},
    [OpLine] = {0, ID_ANY, ID_ANY},
    [OpEntryPoint] = {1, CALLEE, LATER_VALUE},
    [OpConditionalEntryPointINTEL] = {2, CALLEE, LATER_VALUE},
    [OpGraphEntryPointARM] = {0, LATER_VALUE, LATER_VALUE},
    [OpConditionalCapabilityINTEL] = {0, LATER_VALUE, LATER_VALUE},
    [OpConditionalExtensionINTEL] = {0, LATER_VALUE, LATER_VALUE},
    [OpExecutionMode] = {0, CALLEE, LATER_VALUE | ID_TYPE | ID_OTHER},
    [OpExecutionModeId] = {0, CALLEE, LATER_VALUE | ID_TYPE | ID_OTHER},
    [OpTypeForwardPointer] = {0, ID_TYPE | ID_FORWARD},

    [OpExtInst] = {EXT_INST_SET, ID_OTHER, ID_VALUE},
    [OpExtInstWithForwardRefsKHR] = {EXT_INST_SET, ID_OTHER, ID_VALUE},
    [OpPhi] = {0, LATER_VALUE, LABEL}, /* by turns */
    [OpFunction] = {1, ID_FUNCTION_TYPE},
    [OpBranch] = {0, LABEL, LABEL},
    [OpSelectionMerge] = {0, LABEL, LABEL},
    [OpLoopMerge] = {0, LABEL, LABEL},
    [OpBranchConditional] = {0, ID_VALUE, LABEL},
    [OpSwitch] = {0, ID_VALUE, LABEL},

    [OpFunctionCall] = {0, CALLEE, ID_VALUE},
    [OpConstantFunctionPointerINTEL] = {0, CALLEE, ID_VALUE},
    [OpTaskSequenceCreateALTERA] = {0, CALLEE, ID_VALUE},
    [OpGetKernelWorkGroupSize] = {0, CALLEE, ID_VALUE},
    [OpGetKernelPreferredWorkGroupSizeMultiple] = {0, CALLEE, ID_VALUE},
    [OpGetKernelMaxNumSubgroups] = {0, CALLEE, ID_VALUE},
    [OpGetKernelNDrangeSubGroupCount] = {1, CALLEE, ID_VALUE},
    [OpGetKernelNDrangeMaxSubGroupSize] = {1, CALLEE, ID_VALUE},
    [OpGetKernelLocalSizeForSubgroupCount] = {1, CALLEE, ID_VALUE},
    [OpCooperativeMatrixPerElementOpNV] = {1, CALLEE, ID_VALUE},
    [OpCooperativeMatrixReduceNV] = {2, CALLEE, ID_VALUE},
    [OpEnqueueKernel] = {6, CALLEE, ID_VALUE},

    [OpUntypedAccessChainKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedInBoundsAccessChainKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedPtrAccessChainKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedInBoundsPtrAccessChainKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedArrayLengthKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedImageTexelPointerEXT] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedVariableLengthArrayINTEL] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpCooperativeMatrixLengthKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpCooperativeMatrixLengthNV] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpIsNodePayloadValidAMDX] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpConstantSizeOfEXT] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpSizeOf] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpAbortKHR] = {0, TYPE_OR_VALUE, ID_VALUE},
    [OpUntypedVariableKHR] = {1, TYPE_OR_VALUE, ID_VALUE},

    [OpAsmINTEL] = {0, ID_FUNCTION_TYPE, ID_OTHER},
    [OpAliasScopeDeclINTEL] = {0, ID_OTHER, ID_OTHER},
    [OpAliasScopeListDeclINTEL] = {0, ID_OTHER, ID_OTHER},
    [OpTypeStructContinuedINTEL] = {0, ID_TYPE, ID_TYPE},
};

static IdShape shape_of(uint32_t opcode)
{
    return opcode < OPCODE_LIMIT && shapes[opcode].sorts ? shapes[opcode]
                                                         : (IdShape){0, ID_VALUE, ID_VALUE};
}

static unsigned sorts_in_shape(const Inst *inst, IdShape shape, uint32_t index)
{
    if (inst->opcode == OpPhi)
        index %= 2;
    return index == shape.index ? shape.sorts : shape.other_sorts;
}

static unsigned sort_of(const Inst *def)
{
    return 1U << def->sort;
}

/* The two older debug-info sets may name a later function, and a later member of a composite. */
static bool debug_operand_may_be_later(const Inst *inst, const Inst *def)
{
    return ir_is_debug_inst(inst, DebugTypeComposite) ||
           (ir_is_debug_inst(inst, DebugFunction) && def->opcode == OpFunction);
}

static unsigned sorts_in_ext_inst(const Inst *inst, uint32_t index, const Inst *def)
{
    if (index == EXT_INST_SET)
        return ID_OTHER;
    if (inst->opcode == OpExtInstWithForwardRefsKHR)
        return ID_ANY | ID_FORWARD;
    if (ir_is_non_semantic(inst))
        return ID_ANY;
    if (ir_is_debug_info(inst))
        return debug_operand_may_be_later(inst, def) ? ID_ANY | ID_FORWARD : ID_ANY;
    return ID_VALUE;
}

static unsigned sorts_in_type(Validator *v, const Inst *inst, const Inst *def)
{
    bool may_be_function =
        inst->opcode == OpTypePointer && val_has(v, CapabilityFunctionPointersINTEL);

    return TYPE_OR_VALUE | (may_be_function ? ID_FUNCTION_TYPE : 0) |
           (bitset_has(&v->forward_pointers, def->id) ? ID_FORWARD : 0);
}

/* What the parameters of a mask may be, beyond values. */
static unsigned sorts_after_mask(const Inst *inst, uint32_t index)
{
    while (index-- > 0) {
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

static unsigned sorts_at(Validator *v, const Inst *inst, uint32_t index, const Inst *def)
{
    if (opcode_is(inst->opcode, FAMILY_EXT_INST))
        return sorts_in_ext_inst(inst, index, def);
    if (opcode_is(inst->opcode, FAMILY_TYPE))
        return sorts_in_type(v, inst, def);

    uint32_t first = inst->opcode == OpSpecConstantOp ? 1 : 0;
    IdShape shape = shape_of(first ? inst->words[0] : inst->opcode);
    unsigned sorts = sorts_in_shape(inst, shape, index - first);
    return sorts == ID_VALUE && sort_of(def) != ID_VALUE ? sorts | sorts_after_mask(inst, index)
                                                         : sorts;
}

static const char *spell_sort(unsigned sorts)
{
    return sort_names[lowest_bit((sorts & TYPE_OR_VALUE) == TYPE_OR_VALUE ? ID_TYPE : sorts)];
}

static void check_operand(Validator *v, const Inst *inst, uint32_t index, const Inst *def)
{
    val_require(v, def->id, NULL, "%s uses %%%u, which nothing defines", val_spell_opcode(inst),
                ir_written_id(v->module, inst->words[index]));

    unsigned allowed = sorts_at(v, inst, index, def);
    unsigned sort = sort_of(def);
    val_require(v, allowed & sort, NULL, "the %s of %s must be %s, but %s is %s",
                val_spell_operand(inst, index), val_spell_opcode(inst), spell_sort(allowed),
                val_spell_id(v, def), spell_sort(sort));
    val_require(v, def->order < inst->order || (allowed & ID_FORWARD), NULL,
                "%s uses %s before its definition", val_spell_opcode(inst), val_spell_id(v, def));
    val_require(v, sort != ID_LABEL || def->block || !inst->block, NULL,
                "%s uses %s, a label outside all functions", val_spell_opcode(inst),
                val_spell_id(v, def));
    if (def->block && inst->block && sort != ID_FUNCTION)
        val_require(v, def->block->function == inst->block->function, NULL,
                    "%s uses %s, which belongs to another function, %s", val_spell_opcode(inst),
                    val_spell_id(v, def), val_spell_id(v, def->block->function->inst));
}

static void check_result_type(Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;

    val_require(v, !ir_is_none(type), NULL, "the result type of %s is %%%u, which nothing defines",
                val_spell_opcode(inst), ir_written_id(v->module, type->id));
    val_require(v, opcode_is(type->opcode, FAMILY_TYPE) && type->opcode != OpTypeFunction, NULL,
                "the result type of %s must be a type of data, but %s is %s",
                val_spell_opcode(inst), val_spell_id(v, type), spell_sort(sort_of(type)));
    val_require(v, type->order < inst->order, NULL, "%s uses the type %s before its definition",
                val_spell_opcode(inst), val_spell_id(v, type));
}

static void announce_forward_pointer(Validator *v, const Inst *inst)
{
    if (!v->forward_pointers.size)
        v->forward_pointers = bitset_create(v->arena, v->module->id_limit);
    if (type_is_pointer(val_operand(v, inst, 0)))
        bitset_add(&v->forward_pointers, inst->words[0]);
}

void val_check_ids(Validator *v, const Inst *inst)
{
    if (opcode_info(inst->opcode)->flags & INSTRUCTION_HAS_TYPE)
        check_result_type(v, inst);
    ir_for_each_id_operand (index, inst)
        check_operand(v, inst, index, val_operand(v, inst, index));
    if (inst->opcode == OpTypeForwardPointer)
        announce_forward_pointer(v, inst);
}
