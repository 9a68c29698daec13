/* What must hold around each pass, and who is to blame when it does not. A check that fails
 * unwinds, with context->pass naming the pass.
 *
 * The pass is to blame, and the failure internal, if it broke a rule that held before. Otherwise
 * the module is refused:
 * - the error is latent, so the input had it out of the validator's sight;
 * - the rule is new to the module, as after PASS_REVEALS_ERRORS or once HLSL must be legal;
 * - the rule was never checked, under --skip-validation, and the input breaks it;
 * - the module is newer than the grammar, so some of it was never checked;
 * - only a limit is passed. */
#ifndef SPVSLIM_PASSES_CHECKS_H
#define SPVSLIM_PASSES_CHECKS_H

#include "ir/analysis/interface.h"
#include "passes/control/forms.h"
#include "passes/pass.h"
#include "val/val.h"

/* What is known to hold of the module. */
typedef enum {
    TRUST_NOTHING,
    TRUST_STRUCTURE, /* which keeps a pass within its memory */
    TRUST_RULES,
} Trust;

/* It starts with its first four fields. */
typedef struct {
    ValOptions rules;
    bool skips_rules;
    bool is_thorough; /* also read the module back, take no shortcuts, and audit the IR */
    Words input;

    Trust trust;
    uint64_t revision;    /* of the module when it was last checked */
    Interface *interface; /* that passes must keep; null until one needs it */
    ForbiddenForms forms; /* that it had before the pass, if the check is thorough */
    bool has_transformed; /* a pass other than a strip has run */
    bool has_legalized;   /* --legalize-hlsl has run */
    bool requires_stripped_output;
} Checker;

/* With `allows_hlsl`, only the structure of illegal HLSL is checked until it is made legal.
 * Of a module that declares a feature newer than the grammar, only what is known is checked.
 * Returns whether it is valid, and reports the errors if not. */
bool check_input(Checker *checker, Module *module, bool allows_hlsl);

void check_before_pass(Checker *checker, Module *module, const Pass *pass);
void check_after_pass(Checker *checker, Module *module, const Pass *pass);

/* For a module that takes the place of the last one, and was checked as it is. */
void check_anew(Checker *checker, const Module *module);

/* From here on the full rules hold for the output, whatever --before-hlsl-legalization said. */
void check_as_legal(Checker *checker, Module *module);

/* Validates what was written of the module, afresh from those very words. */
void check_written(const Checker *checker, const Module *module, Words words);

/* The same for the output, which must be legal by now, and stripped if that was asked for. */
void check_output(Checker *checker, Module *module, Words words);

/* After an internal error under --skip-validation: refuses the input if that is not valid. */
void blame_unchecked_input(Context *context, Words input, const ValOptions *rules);

#endif
