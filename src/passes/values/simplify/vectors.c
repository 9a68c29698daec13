/* Finds the cheapest way to build a vector that is only moved together from others.
 *
 *     x = extract(a, 2); y = extract(b, 0)
 *     v = construct(x, y)                       =>    v = shuffle(a, b, 2, 4)
 *
 * Each lane of a construct, insert or shuffle is traced back through such instructions and through
 * extracts, which gives every place where that lane can be had. From those places come plans: an
 * existing vector, one construct, one insert or one shuffle. A plan costs its own words, and those
 * of the instructions that it keeps alive and that nothing else needs. The cheapest wins; of
 * equals, the one that reaches furthest back, since that may free an instruction with several
 * users. */
#include "passes/values/simplify/simplifier.h"

enum { MOST_TRACED_LANES = 4, MOST_PLACES = 10, MOST_OWNED = 16 };

typedef struct {
    Lane places[MOST_PLACES]; /* nearest first */
    uint32_t count;
    bool is_undefined; /* so anything will do */
} Trace;

typedef struct {
    Opcode opcode; /* OpCopyObject for an existing vector */
    uint32_t words[VECTOR_SHUFFLE_COMPONENTS + MOST_TRACED_LANES];
    uint32_t count;
    uint32_t reach; /* the sum of how far back each lane is taken */
} Plan;

typedef struct {
    Module *module;
    Inst *builder;
    uint32_t lanes;
    Trace traces[MOST_TRACED_LANES];
    const Inst *owned[MOST_OWNED]; /* those that only the builder needs, users first */
    unsigned needs[MOST_OWNED];    /* of each, a bit for those of them that it takes */
    uint32_t owned_count;
    Plan best;
    uint32_t best_cost;
} Search;

static Lane lane_of_construct(const Module *module, const Inst *construct, uint32_t index)
{
    for (uint32_t i = 0; i < construct->count; i++) {
        Inst *part = ir_operand(module, construct, i);
        uint32_t lanes = type_lanes(module, part->type);
        if (lanes == 0)
            break;
        if (index < lanes)
            return (Lane){part, type_is(part->type, T_SCALAR) ? NO_LANE : index};
        index -= lanes;
    }
    return (Lane){0};
}

static Lane lane_of_shuffle(Module *module, const Inst *shuffle, uint32_t index)
{
    Inst *first = ir_operand(module, shuffle, VECTOR_SHUFFLE_VECTOR_1);
    Inst *second = ir_operand(module, shuffle, VECTOR_SHUFFLE_VECTOR_2);
    uint32_t from = ir_word(shuffle, VECTOR_SHUFFLE_COMPONENTS + index);
    uint32_t split = type_lanes(module, first->type);

    if (!type_is(first->type, T_VECTOR) || !type_is(second->type, T_VECTOR))
        return (Lane){0};
    if (from == NO_LANE)
        return (Lane){ir_undef(module, type_scalar(module, shuffle->type)), NO_LANE};
    return from < split ? (Lane){first, from} : (Lane){second, from - split};
}

Lane lane_source(Module *module, Lane lane)
{
    const Inst *value = lane.value;

    if (lane.index == NO_LANE) {
        Inst *vector = extract_source(module, value);
        bool is_lane = value->opcode == OpCompositeExtract && type_is(vector->type, T_VECTOR);
        return is_lane ? (Lane){vector, ir_word(value, COMPOSITE_EXTRACT_INDEXES)} : (Lane){0};
    }
    if (!type_is(value->type, T_VECTOR))
        return (Lane){0};
    switch (value->opcode) {
    case OpCompositeConstruct: return lane_of_construct(module, value, lane.index);
    case OpVectorShuffle: return lane_of_shuffle(module, value, lane.index);
    case OpCompositeInsert:
        if (ir_word(value, COMPOSITE_INSERT_INDEXES) == lane.index)
            return (Lane){ir_operand(module, value, COMPOSITE_INSERT_OBJECT), NO_LANE};
        return (Lane){ir_operand(module, value, COMPOSITE_INSERT_COMPOSITE), lane.index};
    default: return (Lane){value->block ? NULL : constant_part(module, value, lane.index), NO_LANE};
    }
}

static void trace_lane(Module *module, Lane lane, Trace *trace)
{
    trace->count = 0;
    trace->is_undefined = false;
    while (trace->count < MOST_PLACES && !trace->is_undefined) {
        lane = lane_source(module, lane);
        if (!lane.value || type_contains(lane.value->type, HAS_COOPERATIVE))
            break;
        trace->places[trace->count++] = lane;
        trace->is_undefined = lane.value->opcode == OpUndef;
    }
}

/* Costs */

static bool is_owned(const Search *search, const Inst *inst)
{
    for (uint32_t i = 0; i < search->owned_count; i++)
        if (search->owned[i] == inst)
            return true;
    return false;
}

static bool only_owned_use(const Search *search, const Inst *value)
{
    ir_for_each_strong_use (use, search->module, value)
        if (!is_owned(search, use->user))
            return false;
    return true;
}

static bool moves_lanes(const Inst *inst)
{
    return inst->opcode >= OpVectorShuffle && inst->opcode <= OpCompositeInsert;
}

static void find_owned(Search *search)
{
    for (uint32_t next = 0; next < search->owned_count; next++) {
        const Inst *user = search->owned[next];
        if (!type_is(user->type, T_SCALAR | T_VECTOR))
            continue;
        ir_for_each_id_operand (i, user) {
            const Inst *operand = ir_operand(search->module, user, i);
            if (search->owned_count < MOST_OWNED && moves_lanes(operand) &&
                type_is(operand->type, T_SCALAR | T_VECTOR) && !is_owned(search, operand) &&
                only_owned_use(search, operand))
                search->owned[search->owned_count++] = operand;
        }
    }
}

static uint32_t id_count(Opcode opcode, uint32_t operand_count)
{
    if (opcode == OpCompositeConstruct)
        return operand_count;
    return opcode == OpVectorShuffle || opcode == OpCompositeInsert ? 2 : 1;
}

/* One bit for each owned instruction among the operands. */
static unsigned owned_among(const Search *search, Opcode opcode, Words operands)
{
    unsigned found = 0;

    for (uint32_t i = 0, ids = MIN(operands.count, id_count(opcode, operands.count)); i < ids; i++)
        for (uint32_t j = 1; j < search->owned_count; j++)
            found |= (unsigned)(search->owned[j]->id == operands.items[i]) << j;
    return found;
}

static uint32_t cost_of(const Search *search, Opcode opcode, Words operands)
{
    uint32_t cost = opcode == OpCopyObject ? 0 : CONSTRUCT_WORDS_WITHOUT_PARTS + operands.count;
    unsigned needed = owned_among(search, opcode, operands);

    for (uint32_t i = 1; i < search->owned_count; i++) {
        const Inst *kept = search->owned[i];
        if (needed >> i & 1) {
            cost += CONSTRUCT_WORDS_WITHOUT_PARTS + kept->count;
            needed |= search->needs[i];
        }
    }
    return cost;
}

static void consider(Search *search, const Plan *plan)
{
    uint32_t cost = cost_of(search, plan->opcode, (Words){plan->words, plan->count});

    if (cost < search->best_cost ||
        (cost == search->best_cost && plan->reach > search->best.reach)) {
        search->best = *plan;
        search->best_cost = cost;
    }
}

/* Plans */

/* The nearest place of a lane in this vector; with an index other than NO_LANE, in that lane. */
static const Lane *place_in(const Trace *trace, const Inst *vector, uint32_t index)
{
    for (uint32_t i = 0; i < trace->count; i++)
        if (trace->places[i].value == vector &&
            (index == NO_LANE || trace->places[i].index == index))
            return &trace->places[i];
    return NULL;
}

static const Lane *furthest_scalar(const Trace *trace)
{
    for (uint32_t i = trace->count; i-- > 0;)
        if (trace->places[i].index == NO_LANE)
            return &trace->places[i];
    return NULL;
}

static void take(Plan *plan, const Trace *trace, const Lane *place)
{
    if (place && !trace->is_undefined)
        plan->reach += (uint32_t)(place - trace->places);
}

/* Takes from the vector each lane that is already in its place, and inserts one more at most. */
static void plan_in_place(Search *search, const Inst *vector)
{
    Plan plan = {.opcode = OpCopyObject, .words = {vector->id}, .count = 1};

    for (uint32_t i = 0; i < search->lanes; i++) {
        const Trace *trace = &search->traces[i];
        const Lane *place = place_in(trace, vector, i);
        if (!place && !trace->is_undefined) {
            place = furthest_scalar(trace);
            if (!place || plan.opcode == OpCompositeInsert)
                return;
            plan = (Plan){OpCompositeInsert, {place->value->id, vector->id, i}, 3, plan.reach};
        }
        take(&plan, trace, place);
    }
    consider(search, &plan);
}

/* Takes from `first` all the lanes that it has, and the rest from `second`. Returns a lane that
 * neither has, or NO_LANE. */
static uint32_t plan_shuffle(Search *search, const Inst *first, const Inst *second)
{
    Plan plan = {OpVectorShuffle, {first->id, second->id}, VECTOR_SHUFFLE_COMPONENTS, 0};

    for (uint32_t i = 0; i < search->lanes; i++) {
        const Trace *trace = &search->traces[i];
        const Lane *place = place_in(trace, first, NO_LANE);
        uint32_t offset = place ? 0 : type_lanes(search->module, first->type);
        place = place ? place : place_in(trace, second, NO_LANE);
        if (!place && !trace->is_undefined)
            return i;
        plan.words[plan.count++] = place ? offset + place->index : 0;
        take(&plan, trace, place);
    }
    consider(search, &plan);
    return NO_LANE;
}

static void plan_shuffles(Search *search, const Inst *first)
{
    uint32_t missing = plan_shuffle(search, first, first);

    for (uint32_t i = 0; missing != NO_LANE && i < search->traces[missing].count; i++) {
        const Lane *place = &search->traces[missing].places[i];
        if (place->index != NO_LANE)
            plan_shuffle(search, first, place->value);
    }
}

/* How many lanes a vector would fill from this one on: all of its own, or none. */
static uint32_t lanes_filled(const Search *search, const Inst *vector, uint32_t first)
{
    uint32_t count = type_lanes(search->module, vector->type);

    if (count >= search->lanes || first + count > search->lanes)
        return 0;
    for (uint32_t i = 1; i < count; i++)
        if (!search->traces[first + i].is_undefined &&
            !place_in(&search->traces[first + i], vector, i))
            return 0;
    return count;
}

static const Lane *furthest_vector(const Search *search, uint32_t lane, bool avoids_owned)
{
    const Trace *trace = &search->traces[lane];

    for (uint32_t i = trace->count; i-- > 0;) {
        const Lane *place = &trace->places[i];
        if (place->index == 0 && lanes_filled(search, place->value, lane) &&
            !(avoids_owned && is_owned(search, place->value)))
            return place;
    }
    return NULL;
}

static void plan_construct(Search *search, bool avoids_owned)
{
    Plan plan = {.opcode = OpCompositeConstruct};
    Module *module = search->module;

    for (uint32_t lane = 0; lane < search->lanes;) {
        const Trace *trace = &search->traces[lane];
        const Lane *place = furthest_vector(search, lane, avoids_owned);
        place = place ? place : furthest_scalar(trace);
        if (!place && !trace->is_undefined)
            return;
        const Inst *part =
            place ? place->value : ir_undef(module, type_scalar(module, search->builder->type));
        plan.words[plan.count++] = part->id;
        take(&plan, trace, place);
        for (uint32_t i = 1, first = lane++; i < type_lanes(module, part->type); i++, lane++)
            take(&plan, &search->traces[lane], place_in(&search->traces[first + i], part, i));
    }
    consider(search, &plan);
}

static bool is_new_vector(const Search *search, uint32_t lane, const Lane *place)
{
    for (uint32_t i = 0; i < lane; i++)
        if (place_in(&search->traces[i], place->value, NO_LANE))
            return false;
    return place->index != NO_LANE;
}

static void make_plans(Search *search)
{
    plan_construct(search, false);
    if (search->owned_count > 1)
        plan_construct(search, true);
    for (uint32_t lane = 0; lane < search->lanes; lane++) {
        const Trace *trace = &search->traces[lane];
        for (const Lane *place = trace->places; place < trace->places + trace->count; place++) {
            if (!is_new_vector(search, lane, place))
                continue;
            if (place->value->type == search->builder->type)
                plan_in_place(search, place->value);
            plan_shuffles(search, place->value);
        }
    }
}

/* The constant that the lanes make, if they all are known. */
static Inst *constant_of_lanes(const Simplifier *simplifier, const Search *search)
{
    Id parts[MOST_TRACED_LANES];

    for (uint32_t i = 0; i < search->lanes; i++) {
        const Lane *place = furthest_scalar(&search->traces[i]);
        if (!place || place->value->block)
            return NULL;
        parts[i] = place->value->id;
    }
    return fold_operation(&simplifier->folder, OpCompositeConstruct, search->builder->type,
                          (Words){parts, search->lanes});
}

/* Whether a lane can be had in any other way than from the builder's own operands. */
static bool has_choice(const Search *search)
{
    for (uint32_t i = 0; i < search->lanes; i++)
        if (search->traces[i].count != 1 || search->traces[i].is_undefined)
            return true;
    return false;
}

bool simplify_vector(Simplifier *simplifier, Inst *builder)
{
    Search search; /* mostly room that stays unused, and is not worth clearing */

    search.module = simplifier->module;
    search.builder = builder;
    search.best = (Plan){OpNop};
    search.lanes = type_lanes(search.module, builder->type);
    if (search.lanes > MOST_TRACED_LANES || !type_is(builder->type, T_VECTOR))
        return false;
    for (uint32_t i = 0; i < search.lanes; i++)
        trace_lane(search.module, (Lane){builder, i}, &search.traces[i]);
    if (simplifier_replace(simplifier, builder, constant_of_lanes(simplifier, &search)))
        return true;
    if (builder->opcode == OpCompositeConstruct && !has_choice(&search))
        return false;

    search.owned[0] = builder;
    search.owned_count = 1;
    if (!simplifier->keeps_invariance)
        find_owned(&search);
    for (uint32_t i = 1; i < search.owned_count; i++)
        search.needs[i] = owned_among(&search, search.owned[i]->opcode, ir_words(search.owned[i]));
    search.best_cost = cost_of(&search, builder->opcode, ir_words(builder));
    make_plans(&search);
    if (search.best.opcode == OpCopyObject)
        return simplifier_replace(simplifier, builder,
                                  ir_def(search.module, search.best.words[COPY_OBJECT_OPERAND]));
    return search.best.opcode != OpNop &&
           simplifier_rewrite(simplifier, builder, search.best.opcode,
                              (Words){search.best.words, search.best.count});
}
