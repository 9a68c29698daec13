/* Shortcuts for the instructions that make up most of any module.
 *
 * Each test here can only say yes. What fails it goes to the rules themselves, which give the
 * verdict and the message. A new rule about one of these opcodes may need the test narrowed; its
 * text test will show that, and a property test compares the verdicts with and without. */
#ifndef SPVSLIM_VAL_USUAL_USUAL_H
#define SPVSLIM_VAL_USUAL_USUAL_H

#include "val/validator.h"

/* Returns the first instruction from `inst` on that is not usual, or else `end`. They are all in
 * the subject's function or section. */
typedef const Inst *Shortcut(Validator *v, const Inst *inst, const Inst *end);

Shortcut val_skip_usual_structure, val_skip_usual_meaning;

#endif
