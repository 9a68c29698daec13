/* Finds where in the shader's own source an instruction came from, for a message. */
#ifndef SPVSLIM_IR_SOURCE_LINES_H
#define SPVSLIM_IR_SOURCE_LINES_H

#include "ir/module.h"

/* Adds the file, the line and its text, where debug info has them. */
void ir_locate(Module *module, const Inst *inst, Diagnostic *diagnostic);

#endif
