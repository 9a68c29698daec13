/* Removes baggage (see ir/keep.h), and then whatever only the baggage needed.
 *
 * The second step depends on nothing but which uses are gone, so the two strips give the same bytes
 * in either order, and a second run finds nothing to do. */
#include "ir/keep.h"
#include "passes/passes.h"

typedef struct {
    Module *module;
    InstVec doomed;
    Bitset doomed_ids;
} Strip;

static void doom(Strip *strip, Inst *inst)
{
    if (!inst->id || bitset_add(&strip->doomed_ids, inst->id))
        vec_push(&strip->module->scratch, &strip->doomed, inst);
}

/* A non-semantic instruction cannot outlive its operands, and nothing misses it. */
static void doom_dependents(Strip *strip)
{
    vec_for_each (inst, &strip->doomed)
        if (inst->id)
            ir_for_each_use (use, strip->module, inst)
                if (ir_is_non_semantic(use->user))
                    doom(strip, use->user);
}

static bool has_surviving_use(Strip *strip, const Keep *keep, unsigned kinds, const Inst *inst)
{
    ir_for_each_use (use, strip->module, inst) {
        const Inst *user = use->user;
        bool is_doomed =
            user->id ? bitset_has(&strip->doomed_ids, user->id) : ir_baggage(keep, user) & kinds;
        if (!is_doomed && ir_use_role(strip->module, use) == ROLE_STRONG)
            return true;
    }
    return false;
}

/* An instruction that is newer than our grammar may refer to baggage, which then has to stay. */
static void spare_what_is_used(Strip *strip, const Keep *keep, unsigned kinds)
{
    Module *module = strip->module;
    InstVec spared = {0};
    uint32_t kept = 0;

    vec_for_each (inst, &strip->doomed)
        if (inst->id && has_surviving_use(strip, keep, kinds, inst))
            vec_push(&module->scratch, &spared, inst);
    vec_for_each (inst, &spared) {
        if (!bitset_has(&strip->doomed_ids, inst->id))
            continue;
        bitset_remove(&strip->doomed_ids, inst->id);
        ir_for_each_id_operand (index, inst)
            vec_push(&module->scratch, &spared, ir_operand(module, inst, index));
    }
    vec_for_each (inst, &strip->doomed)
        if (!inst->id || bitset_has(&strip->doomed_ids, inst->id))
            strip->doomed.items[kept++] = inst;
    strip->doomed.count = kept;
}

static bool means_nothing_alone(Module *module, const Inst *def)
{
    if (def->opcode == OpString || def->opcode == OpUndef)
        return true;
    return opcode_is(def->opcode, FAMILY_TYPE | FAMILY_CONSTANT) &&
           !ir_decoration(module, def, DecorationSpecId) &&
           !ir_decoration(module, def, DecorationBuiltIn);
}

static void push_needs(Module *module, InstVec *needs, const Inst *inst)
{
    if (inst->type->id)
        vec_push(&module->scratch, needs, inst->type);
    ir_for_each_id_operand (index, inst)
        if (ir_operand_role(module, inst, index) != ROLE_ANNOTATION)
            vec_push(&module->scratch, needs, ir_operand(module, inst, index));
}

/* Debug info that stays counts as a use here, even where it only observes. */
static bool is_used(Module *module, const Inst *def)
{
    ir_for_each_use (use, module, def)
        if (ir_use_role(module, use) != ROLE_ANNOTATION)
            return true;
    return false;
}

static void erase_orphans(Module *module, InstVec *candidates)
{
    while (candidates->count) {
        Inst *def = vec_pop(candidates);
        if (ir_is_erased(def) || !means_nothing_alone(module, def) || is_used(module, def))
            continue;
        push_needs(module, candidates, def);
        ir_erase(module, def);
    }
}

static void strip_baggage(Module *module, const PassOptions *options, unsigned kinds)
{
    const Keep keep = ir_keep(module, options->keep);
    Strip strip = {module, {0}, bitset_create(&module->scratch, module->id_limit)};
    InstVec candidates = {0};

    ir_for_each_inst (inst, module) {
        if (ir_baggage(&keep, inst) & kinds)
            doom(&strip, inst);
        else if (inst->opcode == OpString && (kinds & BAGGAGE_DEBUG))
            vec_push(&module->scratch, &candidates, inst);
    }
    doom_dependents(&strip);
    spare_what_is_used(&strip, &keep, kinds);
    vec_for_each (inst, &strip.doomed)
        push_needs(module, &candidates, inst);
    ir_erase_all(module, &strip.doomed);
    erase_orphans(module, &candidates);
    ir_for_each_in_section (declaration, module, SECTION_EXTENSIONS)
        if (ir_extension_baggage(module, declaration) & kinds)
            ir_erase(module, declaration);
}

void pass_strip_debug(Module *module, const PassOptions *options)
{
    strip_baggage(module, options, BAGGAGE_DEBUG);
}

void pass_strip_non_semantic(Module *module, const PassOptions *options)
{
    strip_baggage(module, options, BAGGAGE_NON_SEMANTIC | BAGGAGE_REFLECTION);
}
