#include "passes/checks.h"

#include "base/text.h"
#include "ir/analysis/novelty.h"
#include "ir/audit.h"
#include "ir/binary.h"
#include "passes/passes.h"

typedef bool Validation(Module *module, const ValOptions *rules);

/* `excuse` says why the rules are new to the module, or is null. */
static _Noreturn void blame(Context *context, uint32_t first_error, const char *excuse)
{
    bool has_cause[CAUSE_COUNT] = {false};

    for (uint32_t i = first_error; i < context->diagnostics.count; i++) {
        Diagnostic *error = context->diagnostics.items[i];
        has_cause[error->cause] = true;
        if (excuse)
            error->option = NULL; /* to waive a rule is no cure for what was asked for */
    }
    if (!excuse && has_cause[CAUSE_LATENT])
        excuse = "this error was hidden in the input";
    if (excuse)
        context_fail(context, FAILURE_REFUSED, "%s, so nothing is written", excuse);
    if (has_cause[CAUSE_RULE])
        context_fail(context, FAILURE_INTERNAL,
                     "a valid module was made invalid, so nothing is written");
    context_fail(context, FAILURE_LIMIT,
                 "the module has grown past a limit, so nothing is written");
}

static void require(Validation *validate, Module *module, const ValOptions *rules,
                    const char *excuse)
{
    uint32_t first_error = module->context->diagnostics.count;

    if (!validate(module, rules))
        blame(module->context, first_error, excuse);
}

/* Inlining illegal HLSL breaks even the relaxed rules, until the pointers' types are fixed. */
static void require_as_before(const Checker *checker, Validation *validate, Module *module,
                              const ValOptions *rules)
{
    if (!checker->skips_rules)
        require(checker->trust == TRUST_RULES ? validate : val_validate_structure, module, rules,
                rules->tolerates_newer ? "what is unknown hid this error" : NULL);
}

static ValOptions without_shortcuts(ValOptions rules)
{
    rules.takes_no_shortcuts = true;
    return rules;
}

static void audit(const Checker *checker, Module *module)
{
    Words words = ir_write(module, &module->scratch);
    Module *reread = ir_read_without_shortcuts(module->context, words.items, words.count);
    const ValOptions rules = without_shortcuts(checker->rules);

    ir_audit(module, reread);
    require_as_before(checker, val_validate, reread, &rules);
    ir_module_destroy(reread);
}

/* Whether it is valid with no allowance for HLSL. Nothing is reported. */
static bool is_legal(Module *module, ValOptions rules)
{
    Diagnostics *diagnostics = &module->context->diagnostics;
    uint32_t reported = diagnostics->count;

    rules.before_hlsl_legalization = false;
    rules.max_errors = 1;
    bool is_valid = val_validate(module, &rules);
    diagnostics->count = reported;
    return is_valid;
}

bool check_input(Checker *checker, Module *module, bool allows_hlsl)
{
    /* The release gate is for what comes out, not for what goes in. */
    checker->requires_stripped_output |= checker->rules.require_stripped;
    checker->rules.require_stripped = false;
    check_anew(checker, module);
    if (checker->skips_rules)
        return true;
    checker->rules.tolerates_newer = false;
    checker->rules.tolerates_newer =
        ir_first_unknown_feature(module) && !is_legal(module, checker->rules);

    ValOptions rules = checker->is_thorough ? without_shortcuts(checker->rules) : checker->rules;
    checker->trust = TRUST_RULES;
    if (allows_hlsl) {
        if (is_legal(module, rules))
            return true;
        checker->trust = TRUST_STRUCTURE;
        rules.before_hlsl_legalization = rules.awaits_legalization = true;
    }
    return val_validate(module, &rules);
}

void check_anew(Checker *checker, const Module *module)
{
    checker->revision = module->revision;
    checker->interface = NULL;
    if (checker->skips_rules)
        checker->trust = TRUST_NOTHING;
}

void check_as_legal(Checker *checker, Module *module)
{
    checker->rules.before_hlsl_legalization = false;
    checker->has_legalized = true;

    /* If it is not legal yet, a later pass may make it so. */
    if (!checker->skips_rules && checker->trust != TRUST_RULES && is_legal(module, checker->rules))
        checker->trust = TRUST_RULES;
}

void check_before_pass(Checker *checker, Module *module, const Pass *pass)
{
    if (checker->trust == TRUST_NOTHING && !(pass->traits & PASS_NEEDS_NO_STRUCTURE)) {
        if (!val_validate_structure(module, &checker->rules))
            context_fail(module->context, FAILURE_REFUSED,
                         "this pass cannot work on such a module, even with --skip-validation");
        checker->trust = TRUST_STRUCTURE;
    }
    if (checker->is_thorough && !checker->skips_rules)
        checker->forms = forbidden_forms_of(module);
    checker->has_transformed |= !(pass->traits & PASS_STRIPS);
    if ((pass->traits & PASS_CHANGES_INTERFACE) || checker->skips_rules)
        checker->interface = NULL;
    else if (!checker->interface && checker->has_transformed)
        checker->interface = ir_remember_interface(module, &module->arena, INTERFACE_IN_FULL);
}

/* Strips seldom touch the interface, so while nothing else has run it is left in the input. */
static void require_same_interface(Checker *checker, Module *module)
{
    if (!checker->interface && !checker->has_transformed) {
        Module *input = ir_view(module->context, checker->input.items, checker->input.count);
        checker->interface = ir_remember_interface(input, &module->arena, INTERFACE_IN_FULL);
        ir_module_destroy(input);
    }

    const char *change =
        checker->interface ? ir_interface_change(checker->interface, module) : NULL;
    if (change)
        context_fail(module->context, FAILURE_INTERNAL, "%s, so nothing is written", change);
}

void check_after_pass(Checker *checker, Module *module, const Pass *pass)
{
    if (module->revision == checker->revision)
        return;
    if (pass->traits & PASS_STORES_RESOURCES)
        checker->trust = MIN(checker->trust, TRUST_STRUCTURE);
    if ((pass->traits & PASS_REVEALS_ERRORS) && checker->trust == TRUST_RULES)
        require(val_revalidate, module, &checker->rules,
                "the module is not valid with this change");
    else
        require_as_before(checker, val_revalidate, module, &checker->rules);
    if (checker->is_thorough)
        audit(checker, module);
    if (checker->is_thorough && !checker->skips_rules)
        audit_forbidden_forms(module, checker->forms);
    if (!checker->skips_rules && ir_changes_touch_interface(module))
        require_same_interface(checker, module);
    ir_forget_changes(module);
    checker->revision = module->revision;
    if (checker->skips_rules)
        checker->trust = TRUST_NOTHING;
}

void check_written(const Checker *checker, const Module *module, Words words)
{
    if (checker->skips_rules || words_equal(words, checker->input))
        return;

    Module *reread = ir_view(module->context, words.items, words.count);
    require_as_before(checker, val_validate, reread, &checker->rules);
    ir_module_destroy(reread);
}

void check_output(Checker *checker, Module *module, Words words)
{
    static const char *const still_illegal = "the passes could not make the module legal";
    bool stores_handles = checker->has_legalized && warn_of_stored_handles(module);
    ValOptions gate = checker->rules;

    if (!checker->skips_rules && checker->trust != TRUST_RULES) {
        require(val_validate, module, &checker->rules, still_illegal);
        checker->trust = TRUST_RULES;
    }

    /* The rule is Vulkan's, but no other target can take such a shader either. */
    if (stores_handles && !checker->skips_rules)
        blame(module->context, module->context->diagnostics.count, still_illegal);
    check_written(checker, module, words);
    if (checker->is_thorough)
        audit(checker, module);
    gate.require_stripped = true;
    if (checker->requires_stripped_output && !val_validate(module, &gate))
        context_abandon(module->context, FAILURE_REFUSED);
}

void blame_unchecked_input(Context *context, Words input, const ValOptions *rules)
{
    const char *fault = arena_printf(&context->arena, "%s", context->failure_message);
    const char *pass = context->pass;
    ValOptions of_input = *rules;

    of_input.require_stripped = false;
    context->pass = NULL;
    bool is_valid = val_validate(ir_view(context, input.items, input.count), &of_input);
    context->pass = pass;
    if (is_valid)
        context_fail(context, FAILURE_INTERNAL, "%s", fault);
    context_fail(context, FAILURE_REFUSED,
                 "the module is not valid, and cannot be worked on even with --skip-validation");
}
