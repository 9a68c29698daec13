/* Loop fission: a loop that needs too many registers becomes two, if its stores are independent.
 *
 *     for (i = 0; i < n; i++) {              for (i = 0; i < n; i++) a[i] = b[i];
 *         a[i] = b[i];              =>       for (i = 0; i < n; i++) c[i] = d[i];
 *         c[i] = d[i];
 *     }
 *
 * The loop is copied whole. Each of the two loses the other's stores, and then its dead code. */
#include "passes/dead/liveness.h"
#include "passes/loops/loop_copy.h"
#include "passes/loops/simple_loop.h"
#include "passes/passes.h"

typedef struct {
    Places places;
    Budget budget;
    bool has_split;
} Splitter;

/* Bit n stands for access n of the loop. */
typedef uint64_t AccessSet;

static AccessSet only(uint32_t index)
{
    return (AccessSet)1 << index;
}

/* Adds what its operands need to what a value needs. Returns whether that grew. */
static bool gather(Module *module, Map *needs, const Inst *inst)
{
    AccessSet before = map_get(needs, inst->id).number;
    AccessSet found = before;

    ir_for_each_id_operand (index, inst)
        found |= map_get(needs, inst->words[index]).number;
    map_at(&module->scratch, needs, inst->id)->number = found;
    return found != before;
}

/* By id: the loads that a value comes from, in this trip or an earlier one. */
static Map find_needs(const Loop *loop, const SimpleLoop *simple)
{
    Module *module = loop->module;
    Map needs = {0};

    for (uint32_t i = 0; i < simple->accesses.count; i++)
        if (simple->accesses.items[i].inst->id)
            map_at(&module->scratch, &needs, simple->accesses.items[i].inst->id)->number = only(i);
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        vec_for_each (inst, &simple->code)
            if (inst->id)
                gather(module, &needs, inst);
        ir_for_each_phi (phi, loop->header)
            has_grown |= gather(module, &needs, phi);
    }
    return needs;
}

static bool sets_conflict(const SimpleLoop *simple, AccessSet a, AccessSet b)
{
    for (; a; a &= a - 1)
        for (AccessSet rest = b; rest; rest &= rest - 1)
            if (accesses_conflict(simple->accesses.items[lowest_bit(a)],
                                  simple->accesses.items[lowest_bit(rest)]))
                return true;
    return false;
}

static bool is_used_after(const Loop *loop, const Inst *def)
{
    ir_for_each_use (use, loop->module, def)
        if (use->user->block && !ir_is_debug_info(use->user) && !loop_contains(loop, use->user))
            return true;
    return false;
}

/* The loads behind the values that the loop leaves, and behind its test. */
static AccessSet needs_of_results(const Loop *loop, const SimpleLoop *simple, const Map *needs)
{
    AccessSet found = map_get(needs, simple->test.condition->id).number;

    vec_for_each (block, &simple->blocks)
        ir_for_each_in_block (inst, block)
            if (inst->id && is_used_after(loop, inst))
                found |= map_get(needs, inst->id).number;
    return found;
}

/* The stores of the first loop: the first store, and all that are tied to it. Empty if that leaves
 * the second loop nothing to do, or would change what it reads. */
static AccessSet choose_first_stores(const Loop *loop, const SimpleLoop *simple)
{
    const Map needs = find_needs(loop, simple);
    AccessSet first = map_get(&needs, simple->test.condition->id).number;
    AccessSet chosen = 0;
    AccessSet stores = 0;

    for (uint32_t i = 0; i < simple->accesses.count; i++) {
        const Inst *store = simple->accesses.items[i].inst;
        if (store->opcode != OpStore || (chosen & only(i)))
            continue;
        AccessSet slice = only(i) | map_get(&needs, store->words[STORE_POINTER]).number |
                          map_get(&needs, store->words[STORE_OBJECT]).number;
        stores |= only(i);
        if (!chosen || sets_conflict(simple, first, slice)) {
            chosen |= only(i);
            first |= slice;
            i = 0; /* those passed over may be tied to this one */
        }
    }
    AccessSet results = needs_of_results(loop, simple, &needs);
    return (stores != chosen || (results & ~first)) && !sets_conflict(simple, first, results)
               ? chosen
               : 0;
}

static LoopChange split(const Loop *loop, void *state)
{
    Splitter *splitter = state;
    SimpleLoop simple;

    if (!simple_loop_of(loop, &splitter->places, &simple) ||
        simple_loop_pressure(loop, &simple) <= count_argument(loop->options))
        return LOOP_UNCHANGED;
    AccessSet first = choose_first_stores(loop, &simple);
    if (!first || !loop_afford_copy(loop, &simple.blocks, &splitter->budget))
        return LOOP_UNCHANGED;

    const LoopCopy copy = loop_copy(loop, &simple.blocks);
    uint32_t index = 0;
    loop_run_copy_first(&copy, false);
    vec_for_each (block, &simple.blocks) {
        Inst *copied = loop_copy_of(&copy, block->label);
        ir_for_each_in_block (inst, block) {
            copied = ir_next(copied);
            bool is_access =
                index < simple.accesses.count && simple.accesses.items[index].inst == inst;
            if (is_access && inst->opcode == OpStore)
                ir_erase(loop->module, first & only(index) ? inst : copied);
            index += is_access;
        }
    }
    splitter->has_split = true;
    return LOOP_CHANGED;
}

void pass_split_loops(Module *module, const PassOptions *options)
{
    Splitter splitter = {places_create(module)};

    if (!ir_has_invariant_output(module))
        transform_loops(module, options, split, &splitter);
    if (splitter.has_split)
        erase_dead_code(module, options, MORTAL_CODE);
}
