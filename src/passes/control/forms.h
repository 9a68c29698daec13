/* The forms of control flow that a pass may create.
 *
 * SPIR-V allows more than glslang writes, but drivers and translators are tested on glslang's
 * output and get some of the rest wrong, often silently. So a pass creates none of the forms below.
 * Those that its input has may stay. --validate-after-all audits this. */
#ifndef SPVSLIM_PASSES_CONTROL_FORMS_H
#define SPVSLIM_PASSES_CONTROL_FORMS_H

#include "ir/ir.h"

typedef enum {
    /* A two-way branch has a merge block of its own, and each arm is that or a block of its own. So
     * a break, a continue and a fall-through are unconditional, and invocations that part are sure
     * to meet again. The exception is one test for each loop, which leads to its merge block. */
    FORM_CONDITIONAL_JUMP,

    /* A break leaves the innermost loop or switch only. */
    FORM_MULTI_LEVEL_BREAK,

    /* A loop header is not also a merge block, a continue target or a case. */
    FORM_SHARED_LOOP_HEADER,

    /* No continue leaves a switch that has no case: SPIRV-Cross writes such a switch as a loop. */
    FORM_CONTINUE_FROM_CASELESS_SWITCH,

    /* An access chain is used only inside its own construct. To go further, naga would put it in a
     * variable, which can hold no pointer. */
    FORM_ESCAPING_POINTER,

    FORM_COUNT,
} ForbiddenForm;

/* Bit n stands for form n. */
typedef unsigned ForbiddenForms;

/* Whether it would be FORM_ESCAPING_POINTER to use a value in a block that it dominates. */
bool pointer_escapes(Module *module, const Inst *def, const Block *block);

/* Those that a valid module has. */
ForbiddenForms forbidden_forms_of(Module *module);

/* Unwinds with an internal error if the module has one that it did not have `before`. */
void audit_forbidden_forms(Module *module, ForbiddenForms before);

#endif
