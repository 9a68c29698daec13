/* Vector dead-code elimination: stops computing the components of vectors that nothing reads.
 *
 *     v = insert(u, sin(a), 3)
 *     w = v * v                         w = u * u
 *     out = w.x                   =>    out = w.x
 *
 * Demand flows backwards from effects, lane by lane, through extracts, inserts, shuffles,
 * constructs and componentwise operations. Then an insert into a dead lane is bypassed, and an
 * operand with no live lane is swapped for something that costs nothing. */
#include "ir/debug_info.h"
#include "ir/fold.h"
#include "passes/dead/liveness.h"
#include "passes/passes.h"

/* A bit for each lane. Any value but a small vector counts as one lane. */
typedef uint32_t Lanes;

#define ALL_LANES UINT32_MAX

typedef struct {
    Module *module;
    Lanes *demand;   /* by id */
    uint32_t swept;  /* the order of the instruction that the backward sweep has come to */
    InstVec pending; /* those behind it whose demand has grown */
    InstVec routers; /* the wanted ones among those that only route lanes, perhaps repeated */
    InstVec altered; /* whose dead lanes no longer hold what they did */
} LaneFlow;

static uint32_t lane_count(const Inst *value)
{
    uint32_t lanes =
        value->type->opcode == OpTypeVector ? ir_word(value->type, TYPE_VECTOR_COMPONENT_COUNT) : 1;

    return lanes <= MOST_LANES ? lanes : 1;
}

static Lanes all_lanes(const Inst *value)
{
    return (1U << lane_count(value)) - 1;
}

static bool is_narrow(const Inst *value)
{
    return lane_count(value) > 1 || type_is(value->type, T_SCALAR | T_NUMBER | T_BOOL);
}

static inline void demand(LaneFlow *flow, Inst *value, Lanes lanes)
{
    if (!ir_is_in_block(value))
        return;
    lanes &= all_lanes(value) & ~flow->demand[value->id];
    flow->demand[value->id] |= lanes;
    if (lanes && value->order >= flow->swept)
        vec_push(&flow->module->scratch, &flow->pending, value);
}

static bool mixes_lanes(const Inst *inst)
{
    return !(ir_facts(inst)->families & FAMILY_COMPONENTWISE);
}

/* It must also be harmless in a lane that is undefined. */
static bool is_componentwise(Module *module, const Inst *inst)
{
    if (inst->opcode == OpPhi)
        return true;
    if (mixes_lanes(inst) || !(ir_effects(module, inst) & EFFECT_SPECULATABLE))
        return false;
    ir_for_each_id_operand (index, inst) {
        const Inst *operand = ir_operand(module, inst, index);
        bool fits = lane_count(operand) == 1 || lane_count(operand) == lane_count(inst);
        if (operand->type->id && !(is_narrow(operand) && fits))
            return false;
    }
    return true;
}

static void demand_shuffled(LaneFlow *flow, const Inst *shuffle, Lanes lanes)
{
    Inst *first = ir_operand(flow->module, shuffle, VECTOR_SHUFFLE_VECTOR_1);
    Inst *second = ir_operand(flow->module, shuffle, VECTOR_SHUFFLE_VECTOR_2);

    for (uint32_t lane = 0; lane < lane_count(shuffle); lane++) {
        uint32_t source = ir_word(shuffle, VECTOR_SHUFFLE_COMPONENTS + lane);
        if (!(lanes >> lane & 1))
            continue;
        if (source < lane_count(first))
            demand(flow, first, 1U << source);
        else if (source - lane_count(first) < lane_count(second))
            demand(flow, second, 1U << (source - lane_count(first)));
    }
}

static bool operands_are_narrow(const Module *module, const Inst *inst)
{
    ir_for_each_id_operand (index, inst)
        if (!is_narrow(ir_operand(module, inst, index)))
            return false;
    return true;
}

/* Returns whether the instruction only routes lanes, and so has passed the demand on. */
static bool demand_routed(LaneFlow *flow, const Inst *inst, Lanes lanes)
{
    Module *module = flow->module;

    if (!is_narrow(inst) || !operands_are_narrow(module, inst))
        return false;
    switch (inst->opcode) {
    case OpCompositeExtract:
        demand(flow, ir_operand(module, inst, COMPOSITE_EXTRACT_COMPOSITE),
               1U << ir_word(inst, COMPOSITE_EXTRACT_INDEXES) % MOST_LANES);
        return true;
    case OpCompositeInsert: {
        Lanes inserted = 1U << ir_word(inst, COMPOSITE_INSERT_INDEXES) % MOST_LANES;
        demand(flow, ir_operand(module, inst, COMPOSITE_INSERT_OBJECT), (lanes & inserted) != 0);
        demand(flow, ir_operand(module, inst, COMPOSITE_INSERT_COMPOSITE), lanes & ~inserted);
        return true;
    }
    case OpVectorShuffle: demand_shuffled(flow, inst, lanes); return true;
    case OpCompositeConstruct:
        ir_for_each_id_operand (index, inst) {
            Inst *part = ir_operand(module, inst, index);
            demand(flow, part, lanes);
            lanes >>= lane_count(part);
        }
        return true;
    default: return false;
    }
}

static inline void demand_operands(LaneFlow *flow, Inst *inst)
{
    Lanes lanes = inst->id ? flow->demand[inst->id] : ALL_LANES;

    if (opcode_info(inst->opcode)->opcode_class == ClassComposite &&
        demand_routed(flow, inst, lanes)) {
        vec_push(&flow->module->scratch, &flow->routers, inst);
        return;
    }
    bool by_lane = inst->id && lanes != all_lanes(inst) && is_componentwise(flow->module, inst);

    ir_for_each_id_operand (index, inst) {
        Inst *operand = ir_operand(flow->module, inst, index);
        if (operand->sort != SORT_LABEL)
            demand(flow, operand, by_lane && lane_count(operand) > 1 ? lanes : ALL_LANES);
    }
}

/* Backwards, only the inputs of a loop's phis come before their users. */
static void find_demand(LaneFlow *flow, const Function *function)
{
    for (Inst *inst = function->end; inst != function->inst; inst = inst->prev) {
        Lanes *lanes = &flow->demand[inst->id];
        bool is_whole = inst->id && *lanes == all_lanes(inst);
        flow->swept = inst->order;
        if (!is_whole && !ir_is_debug_info(inst) && !ir_is_removable(flow->module, inst))
            *lanes = all_lanes(inst);
        else if (!inst->id || !*lanes)
            continue;
        demand_operands(flow, inst);
    }
    while (flow->pending.count)
        demand_operands(flow, vec_pop(&flow->pending));
}

static bool is_unwanted(const LaneFlow *flow, const Inst *value)
{
    return ir_is_in_block(value) && value->type->id && !flow->demand[value->id];
}

/* Another operand of the same type if there is one, since an OpUndef takes words. */
static Inst *filler_for(const LaneFlow *flow, const Inst *user, const Inst *unwanted)
{
    if (user->opcode != OpPhi) {
        ir_for_each_id_operand (index, user) {
            Inst *operand = ir_operand(flow->module, user, index);
            if (operand->type == unwanted->type && !is_unwanted(flow, operand))
                return operand;
        }
    }
    return ir_undef(flow->module, unwanted->type);
}

static void drop_dead_lanes(LaneFlow *flow, Inst *inst)
{
    Module *module = flow->module;

    if (inst->opcode == OpCompositeInsert && lane_count(inst) > 1 &&
        !(flow->demand[inst->id] >> ir_word(inst, COMPOSITE_INSERT_INDEXES) % MOST_LANES & 1)) {
        ir_for_each_use (use, module, inst) {
            if (ir_use_role(module, use) != ROLE_STRONG)
                continue;
            vec_push(&module->scratch, &flow->altered, use->user);
            ir_set_operand(module, use->user, ir_use_index(use),
                           inst->words[COMPOSITE_INSERT_COMPOSITE]);
        }
        return;
    }
    ir_for_each_id_operand (index, inst) {
        const Inst *operand = ir_operand(module, inst, index);
        if (is_unwanted(flow, operand)) {
            ir_set_operand(module, inst, index, filler_for(flow, inst, operand)->id);
            vec_push(&module->scratch, &flow->altered, inst);
        }
    }
}

/* A debugger must not show the lanes that now hold something else. */
static void hide_altered_values(LaneFlow *flow)
{
    Module *module = flow->module;

    while (flow->altered.count) {
        Inst *value = vec_pop(&flow->altered);
        if (!value->id || flow->demand[value->id] == all_lanes(value))
            continue;
        flow->demand[value->id] = all_lanes(value);
        ir_release_observers(module, value);
        ir_for_each_use (use, module, value)
            if (use->user->block)
                vec_push(&module->scratch, &flow->altered, use->user);
    }
}

static bool passes_demand_on(const Inst *vector)
{
    return vector->block && vector->type->opcode == OpTypeVector &&
           (vector->opcode == OpPhi || !mixes_lanes(vector) ||
            opcode_info(vector->opcode)->opcode_class == ClassComposite);
}

/* Only these can leave an operand with no live lane. */
static bool may_drop_lanes(const Module *module, const Function *function)
{
    ir_for_each_in_function (inst, function) {
        if (inst->opcode == OpCompositeInsert ||
            (inst->opcode == OpVectorShuffle &&
             inst->words[VECTOR_SHUFFLE_VECTOR_1] != inst->words[VECTOR_SHUFFLE_VECTOR_2]) ||
            ((inst->opcode == OpVectorShuffle || inst->opcode == OpCompositeExtract) &&
             passes_demand_on(ir_operand(module, inst, COMPOSITE_EXTRACT_COMPOSITE))))
            return true;
    }
    return false;
}

void pass_vector_dce(Module *module, const PassOptions *options)
{
    LaneFlow flow = {module, ARENA_ARRAY(&module->scratch, Lanes, module->id_limit)};
    uint64_t revision = module->revision;

    if (ir_has_invariant_output(module))
        return;
    ir_for_each_function (function, module) {
        if (!may_drop_lanes(module, function))
            continue;
        if (!flow.swept)
            ir_number_instructions(module);
        find_demand(&flow, function);
        while (flow.routers.count)
            drop_dead_lanes(&flow, vec_pop(&flow.routers));
    }
    hide_altered_values(&flow);
    if (module->revision != revision)
        erase_dead_code(module, options, MORTAL_CODE);
}
