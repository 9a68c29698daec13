/* How debug info refers to code without holding on to it. */
#ifndef SPVSLIM_IR_DEBUG_INFO_H
#define SPVSLIM_IR_DEBUG_INFO_H

#include "ir/module.h"

/* The value of DebugValue, and at the same index the pointer of DebugDeclare. */
enum { DEBUG_RECORD_VALUE = DEBUG_VALUE_VALUE };

/* Whether it imports one of the debug-info sets. */
bool ir_has_debug_info(const Module *module);

/* Whether an operand of a debug-info instruction only watches its target. What debug info brings
 * along for itself, such as strings, plain constants and other debug info, it holds strongly. */
bool ir_debug_operand_observes(const Module *module, const Inst *user, uint32_t index);

/* What an observer refers to once its target is erased; null if the observer must go as well. */
Inst *ir_debug_stand_in(Module *module, const Inst *user, const Inst *target);

/* For a value that stays, but no longer is what debug info says: its observers carry on as if it
 * had been erased. */
void ir_release_observers(Module *module, const Inst *target);

/* The same for one operand of one debug instruction. */
void ir_release_observer(Module *module, Inst *user, uint32_t index);

/* Points a DebugDeclare elsewhere. It can only name a variable or a parameter, so it becomes a
 * DebugValue for any other value, and goes for any other pointer. */
void ir_redeclare(Module *module, Inst *declare, const Inst *target);

#endif
