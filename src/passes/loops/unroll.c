/* Unrolls, in full, the loops that are marked Unroll and have a constant trip count.
 *
 * unroll_straight.c takes those with no branch but their test. Other copies go inside a loop that
 * never repeats, so that a break stays a break, and each body inside a switch that has only a
 * default, so that a continue becomes one. Tidying then removes whichever of those is not needed.
 * Each round takes the innermost loops that it can. */
#include "passes/control/cfg_edit.h"
#include "passes/control/growth.h"
#include "passes/control/ssa_repair.h"
#include "passes/loops/unroll_straight.h"
#include "passes/passes.h"

enum {
    MOST_EXITS = 8192, /* in all copies together, which a phi must be able to list */
    MOST_ROUNDS = 8,
    LOOP_WORDS = 20,    /* the merge instruction, test, branches and labels of the least loop */
    CONSTANT_WORDS = 4, /* each copy may need a new one for its counter */
};

typedef struct {
    Block *header;
    TripCount count;
} Choice;

typedef struct {
    Module *module;
    int64_t budget, may_copy; /* in words */
    const Constructs *constructs;
    VEC(Choice) choices;
} Unroller;

static bool is_outside(const Unroller *unroller, const Construct *loop, const Inst *user)
{
    return user->block && !ir_is_debug_info(user) &&
           !construct_contains(unroller->constructs, loop, user->block);
}

static bool is_used_outside(const Unroller *unroller, const Construct *loop, const Inst *def)
{
    if (!ir_is_none(def->type))
        ir_for_each_use (use, unroller->module, def)
            if (is_outside(unroller, loop, use->user))
                return true;
    return false;
}

/* A switch cannot be left by a break from a switch inside it. */
static bool continues_from_switch(const Unroller *unroller, const Construct *loop, const Cfg *cfg)
{
    Blocks sources = cfg_predecessors(cfg, loop->continue_target);

    vec_for_each (source, &sources) {
        const Construct *around = constructs_innermost(unroller->constructs, source);
        if (around && around->breakable != loop && around->loop == loop)
            return true;
    }
    return false;
}

typedef struct {
    int64_t growth, copied; /* in words */
} Cost;

/* False if it cannot be unrolled. */
static bool weigh(const Unroller *unroller, const Construct *loop, TripCount count, Cost *cost)
{
    Module *module = unroller->module;
    const Cfg *cfg = ir_cfg(module, loop->entry->function);
    BlockVec blocks = construct_blocks(module, unroller->constructs, loop);
    uint64_t exits = cfg_predecessors(cfg, loop->merge).count;
    int64_t words = 0;
    int64_t saved = LOOP_WORDS + count.counting_words;

    if (exits * (count.trips + 1) > MOST_EXITS || continues_from_switch(unroller, loop, cfg))
        return false;
    vec_for_each (block, &blocks) {
        if (constructs_innermost(unroller->constructs, block)->depth >= module->nesting_limit)
            return false;
        words += ir_word_count(block->label);
        ir_for_each_in_block (inst, block) {
            words += code_words(inst);
            cost->copied += (int64_t)ir_word_count(inst) * count.trips;
            saved += block == loop->entry && inst->opcode == OpPhi ? ir_word_count(inst) : 0;
            if (exits > 1 && !phi_may_carry(module, inst->type) &&
                is_used_outside(unroller, loop, inst))
                return false;
        }
    }
    /* What comes before the test runs once more. */
    int64_t copies = count.trips + (count.test->block != loop->entry);
    cost->growth = copies * (MAX(words - saved, 0) + CONSTANT_WORDS) - words;
    return true;
}

static bool choose(Unroller *unroller, const Construct *loop)
{
    uint32_t control = cfg_loop_merge(loop->entry)->words[LOOP_MERGE_LOOP_CONTROL];
    TripCount count;
    Cost cost = {0};

    if (!(control & LoopControlUnrollMask) || !loop_count_trips(unroller->module, loop, &count) ||
        !weigh(unroller, loop, count, &cost) || cost.growth > unroller->budget ||
        cost.copied > unroller->may_copy)
        return false;
    unroller->budget -= MAX(cost.growth, 0);
    unroller->may_copy -= cost.copied;
    vec_push(&unroller->module->scratch, &unroller->choices, (Choice){loop->entry, count});
    return true;
}

/* Backwards, a loop comes right after those inside it. */
static void choose_innermost(Unroller *unroller)
{
    const Blocks *blocks = &unroller->constructs->cfg->forward;

    unroller->choices.count = 0;
    for (uint32_t i = blocks->count; i-- > 0;) {
        if (!cfg_loop_merge(blocks->items[i]))
            continue;
        const Construct *loop = constructs_innermost(unroller->constructs, blocks->items[i]);
        if (!unroller->choices.count ||
            !construct_contains(unroller->constructs, loop, vec_last(&unroller->choices).header))
            choose(unroller, loop);
    }
}

/* Makes what follows the loop take a value from a phi of the merge block. */
static void close_value(const Unroller *unroller, const Construct *loop, Inst *def, Blocks exits)
{
    Module *module = unroller->module;
    Cursor cursor = ir_after(module, loop->merge->label);
    Inst *phi = NULL;

    ir_for_each_use (use, module, def) {
        Inst *user = use->user;
        if (!is_outside(unroller, loop, user) ||
            (user->opcode == OpPhi && user->block == loop->merge))
            continue;
        if (!phi) {
            WordVec pairs = {0};
            vec_for_each (exit, &exits) {
                vec_push(&module->scratch, &pairs, def->id);
                vec_push(&module->scratch, &pairs, exit->label->id);
            }
            phi = ir_emit(&cursor, OpPhi, def->type, WORDS_OF(&pairs));
            ir_copy_non_uniform(module, def, phi);
        }
        ir_set_operand(module, user, ir_use_index(use), phi->id);
    }
}

typedef struct {
    Module *module;
    const Construct *loop;
    BlockVec blocks;
    Block *latch;
    TripCount count;
    Map remap;      /* to the latest copy, in which the header stands for that of the next */
    Block *last;    /* the latest block to be made */
    WordVec *exits; /* for each phi of the merge block, the pairs that the copies add */
} Copier;

static Id copy_of(const Copier *copier, Id id)
{
    return ir_remapped(&copier->remap, id);
}

/* Its phis take the values that the copy before has left. */
static Block *copy_header(Copier *copier, Id label, const Block *source, bool is_first)
{
    Module *module = copier->module;
    Cursor cursor = ir_after(module, copier->last->last);
    Block *header = ir_emit_as(&cursor, label, OpLabel, NULL, NO_WORDS)->block;
    const Inst *entering = source->label;

    ir_for_each_phi (phi, copier->loop->entry) {
        entering = is_first ? ir_next_phi(entering) : entering;
        Id value = is_first ? entering->id
                            : copy_of(copier, cfg_phi_value(module, phi, copier->latch)->id);
        ir_copy_decorations(module, phi,
                            ir_emit(&cursor, OpPhi, phi->type, WORDS(value, source->label->id)));
    }
    return header;
}

static void copy_body(Copier *copier, const Block *header)
{
    Module *module = copier->module;
    Arena *arena = &module->scratch;
    Cursor cursor = ir_after(module, header->last);
    const Inst *copied_phi = header->label;

    vec_for_each (block, &copier->blocks)
        for (const Inst *inst = block->label; inst->block == block; inst = ir_next(inst))
            if (inst->id)
                map_at(arena, &copier->remap, inst->id)->number = ir_new_id(module);
    ir_for_each_phi (phi, copier->loop->entry) {
        copied_phi = ir_next_phi(copied_phi);
        map_at(arena, &copier->remap, phi->id)->number = copied_phi->id;
    }
    ir_clone(&cursor, copier->loop->entry->last, &copier->remap);
    vec_for_each (block, &copier->blocks)
        if (block != copier->loop->entry)
            for (const Inst *inst = block->label; inst->block == block; inst = ir_next(inst))
                ir_clone(&cursor, inst, &copier->remap);
    copier->last = cursor.after->block;
}

static Block *copied_block(const Copier *copier, const Block *block)
{
    return ir_def(copier->module, copy_of(copier, block->label->id))->block;
}

static void decide_test(const Copier *copier, bool leaves)
{
    Module *module = copier->module;
    Block *block = copied_block(copier, copier->count.test->block);
    bool leaves_if_true =
        block->last->words[BRANCH_CONDITIONAL_TRUE_LABEL] == copier->loop->merge->label->id;
    Id target = block->last->words[leaves == leaves_if_true ? BRANCH_CONDITIONAL_TRUE_LABEL
                                                            : BRANCH_CONDITIONAL_FALSE_LABEL];

    cfg_decide_branch(module, block, target);
}

static void note_exits(Copier *copier)
{
    WordVec *pairs = copier->exits;

    ir_for_each_phi (phi, copier->loop->merge) {
        for (uint32_t i = 0; i < phi->count; i++)
            vec_push(&copier->module->scratch, pairs, copy_of(copier, phi->words[i]));
        pairs++;
    }
}

static void copy_iterations(Copier *copier, Block *landing)
{
    Module *module = copier->module;
    const Block *source = landing;
    Id label = ir_new_id(module);

    ir_set_operand(module, landing->last, BRANCH_TARGET_LABEL, label);
    for (uint32_t trip = 0; trip <= copier->count.trips; trip++) {
        Block *header = copy_header(copier, label, source, trip == 0);
        copy_body(copier, header);
        cfg_make_breakable(module, header, copied_block(copier, copier->loop->continue_target));
        decide_test(copier, trip == copier->count.trips);
        note_exits(copier);
        source = copied_block(copier, copier->latch);
        label = copy_of(copier, copier->loop->entry->label->id);
    }
    /* The last back edge is out of reach, but needs somewhere to lead. */
    Cursor cursor = ir_after(module, copier->last->last);
    ir_emit_as(&cursor, label, OpLabel, NULL, NO_WORDS);
    ir_emit(&cursor, OpUnreachable, NULL, NO_WORDS);
}

static void unroll(const Unroller *unroller, Copier *copier, const Cfg *cfg)
{
    Module *module = unroller->module;
    const Construct *loop = copier->loop;
    uint32_t phi_count = 0;

    vec_for_each (block, &copier->blocks)
        ir_for_each_in_block (inst, block)
            if (!ir_is_none(inst->type))
                close_value(unroller, loop, inst, cfg_predecessors(cfg, loop->merge));
    ir_for_each_phi (phi, loop->merge)
        phi_count++;
    copier->exits = ARENA_ARRAY(&module->scratch, WordVec, phi_count);

    Block *landing = cfg_split_predecessors(module, unroller->constructs->cfg, loop->entry);
    copier->last = landing;
    copy_iterations(copier, landing);
    cfg_make_idle_loop(module, landing, loop->merge);
    const WordVec *pairs = copier->exits;
    ir_for_each_phi (phi, loop->merge) {
        cfg_extend_phi(module, phi, WORDS_OF(pairs));
        pairs++;
    }
}

/* Gives each chosen loop a bare header, and a merge block that heads no loop. */
static void normalize(const Unroller *unroller, Function *function)
{
    Module *module = unroller->module;

    vec_for_each (choice, &unroller->choices) {
        Block *merge = ir_operand_block(module, cfg_loop_merge(choice.header), MERGE_BLOCK);
        if (cfg_loop_merge(merge))
            cfg_split_predecessors(module, unroller->constructs->cfg, merge);
    }
    vec_for_each (choice, &unroller->choices)
        cfg_open_loop_header(module, choice.header);
    cfg_remove_dead_branches(module, function);
}

static bool unroll_innermost(Unroller *unroller, Function *function)
{
    Module *module = unroller->module;
    VEC(Copier) copiers = {0};

    unroller->constructs = ir_constructs(module, function);
    choose_innermost(unroller);
    if (!unroller->choices.count)
        return false;
    normalize(unroller, function);

    const Cfg *cfg = ir_cfg(module, function);
    unroller->constructs = ir_constructs(module, function);
    vec_for_each (choice, &unroller->choices) {
        const Construct *loop = constructs_innermost(unroller->constructs, choice.header);
        vec_push(&module->scratch, &copiers,
                 (Copier){module, loop, construct_blocks(module, unroller->constructs, loop),
                          loop_latch(module, loop), choice.count});
    }
    for (uint32_t i = 0; i < copiers.count; i++)
        if (!unroll_straight_loop(module, unroller->constructs->cfg, copiers.items[i].loop,
                                  copiers.items[i].count))
            unroll(unroller, &copiers.items[i], cfg);
    cfg_tidy(module, function, TIDY_ALL);
    return true;
}

static bool has_marked_loop(const Function *function)
{
    ir_for_each_block (block, function) {
        const Inst *merge = cfg_loop_merge(block);
        if (merge && (merge->words[LOOP_MERGE_LOOP_CONTROL] & LoopControlUnrollMask))
            return true;
    }
    return false;
}

void pass_unroll_loops(Module *module, const PassOptions *options)
{
    Unroller unroller = {.module = module};
    bool has_budget = false;

    if (!cfg_is_structured(module))
        return;
    ir_for_each_function (function, module) {
        if (!has_marked_loop(function) || !cfg_is_editable(module, function))
            continue;
        if (!has_budget) {
            unroller.budget = options->for_size ? 0 : growth_budget(module);
            unroller.may_copy = copy_budget(module);
        }
        has_budget = true;
        cfg_tidy(module, function, TIDY_ALL);
        for (int i = 0; i < MOST_ROUNDS && has_marked_loop(function); i++)
            if (!unroll_innermost(&unroller, function))
                break;
    }
}
