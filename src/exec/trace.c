/* Compares two traces, and puts a difference into words. */
#include "exec/trace.h"

#include <float.h>
#include <inttypes.h>

#include "base/text.h"

static const char *describe_float(Arena *arena, uint64_t bits, uint32_t width)
{
    double number = decode_float(bits, width);
    Text text = text_create(arena);

    if (!isfinite(number))
        return arena_printf(arena, "%g", number);
    text_append_real(&text, number, width == 64 ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG);
    return text.chars;
}

static const char *describe_value(Arena *arena, Cell value, Scalar scalar)
{
    if (value.is_undefined)
        return "undefined";
    switch (scalar.kind) {
    case SCALAR_BOOL: return value.bits ? "true" : "false";
    case SCALAR_INT: return arena_printf(arena, "%" PRId64, as_signed(value.bits, scalar.width));
    case SCALAR_FLOAT: return describe_float(arena, value.bits, scalar.width);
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
    case NAMED_BY_ORDER: text_printf(text, "%s number %u", storage, place.first); break;
    case NAMED_BY_LOCATION:
        text_printf(text, "%s location %u", storage, place.first);
        if (place.second / 4)
            text_printf(text, " index %u", place.second / 4);
        break;
    }
}

static const char *describe_target(Arena *arena, const Write *write)
{
    const Address *address = &write->address;
    uint32_t first = address->place.naming == NAMED_BY_LOCATION ? address->place.second % 4 : 0;
    Text text = text_create(arena);

    if (address->place.storage == StorageClassImage)
        return "a texel that is accessed atomically";
    append_place(&text, address->place);
    if (address->element)
        text_printf(&text, " element %" PRIu64, address->element);
    text_printf(&text, " %s %" PRIu64, write->byte == WHOLE_SCALAR ? "component" : "offset",
                first + address->offset);
    return text.chars;
}

static const char *contrast(Arena *arena, const char *subject, const char *is, const char *was)
{
    return arena_printf(arena, "%s is %s instead of %s", subject, is, was);
}

static const char *event_difference(Arena *arena, const Event *first, const Event *second)
{
    if (!first || !second || first->opcode != second->opcode)
        return contrast(arena, "the next effect", second ? opcode_name(second->opcode) : "none",
                        first ? opcode_name(first->opcode) : "none");
    if (first->operand != second->operand || first->component != second->component)
        return arena_printf(arena, "%s has other operands", opcode_name(first->opcode));
    if (first->value.is_undefined ||
        (!second->value.is_undefined && first->value.bits == second->value.bits &&
         first->value.space == second->value.space))
        return NULL;
    return contrast(arena,
                    arena_printf(arena, "operand %u component %u of %s", first->operand,
                                 first->component, opcode_name(first->opcode)),
                    describe_value(arena, second->value, second->scalar),
                    describe_value(arena, first->value, first->scalar));
}

static uint64_t written_part(const Write *write)
{
    return part_of(write->value.bits, write->byte);
}

static bool changes_nothing(const Write *write)
{
    return write->value.is_undefined
               ? write->replaced_undefined
               : !write->replaced_undefined && written_part(write) == write->replaced;
}

/* One of the two may be null. */
static bool allows(const Write *first, const Write *second)
{
    if (!first)
        return changes_nothing(second);
    if (first->value.is_undefined)
        return true;
    if (!second)
        return changes_nothing(first);
    return !second->value.is_undefined && written_part(first) == written_part(second);
}

static const char *describe_write(Arena *arena, const Write *write)
{
    return write ? describe_value(arena, write->value, write->scalar) : "unwritten";
}

static const char *write_difference(Arena *arena, const Trace *first, const Trace *second)
{
    Map unmatched = {0};

    for (uint32_t i = 0; i < second->writes.count; i++)
        map_at(arena, &unmatched, second->writes.items[i].key)->pointer = &second->writes.items[i];
    for (uint32_t i = 0; i < first->writes.count; i++) {
        const Write *write = &first->writes.items[i];
        MapValue *match = map_at(arena, &unmatched, write->key);
        if (!allows(write, match->pointer))
            return contrast(arena, describe_target(arena, write),
                            describe_write(arena, match->pointer), describe_write(arena, write));
        match->pointer = NULL;
    }
    for (uint32_t i = 0; i < second->writes.count; i++) {
        const Write *write = &second->writes.items[i];
        if (map_get(&unmatched, write->key).pointer && !allows(NULL, write))
            return contrast(arena, describe_target(arena, write), describe_write(arena, write),
                            describe_write(arena, NULL));
    }
    return NULL;
}

const char *trace_difference(Arena *arena, const Trace *first, const Trace *second)
{
    for (uint32_t i = 0; i < MAX(first->events.count, second->events.count); i++) {
        const char *difference =
            event_difference(arena, i < first->events.count ? &first->events.items[i] : NULL,
                             i < second->events.count ? &second->events.items[i] : NULL);
        if (difference)
            return difference;
    }
    return write_difference(arena, first, second);
}

const char *trace_ending(Arena *arena, const Trace *trace)
{
    if (trace->ending == ENDING_OUT_OF_STEPS)
        return arena_printf(arena, "is still running after %" PRIu64 " steps", trace->steps);
    return arena_printf(arena, "%s in %s", trace->reason, opcode_name(trace->last->opcode));
}
