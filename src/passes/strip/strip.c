/* Removes what plan.h finds, and then the extensions that only that needed. */
#include "passes/passes.h"
#include "passes/strip/plan.h"

/* A word of an unknown instruction may name a string, or may only have its number. So the string
 * stays, but not with text that the baggage had a use for. */
static void empty_doubtful_string(const StripPlan *plan, Inst *string)
{
    Module *module = plan->module;
    bool is_doubtful = false, served_baggage = false;

    ir_for_each_use (use, module, string) {
        if (strip_removes(plan, use->user))
            served_baggage = true;
        else if (ir_use_is_unknown_word(use))
            is_doubtful = true;
        else
            return;
    }
    if (!is_doubtful || !*ir_string(string, STRING_STRING) ||
        !(served_baggage || (plan->kinds & BAGGAGE_DEBUG)))
        return;
    if (served_baggage)
        ir_rewrite(module, string, OpString, WORDS(0));
    diagnose(module->context, SEVERITY_WARNING,
             "an unknown instruction may use the string %%%u, so it stays %s",
             ir_written_id(module, string->id), served_baggage ? "but is emptied" : "as it is");
}

/* Such a word is far too large for an id, and an unlikely number for an annotation or a mode. */
static bool is_four_printable_characters(uint32_t word)
{
    for (int count = 0; count < 4; count++, word >>= 8)
        if ((word & 0xFF) < ' ' || (word & 0xFF) > '~')
            return false;
    return true;
}

/* It may be a new kind of name or source, or may have a meaning. */
static void warn_of_unknown_text(Module *module)
{
    ir_for_each_inst (inst, module) {
        for (uint32_t index = 0; inst->section < SECTION_GLOBALS && index < inst->count; index++) {
            if (inst->kinds[index] == KindUnknown &&
                is_four_printable_characters(inst->words[index])) {
                diagnose(module->context, SEVERITY_WARNING,
                         "an unknown instruction with opcode %u seems to hold text, which stays",
                         inst->opcode);
                return;
            }
        }
    }
}

static void strip_baggage(Module *module, const PassOptions *options, unsigned kinds)
{
    const StripPlan plan = plan_strip(module, options->keep, kinds);
    bool frees_ids = false;

    if (module->has_unknown)
        ir_for_each_in_section (inst, module, SECTION_SOURCES)
            if (inst->opcode == OpString)
                empty_doubtful_string(&plan, inst);
    vec_for_each (inst, &plan.doomed) {
        frees_ids |= inst->id != 0;
        if (module->has_unknown && inst->id)
            ir_drop_unknown_uses(module, inst);
    }
    ir_erase_all(module, &plan.doomed);
    if (frees_ids)
        ir_lower_id_bound(module);
    ir_for_each_in_section (declaration, module, SECTION_EXTENSIONS)
        if (ir_extension_baggage(module, declaration) & kinds)
            ir_erase(module, declaration);
}

void pass_strip_debug(Module *module, const PassOptions *options)
{
    strip_baggage(module, options, BAGGAGE_DEBUG);
    if (module->has_unknown)
        warn_of_unknown_text(module);
}

void pass_strip_non_semantic(Module *module, const PassOptions *options)
{
    strip_baggage(module, options, BAGGAGE_NON_SEMANTIC | BAGGAGE_REFLECTION);
}

void pass_strip_printf(Module *module, const PassOptions *options)
{
    ir_for_each_in_section (import, module, SECTION_IMPORTS) {
        if (ext_set_is_non_semantic(import->ext_set) && !ext_set_is_debug_info(import->ext_set)) {
            strip_baggage(module, options, BAGGAGE_INSTRUMENTATION);
            return;
        }
    }
}
