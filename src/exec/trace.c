/* Compares two traces, and puts a difference into words. */
#include "exec/trace.h"

#include <float.h>
#include <inttypes.h>

#include "base/text.h"

static const char *describe_float(Arena *arena, uint64_t bits, Scalar format)
{
    double number = decode_float(bits, format);
    Text text = text_create(arena);

    if (!isfinite(number))
        return arena_printf(arena, "%g", number);
    text_append_real(&text, number, format.width == 64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG);
    return text.chars;
}

static const char *describe_value(Arena *arena, Cell value, Scalar scalar)
{
    if (value.doubt)
        return "undefined";
    switch (scalar.kind) {
    case SCALAR_BOOL: return value.bits ? "true" : "false";
    case SCALAR_INT: return arena_printf(arena, "%" PRId64, as_signed(value.bits, scalar.width));
    case SCALAR_FLOAT: return describe_float(arena, value.bits, scalar);
    case SCALAR_POINTER: return arena_printf(arena, "address 0x%" PRIx64, value.bits);
    default: return arena_printf(arena, "resource 0x%" PRIx64, mix(value.bits, value.space) >> 40);
    }
}

static void append_place(Text *text, Place place)
{
    const char *storage = enumerant_name(KindStorageClass, place.storage);

    switch (place.naming) {
    case NAMED_BY_STORAGE: text_append(text, storage); break;
    case NAMED_BY_BINDING: text_printf(text, "set %u binding %u", place.first, place.second); break;
    case NAMED_BY_BUILT_IN: text_append(text, enumerant_name(KindBuiltIn, place.first)); break;
    case NAMED_BY_SPEC_ID: text_printf(text, "SpecId %u", place.first); break;
    case NAMED_BY_ORDER: text_printf(text, "%s number %u", storage, place.first); break;
    case NAMED_BY_LOCATION:
        text_printf(text, "%s location %u", storage, place.first);
        if (place.second & LOCATION_OF_SECOND_SOURCE)
            text_append(text, " index 1");
        break;
    }
}

static const char *describe_target(Arena *arena, const Write *write)
{
    const Address *address = &write->address;
    Text text = text_create(arena);

    if (address->place.storage == StorageClassImage)
        return "a texel that is accessed atomically";
    append_place(&text, address->place);
    if (address->element)
        text_printf(&text, " element %" PRIu64, address->element);
    text_printf(&text, " %s %" PRIu64, write->is_in_bytes ? "offset" : "component",
                address->offset);
    return text.chars;
}

typedef struct {
    Arena *arena;
    const Trace *first, *second;
} Pair;

static const char *contrast(const Pair *pair, uint32_t invocation, const char *subject,
                            const char *is, const char *was)
{
    const char *where =
        pair->first->width > 1 ? arena_printf(pair->arena, " in invocation %u", invocation) : "";

    return arena_printf(pair->arena, "%s is %s instead of %s%s", subject, is, was, where);
}

static bool allows_value(Cell first, Cell second)
{
    return first.doubt || cells_equal(first, second);
}

/* Events */

/* One of the two may be null. */
static const char *event_difference(const Pair *pair, const Event *first, const Event *second)
{
    Arena *arena = pair->arena;

    if (!first || !second || first->opcode != second->opcode)
        return contrast(pair, (first ? first : second)->invocation, "the next effect",
                        second ? opcode_name(second->opcode) : "none",
                        first ? opcode_name(first->opcode) : "none");
    if (first->operand != second->operand || first->component != second->component)
        return arena_printf(arena, "%s has other operands", opcode_name(first->opcode));
    if (allows_value(first->value, second->value))
        return NULL;
    return contrast(pair, first->invocation,
                    arena_printf(arena, "operand %u component %u of %s", first->operand,
                                 first->component, opcode_name(first->opcode)),
                    describe_value(arena, second->value, second->scalar),
                    describe_value(arena, first->value, first->scalar));
}

/* Which invocation got to run first means nothing. */
static WordVec *events_by_invocation(Arena *arena, const Trace *trace)
{
    WordVec *lists = ARENA_ARRAY(arena, WordVec, trace->width);

    for (uint32_t i = 0; i < trace->events.count; i++)
        vec_push(arena, &lists[trace->events.items[i].invocation], i);
    return lists;
}

static const Event *event_at(const Trace *trace, const WordVec *list, uint32_t position)
{
    return position < list->count ? &trace->events.items[list->items[position]] : NULL;
}

static const char *events_difference(const Pair *pair)
{
    const WordVec *first = events_by_invocation(pair->arena, pair->first);
    const WordVec *second = events_by_invocation(pair->arena, pair->second);
    const char *difference = NULL;

    for (uint32_t who = 0; who < pair->first->width; who++)
        for (uint32_t i = 0; !difference && i < MAX(first[who].count, second[who].count); i++)
            difference = event_difference(pair, event_at(pair->first, &first[who], i),
                                          event_at(pair->second, &second[who], i));
    return difference;
}

/* Writes */

/* What an invocation left in one byte or cell by the time that others could look. Buffers go by
 * bytes, since they may be seen through types of any width. */
typedef struct {
    uint64_t key;
    const Write *write;
    Cell value, replaced;
} Outcome;

typedef struct {
    VEC(Outcome) all;
    Map positions; /* key -> one more than the index */
} Outcomes;

static Cell part_of(const Write *write, Cell cell, uint32_t byte)
{
    return write->is_in_bytes ? cell_of(byte_of(cell.bits, byte), cell.doubt) : cell;
}

static Outcomes outcomes_of(Arena *arena, const Writes *writes)
{
    Outcomes outcomes = {0};

    for (uint32_t i = 0; i < writes->count; i++) {
        const Write *write = &writes->items[i];
        uint64_t moment = map_pair_key(write->invocation, write->occasion);
        Address address = write->address;
        for (uint32_t byte = 0; byte < (write->is_in_bytes ? write->scalar.width / 8U : 1);
             byte++, address.offset++) {
            Outcome outcome = {map_key(mix(address_key(&address), moment)), write,
                               part_of(write, write->value, byte),
                               part_of(write, write->replaced, byte)};
            uint64_t *position = &map_at(arena, &outcomes.positions, outcome.key)->number;
            if (!*position) {
                vec_push(arena, &outcomes.all, outcome);
                *position = outcomes.all.count;
            }
            outcome.replaced = outcomes.all.items[*position - 1].replaced;
            outcomes.all.items[*position - 1] = outcome;
        }
    }
    return outcomes;
}

static const Outcome *find_outcome(const Outcomes *outcomes, uint64_t key)
{
    uint64_t position = map_get(&outcomes->positions, key).number;

    return position ? &outcomes->all.items[position - 1] : NULL;
}

static bool changes_nothing(const Outcome *outcome)
{
    return outcome->value.doubt ? outcome->replaced.doubt
                                : cells_equal(outcome->value, outcome->replaced);
}

static const char *describe_outcome(Arena *arena, const Outcome *outcome)
{
    return outcome ? describe_value(arena, outcome->write->value, outcome->write->scalar)
                   : "unwritten";
}

/* One of the two may be null. */
static const char *outcome_difference(const Pair *pair, const Outcome *first, const Outcome *second)
{
    const Write *write = (first ? first : second)->write;
    bool is_allowed = !first    ? changes_nothing(second)
                      : !second ? first->value.doubt || changes_nothing(first)
                                : allows_value(first->value, second->value);

    return is_allowed ? NULL
                      : contrast(pair, write->invocation, describe_target(pair->arena, write),
                                 describe_outcome(pair->arena, second),
                                 describe_outcome(pair->arena, first));
}

static bool allows_write(const Write *first, const Write *second)
{
    return allows_value(first->value, second->value) && first->occasion == second->occasion &&
           first->invocation == second->invocation && first->scalar.width == second->scalar.width &&
           memcmp(&first->address, &second->address, sizeof(Address)) == 0;
}

/* Most changes keep even the order. */
static bool writes_run_parallel(const Writes *first, const Writes *second)
{
    for (uint32_t i = 0; i < first->count && first->count == second->count; i++)
        if (!allows_write(&first->items[i], &second->items[i]))
            return false;
    return first->count == second->count;
}

static const char *writes_difference(const Pair *pair)
{
    if (writes_run_parallel(&pair->first->writes, &pair->second->writes))
        return NULL;
    Outcomes first = outcomes_of(pair->arena, &pair->first->writes);
    Outcomes second = outcomes_of(pair->arena, &pair->second->writes);
    const char *difference = NULL;

    for (uint32_t i = 0; !difference && i < first.all.count; i++)
        difference = outcome_difference(pair, &first.all.items[i],
                                        find_outcome(&second, first.all.items[i].key));
    for (uint32_t i = 0; !difference && i < second.all.count; i++)
        if (!find_outcome(&first, second.all.items[i].key))
            difference = outcome_difference(pair, NULL, &second.all.items[i]);
    return difference;
}

const char *trace_difference(Arena *arena, const Trace *first, const Trace *second)
{
    Pair pair = {arena, first, second};

    if (first->width != second->width)
        return arena_printf(arena, "the number of invocations is %u instead of %u", second->width,
                            first->width);
    for (Hazard hazard = 0; hazard < HAZARD_KINDS; hazard++)
        if (second->hazards[hazard] && !first->hazards[hazard])
            return arena_printf(arena, "only the changed module %s",
                                trace_hazard(arena, second, hazard));

    const char *difference = events_difference(&pair);
    return difference ? difference : writes_difference(&pair);
}

const char *trace_ending(Arena *arena, const Trace *trace)
{
    if (trace->ending == ENDING_TOO_COSTLY || trace->ending == ENDING_TOO_MANY_ITERATIONS)
        return arena_printf(arena, "is still running after %" PRIu64 " iterations of its loops",
                            trace->iterations);
    return arena_printf(arena, "%s in %s", trace->reason, opcode_name(trace->last->opcode));
}

const char *trace_hazard(Arena *arena, const Trace *trace, Hazard hazard)
{
    static const char *const predicates[HAZARD_KINDS] = {
        [HAZARD_RACE] = "has a data race",
        [HAZARD_DIVERGENT_BARRIER] = "may leave out part of the workgroup",
    };

    return arena_printf(arena, "%s in %s", predicates[hazard],
                        opcode_name(trace->hazards[hazard]->opcode));
}

static bool is_telling(Cell value, Scalar scalar)
{
    return !value.doubt && value.bits &&
           (scalar.kind != SCALAR_FLOAT || isfinite(decode_float(value.bits, scalar)));
}

uint32_t trace_count_results(const Trace *trace)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < trace->writes.count; i++)
        count += is_telling(trace->writes.items[i].value, trace->writes.items[i].scalar);
    for (uint32_t i = 0; i < trace->events.count; i++)
        count += opcode_info(trace->events.items[i].opcode)->opcode_class != ClassBarrier &&
                 !trace->events.items[i].value.doubt;
    return count;
}
