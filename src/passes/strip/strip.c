/* Removes what plan.h finds, and then the extensions that only that needed. */
#include "passes/passes.h"
#include "passes/strip/plan.h"

static void strip_baggage(Module *module, const PassOptions *options, unsigned kinds)
{
    const StripPlan plan = plan_strip(module, options->keep, kinds);
    bool frees_ids = false;

    vec_for_each (inst, &plan.doomed)
        frees_ids |= inst->id != 0;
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
