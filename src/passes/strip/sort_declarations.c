/* Puts declarations in an order that depends on the code alone. A compiler declares a type or a
 * constant when it first needs it, and debug info needs many, so a new comment can move any.
 *
 *     %uint = OpTypeInt 32 0                     %float = OpTypeFloat 32
 *     %c3 = OpConstant %uint 3                   %half = OpConstant %float 0.5
 *     %c7 = OpConstant %uint 7                   %uint = OpTypeInt 32 0
 *     DebugLocalVariable ... %c3 %c7     =>      %c7 = OpConstant %uint 7
 *     %float = OpTypeFloat 32                    %c3 = OpConstant %uint 3
 *     %half = OpConstant %float 0.5              DebugLocalVariable ... %c3 %c7
 *     ... code that uses %half, then %c7         ...
 *
 * Globals follow the order of their first use, each after what it refers to. Baggage comes last.
 * Names, decorations and interface lists then follow the order of their targets. */
#include <stdlib.h>

#include "ir/analysis/novelty.h"
#include "ir/byte_order.h"
#include "passes/passes.h"
#include "passes/strip/plan.h"

typedef struct {
    Inst *inst;
    bool has_needs_placed;
} Visit;

typedef struct {
    Module *module;
    StripPlan plan;
    Map forward_declarations; /* the OpTypeForwardPointer, by the id of its pointer */
    Bitset visited;           /* by order */
    VEC(Visit) stack;
    InstVec postponed; /* pointer types that have been used before their declaration */
    InstVec sorted;
} Sorter;

static bool is_line(const Inst *inst)
{
    return inst->opcode == OpLine || inst->opcode == OpNoLine;
}

static void push(Sorter *sorter, Inst *global)
{
    if (global && global->section == SECTION_GLOBALS &&
        !bitset_has(&sorter->visited, global->order))
        vec_push(&sorter->module->scratch, &sorter->stack, (Visit){global});
}

static Inst *forward_declaration(const Sorter *sorter, const Inst *pointer)
{
    return map_get(&sorter->forward_declarations, pointer->id).pointer;
}

/* A forward reference stays one, so the walk meets no cycle. */
static void push_operands(Sorter *sorter, const Inst *user, const Inst *inst, uint32_t first)
{
    for (uint32_t index = inst->count; index-- > first;) {
        if (!kind_is_id(inst->kinds[index]))
            continue;
        Inst *operand = ir_operand(sorter->module, inst, index);
        if (operand->order < user->order) {
            push(sorter, operand);
        } else if (operand->section == SECTION_GLOBALS && user->opcode != OpTypeForwardPointer) {
            push(sorter, forward_declaration(sorter, operand));
            vec_push(&sorter->module->scratch, &sorter->postponed, operand);
        }
    }
}

/* Its OpTypeForwardPointer is one of them. */
static void push_earlier_users(Sorter *sorter, const Inst *pointer)
{
    InstVec users = {0};

    ir_for_each_use (use, sorter->module, pointer)
        if (use->user->order < pointer->order)
            vec_push(&sorter->module->scratch, &users, use->user);
    ir_sort_by_order(&users);
    while (users.count)
        push(sorter, vec_pop(&users));
}

/* The last to be pushed is the first to be placed. */
static void push_needs(Sorter *sorter, const Inst *global)
{
    uint32_t members = global->opcode == OpTypeStruct ? global->count : 0;

    for (uint32_t member = NO_MEMBER; member != members; member++)
        ir_for_each_decoration (decor, sorter->module, global, member)
            push_operands(sorter, global, decor->inst, decor->first_argument);
    push_operands(sorter, global, global, 0);
    push(sorter, global->type);
    if (forward_declaration(sorter, global))
        push_earlier_users(sorter, global);
}

static void place(Sorter *sorter, Inst *root)
{
    push(sorter, root);
    while (sorter->stack.count) {
        Visit visit = vec_pop(&sorter->stack);
        if (visit.has_needs_placed) {
            vec_push(&sorter->module->scratch, &sorter->sorted, visit.inst);
        } else if (bitset_add(&sorter->visited, visit.inst->order)) {
            vec_push(&sorter->module->scratch, &sorter->stack, (Visit){visit.inst, true});
            push_needs(sorter, visit.inst);
        }
        while (!sorter->stack.count && sorter->postponed.count)
            push(sorter, vec_pop(&sorter->postponed));
    }
}

/* The globals that code uses, in that order; then the variables and specialization constants that
 * it does not, in theirs. */
static InstVec find_roots(const Sorter *sorter)
{
    Module *module = sorter->module;
    Bitset seen = bitset_create(&module->scratch, module->id_limit);
    InstVec roots = {0};

    for (Inst *inst = ir_next(&module->heads[SECTION_FUNCTIONS]); inst->section != SECTION_END;
         inst = ir_next(inst)) {
        if (strip_removes(&sorter->plan, inst))
            continue;
        if (bitset_add(&seen, inst->type->id))
            vec_push(&module->scratch, &roots, inst->type);
        ir_for_each_id_operand (index, inst) {
            Inst *operand = ir_operand(module, inst, index);
            if (!operand->block && bitset_add(&seen, operand->id))
                vec_push(&module->scratch, &roots, operand);
        }
    }
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (opcode_is(global->opcode, FAMILY_VARIABLE | FAMILY_SPEC_CONSTANT) &&
            !strip_removes(&sorter->plan, global))
            vec_push(&module->scratch, &roots, global);
    return roots;
}

/* It must come before any cooperative matrix of Workgroup scope. */
static void place_workgroup_size(Sorter *sorter)
{
    Module *module = sorter->module;

    ir_for_each_in_section (mode, module, SECTION_EXECUTION_MODES)
        ir_for_each_id_operand (index, mode)
            place(sorter, ir_operand(module, mode, index));
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (opcode_is(global->opcode, FAMILY_CONSTANT) &&
            ir_decoration(module, global, DecorationBuiltIn))
            place(sorter, global);
}

/* A counter must be declared before its buffer. Putting all buffers of unknown length later sees to
 * that without asking the decoration, which is baggage. */
static bool is_early_variable(const Module *module, const Inst *global)
{
    return opcode_is(global->opcode, FAMILY_VARIABLE) &&
           !type_contains(ir_variable_block(module, global), HAS_RUNTIME_ARRAY);
}

static void place_all(Sorter *sorter)
{
    Module *module = sorter->module;
    const InstVec roots = find_roots(sorter);

    place_workgroup_size(sorter);
    vec_for_each (root, &roots) {
        if (is_early_variable(module, root)) {
            place(sorter, root->type);
            place(sorter, root);
        }
    }
    vec_for_each (root, &roots)
        place(sorter, root);
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (!is_line(global) && !strip_removes(&sorter->plan, global))
            place(sorter, global);

    /* Debug info may refer forward, and must go on doing so. */
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (!is_line(global) && !bitset_has(&sorter->visited, global->order))
            vec_push(&module->scratch, &sorter->sorted, global);
}

/* Takes the OpLines away, and returns the one that spoke for each global, by its order. That of the
 * first function stands among the globals too, and is given as that of `none`. */
static const Inst **take_lines(Module *module)
{
    const Inst **lines = ARENA_ARRAY(&module->scratch, const Inst *, module->last_order + 1);
    const Inst *line = NULL;

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        lines[global->order] = line;
        if (is_line(global)) {
            line = global->opcode == OpLine ? global : NULL;
            ir_erase(module, global);
        }
    }
    lines[module->none.order] = line;
    return lines;
}

static void switch_line(Cursor *cursor, const Inst *from, const Inst *to)
{
    if (to != from)
        ir_emit(cursor, to ? OpLine : OpNoLine, NULL, to ? ir_words(to) : NO_WORDS);
}

/* What is in place already is not edited. */
static void put(Cursor *cursor, Inst *inst)
{
    if (cursor->after->next == inst)
        cursor->after = inst;
    else
        ir_move(cursor, inst);
}

static void move_globals(Module *module, const InstVec *sorted)
{
    const Inst **lines = take_lines(module);
    Cursor cursor = ir_after(module, &module->heads[SECTION_GLOBALS]);
    const Inst *line = NULL;

    vec_for_each (global, sorted) {
        switch_line(&cursor, line, lines[global->order]);
        line = lines[global->order];
        put(&cursor, global);
    }
    switch_line(&cursor, line, lines[module->none.order]);
}

static void sort_globals(Module *module, const PassOptions *options)
{
    Sorter sorter = {.module = module,
                     .plan = plan_strip(module, options->keep, BAGGAGE_ALL),
                     .visited =
                         bitset_create(&module->scratch, ir_number_instructions(module) + 1)};

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (global->opcode == OpTypeForwardPointer)
            map_at(&module->scratch, &sorter.forward_declarations,
                   global->words[TYPE_FORWARD_POINTER_TYPE])
                ->pointer = global;
        else if (!global->id && !is_line(global))
            return; /* it continues the one before */
    }
    place_all(&sorter);
    move_globals(module, &sorter.sorted);
}

typedef struct {
    uint32_t target_order;
    Inst *inst;
} Annotation;

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

/* By target, and then by their literals. Ids have no meaning to sort by. */
static int compare_annotations(const void *left, const void *right)
{
    const Annotation *one = left, *other = right;
    const Inst *a = one->inst, *b = other->inst;
    int result = one->target_order != other->target_order
                     ? compare_numbers(one->target_order, other->target_order)
                     : compare_numbers(a->opcode, b->opcode);

    for (uint32_t i = 0; !result && i < MIN(a->count, b->count); i++)
        if (!kind_is_id(a->kinds[i]))
            result = compare_numbers(ir_binary_word(a, i), ir_binary_word(b, i));
    return result ? result : compare_numbers(a->order, b->order);
}

static void sort_annotations(Module *module, Section section)
{
    Cursor cursor = ir_after(module, &module->heads[section]);
    VEC(Annotation) annotations = {0};

    ir_number_instructions(module);
    ir_for_each_in_section (inst, module, section) {
        if (inst->opcode == OpDecorationGroup)
            return; /* its decorations must come before it, and its uses after */
        vec_push(&module->scratch, &annotations,
                 (Annotation){ir_operand(module, inst, DECORATE_TARGET)->order, inst});
    }
    if (annotations.count)
        qsort(annotations.items, annotations.count, sizeof(Annotation), compare_annotations);
    vec_for_each (annotation, &annotations)
        put(&cursor, annotation.inst);
}

static void sort_interface(Module *module, const EntryPoint *entry)
{
    InstVec variables = {0};
    WordVec ids = {0};

    for (uint32_t index = entry->first_interface; index < entry->inst->count; index++)
        vec_push(&module->scratch, &variables, ir_operand(module, entry->inst, index));
    ir_sort_by_order(&variables);
    vec_for_each (variable, &variables)
        vec_push(&module->scratch, &ids, variable->id);
    ir_set_interface(module, entry, WORDS_OF(&ids));
}

void pass_sort_declarations(Module *module, const PassOptions *options)
{
    if (ir_novelty(module) != NOVELTY_NONE)
        return;
    sort_globals(module, options);
    sort_annotations(module, SECTION_NAMES);
    sort_annotations(module, SECTION_ANNOTATIONS);

    const EntryPoints *entries = ir_entry_points(module);
    ir_number_instructions(module);
    vec_for_each (entry, entries)
        sort_interface(module, entry);
}
