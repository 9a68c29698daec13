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
    case NUMBER: return val_is_uint_constant(def);
    case STRING: return def->opcode == OpString;
    case FUNCTION: return def->opcode == OpFunction;
    case VARIABLE: return opcode_is(def->opcode, FAMILY_VARIABLE);
    default:
        return ir_is_ext_inst(def, ExtSetClspv, sort == KERNEL ? ClspvKernel : ClspvArgumentInfo) &&
               def->words[EXT_IMPORT] == user->words[EXT_IMPORT];
    }
}

static void check_kernel(Validator *v, const Inst *inst)
{
    const Function *function = ir_operand_function(v->module, inst, FIRST);
    const char *name = ir_string(val_operand(v, inst, SECOND), 0);
    bool is_named = false;

    if (inst->count > THIRD)
        val_expect_set_version(v, KERNEL_ATTRIBUTES_VERSION);
    vec_for_each (entry, ir_entry_points(v->module)) {
        if (entry->function != function)
            continue;
        val_require(v, entry->model == ExecutionModelGLCompute, NULL,
                    "a Kernel must describe a GLCompute entry point, but %s is a %s one",
                    val_spell_id(v, function->inst),
                    enumerant_name(KindExecutionModel, entry->model));
        is_named |= strcmp(entry->name, name) == 0;
    }
    val_require(v, is_named, NULL, "a Kernel must describe an entry point, but %s is none named %s",
                val_spell_id(v, function->inst),
                val_spell_string(v, val_operand(v, inst, SECOND), 0));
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
    uint32_t number = inst->words[EXT_NUMBER];

    if (number >= COUNT_OF(rows))
        return;
    val_expect_set_version(v, rows[number].version);
    for (uint32_t index = FIRST; index < inst->count; index++) {
        uint32_t position = index - FIRST;
        OperandSort sort =
            position < COUNT_OF(rows->operands) ? rows[number].operands[position] : NUMBER;
        if (!is_of_sort(inst, val_operand(v, inst, index), sort))
            val_fail_operand(v, index, descriptions[sort]);
    }
    if (number == ClspvKernel)
        check_kernel(v, inst);
}
