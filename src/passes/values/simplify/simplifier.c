/* Drives the rules. One sweep in dominance order sees each instruction after its operands, which
 * leaves little to come back to: phis, and what a lost use or a simplified phi has opened up. */
#include "passes/values/simplify/simplifier.h"

#include "passes/passes.h"

Simplifier simplifier_create(Module *module)
{
    return (Simplifier){.module = module,
                        .folder = folder_create(module),
                        .keeps_invariance = ir_has_invariant_output(module)};
}

void simplifier_look_again(Simplifier *simplifier, Inst *inst)
{
    Arena *arena = &simplifier->module->scratch;

    if (!inst->id || !inst->block || inst->block->function != simplifier->cfg->function ||
        ir_is_debug_info(inst) || !cfg_is_reachable(simplifier->cfg, inst->block))
        return;
    MapValue *is_pending = map_at(arena, &simplifier->is_pending, inst->id);
    if (!is_pending->number)
        vec_push(arena, &simplifier->pending, inst);
    is_pending->number = true;
}

Inst *simplifier_emit(Simplifier *simplifier, Cursor *cursor, Opcode opcode, Inst *type,
                      Words operands)
{
    Inst *inst = ir_emit(cursor, opcode, type, operands);

    simplifier_look_again(simplifier, inst);
    return inst;
}

/* During the sweep, only a phi can come before a value that it uses. */
static void look_again_at_users(Simplifier *simplifier, const Inst *value)
{
    ir_for_each_strong_use (use, simplifier->module, value)
        if (simplifier->is_settling || use->user->opcode == OpPhi)
            simplifier_look_again(simplifier, use->user);
}

/* Many rules want an operand to have one user. A few users may share an extract or a chain. */
static void look_again_at_last_users(Simplifier *simplifier, const Inst *value)
{
    enum { FEW = 5 };
    Module *module = simplifier->module;
    bool can_be_shared = value->opcode == OpCompositeExtract || ir_is_plain_chain(value);

    if (has_one_user(simplifier, value) ||
        (can_be_shared && is_used_only_by(simplifier, value, value->opcode, FEW)))
        ir_for_each_strong_use (use, module, value)
            simplifier_look_again(simplifier, use->user);
}

static void release_operands(Simplifier *simplifier, const Inst *inst)
{
    Module *module = simplifier->module;

    ir_for_each_id_operand (i, inst) {
        Inst *operand = ir_operand(module, inst, i);
        if (ir_is_in_block(operand) && !opcode_is(operand->opcode, FAMILY_VARIABLE) &&
            operand->opcode != OpLabel)
            vec_push(&module->scratch, &simplifier->released, operand);
    }
}

static bool erase_unused(Simplifier *simplifier)
{
    Module *module = simplifier->module;

    while (simplifier->released.count) {
        Inst *value = vec_pop(&simplifier->released);
        if (ir_is_erased(value))
            continue;
        if (!ir_has_strong_use(module, value) && ir_is_removable(module, value)) {
            release_operands(simplifier, value);
            ir_erase(module, value);
            continue;
        }
        look_again_at_last_users(simplifier, value);
    }
    return true;
}

bool simplifier_erase(Simplifier *simplifier, Inst *inst)
{
    release_operands(simplifier, inst);
    ir_erase(simplifier->module, inst);
    return erase_unused(simplifier);
}

static bool can_stand_for(Module *module, const Inst *value, const Inst *inst)
{
    if (value == inst || value->type != inst->type)
        return false;
    if (!value->block)
        return true;
    if (value->opcode == OpSampledImage && inst->opcode != OpSampledImage)
        return false;

    return (!ir_is_only_for_storing(module, value) || ir_is_only_for_storing(module, inst)) &&
           !ir_loses_non_uniform(module, inst, value);
}

bool simplifier_replace(Simplifier *simplifier, Inst *inst, Inst *value)
{
    if (!value || !can_stand_for(simplifier->module, value, inst))
        return false;
    look_again_at_users(simplifier, inst);
    ir_replace_uses(simplifier->module, inst, value);
    return simplifier_erase(simplifier, inst);
}

/* A promise that the old operation did not overflow says nothing of the new one. */
static void drop_wrap_promises(Module *module, const Inst *inst)
{
    ir_for_each_decoration (decor, module, inst, NO_MEMBER)
        if (decor->kind == DecorationNoSignedWrap || decor->kind == DecorationNoUnsignedWrap)
            ir_erase(module, decor->inst);
}

bool simplifier_rewrite(Simplifier *simplifier, Inst *inst, Opcode opcode, Words operands)
{
    drop_wrap_promises(simplifier->module, inst);
    release_operands(simplifier, inst);
    ir_rewrite(simplifier->module, inst, opcode, operands);
    if (simplifier->is_settling)
        look_again_at_users(simplifier, inst);
    return erase_unused(simplifier);
}

bool simplifier_set_operand(Simplifier *simplifier, Inst *inst, uint32_t index, const Inst *value)
{
    Module *module = simplifier->module;
    Inst *old = ir_operand(module, inst, index);

    if (ir_is_in_block(old))
        vec_push(&module->scratch, &simplifier->released, old);
    ir_set_operand(module, inst, index, value->id);
    return erase_unused(simplifier);
}

Words simplifier_join(Simplifier *simplifier, Words first, Words second)
{
    simplifier->words.count = 0;
    vec_append(&simplifier->module->scratch, &simplifier->words, &first);
    vec_append(&simplifier->module->scratch, &simplifier->words, &second);
    return WORDS_OF(&simplifier->words);
}

bool has_one_user(const Simplifier *simplifier, const Inst *value)
{
    return !simplifier->keeps_invariance && ir_only_strong_use(simplifier->module, value);
}

bool is_used_only_by(const Simplifier *simplifier, const Inst *value, Opcode opcode, uint32_t most)
{
    Module *module = simplifier->module;
    uint32_t count = 0;

    ir_for_each_strong_use (use, module, value)
        if (use->user->opcode != opcode || ir_use_index(use) != 0 || ++count > most)
            return false;
    return !simplifier->keeps_invariance;
}

static bool fold(Simplifier *simplifier, Inst *inst)
{
    Words arguments = arguments_of(inst);

    if (!arguments.count || ir_def(simplifier->module, arguments.items[0])->block)
        return false;
    return simplifier_replace(simplifier, inst,
                              fold_inst_with(&simplifier->folder, inst, ir_words(inst)));
}

void simplify_inst(Simplifier *simplifier, Inst *inst)
{
    if ((inst->flags & INST_UNKNOWN) || type_contains(inst->type, HAS_COOPERATIVE))
        return;
    while (!ir_is_erased(inst) && (fold(simplifier, inst) || simplify_by_opcode(simplifier, inst)))
        continue;
}

const Cfg *simplifier_enter(Simplifier *simplifier, Function *function)
{
    simplifier->pending.count = 0;
    return simplifier->cfg = ir_cfg(simplifier->module, function);
}

void simplifier_settle(Simplifier *simplifier)
{
    simplifier->is_settling = true;
    vec_for_each (inst, &simplifier->pending) {
        map_at(&simplifier->module->scratch, &simplifier->is_pending, inst->id)->number = false;
        simplify_inst(simplifier, inst);
    }
    simplifier->is_settling = false;
}

static void simplify_module(Simplifier *simplifier)
{
    ir_for_each_function (function, simplifier->module) {
        if (!function->first_block)
            continue;
        const Cfg *cfg = simplifier_enter(simplifier, function);
        vec_for_each (block, &cfg->forward)
            ir_for_each_in_block (inst, block)
                simplify_inst(simplifier, inst);
        simplifier_settle(simplifier);
    }
}

void pass_simplify_instructions(Module *module, const PassOptions *options)
{
    Simplifier simplifier = simplifier_create(module);

    (void)options;
    simplify_module(&simplifier);
}

void pass_reduce_strength(Module *module, const PassOptions *options)
{
    Simplifier simplifier = simplifier_create(module);

    (void)options;
    simplifier.reduces_strength = true;
    simplify_module(&simplifier);
}
