/* Aggressive dead-code elimination (ADCE): all is dead until an effect is found to need it.
 *
 *     t = a * b
 *     if (c) { local = t }        =>    out = a
 *     out = a
 *
 * This file erases what liveness.c finds dead. Names, decorations and debug records go with it
 * through ir_erase_all; only the references that keep nothing alive need letting go of here. */
#include "ir/debug_info.h"
#include "passes/control/cfg_edit.h"
#include "passes/dead/liveness.h"
#include "passes/passes.h"

static bool is_live(const Module *module, const DeadCode *dead, Id id)
{
    return dead->live[ir_def(module, id)->order];
}

static void prune_interface(Module *module, const DeadCode *dead, const EntryPoint *entry)
{
    const Words listed = entry_point_interface(entry);
    WordVec kept = {0};

    vec_for_each (id, &listed)
        if (is_live(module, dead, id))
            vec_push(&module->scratch, &kept, id);
    ir_set_interface(module, entry, WORDS_OF(&kept));
}

static void prune_counter_buffers(Module *module, const DeadCode *dead)
{
    ir_for_each_in_section (inst, module, SECTION_ANNOTATIONS)
        if (inst->opcode == OpDecorateId &&
            ir_word(inst, DECORATE_ID_DECORATION) == DecorationCounterBuffer &&
            !is_live(module, dead, ir_word(inst, DECORATE_ID_PARAMETERS)))
            ir_erase(module, inst);
}

/* What a construct may have assigned is unknown after it, and a debugger must not go on showing
 * the value from before. So each record in it gets a copy at its merge block, to be emptied. */
static void copy_debug_values_out(Module *module, const Block *header, InstVec *copies)
{
    const Constructs *constructs = ir_constructs(module, header->function);
    const Construct *construct = constructs_innermost(constructs, header);
    const BlockVec blocks = construct_blocks(module, constructs, construct);
    Cursor cursor = ir_after_phis(module, construct->merge);

    for (uint32_t i = cfg_loop_merge(header) ? 0 : 1; i < blocks.count; i++)
        ir_for_each_in_block (inst, blocks.items[i])
            if (ir_is_debug_inst(inst, DebugValue))
                vec_push(&module->scratch, copies, ir_clone(&cursor, inst, NULL));
}

void erase_dead_code(Module *module, const PassOptions *options, unsigned mortal)
{
    const DeadCode dead = find_dead_code(module, options, mortal);
    const EntryPoints *entries = ir_entry_points(module);
    InstVec unknown_values = {0};

    if (!dead.insts.count && !dead.headers.count)
        return;
    vec_for_each (entry, entries)
        prune_interface(module, &dead, entry);
    prune_counter_buffers(module, &dead);
    if (ir_has_debug_info(module))
        vec_for_each (header, &dead.headers)
            copy_debug_values_out(module, header, &unknown_values);
    vec_for_each (header, &dead.headers)
        cfg_remove_construct(module, header);
    ir_erase_all(module, &dead.insts);
    vec_for_each (record, &unknown_values)
        ir_release_observer(module, record, DEBUG_RECORD_VALUE);
}

void pass_adce(Module *module, const PassOptions *options)
{
    erase_dead_code(module, options, MORTAL_ALL);
}

void pass_dead_functions(Module *module, const PassOptions *options)
{
    erase_dead_code(module, options, MORTAL_FUNCTIONS);
}

void pass_dead_variables(Module *module, const PassOptions *options)
{
    erase_dead_code(module, options, MORTAL_VARIABLES);
}

void pass_dead_constants(Module *module, const PassOptions *options)
{
    erase_dead_code(module, options, MORTAL_CONSTANTS);
}

void pass_dead_declarations(Module *module, const PassOptions *options)
{
    erase_dead_code(module, options, MORTAL_CONSTANTS | MORTAL_TYPES);
}
