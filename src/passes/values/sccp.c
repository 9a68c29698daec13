/* Sparse conditional constant propagation, after Wegman and Zadeck.
 *
 *     x = 1                                      x = 1
 *     loop { if (x != 1) x = 2; use(x) }    =>   loop { if (false) x = 2; use(1) }
 *
 * Every value starts as unseen and can only sink: to undefined, to one constant, to varying. Only
 * blocks that some open edge reaches are evaluated, so a value can be constant because the path
 * that would change it depends on that very value. A phi meets each input as it arrives or sinks,
 * and never looks at them all again. Branches that become constant are left to cfg-cleanup. */
#include "ir/fold.h"
#include "passes/control/cfg_edit.h"
#include "passes/passes.h"

typedef struct {
    bool is_reached;
    bool is_visited; /* until then, no user has seen a value of it */
    bool takes_all;  /* every edge from it is open */
    Block *taken;    /* or else this one */
} Flow;

typedef struct {
    Module *module;
    Folder folder;
    Inst **values;   /* by id: null if unseen, the instruction itself if varying */
    InstVec hopeful; /* those that were constant at some time */
    Flow *flows;     /* by block index */
    BlockVec reached;
    InstVec sunk;
    WordVec words;
} Propagation;

static Inst *value_of(const Propagation *propagation, Inst *inst)
{
    return ir_is_in_block(inst) ? propagation->values[inst->id] : inst;
}

static inline void sink(Propagation *propagation, Inst *inst, Inst *value)
{
    Inst **known = &propagation->values[inst->id];

    if (!value || *known == value || *known == inst || (*known && value->opcode == OpUndef))
        return;
    bool is_usable = !value->block && (ir_is_fixed_constant(value) || value->opcode == OpUndef);
    bool is_first = !*known || ((*known)->opcode == OpUndef && inst->opcode == OpPhi);
    *known = is_usable && is_first ? value : inst;
    if (*known != inst)
        vec_push(&propagation->module->scratch, &propagation->hopeful, inst);
    if (propagation->flows[inst->block->index].is_visited)
        vec_push(&propagation->module->scratch, &propagation->sunk, inst);
}

static bool is_open(const Propagation *propagation, const Block *from, const Block *to)
{
    const Flow *flow = &propagation->flows[from->index];

    return flow->takes_all || flow->taken == to;
}

static void meet_input(Propagation *propagation, Inst *phi, uint32_t index)
{
    const Module *module = propagation->module;

    if (is_open(propagation, ir_operand_block(module, phi, index + 1), phi->block))
        sink(propagation, phi, value_of(propagation, ir_operand(module, phi, index)));
}

static void reach(Propagation *propagation, Block *block)
{
    if (!propagation->flows[block->index].is_reached)
        vec_push(&propagation->module->scratch, &propagation->reached, block);
    propagation->flows[block->index].is_reached = true;
}

static void evaluate_terminator(Propagation *propagation, const Inst *terminator)
{
    Module *module = propagation->module;
    Flow *flow = &propagation->flows[terminator->block->index];
    uint32_t first = ir_first_target_index(terminator);
    bool chooses = terminator->opcode == OpBranchConditional || terminator->opcode == OpSwitch;
    const Inst *condition =
        chooses
            ? value_of(propagation, ir_operand(module, terminator, BRANCH_CONDITIONAL_CONDITION))
            : &module->none;

    if (flow->takes_all || !condition)
        return;
    Block *target = cfg_target_for(module, terminator, condition);
    if (target && target == flow->taken)
        return;
    flow->takes_all = !target || flow->taken;
    flow->taken = target;
    for (uint32_t i = first; i < terminator->count; i++)
        if (kind_is_id(terminator->kinds[i]) &&
            is_open(propagation, terminator->block, ir_operand_block(module, terminator, i)))
            reach(propagation, ir_operand_block(module, terminator, i));
    ir_for_each_use (use, module, terminator->block->label)
        if (use->user->opcode == OpPhi)
            meet_input(propagation, use->user, ir_use_index(use) - 1);
}

/* The constant that it is now, itself if it varies, or null if it is too early to say. */
static Inst *evaluate_value(Propagation *propagation, Inst *inst)
{
    Module *module = propagation->module;
    bool varies = false;

    if (!effects_are_pure(opcode_effects(inst->opcode)) && inst->ext_set != ExtSetGlsl)
        return inst;
    propagation->words.count = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *value =
            kind_is_id(inst->kinds[i]) ? value_of(propagation, ir_operand(module, inst, i)) : NULL;
        if (kind_is_id(inst->kinds[i]) && !value)
            return NULL;
        varies = varies || (value && value->block);
        if (varies && inst->opcode != OpSelect)
            return inst;
        vec_push(&module->scratch, &propagation->words, value ? value->id : inst->words[i]);
    }
    Inst *constant = fold_inst_with(&propagation->folder, inst, WORDS_OF(&propagation->words));
    return constant && constant->opcode != OpUndef ? constant : inst;
}

static void evaluate(Propagation *propagation, Inst *inst)
{
    if (inst == inst->block->last)
        evaluate_terminator(propagation, inst);
    else if (inst->id && inst->opcode != OpPhi && propagation->values[inst->id] != inst)
        sink(propagation, inst, evaluate_value(propagation, inst));
}

static void tell_users(Propagation *propagation, const Inst *value)
{
    ir_for_each_use (use, propagation->module, value) {
        Inst *user = use->user;
        if (!ir_is_in_block(user) || user->block->function != value->block->function ||
            !propagation->flows[user->block->index].is_reached)
            continue;
        if (user->opcode == OpPhi)
            meet_input(propagation, user, ir_use_index(use));
        else if (propagation->flows[user->block->index].is_visited)
            evaluate(propagation, user);
    }
}

static void propagate(Propagation *propagation, Function *function)
{
    Module *module = propagation->module;

    propagation->flows = ARENA_ARRAY(&module->scratch, Flow, function->block_limit);
    reach(propagation, function->first_block);
    while (propagation->reached.count || propagation->sunk.count) {
        if (propagation->sunk.count) {
            tell_users(propagation, vec_pop(&propagation->sunk));
            continue;
        }
        const Block *block = vec_pop(&propagation->reached);
        for (Inst *inst = block->label->next; inst != block->last; inst = inst->next)
            evaluate(propagation, inst);
        propagation->flows[block->index].is_visited = true;
        evaluate_terminator(propagation, block->last);
    }
}

void pass_sccp(Module *module, const PassOptions *options)
{
    Propagation propagation = {.module = module,
                               .folder = folder_create(module),
                               .values = ARENA_ARRAY(&module->scratch, Inst *, module->id_limit)};

    (void)options;
    ir_for_each_function (function, module)
        if (function->first_block)
            propagate(&propagation, function);
    vec_for_each (inst, &propagation.hopeful) {
        Inst *value = propagation.values[inst->id];
        if (!ir_is_erased(inst) && value != inst && ir_is_fixed_constant(value))
            ir_replace(module, inst, value);
    }
}
