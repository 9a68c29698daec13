/* NonSemantic.ClspvReflection. */
#include "val/extended/extended.h"

typedef enum { NUMBER, STRING, KERNEL, ARGUMENT_INFO, FUNCTION, VARIABLE } OperandSort;

enum { KERNEL_ATTRIBUTES_VERSION = 5 };

/* Operands that are left out are numbers. */
static const struct {
    uint8_t version; /* the first that has it, if that is not 1 */
    uint8_t operands[7];
} rows[] = {
    [ClspvKernel] = {1, {FUNCTION, STRING, [4] = STRING}},
    [ClspvArgumentInfo] = {1, {STRING, STRING}},
    [ClspvArgumentStorageBuffer] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentUniform] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentPodPushConstant] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentSampledImage] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentStorageImage] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentSampler] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentWorkgroup] = {1, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentPodStorageBuffer] = {1, {KERNEL, [6] = ARGUMENT_INFO}},
    [ClspvArgumentPodUniform] = {1, {KERNEL, [6] = ARGUMENT_INFO}},
    [ClspvConstantDataStorageBuffer] = {1, {[2] = STRING}},
    [ClspvConstantDataUniform] = {1, {[2] = STRING}},
    [ClspvPropertyRequiredWorkgroupSize] = {1, {KERNEL}},
    [ClspvSpecConstantSubgroupMaxSize] = {2},
    [ClspvArgumentPointerPushConstant] = {3, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentPointerUniform] = {3, {KERNEL, [6] = ARGUMENT_INFO}},
    [ClspvProgramScopeVariablesStorageBuffer] = {3, {[2] = STRING}},
    [ClspvProgramScopeVariablePointerRelocation] = {3},
    [ClspvImageArgumentInfoChannelOrderPushConstant] = {3, {KERNEL}},
    [ClspvImageArgumentInfoChannelDataTypePushConstant] = {3, {KERNEL}},
    [ClspvImageArgumentInfoChannelOrderUniform] = {3, {KERNEL}},
    [ClspvImageArgumentInfoChannelDataTypeUniform] = {3, {KERNEL}},
    [ClspvArgumentStorageTexelBuffer] = {4, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvArgumentUniformTexelBuffer] = {4, {KERNEL, [4] = ARGUMENT_INFO}},
    [ClspvConstantDataPointerPushConstant] = {5, {[2] = STRING}},
    [ClspvProgramScopeVariablePointerPushConstant] = {5, {[2] = STRING}},
    [ClspvPrintfInfo] = {5, {[1] = STRING}},
    [ClspvPrintfBufferStorageBuffer] = {5},
    [ClspvPrintfBufferPointerPushConstant] = {5},
    [ClspvNormalizedSamplerMaskPushConstant] = {6, {KERNEL}},
    [ClspvWorkgroupVariableSize] = {7, {VARIABLE}},
};

static bool is_of_sort(const Inst *user, const Inst *def, OperandSort sort)
{
    switch (sort) {
    case NUMBER: return def->opcode == OpConstant && type_is(def->type, U32);
    case STRING: return def->opcode == OpString;
    case FUNCTION: return def->opcode == OpFunction;
    case VARIABLE: return opcode_is(def->opcode, FAMILY_VARIABLE);
    default:
        return ir_is_ext_inst(def, ExtSetClspv, sort == KERNEL ? ClspvKernel : ClspvArgumentInfo) &&
               def->words[EXT_INST_SET] == user->words[EXT_INST_SET];
    }
}

static uint32_t hash_kernel(const EntryPoint *entry)
{
    return hash_word(hash_bytes(entry->name, strlen(entry->name)), entry->function->index);
}

static bool is_same_kernel(const void *object, const void *wanted)
{
    const EntryPoint *a = object;
    const EntryPoint *b = wanted;

    return a->function == b->function && strcmp(a->name, b->name) == 0;
}

static bool is_entry_point(Validator *v, const EntryPoint *wanted)
{
    if (!v->kernels) {
        v->kernels = ARENA_NEW(v->arena, HashSet);
        vec_for_each (entry, ir_entry_points(v->module))
            if (!hash_set_find(v->kernels, hash_kernel(entry), is_same_kernel, entry))
                hash_set_add(v->arena, v->kernels, hash_kernel(entry), entry);
    }
    return hash_set_find(v->kernels, hash_kernel(wanted), is_same_kernel, wanted);
}

static void check_kernel(Validator *v, const Inst *inst)
{
    const Inst *name = val_operand(v, inst, CLSPV_KERNEL_NAME);
    EntryPoint kernel = {.function = val_operand(v, inst, CLSPV_KERNEL_KERNEL)->block->function,
                         .name = ir_string(name, STRING_STRING)};
    Stages others =
        ir_call_graph(v->module)->stages[kernel.function->index] & ~(Stages)STAGE_COMPUTE;

    if (inst->count > CLSPV_KERNEL_NUM_ARGUMENTS)
        val_expect_set_version(v, KERNEL_ATTRIBUTES_VERSION);
    val_require(v, is_entry_point(v, &kernel), NULL,
                "a Kernel must describe an entry point, but %s is none named %s",
                val_spell_id(v, kernel.function->inst), val_spell_string(v, name, STRING_STRING));
    val_require(v, !others, NULL,
                "a Kernel must describe a GLCompute entry point, but %s is for %s shaders",
                val_spell_id(v, kernel.function->inst), val_spell_stages(v, others));
}

void val_clspv_rules(Validator *v, const Inst *inst)
{
    static const char descriptions[][40] = {
        [NUMBER] = "a 32-bit unsigned OpConstant",
        [STRING] = "an OpString",
        [KERNEL] = "a Kernel of the same import",
        [ARGUMENT_INFO] = "an ArgumentInfo of the same import",
        [FUNCTION] = "a function",
        [VARIABLE] = "a variable",
    };
    uint32_t number = inst->words[EXT_INST_INSTRUCTION];

    if (number >= COUNT_OF(rows))
        return;
    val_expect_set_version(v, rows[number].version);
    for (uint32_t index = EXT_INST_OPERAND_1; index < inst->count; index++) {
        uint32_t position = index - EXT_INST_OPERAND_1;
        OperandSort sort =
            position < COUNT_OF(rows->operands) ? rows[number].operands[position] : NUMBER;
        if (!is_of_sort(inst, val_operand(v, inst, index), sort))
            val_fail_operand(v, index, NULL, descriptions[sort]);
    }
    if (number == ClspvKernel)
        check_kernel(v, inst);
}
