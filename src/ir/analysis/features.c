#include "ir/analysis/features.h"

/* NOLINTNEXTLINE(misc-no-recursion): the grammar bounds the depth. */
void capabilities_add_implied(Bitset *capabilities, uint32_t capability)
{
    const EnumerantInfo *info = enumerant_info(KindCapability, capability);

    if (!info || !bitset_add(capabilities, capability))
        return;
    Span implied = grammar_requirements[info->requirement].capabilities;
    for (uint32_t i = 0; i < implied.count; i++)
        capabilities_add_implied(capabilities, grammar_alternatives[implied.first + i]);
}

const Features *ir_compute_features(Module *module)
{
    Features *features = ARENA_NEW(&module->analyses, Features);
    uint32_t extension = 0;

    features->capabilities = bitset_create(&module->analyses, CAPABILITY_LIMIT);
    features->extensions = bitset_create(&module->analyses, EXTENSION_COUNT);
    ir_for_each_in_section (inst, module, SECTION_CAPABILITIES)
        if (inst->opcode == OpCapability || inst->opcode == OpConditionalCapabilityINTEL)
            capabilities_add_implied(&features->capabilities, ir_word(inst, inst->count - 1U));
    ir_for_each_in_section (inst, module, SECTION_EXTENSIONS) {
        uint32_t name_index = inst->opcode == OpConditionalExtensionINTEL
                                  ? CONDITIONAL_EXTENSION_INTEL_NAME
                                  : EXTENSION_NAME;
        if (extension_by_name(ir_string(inst, name_index), &extension))
            bitset_add(&features->extensions, extension);
    }
    return module->features = features;
}
