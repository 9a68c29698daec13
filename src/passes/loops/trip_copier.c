/* A copy folds what has become constant and joins the blocks that now run together as it goes, so
 * a loop with no branch but its test gives straight code, with no block or phi to remove. */
#include "passes/loops/trip_copier.h"

#include "passes/control/ssa_repair.h"

/* The loop around the copies, and the selection that a second test gets. */
enum { ADDED_LEVELS = 2 };

static const Construct *around(const Loop *loop, const Block *block)
{
    return constructs_innermost(loop->constructs, block);
}

static bool is_in_continue_construct(const Loop *loop, const Block *block)
{
    return cfg_dominates(loop->constructs->cfg, loop->construct->continue_target, block);
}

/* Whether each of these branches can become a break from a switch around the body. */
static bool can_leave_switch(const Loop *loop, Blocks sources)
{
    vec_for_each (source, &sources)
        if (around(loop, source)->breakable != loop->construct ||
            (source != loop->header && ir_merge_inst(source)))
            return false;
    return true;
}

bool trip_copier_create(const Loop *loop, ExitTest test, bool repeats, TripCopier *copier)
{
    const Block *continue_target = loop->construct->continue_target;
    Blocks breaks = cfg_predecessors(loop->cfg, loop->merge);
    Blocks continues = cfg_predecessors(loop->cfg, continue_target);

    *copier = (TripCopier){
        .module = loop->module,
        .loop = loop,
        .blocks = loop_blocks(loop),
        .test = test,
        .repeats = repeats,
        .has_breaks = repeats || breaks.count > 1,
        .has_continues = continue_target != loop->header &&
                         (continues.count != 1 || !loop_is_top_level(loop, continues.items[0]))};
    if (copier->has_continues && !can_leave_switch(loop, continues))
        return false;
    if (!copier->has_breaks)
        return true;
    return loop_may_nest(loop, &copier->blocks, ADDED_LEVELS) &&
           loop_can_close(loop, &copier->blocks) &&
           (!copier->has_continues ||
            (can_leave_switch(loop, breaks) &&
             ssa_can_restore_dominance(loop->module, BLOCKS_OF(&copier->blocks))));
}

static void remap(TripCopier *copier, const Inst *original, Id copy)
{
    map_at(&copier->module->scratch, &copier->remap, original->id)->number = copy;
}

static Block *copy_of(const TripCopier *copier, const Block *block)
{
    return ir_def(copier->module, ir_remapped(&copier->remap, block->label->id))->block;
}

static Block *last_copied_block(const TripCopier *copier)
{
    return copier->cursor.after->block;
}

void trip_copier_start(TripCopier *copier)
{
    Module *module = copier->module;
    const Loop *loop = copier->loop;

    if (copier->has_breaks)
        loop_close(loop, &copier->blocks);
    ir_for_each_phi (phi, loop->header) {
        const Inst *initial = copier->repeats ? NULL : loop_initial_value(loop, phi);
        vec_push(&module->scratch, &copier->carried, initial ? initial->id : 0);
    }

    Block *first = cfg_split_predecessors(module, loop->constructs->cfg, loop->header);
    uint32_t *carried = copier->carried.items;
    ir_for_each_phi (phi, first) {
        *carried = *carried ? *carried : phi->id;
        carried++;
    }
    copier->folder = folder_create(module);
    copier->preheader = first;
    if (copier->has_breaks) {
        uint32_t phi_count = 0;
        ir_for_each_phi (phi, loop->merge)
            phi_count++;
        copier->break_pairs = ARENA_ARRAY(&module->scratch, WordVec, phi_count);
        copier->own_merge = cfg_split_predecessors(module, loop->constructs->cfg, loop->merge);
        remap(copier, copier->own_merge->label, loop->merge->label->id);
        first = cfg_split_block(module, first->last);
    }
    copier->cursor = ir_before(module, first->last);
}

/* Cloning */

/* Where a top-level block of the copy must go; null if that is not known. */
static const Block *sure_target(const TripCopier *copier, const Block *block, bool keeps_test)
{
    if (!loop_is_top_level(copier->loop, block))
        return NULL;
    if (block->last->opcode == OpBranch)
        return ir_operand_block(copier->module, block->last, BRANCH_TARGET_LABEL);
    return block == copier->test.block && !keeps_test
               ? cfg_target_if(copier->module, block, !copier->test.leaves_if)
               : NULL;
}

/* Whether the copy of the block at this place in the list runs on into what comes after it. */
static bool runs_on(const TripCopier *copier, uint32_t index, bool keeps_test)
{
    const Loop *loop = copier->loop;
    const Block *target = sure_target(copier, copier->blocks.items[index], keeps_test);

    if (index + 1 == copier->blocks.count)
        return target == loop->header;
    return target == copier->blocks.items[index + 1] &&
           cfg_predecessors(loop->cfg, target).count == 1 && !ir_next_phi(target->label);
}

/* Labels, and the values of inner loops, are used before they are defined. */
static void name_ahead(TripCopier *copier, Id label, bool keeps_test)
{
    const Loop *loop = copier->loop;

    for (uint32_t i = 0; i < copier->blocks.count; i++) {
        const Block *block = copier->blocks.items[i];
        if (i && !runs_on(copier, i - 1, keeps_test))
            label = ir_new_id(copier->module);
        remap(copier, block->label, label);
        if (around(loop, block)->loop != loop->construct)
            ir_for_each_in_block (inst, block)
                if (inst->id)
                    remap(copier, inst, ir_new_id(copier->module));
    }
}

static const Inst *fold_copy(TripCopier *copier, const Inst *inst)
{
    Module *module = copier->module;
    WordVec *operands = &copier->operands;

    if (!effects_are_pure(ir_effects(module, inst)))
        return NULL;
    operands->count = 0;
    vec_append(&module->scratch, operands, &((Words){inst->words, inst->count}));
    ir_for_each_id_operand (index, inst) {
        const Inst *def = ir_def(module, ir_remapped(&copier->remap, inst->words[index]));
        if (!ir_is_fixed_constant(def) && def->opcode != OpExtInstImport)
            return NULL;
        operands->items[index] = def->id;
    }
    return fold_inst_with(&copier->folder, inst, WORDS_OF(operands));
}

static void copy_instruction(TripCopier *copier, const Inst *inst)
{
    if (inst->id && around(copier->loop, inst->block)->loop == copier->loop->construct) {
        const Inst *constant = fold_copy(copier, inst);
        remap(copier, inst, constant ? constant->id : ir_new_id(copier->module));
        if (constant)
            return;
    }
    ir_clone(&copier->cursor, inst, &copier->remap);
}

static void take_carried_values(TripCopier *copier)
{
    const uint32_t *carried = copier->carried.items;

    ir_for_each_phi (phi, copier->loop->header)
        remap(copier, phi,
              ssa_keep_non_uniform(&copier->cursor, phi, ir_def(copier->module, *carried++))->id);
}

static void copy_block(TripCopier *copier, const Block *block)
{
    Id label = ir_remapped(&copier->remap, block->label->id);

    if (label != last_copied_block(copier)->label->id)
        ir_emit_as(&copier->cursor, label, OpLabel, NULL, NO_WORDS);
    for (const Inst *inst = ir_next(block->label); inst != block->last; inst = ir_next(inst))
        if (block != copier->loop->header || (inst->opcode != OpPhi && inst->opcode != OpLoopMerge))
            copy_instruction(copier, inst);
}

static void copy_blocks(TripCopier *copier, bool keeps_test)
{
    const Loop *loop = copier->loop;

    for (uint32_t i = 0; i < copier->blocks.count; i++) {
        const Block *block = copier->blocks.items[i];
        copy_block(copier, block);
        if (runs_on(copier, i, keeps_test))
            continue;
        const Block *target = sure_target(copier, block, keeps_test);
        if (target)
            ir_emit(&copier->cursor, OpBranch, NULL,
                    WORDS(ir_remapped(&copier->remap, target->label->id)));
        else
            ir_clone(&copier->cursor, block->last, &copier->remap);
    }
    if (!runs_on(copier, copier->blocks.count - 1, keeps_test))
        cfg_redirect(copier->module, copy_of(copier, loop->latch), copy_of(copier, loop->header),
                     ir_emit(&copier->cursor, OpLabel, NULL, NO_WORDS)->block);
}

/* Breaks */

/* Gives a copy of the loop's own test a merge block, and returns the arm that breaks. */
static Block *make_break_unconditional(const TripCopier *copier, Block *source)
{
    Module *module = copier->module;
    const Block *merge = copier->loop->merge;
    const Inst *condition = ir_operand(module, source->last, BRANCH_CONDITIONAL_CONDITION);
    bool leaves_if = cfg_target_if(module, source, true) == merge;
    const Block *onward = cfg_other_target(module, source, merge);

    cfg_set_branch(module, cfg_split_block(module, source->last), onward);
    Block *arm = cfg_insert_if(module, source, condition, leaves_if);
    cfg_set_branch(module, arm, merge);
    return arm;
}

/* What the breaks of the latest copy give one phi of the original's merge block. */
static void push_pairs(const TripCopier *copier, const Inst *phi, bool keeps_test, WordVec *pairs)
{
    for (uint32_t at = 0; at < phi->count; at += 2) {
        if (!keeps_test && phi->words[at + 1] == copier->test.exit->label->id)
            continue;
        vec_push(&copier->module->scratch, pairs, ir_remapped(&copier->remap, phi->words[at]));
        vec_push(&copier->module->scratch, pairs, ir_remapped(&copier->remap, phi->words[at + 1]));
    }
}

/* Leads the breaks in the switch around a body to its end, and on from there. */
static void relay_breaks(TripCopier *copier, Block *after_switch, Blocks breakers, bool keeps_test)
{
    Module *module = copier->module;
    const Loop *loop = copier->loop;
    Block *end = cfg_split_predecessors(module, loop->constructs->cfg, after_switch);
    BlockVec others = {0};

    ir_for_each_use (use, module, end->label)
        if (opcode_is(use->user->opcode, FAMILY_BRANCH))
            vec_push(&module->scratch, &others, use->user->block);
    vec_for_each (breaker, &breakers)
        cfg_set_branch(module, breaker, end);

    Block *arm = cfg_relay_break(module, end, breakers, BLOCKS_OF(&others));
    Cursor cursor = ir_after(module, end->label);
    WordVec *added = copier->break_pairs;
    cfg_set_branch(module, arm, loop->merge);
    ir_for_each_phi (phi, copier->own_merge) {
        WordVec pairs = {0};
        push_pairs(copier, phi, keeps_test, &pairs);
        const Inst *relayed = ir_emit(&cursor, OpPhi, phi->type, WORDS_OF(&pairs));
        ir_copy_decorations(module, phi, relayed);
        vec_append(&module->scratch, added, &WORDS(relayed->id, arm->label->id));
        added++;
    }
}

static void connect_breaks(TripCopier *copier, bool keeps_test)
{
    const Loop *loop = copier->loop;
    Blocks exits = cfg_predecessors(loop->cfg, loop->merge);
    Block *after_switch = copy_of(copier, loop->construct->continue_target);
    BlockVec in_switch = {0};
    WordVec *added = copier->break_pairs;

    vec_for_each (exit, &exits) {
        Block *source = copy_of(copier, exit);
        if (exit == copier->test.exit && !keeps_test)
            continue;
        if (source->last->opcode == OpBranchConditional && !ir_merge_inst(source)) {
            source = make_break_unconditional(copier, source);
            remap(copier, exit->label, source->label->id);
        }
        if (copier->has_continues && !is_in_continue_construct(loop, exit))
            vec_push(&copier->module->scratch, &in_switch, source);
    }
    ir_for_each_phi (phi, copier->own_merge)
        push_pairs(copier, phi, keeps_test, added++);
    if (in_switch.count)
        relay_breaks(copier, after_switch, BLOCKS_OF(&in_switch), keeps_test);
}

void trip_copier_copy(TripCopier *copier, bool keeps_test)
{
    Module *module = copier->module;
    const Loop *loop = copier->loop;
    Block *before = last_copied_block(copier);
    uint32_t *carried = copier->carried.items;

    take_carried_values(copier);
    name_ahead(copier, copier->has_continues ? ir_new_id(module) : before->label->id, keeps_test);
    if (copier->has_continues)
        ir_emit(&copier->cursor, OpBranch, NULL,
                WORDS(ir_remapped(&copier->remap, loop->header->label->id)));
    copy_blocks(copier, keeps_test);
    ir_for_each_phi (phi, loop->header)
        *carried++ = ir_remapped(&copier->remap, cfg_phi_value(module, phi, loop->latch)->id);

    if (copier->has_continues)
        cfg_make_breakable(module, before, copy_of(copier, loop->construct->continue_target));
    if (!keeps_test && !loop_is_top_level(loop, copier->test.block)) {
        Block *test = copy_of(copier, copier->test.block);
        cfg_fold_branch(module, test, cfg_target_if(module, test, !copier->test.leaves_if));
    }
    if (copier->has_breaks)
        connect_breaks(copier, keeps_test);
}

LoopChange trip_copier_finish(TripCopier *copier)
{
    Module *module = copier->module;
    const Loop *loop = copier->loop;
    const Block *next = loop->header;
    const Block *source = last_copied_block(copier);
    const uint32_t *carried = copier->carried.items;
    const WordVec *added = copier->break_pairs;

    if (copier->has_breaks) {
        const Block *continue_target = cfg_make_loop(module, copier->preheader, loop->merge);
        if (copier->repeats) {
            cfg_set_branch(module, last_copied_block(copier), continue_target);
            next = copier->preheader;
            source = continue_target;
        }
        ir_for_each_phi (phi, loop->merge) {
            cfg_extend_phi(module, phi, WORDS_OF(added));
            added++;
        }
    }
    /* The pair that was added last is that of the way in. */
    ir_for_each_phi (phi, next) {
        ir_set_operand(module, phi, phi->count - 2U, *carried++);
        ir_set_operand(module, phi, phi->count - 1U, source->label->id);
    }
    return copier->has_continues ? LOOP_CHANGED_DOMINANCE : LOOP_CHANGED;
}
