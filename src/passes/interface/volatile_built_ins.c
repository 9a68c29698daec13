/* Marks as volatile the built-ins that can change while an invocation runs: by a decoration, or
 * under the Vulkan memory model, which forbids that, on each load. */
#include "passes/passes.h"

/* Before SPIR-V 1.6, a shader asks OpIsHelperInvocationEXT whether it has been demoted. */
static Stages changes_in(Module *module, const Inst *variable)
{
    Stages stages = ir_built_in_changes_in(module, variable);

    return module->version >= SPIRV_VERSION(1, 6) ? stages : stages & ~STAGE_FRAGMENT;
}

static void decorate_variables(Module *module)
{
    const EntryPoints *entries = ir_entry_points(module);

    vec_for_each (entry, entries) {
        for (uint32_t i = entry->first_interface; i < entry->inst->count; i++) {
            const Inst *variable = ir_operand(module, entry->inst, i);
            if (changes_in(module, variable) & entry->stage)
                ir_decorate(module, variable, NO_MEMBER, DecorationVolatile, NO_WORDS);
        }
    }
}

static void mark_loads(Module *module)
{
    const Stages *stages = ir_call_graph(module)->stages;

    ir_for_each_in_section (load, module, SECTION_FUNCTIONS) {
        if (load->opcode != OpLoad)
            continue;
        const Inst *root = ir_pointer_root(module, ir_operand(module, load, LOAD_POINTER));
        if (!(changes_in(module, root) & stages[load->block->function->index]))
            continue;
        if (load->count > LOAD_MEMORY_ACCESS)
            ir_set_operand(module, load, LOAD_MEMORY_ACCESS,
                           load->words[LOAD_MEMORY_ACCESS] | MemoryAccessVolatileMask);
        else
            ir_rewrite(module, load, OpLoad,
                       WORDS(load->words[LOAD_POINTER], MemoryAccessVolatileMask));
    }
}

void pass_spread_volatile(Module *module, const PassOptions *options)
{
    (void)options;
    if (ir_memory_model(module) == MemoryModelVulkan)
        mark_loads(module);
    else
        decorate_variables(module);
}
