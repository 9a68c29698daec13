/* Removes the capabilities that nothing relies on, and the extensions that only brought those.
 * Each one gone is a device feature that the application no longer has to enable. */
#include "passes/features/needs.h"
#include "passes/passes.h"

static bool is_needed(const Needs *needs, Capability capability)
{
    return !needs_know(capability) || bitset_has(&needs->capabilities, capability);
}

static const Requirement *requirement_of(Capability capability)
{
    return &grammar_requirements[enumerant_info(KindCapability, capability)->requirement];
}

/* Whether it is how the module comes by a capability that it needs, as Geometry implies Shader. */
/* NOLINTNEXTLINE(misc-no-recursion): the grammar bounds the depth. */
static bool implies_missing(const Needs *needs, const Bitset *kept, Capability capability)
{
    Span implied = requirement_of(capability)->capabilities;

    for (uint32_t i = 0; i < implied.count; i++) {
        Capability weaker = grammar_alternatives[implied.first + i];
        if (!bitset_has(kept, weaker) &&
            (is_needed(needs, weaker) || implies_missing(needs, kept, weaker)))
            return true;
    }
    return false;
}

static void trim_capabilities(Module *module, const Needs *needs)
{
    Bitset kept = bitset_create(&module->scratch, CAPABILITY_LIMIT);

    ir_for_each_in_section (inst, module, SECTION_CAPABILITIES)
        if (is_needed(needs, ir_word(inst, CAPABILITY_CAPABILITY)))
            capabilities_add_implied(&kept, ir_word(inst, CAPABILITY_CAPABILITY));
    ir_for_each_in_section (inst, module, SECTION_CAPABILITIES) {
        Capability capability = ir_word(inst, CAPABILITY_CAPABILITY);
        if (is_needed(needs, capability) || implies_missing(needs, &kept, capability))
            capabilities_add_implied(&kept, capability);
        else
            ir_erase(module, inst);
    }
}

/* An extension that brings no capability we know may change rules that the grammar does
 * not show. */
static void trim_extensions(Module *module, Needs *needs)
{
    Bitset known = bitset_create(&module->scratch, EXTENSION_COUNT);
    uint32_t extension = 0;

    if (ir_is_none(ir_first_in_section(module, SECTION_EXTENSIONS)))
        return;

    /* SPIR-V 1.0 has Groups, but Vulkan has it only through this extension. */
    if (ir_has_capability(module, CapabilityGroups))
        bitset_add(&needs->extensions, AMD_shader_ballot);
    for (uint32_t capability = 0; capability < CAPABILITY_LIMIT; capability++) {
        if (ir_has_capability(module, capability))
            need_extensions_for(needs, requirement_of(capability));
        if (!needs_know(capability) || !enumerant_info(KindCapability, capability))
            continue;
        Span extensions = requirement_of(capability)->extensions;
        for (uint32_t i = 0; i < extensions.count; i++)
            bitset_add(&known, grammar_alternatives[extensions.first + i]);
    }
    ir_for_each_in_section (inst, module, SECTION_EXTENSIONS)
        if (extension_by_name(ir_string(inst, EXTENSION_NAME), &extension) &&
            bitset_has(&known, extension) && !bitset_has(&needs->extensions, extension))
            ir_erase(module, inst);
}

void pass_trim_capabilities(Module *module, const PassOptions *options)
{
    (void)options;

    /* What a library is linked with may rely on its capabilities. */
    if (module->has_unknown || ir_has_capability(module, CapabilityLinkage) ||
        ir_has_capability(module, CapabilitySpecConditionalINTEL))
        return;

    Needs needs = find_needs(module);
    trim_capabilities(module, &needs);
    trim_extensions(module, &needs);
}
