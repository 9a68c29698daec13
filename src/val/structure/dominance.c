/* The shape of a function's graph, and that every value is computed before it is used. */
#include "val/rules.h"

static void check_block(Validator *v, const Cfg *cfg, const Block *block)
{
    const Block *dominator = cfg_immediate_dominator(cfg, block);
    Blocks predecessors = cfg_predecessors(cfg, block);

    if (!block->prev && predecessors.count)
        val_fail_at(v, predecessors.items[0]->last, NULL,
                    "nothing may branch to a function's first block, %s",
                    val_spell_id(v, block->label));
    if (dominator && dominator->label->order > block->label->order)
        val_fail_at(v, block->label, NULL, "the block %s must come after %s, which dominates it",
                    val_spell_id(v, block->label), val_spell_id(v, dominator->label));
}

static inline bool is_available(const Cfg *cfg, const Inst *def, const Block *block)
{
    /* Outside blocks and in the first one there is no `prev`. */
    return def->block == block || !def->block || !def->block->prev || def->opcode == OpLabel ||
           cfg_dominates(cfg, def->block, block);
}

void val_check_dominated(Validator *v, const Inst *def)
{
    const Inst *inst = v->inst;

    if (inst->opcode == OpPhi || !ir_is_in_block(inst) || !def->block->prev)
        return;

    const Cfg *cfg = ir_cfg(v->module, v->function);
    val_require(v, is_available(cfg, def, inst->block) || !cfg_is_reachable(cfg, inst->block), NULL,
                "%s is used in the block %s, which its definition in %s does not dominate",
                val_spell_id(v, def), val_spell_id(v, inst->block->label),
                val_spell_id(v, def->block->label));
}

void val_check_incoming_values(Validator *v, const Inst *phi)
{
    const Cfg *cfg = ir_cfg(v->module, v->function);
    Blocks predecessors = cfg_predecessors(cfg, phi->block);

    if (!v->awaiting_phis)
        v->awaiting_phis = ARENA_ARRAY(v->arena, Id, v->module->id_limit);
    if (phi->count != 2 * predecessors.count)
        val_fail(v, NULL, "OpPhi has %u incoming values, but its block has %u predecessors",
                 phi->count / 2U, predecessors.count);
    vec_for_each (predecessor, &predecessors)
        v->awaiting_phis[predecessor->label->id] = phi->id;
    for (uint32_t index = 0; index < phi->count; index += 2) {
        const Inst *value = val_operand(v, phi, index);
        const Block *parent = ir_operand_block(v->module, phi, index + 1);
        if (v->awaiting_phis[parent->label->id] != phi->id)
            val_fail(v, NULL,
                     "OpPhi must name each predecessor once, but %s is repeated or is not one",
                     val_spell_id(v, parent->label));
        v->awaiting_phis[parent->label->id] = 0;
        if (cfg_is_reachable(cfg, parent) && !is_available(cfg, value, parent))
            val_fail(v, NULL,
                     "OpPhi takes %s from the block %s, which its definition in %s does not "
                     "dominate",
                     val_spell_id(v, value), val_spell_id(v, parent->label),
                     val_spell_id(v, value->block->label));
    }
}

void val_check_block_order(Validator *v, Function *function)
{
    const Cfg *cfg = ir_cfg(v->module, function);

    ir_for_each_block (block, function)
        check_block(v, cfg, block);
}
