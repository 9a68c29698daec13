/* The capabilities that a module's instructions rely on. */
#ifndef SPVSLIM_PASSES_FEATURES_NEEDS_H
#define SPVSLIM_PASSES_FEATURES_NEEDS_H

#include "ir/ir.h"

/* Where any of several would do, all are listed. They need not be declared. */
typedef struct {
    Module *module;
    Bitset capabilities;
    Bitset extensions; /* apart from those that the capabilities need */
} Needs;

/* In scratch memory. */
Needs find_needs(Module *module);

/* Whether find_needs knows every reason for a capability. Any other must be taken as needed. */
bool needs_know(Capability capability);

/* Adds the extensions that bring something to this version of SPIR-V. */
void need_extensions_for(Needs *needs, const Requirement *requirement);

#endif
