/* Ids: each is defined, in time, and is the sort of thing that its user takes.
 *
 * Nearly every operand is a value that was defined earlier, and passes one test. A table says which
 * operands are something else. */
#include "val/rules.h"

enum {
    ID_VALUE = 1 << 0,
    ID_TYPE = 1 << 1,
    ID_FUNCTION_TYPE = 1 << 2,
    ID_FUNCTION = 1 << 3,
    ID_LABEL = 1 << 4,
    ID_GROUP = 1 << 5,
    ID_NON_SEMANTIC = 1 << 6,
    ID_OTHER = 1 << 7, /* a string, an imported set and the like */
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

static IdShape shape_of(uint32_t opcode)
{
    switch (opcode) {
    case OpName:
    case OpMemberName:
    case OpDecorate:
    case OpDecorateString:
    case OpMemberDecorate:
    case OpMemberDecorateString: return (IdShape){0, TARGET, TARGET};
    case OpDecorateId:
    case OpMemberDecorateIdEXT: return (IdShape){0, TARGET, TARGET & ~ID_NON_SEMANTIC};
    case OpGroupDecorate:
    case OpGroupMemberDecorate: return (IdShape){0, ID_GROUP, TARGET};
    case OpSource:
    case OpLine: return (IdShape){0, ID_ANY, ID_ANY};
    case OpEntryPoint: return (IdShape){1, CALLEE, LATER_VALUE};
    case OpConditionalEntryPointINTEL: return (IdShape){2, CALLEE, LATER_VALUE};
    case OpGraphEntryPointARM:
    case OpConditionalCapabilityINTEL:
    case OpConditionalExtensionINTEL: return (IdShape){0, LATER_VALUE, LATER_VALUE};
    case OpExecutionMode:
    case OpExecutionModeId: return (IdShape){0, CALLEE, LATER_VALUE | ID_TYPE | ID_OTHER};
    case OpTypeForwardPointer: return (IdShape){0, ID_TYPE | ID_FORWARD};

    case OpFunction: return (IdShape){1, ID_FUNCTION_TYPE};
    case OpBranch:
    case OpSelectionMerge:
    case OpLoopMerge: return (IdShape){0, LABEL, LABEL};
    case OpBranchConditional:
    case OpSwitch: return (IdShape){0, ID_VALUE, LABEL};

    case OpFunctionCall:
    case OpConstantFunctionPointerINTEL:
    case OpTaskSequenceCreateALTERA:
    case OpGetKernelWorkGroupSize:
    case OpGetKernelPreferredWorkGroupSizeMultiple:
    case OpGetKernelMaxNumSubgroups: return (IdShape){0, CALLEE, ID_VALUE};
    case OpGetKernelNDrangeSubGroupCount:
    case OpGetKernelNDrangeMaxSubGroupSize:
    case OpGetKernelLocalSizeForSubgroupCount:
    case OpCooperativeMatrixPerElementOpNV: return (IdShape){1, CALLEE, ID_VALUE};
    case OpCooperativeMatrixReduceNV: return (IdShape){2, CALLEE, ID_VALUE};
    case OpEnqueueKernel: return (IdShape){6, CALLEE, ID_VALUE};

    case OpUntypedAccessChainKHR:
    case OpUntypedInBoundsAccessChainKHR:
    case OpUntypedPtrAccessChainKHR:
    case OpUntypedInBoundsPtrAccessChainKHR:
    case OpUntypedArrayLengthKHR:
    case OpUntypedImageTexelPointerEXT:
    case OpUntypedVariableLengthArrayINTEL:
    case OpCooperativeMatrixLengthKHR:
    case OpCooperativeMatrixLengthNV:
    case OpIsNodePayloadValidAMDX:
    case OpConstantSizeOfEXT:
    case OpSizeOf:
    case OpAbortKHR: return (IdShape){0, TYPE_OR_VALUE, ID_VALUE};
    case OpUntypedVariableKHR: return (IdShape){1, TYPE_OR_VALUE, ID_VALUE};

    case OpAsmINTEL: return (IdShape){0, ID_FUNCTION_TYPE, ID_OTHER};
    case OpAliasScopeDeclINTEL:
    case OpAliasScopeListDeclINTEL: return (IdShape){0, ID_OTHER, ID_OTHER};
    case OpTypeStructContinuedINTEL: return (IdShape){0, ID_TYPE, ID_TYPE};
    default: return (IdShape){0, ID_VALUE, ID_VALUE};
    }
}

static inline unsigned sort_of(const Inst *def)
{
    switch (def->opcode) {
    case OpLabel: return ID_LABEL;
    case OpFunction: return ID_FUNCTION;
    case OpTypeFunction: return ID_FUNCTION_TYPE;
    case OpDecorationGroup: return ID_GROUP;
    default: break;
    }
    if (opcode_is(def->opcode, FAMILY_TYPE))
        return ID_TYPE;
    if (ir_is_non_semantic(def))
        return ID_NON_SEMANTIC;
    return def->type->id ? ID_VALUE : ID_OTHER;
}

/* The two older debug-info sets may name a later function, and a later member of a composite. */
static bool debug_operand_may_be_later(const Inst *inst, const Inst *def)
{
    return ir_is_debug_inst(inst, DebugTypeComposite) ||
           (ir_is_debug_inst(inst, DebugFunction) && def->opcode == OpFunction);
}

static unsigned sorts_in_ext_inst(const Inst *inst, uint32_t index, const Inst *def)
{
    if (index == EXT_IMPORT)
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
    if (inst->opcode == OpPhi)
        return index % 2 ? LABEL : LATER_VALUE;
    if (opcode_is(inst->opcode, FAMILY_EXT_INST))
        return sorts_in_ext_inst(inst, index, def);
    if (opcode_is(inst->opcode, FAMILY_TYPE))
        return sorts_in_type(v, inst, def);

    uint32_t first = inst->opcode == OpSpecConstantOp ? 1 : 0;
    IdShape shape = shape_of(first ? inst->words[0] : inst->opcode);
    unsigned sorts = index == first + shape.index ? shape.sorts : shape.other_sorts;
    return sorts == ID_VALUE && sort_of(def) != ID_VALUE ? sorts | sorts_after_mask(inst, index)
                                                         : sorts;
}

static const char *spell_sort(unsigned sorts)
{
    return sort_names[__builtin_ctz((sorts & TYPE_OR_VALUE) == TYPE_OR_VALUE ? ID_TYPE : sorts)];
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

static bool is_plain_value_for(const Inst *def, const Inst *user)
{
    return def->type->id && def->order < user->order && def->opcode != OpFunction &&
           !ext_set_is_non_semantic(def->ext_set) &&
           (!def->block || def->block->function == ir_function_of(user));
}

/* Whether any value will do for any operand, as far as this file is concerned. */
static bool takes_values(const Inst *inst)
{
    IdShape shape = shape_of(inst->opcode);

    return (shape.sorts & shape.other_sorts & ID_VALUE) && inst->opcode != OpPhi &&
           inst->opcode != OpSpecConstantOp;
}

void val_check_ids(Validator *v, const Inst *inst)
{
    bool values_will_do = takes_values(inst);

    if (opcode_info(inst->opcode)->flags & INSTRUCTION_HAS_TYPE)
        check_result_type(v, inst);
    ir_for_each_id_operand (index, inst) {
        const Inst *def = ir_def(v->module, inst->words[index]);
        if (!values_will_do || !is_plain_value_for(def, inst))
            check_operand(v, inst, index, def);
    }
    if (inst->opcode == OpTypeForwardPointer) {
        if (!v->forward_pointers.size)
            v->forward_pointers = bitset_create(v->arena, v->module->id_limit);
        if (type_is_pointer(val_operand(v, inst, 0)))
            bitset_add(&v->forward_pointers, inst->words[0]);
    }
}
