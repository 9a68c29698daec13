/* Keeps one entry point and what it needs. Its own code stays as it is. */
#include "ir/analysis/pipeline_needs.h"
#include "passes/dead/liveness.h"
#include "passes/interface/entry_names.h"
#include "passes/passes.h"

enum { MORTAL_GLOBALS = MORTAL_ALL & ~(MORTAL_CODE | MORTAL_INTERFACE) };

static const EntryPoint *choose(Module *module, const char *name)
{
    const EntryPoints named = entry_points_named(module, name);

    if (named.count != 1)
        context_fail(module->context, FAILURE_REFUSED, "%s entry point is called '%s'; there %s %s",
                     named.count ? "more than one" : "no", name,
                     ir_entry_points(module)->count == 1 ? "is" : "are",
                     describe_entry_points(module));
    return named.items[0];
}

static void erase_debug_entry_point(Module *module, const Function *function)
{
    ir_for_each_use (definition, module, function->inst) {
        if (!ir_is_debug_inst(definition->user, DebugFunctionDefinition))
            continue;
        const Inst *described =
            ir_operand(module, definition->user, DEBUG_FUNCTION_DEFINITION_FUNCTION);
        ir_for_each_use (use, module, described)
            if (ir_is_debug_inst(use->user, DebugEntryPoint) && !ir_first_use(module, use->user))
                ir_erase(module, use->user);
    }
}

/* These would outlive dead-code elimination, though they were only for the others. */
static void erase_leftovers(Module *module, const InstVec *formerly_listed, Stages stage)
{
    vec_for_each (variable, formerly_listed)
        if (!ir_is_erased(variable) && ir_pipeline_need(module, variable) == NEEDED_IF_DECLARED &&
            !ir_has_strong_use(module, variable))
            ir_erase(module, variable);
    if (stage & (STAGES_WITH_WORKGROUPS | STAGE_KERNEL))
        return;
    ir_for_each_in_section (inst, module, SECTION_GLOBALS)
        if (opcode_is(inst->opcode, FAMILY_CONSTANT) &&
            ir_decoration(module, inst, DecorationBuiltIn) && !ir_has_strong_use(module, inst))
            ir_erase(module, inst);
}

void pass_keep_entry_point(Module *module, const PassOptions *options)
{
    const EntryPoints *entries = ir_entry_points(module);
    const EntryPoint *kept = choose(module, options->argument);
    InstVec others = {0}, formerly_listed = {0};

    vec_for_each (entry, entries) {
        const Words listed = entry_point_interface(entry);
        if (entry == kept)
            continue;
        vec_push(&module->scratch, &others, entry->inst);
        vec_for_each (id, &listed)
            vec_push(&module->scratch, &formerly_listed, ir_def(module, id));
        if (entry->function != kept->function) {
            vec_append(&module->scratch, &others, entry->modes);
            erase_debug_entry_point(module, entry->function);
        }
    }
    ir_erase_all(module, &others);
    erase_dead_code(module, options, MORTAL_GLOBALS);
    erase_leftovers(module, &formerly_listed, kept->stage);
    erase_dead_code(module, options, MORTAL_GLOBALS);
    pass_trim_capabilities(module, options);
}
