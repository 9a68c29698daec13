/* The capabilities and extensions that a module declares. */
#ifndef SPVSLIM_IR_ANALYSIS_FEATURES_H
#define SPVSLIM_IR_ANALYSIS_FEATURES_H

#include "base/bitset.h"
#include "ir/module.h"

typedef struct Features {
    Bitset capabilities; /* with those that they imply */
    Bitset extensions;
} Features;

const Features *ir_compute_features(Module *module);

static inline const Features *ir_features(Module *module)
{
    return module->features ? module->features : ir_compute_features(module);
}

static inline bool ir_has_capability(Module *module, Capability capability)
{
    return bitset_has(&ir_features(module)->capabilities, capability);
}

static inline bool ir_has_extension(Module *module, Extension extension)
{
    return bitset_has(&ir_features(module)->extensions, extension);
}

static inline AddressingModel ir_addressing_model(const Module *module)
{
    return (AddressingModel)ir_word(ir_first_in_section(module, SECTION_MEMORY_MODEL),
                                    MEMORY_MODEL_ADDRESSING_MODEL);
}

static inline MemoryModel ir_memory_model(const Module *module)
{
    return (MemoryModel)ir_word(ir_first_in_section(module, SECTION_MEMORY_MODEL),
                                MEMORY_MODEL_MEMORY_MODEL);
}

/* Adds a capability to a set, with all that it implies. */
void capabilities_add_implied(Bitset *capabilities, uint32_t capability);

#endif
