/* A shortcut for the instructions that make up most of any module: one look, for both structure and
 * meaning.
 *
 * Each test here can only say yes. What fails it goes to the rules themselves, which give the
 * verdict. A new rule about one of these opcodes may need the test narrowed; its
 * text test will show that, and a property test compares the verdicts with and without. */
#ifndef SPVSLIM_VAL_USUAL_USUAL_H
#define SPVSLIM_VAL_USUAL_USUAL_H

#include "val/suspects.h"
#include "val/validator.h"

/* Returns the first instruction whose structure needs the rules, or else the end of the range,
 * which starts at the subject. Up to there, those whose meaning needs the rules are added to
 * `unsettled`.
 */
const Inst *val_skip_usual(Validator *v, Range range, Ranges *unsettled);

#endif
