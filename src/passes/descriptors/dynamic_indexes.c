/* Replaces a dynamic index into an array of resources by a switch over constant ones.
 *
 *     c = sample(maps[i], uv)    =>    switch (i) { case 0: c0 = sample(maps[0], uv) ... }
 *                                      c = phi(c0, c1, ..., 0)
 *
 * No phi may choose between handles or pointers, so the switch goes around the instruction that
 * consumes one, such as a sample or a store. Each case repeats it, with the steps that lead to it
 * from the array. A copy that still has a dynamic index, into another array, gets a switch of its
 * own. An index out of range reads zero and writes nothing. */
#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/describe.h"
#include "passes/descriptors/bindings.h"
#include "passes/passes.h"

enum {
    MOST_CASES = 16383, /* SPIR-V's universal limit */
    MOST_STEPS = 64,
    MOST_NEW_INSTRUCTIONS = 1 << 20,
    INSTRUCTIONS_PER_BLOCK = 2,
};

typedef struct {
    Module *module;
    InstVec pending; /* taken from the end, so that splitting a block moves little */
    InstVec steps;   /* the consumer, and then each step after one that uses it */
    Map copies;      /* of the steps, by id */
    uint64_t new_instructions;
} Expander;

static bool is_dynamic_selection(Module *module, const Inst *inst)
{
    if (!ir_is_plain_chain(inst) || inst->count <= ACCESS_CHAIN_INDEXES)
        return false;

    const Inst *base = ir_operand(module, inst, ACCESS_CHAIN_BASE);
    return is_descriptor(module, base) && type_pointee(module, base->type)->opcode == OpTypeArray &&
           !ir_is_fixed_constant(ir_operand(module, inst, ACCESS_CHAIN_INDEXES));
}

static uint64_t array_length(const Module *module, const Inst *selection)
{
    return type_element_count(
        module, type_pointee(module, ir_operand_type(module, selection, ACCESS_CHAIN_BASE)));
}

/* Whether it makes a handle or a pointer, and would make the same one anywhere later. */
static bool is_step(Module *module, const Inst *inst)
{
    if (!ir_is_in_block(inst) || phi_may_carry(module, inst->type))
        return false;
    switch (inst->opcode) {
    case OpLoad:
        return type_storage_class(ir_operand_type(module, inst, LOAD_POINTER)) ==
               StorageClassUniformConstant;
    case OpCompositeExtract:
    case OpCopyObject:
    case OpImage:
    case OpImageTexelPointer:
    case OpSampledImage: return true;
    default: return opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN);
    }
}

static bool can_run_in_cases(Module *module, const Inst *inst)
{
    return inst->opcode != OpPhi && inst != inst->block->last && !ir_is_debug_info(inst) &&
           !(inst->flags & INST_UNKNOWN) && phi_may_carry(module, inst->type) &&
           !type_is_storage_only(module, inst->type);
}

/* Refills the steps. Returns a dynamic selection among them, or null. */
static Inst *find_steps(Expander *expander, Inst *consumer)
{
    Module *module = expander->module;
    Inst *selection = NULL;

    expander->steps.count = 0;
    vec_push(&module->scratch, &expander->steps, consumer);
    vec_for_each (step, &expander->steps) {
        if (expander->steps.count > MOST_STEPS)
            return NULL;
        if (is_dynamic_selection(module, step) && array_length(module, step))
            selection = step;
        ir_for_each_id_operand (index, step)
            if (is_step(module, ir_operand(module, step, index)))
                vec_push(&module->scratch, &expander->steps, ir_operand(module, step, index));
    }
    return selection;
}

/* Returns the consumer's copy. */
static Inst *copy_steps(Expander *expander, Cursor *cursor, const Inst *selection, uint32_t element)
{
    Module *module = expander->module;
    Inst *copy = NULL;

    expander->copies = (Map){0};
    for (uint32_t i = expander->steps.count; i-- > 0;) {
        const Inst *step = expander->steps.items[i];
        if (step->id)
            map_at(&module->scratch, &expander->copies, step->id)->number = ir_new_id(module);
        copy = ir_clone(cursor, step, &expander->copies);
        if (step == selection)
            ir_set_operand(module, copy, ACCESS_CHAIN_INDEXES, ir_const_uint(module, element)->id);
    }
    return copy;
}

static const Inst *zero_of(Module *module, Inst *type)
{
    return type_contains(type, HAS_BUFFER_POINTER) ? ir_undef(module, type)
                                                   : ir_const_null(module, type);
}

static void expand(Expander *expander, Inst *consumer, const Inst *selection, uint32_t case_count)
{
    Module *module = expander->module;
    bool has_value = consumer->id && consumer->type->opcode != OpTypeVoid;
    WordVec incoming = {0};

    if (cfg_loop_merge(consumer->block))
        cfg_open_loop_header(module, consumer->block);

    Block *header = consumer->block;
    const Block *merge = cfg_split_block(module, consumer);
    cfg_make_switch(module, header, ir_operand(module, selection, ACCESS_CHAIN_INDEXES),
                    case_count);

    const Block *block = header->next;
    for (uint32_t element = 0; element < case_count; element++, block = block->next) {
        Cursor cursor = ir_before_terminator(module, block);
        Inst *copy = copy_steps(expander, &cursor, selection, element);
        vec_push(&module->scratch, &expander->pending, copy);
        vec_push(&module->scratch, &incoming, copy->id);
        vec_push(&module->scratch, &incoming, block->label->id);
    }
    ir_require(module, block == merge);
    if (!has_value) {
        ir_erase(module, consumer);
        return;
    }
    vec_push(&module->scratch, &incoming, zero_of(module, consumer->type)->id);
    vec_push(&module->scratch, &incoming, header->label->id);
    ir_rewrite(module, consumer, OpPhi, WORDS_OF(&incoming));
}

/* Indexes are signed, so a narrow one cannot reach all of a long array. */
static uint64_t count_cases(const Module *module, const Inst *selection)
{
    uint32_t width = type_width(module, ir_operand_type(module, selection, ACCESS_CHAIN_INDEXES));

    return MIN(array_length(module, selection), UINT64_C(1) << ((width - 1) & 63));
}

static void expand_consumers(Expander *expander)
{
    Module *module = expander->module;

    while (expander->pending.count) {
        Inst *consumer = vec_pop(&expander->pending);
        const Inst *selection =
            can_run_in_cases(module, consumer) ? find_steps(expander, consumer) : NULL;
        if (!selection)
            continue;
        uint64_t cases = count_cases(module, selection);
        uint64_t cost = cases * (expander->steps.count + INSTRUCTIONS_PER_BLOCK);
        if (cases > MOST_CASES || expander->new_instructions + cost > MOST_NEW_INSTRUCTIONS)
            continue;
        expander->new_instructions += cost;
        expand(expander, consumer, selection, (uint32_t)cases);
    }
}

static void erase_unused_steps(Module *module, const Function *function)
{
    for (Inst *inst = function->end; inst != function->inst; inst = ir_prev(inst))
        if (is_step(module, inst) && !ir_has_strong_use(module, inst) &&
            !(ir_effects(module, inst) & EFFECT_VOLATILE))
            ir_erase(module, inst);
}

/* An array of one needs no switch. Returns whether any other is indexed dynamically. */
static bool fix_only_elements(Module *module, const Function *function)
{
    bool has_others = false;

    ir_for_each_in_function (inst, function) {
        if (!is_dynamic_selection(module, inst))
            continue;
        if (array_length(module, inst) == 1)
            ir_set_operand(module, inst, ACCESS_CHAIN_INDEXES, ir_const_uint(module, 0)->id);
        else
            has_others = true;
    }
    return has_others;
}

static void warn_of_what_remains(Module *module)
{
    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        bool remains = false;
        if (!is_descriptor(module, global))
            continue;
        ir_for_each_use (use, module, global)
            remains |= is_dynamic_selection(module, use->user);
        if (remains)
            diagnose(module->context, SEVERITY_WARNING, "%s keeps a dynamic index, because %s",
                     describe_id(module, global),
                     type_element_count(module, type_pointee(module, global->type))
                         ? "the switch would be too large, or no phi may hold the result"
                         : "its length is a specialization constant");
    }
}

void pass_switch_on_descriptor_indexes(Module *module, const PassOptions *options)
{
    Expander expander = {.module = module};

    (void)options;
    ir_for_each_function (function, module) {
        if (!fix_only_elements(module, function) || !cfg_is_editable(module, function))
            continue;
        cfg_prologue_end(module, function);
        ir_for_each_block (block, function)
            ir_for_each_in_block (inst, block)
                vec_push(&module->scratch, &expander.pending, inst);
        expand_consumers(&expander);
        ssa_rematerialize_handles(module, function);
        erase_unused_steps(module, function);
    }
    warn_of_what_remains(module);
}
