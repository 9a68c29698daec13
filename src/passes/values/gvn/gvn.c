/* Global value numbering: an instruction that repeats a dominating one is replaced by it.
 *
 *     a = x + y                            a = x + y
 *     if (c) { b = y + x; use(b) }    =>   if (c) { use(a) }
 *
 * The walk is in preorder of the dominator tree, and simplifies each instruction first, so that
 * either step profits from the other at once. One table serves the whole function: an entry that
 * does not dominate will never do so again, and is simply overwritten. memory.c takes the loads
 * and stores. */
#include "passes/control/forms.h"
#include "passes/passes.h"
#include "passes/values/gvn/memory.h"
#include "passes/values/simplify/identities.h"

enum { MOST_WALKS = 4 };

typedef struct {
    Inst *inst;
    const Write *memory; /* the state that it read */
    uint32_t stretch;
} Entry;

typedef struct {
    Module *module;
    Simplifier simplifier;
    Memory memory;
    HashSet entries;
    uint32_t stretch; /* changes wherever the set of active invocations may */
} Numbering;

typedef struct {
    const Simplifier *simplifier;
    const Inst *inst;
} Wanted;

static uint32_t hash_inst(const Inst *inst)
{
    uint32_t hash = hash_word(operation_of(inst), inst->type->id);
    Words arguments = arguments_of(inst);

    if (arguments.count == 2 && operation_commutes(operation_of(inst)))
        return hash_word(hash_word(hash, MIN(arguments.items[0], arguments.items[1])),
                         MAX(arguments.items[0], arguments.items[1]));
    return hash_words(hash, inst->words, inst->count);
}

static bool has_swapped_arguments(const Inst *a, const Inst *b)
{
    Words first = arguments_of(a), second = arguments_of(b);

    return first.count == 2 && second.count == 2 && operation_of(a) == operation_of(b) &&
           operation_commutes(operation_of(a)) && first.items[0] == second.items[1] &&
           first.items[1] == second.items[0];
}

static bool is_same_value(const void *object, const void *wanted)
{
    const Inst *a = ((const Entry *)object)->inst, *b = ((const Wanted *)wanted)->inst;
    const Simplifier *simplifier = ((const Wanted *)wanted)->simplifier;

    return a->opcode == b->opcode && a->type == b->type &&
           (words_equal(ir_words(a), ir_words(b)) ||
            (!simplifier->keeps_invariance && has_swapped_arguments(a, b))) &&
           (ir_is_erased(a) || ir_same_decorations(simplifier->module, a, b));
}

/* Another invocation may write a storage image at any time, if it is coherent. */
static bool can_be_numbered(Module *module, const Inst *inst, Effects effects)
{
    if (!inst->type->id || (effects & (EFFECT_WRITES | EFFECT_VOLATILE)))
        return false;
    if (inst->opcode == OpImageRead || inst->opcode == OpImageSparseRead)
        return ir_memory_model(module) != MemoryModelVulkan &&
               !ir_module_may_have_decoration(module, DecorationCoherent);
    if (effects & EFFECT_READS)
        return opcode_info(inst->opcode)->opcode_class == ClassImage;
    return !(effects & EFFECT_BOUND) || inst->opcode == OpPhi || inst->opcode == OpSampledImage;
}

static bool is_available(Numbering *numbering, const Entry *entry, const Inst *inst,
                         Effects effects)
{
    if (ir_is_erased(entry->inst) ||
        !cfg_dominates(numbering->simplifier.cfg, entry->inst->block, inst->block) ||
        pointer_escapes(numbering->module, entry->inst, inst->block))
        return false;
    if (((effects & EFFECT_BOUND) && entry->inst->block != inst->block) ||
        ((effects & EFFECT_CONVERGENT) && entry->stretch != numbering->stretch))
        return false;
    return !(effects & EFFECT_READS) ||
           memory_device_is_unchanged(&numbering->memory, entry->memory);
}

/* A new entry has no instruction. */
static Entry *entry_for(Numbering *numbering, const Inst *inst)
{
    Arena *arena = &numbering->module->scratch;
    void **entry = hash_set_at(arena, &numbering->entries, hash_inst(inst), is_same_value,
                               &(Wanted){&numbering->simplifier, inst});

    if (!*entry)
        *entry = ARENA_NEW(arena, Entry);
    return *entry;
}

static void number_value(Numbering *numbering, Inst *inst, Effects effects)
{
    Entry *entry = entry_for(numbering, inst);

    if (!entry->inst || !is_available(numbering, entry, inst, effects) ||
        !simplifier_replace(&numbering->simplifier, inst, entry->inst))
        *entry = (Entry){inst, numbering->memory.state, numbering->stretch};
}

static void visit(Numbering *numbering, Inst *inst)
{
    if (opcode_is(inst->opcode, FAMILY_BRANCH | FAMILY_MERGE)) {
        numbering->stretch++;
        return;
    }
    simplify_inst(&numbering->simplifier, inst);
    if (ir_is_erased(inst))
        return;
    Effects effects = ir_effects(numbering->module, inst);
    numbering->stretch += !(effects & EFFECT_LISTED);
    if (effects & (EFFECT_READS | EFFECT_WRITES)) {
        Opcode opcode = inst->opcode;
        memory_visit(&numbering->memory, inst, effects);
        if (ir_is_erased(inst))
            return;
        if (inst->opcode != opcode)
            effects = ir_effects(numbering->module, inst);
    }
    if (can_be_numbered(numbering->module, inst, effects))
        number_value(numbering, inst, effects);
}

/* Settling rewrites instructions after the walk has passed them, which can make them repeat. */
static bool settling_made_repeats(Numbering *numbering)
{
    const Cfg *cfg = numbering->simplifier.cfg;

    vec_for_each (inst, &numbering->simplifier.pending) {
        if (ir_is_erased(inst) || !effects_are_pure(ir_effects(numbering->module, inst)))
            continue;
        Entry *entry = entry_for(numbering, inst);
        const Inst *twin = entry->inst;
        if (twin && twin != inst && !ir_is_erased(twin) &&
            (cfg_dominates(cfg, twin->block, inst->block) ||
             cfg_dominates(cfg, inst->block, twin->block)))
            return true;
        entry->inst = inst;
    }
    return false;
}

/* Returns whether another walk would find more. */
static bool number_function(Numbering *numbering, Function *function)
{
    const Cfg *cfg = simplifier_enter(&numbering->simplifier, function);
    uint32_t length = function->end->order - function->inst->order;

    numbering->entries = (HashSet){0};
    hash_set_reserve(&numbering->module->scratch, &numbering->entries, length / 2);
    memory_enter_function(&numbering->memory);
    vec_for_each (block, &cfg->preorder) {
        memory_enter_block(&numbering->memory, block);
        ir_for_each_in_block (inst, block)
            visit(numbering, inst);
    }
    simplifier_settle(&numbering->simplifier);
    return settling_made_repeats(numbering);
}

void pass_gvn(Module *module, const PassOptions *options)
{
    Numbering numbering = {.module = module, .simplifier = simplifier_create(module)};
    FunctionVec functions = {0};

    (void)options;
    ir_number_instructions(module);
    ir_for_each_function (function, module)
        if (function->first_block)
            vec_push(&module->scratch, &functions, function);
    for (int walk = 0; walk < MOST_WALKS && functions.count; walk++) {
        uint32_t unfinished = 0;
        numbering.memory = memory_create(&numbering.simplifier);
        vec_for_each (function, &functions)
            if (number_function(&numbering, function))
                functions.items[unfinished++] = function;
        functions.count = unfinished;
    }
}
