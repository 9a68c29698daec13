/* Drops the trailing parts of inputs and outputs that nothing names.
 *
 *     in vec4 weights[8]                in vec4 weights[3]
 *     x = weights[2]              =>    x = weights[2]
 *
 * The parts before keep their locations. An array by vertex keeps its length. */
#include "ir/analysis/pipeline_needs.h"
#include "ir/debug_info.h"
#include "passes/interface/outputs.h"
#include "passes/passes.h"

#define ALL_PARTS UINT64_MAX

static uint64_t count_named_parts(Module *module, const IoVariable *io, bool may_cut_stores)
{
    uint64_t count = 1, index = 0;

    vec_for_each (access, &io->accesses) {
        bool can_be_cut = may_cut_stores && io_access_is_store(&access) &&
                          access.pointer.path.count == io->is_arrayed &&
                          ir_store_types_agree(module, access.user);
        if (access.pointer.path.count <= io->is_arrayed && !can_be_cut)
            return ALL_PARTS;
    }
    vec_for_each (pointer, &io->pointers) {
        if (pointer.path.count <= io->is_arrayed)
            continue;
        if (!ir_int_value(ir_def(module, pointer.path.items[io->is_arrayed]), &index))
            return ALL_PARTS;
        count = MAX(count, MIN(index, UINT32_MAX) + 1);
    }
    return count;
}

static bool is_needed_unnamed(Varyings *varyings, const IoVariable *io, uint32_t index,
                              const SlotSet *declared)
{
    const Varying part = varying_part(varyings, &io->whole, index);

    if (declared)
        return slots_meet(declared, varyings, &part);
    return type_storage_class(io->variable->type) == StorageClassInput &&
           part.member != NO_MEMBER &&
           ir_pipeline_need_of_member(varyings->module, io->variable, index) != NEEDED_IF_USED;
}

static uint64_t count_kept_parts(Varyings *varyings, const IoVariable *io, const SlotSet *declared)
{
    Module *module = varyings->module;
    const Inst *type = io->whole.type;
    bool may_cut_stores = declared && !type_is_storage_only(module, type) &&
                          !ir_any_member_has(module, type, DecorationBuiltIn);
    uint64_t count = type_element_count(module, type);
    uint64_t least = count_named_parts(module, io, may_cut_stores);

    if (type->opcode == OpTypeVector)
        least = declared ? MAX(least, 2) : ALL_PARTS;
    else if (type->opcode == OpTypeArray && !declared)
        return MIN(count, least);
    else if (type->opcode != OpTypeStruct &&
             (type->opcode != OpTypeArray || count > MOST_LOCATIONS))
        return count;
    while (count > least && !is_needed_unnamed(varyings, io, (uint32_t)count - 1, declared))
        count--;
    return count;
}

static void copy_names(Module *module, const Inst *from, const Inst *to)
{
    Cursor cursor = ir_at_section_end(module, SECTION_NAMES);
    InstVec names = {0};

    ir_for_each_use (use, module, from)
        if (use->user->opcode == OpName || (use->user->opcode == OpMemberName &&
                                            ir_word(use->user, MEMBER_NAME_MEMBER) < to->count))
            vec_push(&module->scratch, &names, use->user);
    ir_sort_by_order(&names);
    vec_for_each (name, &names)
        ir_set_operand(module, ir_clone(&cursor, name, NULL), NAME_TARGET, to->id);
}

static Inst *shortened(Module *module, const Inst *type, uint32_t count)
{
    Inst *element = type_element(module, type, 0);

    if (type->opcode == OpTypeVector)
        return ir_type_vector(module, element, count);
    if (type->opcode == OpTypeArray)
        return ir_intern(module, OpTypeArray, NULL,
                         WORDS(element->id, ir_const_uint(module, count)->id));

    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    Inst *structure = ir_emit(&cursor, OpTypeStruct, NULL, (Words){type->words, count});
    ir_copy_decorations(module, type, structure);
    copy_names(module, type, structure);
    return structure;
}

static void cut_store(Module *module, Inst *store, Inst *type)
{
    Cursor cursor = ir_before(module, store);
    Id value = store->words[STORE_OBJECT];
    WordVec parts = {0};

    for (uint32_t index = 0; index < type_element_count(module, type); index++) {
        const Inst *part = ir_emit(&cursor, OpCompositeExtract, type_element(module, type, index),
                                   WORDS(value, index));
        vec_push(&module->scratch, &parts, part->id);
    }
    ir_set_operand(module, store, STORE_OBJECT,
                   ir_emit(&cursor, OpCompositeConstruct, type, WORDS_OF(&parts))->id);
}

static void retype(Module *module, const IoVariable *io, Inst *type)
{
    StorageClass storage = type_storage_class(io->variable->type);
    const Inst *old_data = type_pointee(module, io->variable->type);
    const Inst *data = io->is_arrayed
                           ? ir_intern(module, OpTypeArray, NULL,
                                       WORDS(type->id, ir_word(old_data, TYPE_ARRAY_LENGTH)))
                           : type;

    vec_for_each (pointer, &io->pointers) {
        if (pointer.path.count > io->is_arrayed)
            continue;
        ir_set_type(module, pointer.inst,
                    ir_type_pointer(module, storage, pointer.path.count ? type : data));
        ir_release_observers(module, pointer.inst); /* its debug type still has all the parts */
    }
    vec_for_each (access, &io->accesses)
        if (access.pointer.path.count == io->is_arrayed)
            cut_store(module, access.user, type);
}

/* What passes through, or what transform feedback captures, is needed though nothing names it. */
static bool can_be_shortened(Module *module, const IoVariable *io)
{
    return io->whole.kind != VARYING_BUILT_IN && io->variable->count <= VARIABLE_INITIALIZER &&
           type_pointee(module, io->variable->type)->opcode != OpTypeRuntimeArray &&
           !ir_variable_has_decoration(module, io->variable, DecorationPassthroughNV) &&
           !ir_variable_has_decoration(module, io->variable, DecorationPerViewNV) &&
           !ir_variable_has_decoration(module, io->variable, DecorationOffset);
}

void drop_trailing_parts(Varyings *varyings, const IoVariable *io, const SlotSet *declared)
{
    Module *module = varyings->module;

    if (!can_be_shortened(module, io))
        return;
    uint64_t count = count_kept_parts(varyings, io, declared);
    if (count < MIN(type_element_count(module, io->whole.type), UINT32_MAX))
        retype(module, io, shortened(module, io->whole.type, (uint32_t)count));
}

static void shorten_variables(Module *module, StorageClass storage, Stages stages)
{
    const EntryPoints *entries = ir_entry_points(module);
    Varyings varyings = {module, &module->scratch};
    Bitset seen = bitset_create(&module->scratch, module->id_limit);

    ir_number_instructions(module);
    vec_for_each (entry, entries) {
        const InstVec variables = editable_variables(module, entry, storage);
        vec_for_each (variable, &variables) {
            if (!(entry->stage & stages) || !bitset_add(&seen, variable->id))
                continue;
            const IoVariable io = io_variable(module, entry->stage, variable);
            drop_trailing_parts(&varyings, &io, NULL);
        }
    }
    ir_sort_globals(module);
}

bool accepts_any_stage(const char *argument)
{
    return strcmp(argument, "any-stage") == 0;
}

/* The inputs of the other stages no longer match the stage before, until that is shortened too. */
void pass_shorten_inputs(Module *module, const PassOptions *options)
{
    shorten_variables(module, StorageClassInput, options->argument ? STAGES_ALL : STAGE_VERTEX);
}

void pass_shorten_outputs(Module *module, const PassOptions *options)
{
    (void)options;
    shorten_variables(module, StorageClassOutput, STAGES_ALL & ~STAGE_FRAGMENT);
}
