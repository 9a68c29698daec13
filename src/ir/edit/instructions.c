/* Creating, moving and changing instructions. */
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/decorations.h"
#include "ir/edit.h"
#include "ir/internal.h"
#include "ir/pointers.h"
#include "ir/types.h"
#include "ir/uses.h"

/* The operand must be linked already. The use after it is the one that was made before it. */
static inline void note_operand(Module *module, const Inst *user, uint32_t index)
{
    const Inst *def = ir_def(module, user->words[index]);

    if (def->block || !opcode_is(def->opcode, FAMILY_VARIABLE))
        return;

    const Use *earlier = user->uses ? user->uses[index + 1].next : NULL;
    if (!earlier || earlier->user == user || !ir_is_in_block(earlier->user) ||
        ir_function_of(earlier->user) != ir_function_of(user))
        module->changes.take_global_variable = true;
}

static void link_operands(Module *module, Inst *inst)
{
    ir_link_uses(module, inst);
    if (!module->changes.take_global_variable)
        ir_for_each_id_operand (index, inst)
            note_operand(module, inst, index);
}

static inline void allocate_operands(Module *module, Inst *inst)
{
    inst->words = arena_allocate(&module->arena, inst->count * (sizeof(uint32_t) + 1));
    inst->kinds = (uint8_t *)(inst->words + inst->count);
}

static void set_contents(Module *module, Inst *inst, Opcode opcode, Words operands)
{
    inst->opcode = (uint16_t)opcode;
    inst->count = 0;
    if (operands.count > SPIRV_MAX_INSTRUCTION_WORDS - ir_word_count(inst))
        context_fail(module->context, FAILURE_LIMIT, "%s would be longer than %d words",
                     opcode_name(opcode), SPIRV_MAX_INSTRUCTION_WORDS);
    inst->count = (uint16_t)operands.count;
    allocate_operands(module, inst);
    for (uint32_t i = 0; i < operands.count; i++) {
        inst->words[i] = operands.items[i];
        inst->kinds[i] = KindIdRef;
    }
}

static void decode(Module *module, Inst *inst)
{
    const char *problem = ir_decode(module, inst, NULL);

    if (problem)
        context_fail(module->context, FAILURE_INTERNAL, "a new %s %s", opcode_name(inst->opcode),
                     problem);
}

static inline void place(Cursor *cursor, Inst *inst)
{
    Inst *anchor = ir_is_erased(cursor->after) ? ir_prev(cursor->after) : cursor->after;

    ir_list_insert(cursor->module, anchor, inst);
    cursor->after = inst;
    ir_note_change(cursor->module, inst);
}

/* A logical pointer may not have a negative constant for an index, but an index may turn out to be
 * one, as in the first copy of an unrolled `if (i > 0) a[i - 1]`. Indexes count as signed whatever
 * their type, so the same bits in an unsigned type mean the same. */
static inline uint32_t permitted_operand(Module *module, const Inst *inst, uint32_t index,
                                         uint32_t word)
{
    if (!type_contains(inst->type, HAS_LOGICAL_POINTER) ||
        !opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN) || !kind_is_id(inst->kinds[index]))
        return word;
    const Inst *constant = ir_def(module, word);
    uint32_t width = ir_word(constant->type, TYPE_NUMBER_WIDTH);
    uint64_t bits;
    if (constant->block || !type_is(constant->type, T_SIGNED) || !ir_int_value(constant, &bits) ||
        sign_extend(bits, width) >= 0 || ir_is_element_operand(inst, index))
        return word;
    return ir_const_scalar(module, ir_type_int(module, width, false), bits)->id;
}

static void add(Cursor *cursor, Inst *inst)
{
    Module *module = cursor->module;

    if (inst->id) {
        ir_require(module, inst->id < module->id_limit && !module->defs[inst->id]->id);
        module->defs[inst->id] = inst;
    }
    if (type_contains(inst->type, HAS_LOGICAL_POINTER))
        for (uint32_t i = 0; i < inst->count; i++)
            inst->words[i] = permitted_operand(module, inst, i, inst->words[i]);
    inst->flags |= INST_NEW;
    place(cursor, inst);
    link_operands(module, inst);
    if (inst->section == SECTION_ANNOTATIONS)
        ir_index_decoration(module, inst);
    else if (inst->section == SECTION_GLOBALS)
        ir_index_global(module, inst);
}

Inst *ir_emit_as(Cursor *cursor, Id id, Opcode opcode, Inst *type, Words operands)
{
    Module *module = cursor->module;
    Inst *inst = arena_allocate(&module->arena, sizeof *inst);

    *inst = (Inst){.type = type ? type : &module->none, .id = id, .location = cursor->location};
    set_contents(module, inst, opcode, operands);
    decode(module, inst);
    add(cursor, inst);
    return inst;
}

Inst *ir_emit(Cursor *cursor, Opcode opcode, Inst *type, Words operands)
{
    bool has_result = opcode_info(opcode)->flags & INSTRUCTION_HAS_RESULT;

    return ir_emit_as(cursor, has_result ? ir_new_id(cursor->module) : 0, opcode, type, operands);
}

Inst *ir_clone(Cursor *cursor, const Inst *original, const Map *remap)
{
    Module *module = cursor->module;
    Inst *inst = arena_copy(&module->arena, original, sizeof *inst);

    ir_require(module, !(original->flags & INST_UNKNOWN));
    inst->flags = 0;
    inst->uses = NULL;
    allocate_operands(module, inst);
    for (uint32_t i = 0; i < inst->count; i++) {
        inst->kinds[i] = original->kinds[i];
        inst->words[i] = kind_is_id(original->kinds[i]) ? ir_remapped(remap, original->words[i])
                                                        : original->words[i];
    }
    inst->id = ir_remapped(remap, original->id);
    if (inst->id && inst->id == original->id)
        inst->id = ir_new_id(module);
    add(cursor, inst);
    if (ir_decoration_list(module, original))
        ir_copy_decorations(module, original, inst);
    return inst;
}

void ir_move(Cursor *cursor, Inst *inst)
{
    Module *module = cursor->module;
    bool was_global = !inst->block;

    ir_require(module, inst->opcode != OpLabel && inst->opcode != OpFunction);
    if (cursor->after == inst)
        return;
    if (!was_global && ir_function_of(inst) != ir_function_of(cursor->after))
        module->changes.span_functions = true;
    if (inst->section == SECTION_ANNOTATIONS || cursor->after->section == SECTION_ANNOTATIONS)
        module->decorations = NULL;
    ir_note_change(module, inst);
    ir_list_remove(module, inst);
    place(cursor, inst);
    inst->flags |= INST_REMADE;

    /* A variable that has become local concerns only its own users. */
    if (!(inst->flags & INST_NEW) &&
        (!inst->block || (was_global && !opcode_is(inst->opcode, FAMILY_VARIABLE))))
        module->changes.are_sweeping = true;
}

void ir_move_block(Module *module, Block *block, Block *after)
{
    if (block == after || block->prev == after)
        return;
    if (block->function != after->function) {
        ir_drop_call_graph(module);
        module->changes.span_functions = true;
    }
    ir_note_change(module, block->label);
    ir_list_move_block(module, block, after);
    ir_note_change(module, block->label);
}

static inline void note_new_contents(Module *module, Inst *inst)
{
    ir_note_change(module, inst);
    if (!inst->block && !(inst->flags & INST_NEW) && !ir_is_remade_constant(inst))
        module->changes.are_sweeping = true;
    if (inst->section != SECTION_GLOBALS)
        return;
    if (opcode_is(inst->opcode, FAMILY_TYPE))
        ir_set_type_traits(module, inst);
    ir_index_global(module, inst);
}

/* The one operand of a terminator that leaves the graph as it is. */
static bool is_tested_or_returned(const Inst *inst, uint32_t index)
{
    return index == 0 && inst->block &&
           (inst->opcode == OpBranchConditional || inst->opcode == OpReturnValue);
}

void ir_set_operand(Module *module, Inst *inst, uint32_t index, uint32_t word)
{
    ir_require(module, index < inst->count);
    if (inst->kinds[index] == KindUnknown)
        ir_refuse_unknown(module, "a value cannot be replaced");
    word = permitted_operand(module, inst, index, word);
    if (inst->words[index] == word)
        return;
    if (inst->section == SECTION_ANNOTATIONS && !ir_is_decoration_argument(inst, index))
        module->decorations = NULL;
    ir_unlink_use(module, inst, index);
    inst->words[index] = word;
    ir_link_use(module, inst, index);
    if (kind_is_id(inst->kinds[index]))
        note_operand(module, inst, index);
    else
        ir_note_requirements(module, inst, index);
    if (!kind_is_id(inst->kinds[index]) || ir_def(module, word)->sort != SORT_VALUE)
        inst->flags |= INST_REMADE;
    if (is_tested_or_returned(inst, index))
        ir_record_change(module, inst);
    else
        note_new_contents(module, inst);
}

void ir_set_type(Module *module, Inst *inst, Inst *type)
{
    if (inst->type == type)
        return;
    ir_unlink_use(module, inst, RESULT_TYPE_INDEX);
    inst->type = type;
    ir_link_use(module, inst, RESULT_TYPE_INDEX);
    inst->flags |= INST_REMADE;
    note_new_contents(module, inst);
}

void ir_rewrite(Module *module, Inst *inst, Opcode opcode, Words operands)
{
    const unsigned result_flags = INSTRUCTION_HAS_TYPE | INSTRUCTION_HAS_RESULT;

    ir_require(module, (opcode_info(opcode)->flags & result_flags) ==
                           (opcode_info(inst->opcode)->flags & result_flags));
    ir_note_change(module, inst);
    if (inst->section == SECTION_ANNOTATIONS)
        module->decorations = NULL;
    ir_unlink_uses(module, inst);
    set_contents(module, inst, opcode, operands);
    decode(module, inst);
    link_operands(module, inst);
    inst->flags |= INST_REMADE;
    note_new_contents(module, inst);
}

static bool are_equal_constants(Module *module, const Inst *a, const Inst *b)
{
    return !a->block && opcode_is(a->opcode, FAMILY_CONSTANT) && a->opcode == b->opcode &&
           a->type == b->type && words_equal(ir_words(a), ir_words(b)) &&
           !ir_is_decorated(module, a) && !ir_is_decorated(module, b);
}

void ir_replace_uses(Module *module, Inst *from, Inst *to)
{
    ir_require(module, from->id && to->id);

    /* Users index by it. It can differ only with --skip-validation, as through a mistyped phi. */
    ir_require(module, !((from->type->traits ^ to->type->traits) & T_ANY_SHAPE));

    bool were_sweeping = module->changes.are_sweeping;
    ir_for_each_use (use, module, from) {
        uint32_t index = ir_use_index(use);
        if (index == RESULT_TYPE_INDEX)
            ir_set_type(module, use->user, to);
        else if (index == DEBUG_RECORD_VALUE && ir_is_debug_inst(use->user, DebugDeclare))
            ir_redeclare(module, use->user, to);
        else if (ir_use_role(module, use) != ROLE_ANNOTATION)
            ir_set_operand(module, use->user, index, to->id);
    }

    /* A global that takes one for the other means what it did. */
    if (are_equal_constants(module, from, to))
        module->changes.are_sweeping = were_sweeping;
}

void ir_replace(Module *module, Inst *from, Inst *to)
{
    ir_replace_uses(module, from, to);
    ir_erase(module, from);
}

void ir_refresh_types(Module *module)
{
    /* Until its turn comes, a pointer that is declared forward must look as the reader saw it. */
    ir_for_each_in_section (forward, module, SECTION_GLOBALS) {
        Inst *pointer = ir_operand(module, forward, TYPE_FORWARD_POINTER_TYPE);
        if (forward->opcode == OpTypeForwardPointer && type_is_pointer(pointer))
            pointer->traits = HAS_BUFFER_POINTER;
    }
    ir_for_each_in_section (type, module, SECTION_GLOBALS)
        if (opcode_is(type->opcode, FAMILY_TYPE))
            ir_set_type_traits(module, type);
}
