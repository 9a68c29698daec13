/* Removes the stores to outputs that nothing reads. Here the next stage reads a.xy alone:
 *
 *     a = vec4(uv.x, uv.y, f(), g())          a = vec4(uv.x, uv.y, 0, 0)
 *     b = h()                           =>
 *
 * The code that computed them is left to dead-code elimination. */
#include <stdlib.h>

#include "ir/debug_info.h"
#include "passes/interface/live_inputs.h"
#include "passes/interface/outputs.h"
#include "passes/passes.h"

static bool is_captured(Module *module, const Varying *output)
{
    return ir_decoration(module, output->variable, DecorationOffset) ||
           (output->member == NO_MEMBER
                ? ir_variable_has_decoration(module, output->variable, DecorationOffset)
                : ir_member_decoration(module, ir_variable_block(module, output->variable),
                                       output->member, DecorationOffset) != NULL);
}

void add_fixed_function_outputs(SlotSet *set, Varyings *varyings, const EntryPoint *entry)
{
    const InstVec variables = listed_variables(varyings->module, entry, StorageClassOutput);
    VaryingVec outputs = {0};

    vec_for_each (variable, &variables)
        varyings_append(varyings, entry->stage, variable, &outputs);
    vec_for_each (output, &outputs)
        if (is_captured(varyings->module, &output) ||
            (output.kind == VARYING_BUILT_IN && !built_in_passes_between_shaders(output.built_in)))
            slots_add(set, varyings, &output);
}

/* If the value is put together on the spot, its dead parts become zeros. */
static void clear_dead_parts(Varyings *varyings, Inst *store, const Varying *target,
                             const SlotSet *needed)
{
    Module *module = varyings->module;
    Inst *value = ir_operand(module, store, STORE_OBJECT);

    if (value->opcode != OpCompositeConstruct || value->type != target->type ||
        value->count != type_element_count(module, value->type) ||
        !ir_only_strong_use(module, value))
        return;
    for (uint32_t index = 0; index < value->count; index++) {
        const Varying part = varying_part(varyings, target, index);
        if (ir_is_fixed_constant(ir_operand(module, value, index)) ||
            slots_meet(needed, varyings, &part))
            continue;
        const Inst *zero = type_is(part.type, T_SCALAR) ? ir_const_scalar(module, part.type, 0)
                                                        : ir_const_null(module, part.type);
        ir_release_observers(module, value);
        ir_set_operand(module, value, index, zero->id);
    }
}

void remove_dead_output_stores(Varyings *varyings, const EntryPoint *entry, const SlotSet *visible)
{
    Module *module = varyings->module;
    const InstVec variables = editable_variables(module, entry, StorageClassOutput);
    SlotSet *needed = ARENA_NEW(&module->scratch, SlotSet);

    ir_number_instructions(module);
    vec_for_each (variable, &variables) {
        const IoVariable io = io_variable(module, entry->stage, variable);
        *needed = *visible;
        slots_add_reads(needed, varyings, &io, NULL);
        vec_for_each (access, &io.accesses) {
            Varying target;
            bool is_exact = io_find_target(varyings, &io, &access.pointer, &target);
            if (!io_access_is_store(&access) || (ir_effects(module, access.user) & EFFECT_VOLATILE))
                continue;
            if (!slots_meet(needed, varyings, &target))
                ir_erase(module, access.user);
            else if (is_exact)
                clear_dead_parts(varyings, access.user, &target, needed);
        }
    }
}

/* Reads one location or built-in into the set, if there is one. Returns whether it is well formed.
 */
static bool parse_live_item(const char *item, size_t length, SlotSet *live, Arena *arena)
{
    char name[64] = "";
    uint32_t built_in = 0;

    memcpy(name, item, MIN(length, sizeof name - 1));
    if (enumerant_by_name(KindBuiltIn, name, &built_in)) {
        if (live)
            slot_set_add_built_in(live, arena, built_in);
        return true;
    }
    if (length == 0 || strspn(item, "0123456789") < length)
        return false;
    unsigned long long location = strtoull(item, NULL, 10);
    if (live && location < MOST_LOCATIONS)
        live->components[false][location] = live->components[true][location] = ALL_COMPONENTS;
    return true;
}

static bool parse_live_set(const char *text, SlotSet *live, Arena *arena)
{
    while (*text) {
        size_t length = strcspn(text, ",");
        if (!parse_live_item(text, length, live, arena))
            return false;
        text += length + (text[length] && text[length + 1]);
    }
    return true;
}

bool accepts_live_set(const char *argument)
{
    return parse_live_set(argument, NULL, NULL);
}

/* A set does not say what the next stage is, so the position may be for the rasterizer. */
void pass_dead_output_stores(Module *module, const PassOptions *options)
{
    const EntryPoints *entries = ir_entry_points(module);
    Varyings varyings = {module, &module->scratch};
    SlotSet *visible = ARENA_NEW(&module->scratch, SlotSet);

    parse_live_set(options->argument, visible, &module->scratch);
    slot_set_add_built_in(visible, &module->scratch, BuiltInPosition);
    vec_for_each (entry, entries)
        add_fixed_function_outputs(visible, &varyings, entry);
    vec_for_each (entry, entries)
        if (stages_after(entry->stage))
            remove_dead_output_stores(&varyings, entry, visible);
}
