#include "passes/loops/simple_loop.h"

static bool add_code(Module *module, Places *places, SimpleLoop *simple, Inst *inst)
{
    Effects effects = ir_effects(module, inst);

    vec_push(&module->scratch, &simple->code, inst);
    if (inst->opcode != OpLoad && inst->opcode != OpStore)
        return effects_are_pure(effects);

    const Inst *pointer =
        ir_operand(module, inst, inst->opcode == OpStore ? STORE_POINTER : LOAD_POINTER);
    const Place *place = place_of(places, pointer);
    if (place->regions)
        vec_push(&module->scratch, &simple->accesses, (LoopAccess){inst, pointer, place});
    return !(effects & EFFECT_VOLATILE) && !place->is_untracked &&
           simple->accesses.count <= MOST_LOOP_ACCESSES;
}

bool simple_loop_of(const Loop *loop, Places *places, SimpleLoop *simple)
{
    *simple = (SimpleLoop){0};
    if (loop_makes_promises(loop) || !loop_is_while_loop(loop, &simple->test))
        return false;
    simple->blocks = loop_blocks(loop);
    vec_for_each (block, &simple->blocks) {
        if (!loop_is_top_level(loop, block) ||
            (block != loop->header && ir_next_phi(block->label)) ||
            (block != simple->test.block && block->last->opcode != OpBranch))
            return false;
        for (Inst *inst = ir_next(block->label); inst != block->last; inst = ir_next(inst))
            if (inst->opcode != OpPhi && inst->opcode != OpLoopMerge && !ir_is_debug_info(inst) &&
                !add_code(loop->module, places, simple, inst))
                return false;
    }
    return loop_ends(loop);
}

/* Returns 1 if it was not live yet. Constants and variables take no register. */
static uint32_t make_live(Module *module, Map *live, const Inst *def)
{
    if (!def->block || opcode_is(def->opcode, FAMILY_VARIABLE) || map_get(live, def->id).number)
        return 0;
    map_at(&module->scratch, live, def->id)->number = true;
    return 1;
}

uint32_t simple_loop_pressure(const Loop *loop, const SimpleLoop *simple)
{
    Module *module = loop->module;
    Map live = {0};
    uint32_t count = 0;

    /* At the end of a trip: what the next one takes, and what comes from outside. */
    ir_for_each_phi (phi, loop->header)
        count += make_live(module, &live, cfg_phi_value(module, phi, loop->latch));
    vec_for_each (inst, &simple->code)
        ir_for_each_id_operand (index, inst)
            if (!loop_contains(loop, ir_operand(module, inst, index)))
                count += make_live(module, &live, ir_operand(module, inst, index));

    uint32_t most = count;
    for (uint32_t i = simple->code.count; i-- > 0;) {
        const Inst *inst = simple->code.items[i];
        count -= (uint32_t)map_get(&live, inst->id).number;
        ir_for_each_id_operand (index, inst)
            count += make_live(module, &live, ir_operand(module, inst, index));
        most = MAX(most, count);
    }
    return most;
}
