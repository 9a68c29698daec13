/* Reshapes two kinds of switch that optimizing can leave, and that a translator gets wrong. Other
 * passes would undo this, so it comes last.
 *
 *     switch (x) {                           switch (x == 1 ? 2 : x) {
 *     case 0: return;                        case 0: return;
 *     default:                               case 1: break;
 *         if (c) { v = a; break; }    =>     default:
 *         v = b; break;                          if (c) { v = a; break; }
 *     }                                          v = b; break;
 *     use(v);                                }
 *
 * SPIRV-Cross declares a value in the block that dominates its uses. Where all ways out of a switch
 * lead through one case, the code after it cannot see that. So it gets a case that is never taken.
 *
 * After an empty case that falls through, naga sends a later fall-through to the wrong case. So
 * such a case gets an empty switch of its own. */
#include "passes/control/cfg_edit.h"
#include "passes/control/ssa_repair.h"
#include "passes/passes.h"

/* Far below what a switch may have. */
enum { MOST_CASES = 4096 };

/* With one target or one break, SPIRV-Cross adds the edge for itself. */
static bool is_left_through_one_case(const Cfg *cfg, const Construct *construct)
{
    return cfg_successors(cfg, construct->entry).count > 1 &&
           cfg_predecessors(cfg, construct->merge).count > 1 &&
           cfg_is_reachable(cfg, construct->merge) &&
           cfg_immediate_dominator(cfg, construct->merge) != construct->entry;
}

/* The least number from `value` on that is no case. */
static uint32_t next_default_value(const Map *cases, uint32_t value)
{
    while (map_get(cases, value).number)
        value++;
    return value;
}

static bool add_idle_case(Module *module, const Construct *construct)
{
    const Inst *branch = construct->entry->last;
    const Inst *selector = ir_operand(module, branch, SWITCH_SELECTOR);
    Map cases = {0};

    for (uint32_t at = SWITCH_TARGET; at < branch->count; at = ir_next_operand(branch, at) + 1)
        map_at(&module->scratch, &cases, branch->words[at])->number = true;
    uint32_t idle = next_default_value(&cases, 0);
    uint32_t stand_in = next_default_value(&cases, idle + 1);
    if (type_width(module, selector->type) < 32 || branch->count > 2 * MOST_CASES)
        return false;

    Cursor cursor = ir_before_terminator(module, construct->entry);
    const Inst *is_idle =
        ir_emit(&cursor, OpIEqual, ir_type_bool(module),
                WORDS(selector->id, ir_const_scalar(module, selector->type, idle)->id));
    const Inst *never_idle = ir_emit(
        &cursor, OpSelect, selector->type,
        WORDS(is_idle->id, ir_const_scalar(module, selector->type, stand_in)->id, selector->id));
    cfg_add_case(module, construct->entry, never_idle, idle, construct->merge);
    return true;
}

static bool is_case(const Cfg *cfg, const Construct *construct, const Block *block)
{
    return block != construct->merge && cfg_immediate_dominator(cfg, block) == construct->entry;
}

static void fill_empty_cases(Module *module, const Cfg *cfg, const Construct *construct)
{
    Blocks cases = cfg_successors(cfg, construct->entry);
    uint32_t fall_throughs = 0;

    vec_for_each (block, &cases)
        fall_throughs += block != construct->merge && cfg_predecessors(cfg, block).count > 1;
    vec_for_each (block, &cases) {
        Inst *first = ir_next(ir_after_phis(module, block).after);
        while (ir_is_debug_info(first))
            first = ir_next(first);
        if (fall_throughs < 2 || block == construct->merge || first->opcode != OpBranch ||
            !is_case(cfg, construct, ir_operand_block(module, first, BRANCH_TARGET_LABEL)))
            continue;
        cfg_split_block(module, first);
        cfg_make_breakable(module, block, cfg_split_block(module, first));
    }
}

static bool has_switch(const Function *function)
{
    ir_for_each_block (block, function)
        if (block->last->opcode == OpSwitch && block->last->count > SWITCH_TARGET)
            return true;
    return false;
}

void pass_work_around_switch_bugs(Module *module, const PassOptions *options)
{
    if (!cfg_is_structured(module))
        return;
    ir_for_each_function (function, module) {
        if (!has_switch(function) || !cfg_is_editable(module, function))
            continue;
        const Cfg *cfg = ir_cfg(module, function);
        const Constructs *constructs = ir_constructs(module, function);
        bool has_changed = false;
        bool may_add_edges = ssa_can_restore_dominance(module, cfg->forward);
        vec_for_each (block, &cfg->forward) {
            const Construct *construct = constructs_innermost(constructs, block);
            if (!construct || construct->kind != CONSTRUCT_SWITCH || construct->entry != block)
                continue;
            if (construct->depth < options->nesting_limit)
                fill_empty_cases(module, cfg, construct);
            if (may_add_edges && is_left_through_one_case(cfg, construct))
                has_changed |= add_idle_case(module, construct);
        }
        if (has_changed) {
            cfg_remove_dead_branches(module, function);
            ssa_restore_dominance(module, function);
        }
    }
}
