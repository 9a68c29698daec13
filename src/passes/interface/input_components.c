/* Drops the trailing elements of a vertex shader's input arrays and structs that it never reads.
 * The inputs of other stages must go on matching the stage before. */
#include "passes/passes.h"

static bool has_only_vertex_shaders(Module *module)
{
    const EntryPoints *entries = ir_entry_points(module);

    vec_for_each (entry, entries)
        if (entry->stage != STAGE_VERTEX)
            return false;
    return entries->count > 0;
}

/* UINT64_MAX if any may be read. */
static uint64_t last_element_read(Module *module, const Inst *variable)
{
    uint64_t last = 0, index = 0;

    ir_for_each_use (use, module, variable) {
        if (ir_use_role(module, use) != ROLE_STRONG || use->user->opcode == OpEntryPoint)
            continue;
        if (!ir_is_plain_chain(use->user) ||
            !ir_int_value(ir_operand(module, use->user, 1), &index))
            return UINT64_MAX;
        last = MAX(last, index);
    }
    return last;
}

static void copy_names(Module *module, const Inst *from, const Inst *to)
{
    Cursor cursor = ir_at_section_end(module, SECTION_NAMES);

    ir_for_each_use (use, module, from)
        if (use->user->opcode == OpName ||
            (use->user->opcode == OpMemberName && ir_word(use->user, 1) < to->count))
            ir_set_operand(module, ir_clone(&cursor, use->user, NULL), 0, to->id);
}

static Inst *shortened(Module *module, const Inst *type, uint32_t count)
{
    if (type->opcode == OpTypeArray)
        return ir_intern(module, OpTypeArray, NULL,
                         WORDS(type->words[0], ir_const_uint(module, count)->id));

    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    Inst *structure = ir_emit(&cursor, OpTypeStruct, NULL, (Words){type->words, count});
    ir_copy_decorations(module, type, structure);
    copy_names(module, type, structure);
    return structure;
}

static void shorten(Module *module, Inst *variable)
{
    const Inst *type = type_pointee(module, variable->type);

    if (type->opcode != OpTypeArray && type->opcode != OpTypeStruct)
        return;
    uint64_t last = MIN(last_element_read(module, variable), UINT32_MAX - 1);
    if (last + 1 < MIN(type_element_count(module, type), UINT32_MAX))
        ir_set_type(module, variable,
                    ir_type_pointer(module, StorageClassInput,
                                    shortened(module, type, (uint32_t)last + 1)));
}

void pass_shorten_inputs(Module *module, const PassOptions *options)
{
    (void)options;
    if (!has_only_vertex_shaders(module))
        return;
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (global->opcode == OpVariable && ir_word(global, 0) == StorageClassInput &&
            !ir_decoration(module, global, DecorationBuiltIn))
            shorten(module, global);
    ir_sort_globals(module);
}
