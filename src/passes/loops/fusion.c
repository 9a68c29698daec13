/* Loop fusion: two loops that follow each other and make the same trips become one.
 *
 *     for (i = 0; i < n; i++) a[i] = b[i];           for (i = 0; i < n; i++) {
 *     for (j = 0; j < n; j++) c[j] = a[j];    =>         a[i] = b[i];
 *                                                        c[i] = a[i];
 *                                                    }
 *
 * A trip of the second then runs before the later trips of the first. So where one loop writes what
 * the other touches, both must index it by the counter. */
#include "passes/loops/simple_loop.h"
#include "passes/passes.h"

typedef struct {
    Module *module;
    Loop loops[2];
    SimpleLoop bodies[2];
} Pair;

/* Whether these phis of the first and the second loop count alike. */
static bool are_same_counter(const Pair *pair, const Inst *first, const Inst *second)
{
    uint64_t step = loop_step_of(&pair->loops[0], first);

    return step && step == loop_step_of(&pair->loops[1], second) && first->type == second->type &&
           loop_initial_value(&pair->loops[0], first) &&
           loop_initial_value(&pair->loops[0], first) ==
               loop_initial_value(&pair->loops[1], second);
}

static bool have_same_test(const Pair *pair)
{
    const Inst *first = pair->bodies[0].test.condition;
    const Inst *second = pair->bodies[1].test.condition;

    if (first->opcode != second->opcode || first->count != second->count ||
        pair->bodies[0].test.leaves_if != pair->bodies[1].test.leaves_if ||
        !effects_are_pure(ir_effects(pair->module, first)))
        return false;
    for (uint32_t i = 0; i < first->count; i++)
        if (first->words[i] != second->words[i] &&
            !(kind_is_id(first->kinds[i]) &&
              are_same_counter(pair, ir_operand(pair->module, first, i),
                               ir_operand(pair->module, second, i))))
            return false;
    return true;
}

/* Whether the two can meet only in the same trip. A narrow counter might wrap around in bounds,
 * and two descriptors of an array might be one buffer. */
static bool stay_in_step(const Pair *pair, LoopAccess first, LoopAccess second)
{
    Module *module = pair->module;

    if (!ir_is_plain_chain(first.pointer) || !ir_is_plain_chain(second.pointer) ||
        first.pointer->words[ACCESS_CHAIN_BASE] != second.pointer->words[ACCESS_CHAIN_BASE] ||
        first.place->descriptor)
        return false;
    for (uint32_t i = ACCESS_CHAIN_INDEXES; i < first.pointer->count; i++) {
        const Inst *index = ir_operand(module, first.pointer, i);
        if (are_same_counter(pair, index, ir_operand(module, second.pointer, i)) &&
            type_width(module, index->type) >= 32)
            return true;
    }
    return false;
}

static bool keeps_dependences(const Pair *pair)
{
    vec_for_each (first, &pair->bodies[0].accesses)
        vec_for_each (second, &pair->bodies[1].accesses)
            if (accesses_conflict(first, second) && !stay_in_step(pair, first, second))
                return false;
    return true;
}

/* What comes before a test runs once more than the rest, and so out of step. */
static bool accesses_before_test(const Loop *loop, const SimpleLoop *body)
{
    return body->accesses.count &&
           cfg_dominates(loop->cfg, body->accesses.items[0].inst->block, body->test.block);
}

/* Whether the second loop may run before the block between the two, and the end of the first. */
static bool can_move_up(const Pair *pair)
{
    const Block *between = pair->loops[0].merge;

    for (const Inst *inst = ir_next(between->label); inst != between->last; inst = ir_next(inst))
        if (inst->opcode != OpPhi && !ir_is_debug_info(inst) &&
            !effects_are_pure(ir_effects(pair->module, inst)))
            return false;
    vec_for_each (block, &pair->bodies[1].blocks)
        ir_for_each_in_block (inst, block)
            ir_for_each_id_operand (index, inst) {
                const Inst *def = ir_operand(pair->module, inst, index);
                if (def->opcode != OpLabel && !ir_is_debug_info(inst) &&
                    (def->block == between || loop_contains(&pair->loops[0], def)))
                    return false;
            }
    return true;
}

static bool find_pair(const Loop *loop, Places *places, Pair *pair)
{
    Module *module = loop->module;
    Blocks next = cfg_successors(loop->cfg, loop->merge);

    if (next.count != 1 || ir_merge_inst(loop->merge) || !cfg_loop_merge(next.items[0]) ||
        cfg_immediate_dominator(loop->constructs->cfg, next.items[0]) != loop->merge ||
        !cfg_branches_to(loop->merge, next.items[0]))
        return false;
    *pair = (Pair){module, {*loop, loop_at(module, loop->cfg, loop->constructs, next.items[0])}};
    uint32_t pressure = 0;
    for (int i = 0; i < 2; i++) {
        SimpleLoop body;
        if (!simple_loop_of(&pair->loops[i], places, &body) ||
            accesses_before_test(&pair->loops[i], &body))
            return false;
        pressure += simple_loop_pressure(&pair->loops[i], &body);
        pair->bodies[i] = body;
    }
    return pressure <= count_argument(loop->options) &&
           loop_control(loop) == loop_control(&pair->loops[1]);
}

static void move_phis(const Pair *pair)
{
    Module *module = pair->module;
    const Loop *first = &pair->loops[0];
    const Loop *second = &pair->loops[1];
    const Block *preheader = cfg_split_predecessors(module, first->constructs->cfg, first->header);
    Cursor cursor = ir_after(module, first->header->label);

    for (Inst *phi = NULL; (phi = ir_next_phi(second->header->label));) {
        ir_rewrite(module, phi, OpPhi,
                   WORDS(cfg_phi_value(module, phi, first->merge)->id, preheader->label->id,
                         cfg_phi_value(module, phi, second->latch)->id, first->latch->label->id));
        ir_move(&cursor, phi);
    }
}

/* Debug info stays behind, and goes with the second loop. */
static void move_code(const Pair *pair)
{
    Module *module = pair->module;
    Cursor before_test = ir_before_terminator(module, pair->bodies[0].test.block);
    Cursor after_body = ir_before_terminator(module, pair->loops[0].latch);

    vec_for_each (inst, &pair->bodies[1].code) {
        bool is_early = cfg_dominates(pair->loops[1].cfg, inst->block, pair->bodies[1].test.block);
        ir_move(is_early ? &before_test : &after_body, inst);
    }
}

static LoopChange fuse(const Loop *loop, void *places)
{
    Module *module = loop->module;
    Pair pair;

    if (!find_pair(loop, places, &pair) || !have_same_test(&pair) || !can_move_up(&pair) ||
        !keeps_dependences(&pair))
        return LOOP_UNCHANGED;
    const ExitTest *test = &pair.bodies[1].test;
    move_phis(&pair);
    move_code(&pair);
    cfg_fold_branch(module, test->block, pair.loops[1].merge);
    return LOOP_CHANGED;
}

void pass_fuse_loops(Module *module, const PassOptions *options)
{
    Places places = places_create(module);

    if (!ir_has_invariant_output(module))
        transform_loops(module, options, fuse, &places);
}
