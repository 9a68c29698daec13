#include "passes/interface/io_variable.h"

#include <stdlib.h>

static Words extended_path(Module *module, Words path, const Inst *chain)
{
    const Words indexes = ir_words_from(chain, ACCESS_CHAIN_INDEXES);
    WordVec longer = {0};

    if (!indexes.count)
        return path;
    vec_append(&module->scratch, &longer, &path);
    vec_append(&module->scratch, &longer, &indexes);
    return WORDS_OF(&longer);
}

static int compare_accesses(const void *first, const void *second)
{
    const IoAccess *a = first, *b = second;

    if (a->user->order != b->user->order)
        return a->user->order < b->user->order ? -1 : 1;
    return (a->operand > b->operand) - (a->operand < b->operand);
}

IoVariable io_variable(Module *module, Stages stage, Inst *variable)
{
    IoVariable io = {variable, varying_of(module, stage, variable),
                     ir_is_arrayed_io(module, stage, variable)};

    vec_push(&module->scratch, &io.pointers, (IoPointer){variable});
    vec_for_each (pointer, &io.pointers) {
        ir_for_each_use (use, module, pointer.inst) {
            Inst *user = use->user;
            if (ir_use_role(module, use) != ROLE_STRONG || user->section == SECTION_ENTRY_POINTS)
                continue;
            if (ir_use_index(use) == ACCESS_CHAIN_BASE &&
                (ir_is_plain_chain(user) || user->opcode == OpCopyObject))
                vec_push(&module->scratch, &io.pointers,
                         (IoPointer){user, extended_path(module, pointer.path, user)});
            else
                vec_push(&module->scratch, &io.accesses,
                         (IoAccess){user, ir_use_index(use), pointer});
        }
    }
    if (io.accesses.count > 1)
        qsort(io.accesses.items, io.accesses.count, sizeof(IoAccess), compare_accesses);
    return io;
}

InstVec listed_variables(Module *module, const EntryPoint *entry, StorageClass storage)
{
    const Words listed = entry_point_interface(entry);
    InstVec variables = {0};
    Map seen = {0};

    vec_for_each (id, &listed)
        if (type_storage_class(ir_def(module, id)->type) == storage &&
            !map_at(&module->scratch, &seen, id)->number++)
            vec_push(&module->scratch, &variables, ir_def(module, id));
    return variables;
}

static bool is_listed_by_another_stage(Module *module, const EntryPoint *entry,
                                       const Inst *variable)
{
    ir_for_each_use (use, module, variable)
        if (use->user->section == SECTION_ENTRY_POINTS &&
            ir_word(use->user, ENTRY_POINT_EXECUTION_MODEL) != entry->model)
            return true;
    return false;
}

InstVec editable_variables(Module *module, const EntryPoint *entry, StorageClass storage)
{
    const InstVec listed = listed_variables(module, entry, storage);
    InstVec variables = {0};

    vec_for_each (variable, &listed)
        if (variable->opcode == OpVariable && !ir_is_linked(module, variable) &&
            !is_listed_by_another_stage(module, entry, variable))
            vec_push(&module->scratch, &variables, variable);
    return variables;
}

static bool descend(Varyings *varyings, Varying *varying, uint64_t index)
{
    if (index >= MIN(type_element_count(varyings->module, varying->type), UINT32_MAX))
        return false;
    *varying = varying_part(varyings, varying, (uint32_t)index);
    return true;
}

bool io_find_target(Varyings *varyings, const IoVariable *io, const IoPointer *pointer,
                    Varying *target)
{
    uint64_t index = 0;

    *target = io->whole;
    for (uint32_t i = io->is_arrayed; i < pointer->path.count; i++)
        if (!ir_int_value(ir_def(varyings->module, pointer->path.items[i]), &index) ||
            !descend(varyings, target, index))
            return false;
    return pointer->path.count >= io->is_arrayed;
}

/* Sets of slots */

/* A variable's own struct stands for its members, which may each have a place. */
static uint32_t count_pieces(const Varying *varying)
{
    return varying->type->opcode == OpTypeStruct && !varying->is_part ? varying->type->count : 1;
}

static Varying piece_of(Varyings *varyings, const Varying *varying, uint32_t index)
{
    return varying->type->opcode == OpTypeStruct && !varying->is_part
               ? varying_part(varyings, varying, index)
               : *varying;
}

void slots_add(SlotSet *set, Varyings *varyings, const Varying *varying)
{
    for (uint32_t i = 0; i < count_pieces(varying); i++) {
        const Varying piece = piece_of(varyings, varying, i);
        if (piece.kind == VARYING_BUILT_IN)
            slot_set_add_built_in(set, varyings->arena, piece.built_in);
        else if (!varying_is_measured(&piece))
            memset(set->components, ALL_COMPONENTS, sizeof set->components);
        else
            for_each_slot (slot, varyings, &piece)
                set->components[piece.is_patch][slot.location] |= slot.components;
    }
}

static bool piece_meets(const SlotSet *set, Varyings *varyings, const Varying *piece)
{
    if (piece->kind == VARYING_BUILT_IN)
        return slot_set_has_built_in(set, piece->built_in);
    if (!varying_is_measured(piece) ||
        piece->location + varyings_location_count(varyings, piece->type) >= MOST_LOCATIONS)
        return true;
    for_each_slot (slot, varyings, piece)
        if (set->components[piece->is_patch][slot.location] & slot.components)
            return true;
    return false;
}

bool slots_meet(const SlotSet *set, Varyings *varyings, const Varying *varying)
{
    for (uint32_t i = 0; i < count_pieces(varying); i++) {
        const Varying piece = piece_of(varyings, varying, i);
        if (piece_meets(set, varyings, &piece))
            return true;
    }
    return false;
}

static void add_shuffled_lanes(SlotSet *set, Varyings *varyings, const Varying *vector,
                               const Use *use)
{
    const Words lanes = ir_words_from(use->user, VECTOR_SHUFFLE_COMPONENTS);
    const Inst *left = ir_operand_type(varyings->module, use->user, VECTOR_SHUFFLE_VECTOR_1);
    uint32_t first =
        ir_use_index(use) == VECTOR_SHUFFLE_VECTOR_1 ? 0 : type_lanes(varyings->module, left);

    vec_for_each (lane, &lanes) {
        Varying component = *vector;
        if (lane >= first && descend(varyings, &component, lane - first))
            slots_add(set, varyings, &component);
    }
}

/* Compilers load a whole vector to take a swizzle of it. */
static void add_parts_taken(SlotSet *set, Varyings *varyings, const Varying *loaded,
                            const Inst *load)
{
    ir_for_each_use (use, varyings->module, load) {
        const Inst *user = use->user;
        Varying part = *loaded;
        if (ir_use_role(varyings->module, use) != ROLE_STRONG)
            continue;
        if (user->opcode == OpVectorShuffle) {
            add_shuffled_lanes(set, varyings, loaded, use);
            continue;
        }
        for (uint32_t i = COMPOSITE_EXTRACT_INDEXES;
             user->opcode == OpCompositeExtract && i < user->count; i++)
            if (!descend(varyings, &part, user->words[i]))
                break;
        slots_add(set, varyings, &part);
    }
}

void slots_add_reads(SlotSet *set, Varyings *varyings, const IoVariable *io,
                     const Bitset *functions)
{
    vec_for_each (access, &io->accesses) {
        const Function *function = ir_function_of(access.user);
        Varying target;
        if (io_access_is_store(&access) ||
            (functions && function && !bitset_has(functions, function->index)))
            continue;
        if (io_find_target(varyings, io, &access.pointer, &target) && access.user->opcode == OpLoad)
            add_parts_taken(set, varyings, &target, access.user);
        else
            slots_add(set, varyings, &target);
    }
}
