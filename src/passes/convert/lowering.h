/* What the passes that move a module to other features have in common. */
#ifndef SPVSLIM_PASSES_CONVERT_LOWERING_H
#define SPVSLIM_PASSES_CONVERT_LOWERING_H

#include "passes/pass.h"

/* Raises an older module to SPIR-V 1.3, which takes nothing away. It refuses if the target cannot
 * load that, and says that `feature` needs it. */
void require_spirv_1_3(Module *module, const PassOptions *options, const char *feature);

/* Unless the module has it already. */
void add_capability(Module *module, Capability capability);

/* From every id, member and group. */
void erase_decorations(Module *module, Decoration kind);

/* Makes an OpCopyMemory an OpStore, and returns the OpLoad that it has put before it. */
Inst *lower_copy_memory(Module *module, Inst *copy);

/* The pointer that Modf or Frexp writes through; `none` for any other instruction. */
Inst *second_result_pointer(const Module *module, const Inst *inst);

/* Makes such an instruction return both results, and returns the OpStore of the second. */
Inst *lower_second_result(Module *module, Inst *inst);

#endif
