/* Warnings about where an entry point's outputs go in transform feedback buffers. */
#include <stdlib.h>

#include "val/warnings/warnings.h"

/* An output variable, or a member of its block. The decorations may be null. */
typedef struct {
    const Inst *variable, *type;
    const Decor *offset, *buffer, *stride, *stream;
} Output;

/* The bytes that an output with an Offset takes. */
typedef struct {
    const Inst *variable;
    uint32_t buffer;
    uint64_t start, end;
} Capture;

typedef struct {
    Validator *v;
    Map strides, streams; /* by buffer: one more than the first that was seen */
    VEC(Capture) captures;
} Feedback;

static uint32_t literal(const Decor *decor)
{
    return decor ? decor_word(decor, 0) : 0;
}

static uint32_t alignment_of(const Inst *type)
{
    return type_contains(type, HAS_64_BIT) ? 8 : 4;
}

static uint64_t aligned_for(uint64_t bytes, const Inst *type)
{
    return (bytes + alignment_of(type) - 1) / alignment_of(type) * alignment_of(type);
}

/* Components are captured end to end, each aligned to its own size. Parts are declared first. */
static void measure_types(Validator *v)
{
    uint32_t *sizes = v->captured_sizes = ARENA_ARRAY(v->arena, uint32_t, v->id_limit);

    ir_for_each_in_section (type, v->module, SECTION_GLOBALS) {
        uint64_t size = 0;
        if (type->opcode == OpTypeStruct) {
            for (uint32_t member = 0; member < type->count; member++)
                size = aligned_for(size, val_operand(v, type, member)) + sizes[type->words[member]];
            size = aligned_for(size, type);
        } else if (type_is(type, T_SCALAR)) {
            size = type_width(v->module, type) / 8;
        } else if (type->sort == SORT_TYPE) {
            size = MIN(type_element_count(v->module, type), UINT32_MAX) *
                   sizes[type_element(v->module, type, 0)->id];
        }
        sizes[type->id] = (uint32_t)MIN(size, UINT32_MAX);
    }
}

/* Returns whether the buffer already has another value. */
static bool disagrees(Feedback *feedback, Map *settings, uint32_t buffer, uint32_t value)
{
    uint64_t *known = &map_at(feedback->v->arena, settings, buffer)->number;

    if (!*known)
        *known = value + UINT64_C(1);
    return *known != value + UINT64_C(1);
}

static void check_buffer(Feedback *feedback, const Output *output)
{
    Validator *v = feedback->v;
    uint32_t buffer = literal(output->buffer);

    if (output->stride && disagrees(feedback, &feedback->strides, buffer, literal(output->stride)))
        val_warn(v, output->variable, STANDALONE("XfbBuffer-04693"),
                 "%s has another XfbStride than an earlier output in XfbBuffer %u",
                 val_spell_id(v, output->variable), buffer);
    if (output->offset && disagrees(feedback, &feedback->streams, buffer, literal(output->stream)))
        val_warn(v, output->variable, STANDALONE("Stream-04694"),
                 "%s is in another Stream than an earlier output in XfbBuffer %u",
                 val_spell_id(v, output->variable), buffer);
}

static void add_output(Feedback *feedback, const Output *output)
{
    Validator *v = feedback->v;
    uint32_t offset = literal(output->offset), alignment = alignment_of(output->type);

    if (output->buffer)
        check_buffer(feedback, output);
    if (!output->offset)
        return;
    if (type_contains(output->type, HAS_SMALL_NUMBER | HAS_BOOL))
        val_warn(v, output->variable, STANDALONE("Offset-04692"),
                 "transform feedback captures only 32- and 64-bit components, not %s",
                 val_spell_type(v, output->type));
    else if (offset % alignment)
        val_warn(v, output->variable,
                 alignment == 8 ? STANDALONE("Offset-04687") : STANDALONE("Offset-04691"),
                 "the Offset of a captured %s must be a multiple of %u, but is %u",
                 val_spell_type(v, output->type), alignment, offset);
    vec_push(v->arena, &feedback->captures,
             (Capture){output->variable, literal(output->buffer), offset,
                       (uint64_t)offset + v->captured_sizes[output->type->id]});
}

/* A member inherits what it does not say itself, except an Offset. */
static Output member_of(const Validator *v, const Output *whole, const Inst *block, uint32_t member)
{
    const Decor *buffer = val_member_decoration(v, block, member, DecorationXfbBuffer);
    const Decor *stride = val_member_decoration(v, block, member, DecorationXfbStride);
    const Decor *stream = val_member_decoration(v, block, member, DecorationStream);

    return (Output){whole->variable,
                    val_operand(v, block, member),
                    val_member_decoration(v, block, member, DecorationOffset),
                    buffer ? buffer : whole->buffer,
                    stride ? stride : whole->stride,
                    stream ? stream : whole->stream};
}

/* Of the members that a block with a 64-bit one has captured. */
static void check_wide_block(Validator *v, const Capture *members, uint32_t count)
{
    const Inst *variable = members->variable;
    uint64_t end = 0;

    for (uint32_t i = 0; i < count; i++)
        end = MAX(end, members[i].end);
    if (members->start % 8)
        val_warn(v, variable, STANDALONE("Offset-04690"),
                 "%s captures a 64-bit type, so its first Offset must be a multiple of 8",
                 val_spell_id(v, variable));
    else if (end % 8)
        val_warn(v, variable, STANDALONE("Offset-04689"),
                 "%s captures a 64-bit type, so its size must be a multiple of 8",
                 val_spell_id(v, variable));
}

static void add_block(Feedback *feedback, const Output *whole, const Inst *block)
{
    Validator *v = feedback->v;
    uint32_t first = feedback->captures.count;
    const Decor *buffer = NULL;
    bool is_wide = false;

    for (uint32_t index = 0; index < block->count; index++) {
        const Output member = member_of(v, whole, block, index);
        if (buffer && member.buffer && literal(member.buffer) != literal(buffer))
            val_warn(v, whole->variable, STANDALONE("XfbBuffer-04697"),
                     "the members of %s must all be in one XfbBuffer",
                     val_spell_id(v, whole->variable));
        buffer = buffer ? buffer : member.buffer;
        is_wide |= member.offset && type_contains(member.type, HAS_64_BIT);
        add_output(feedback, &member);
    }
    if (is_wide)
        check_wide_block(v, feedback->captures.items + first, feedback->captures.count - first);
}

static int by_place(const void *one, const void *other)
{
    const Capture *a = one, *b = other;

    if (a->buffer != b->buffer)
        return a->buffer < b->buffer ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->variable->order > b->variable->order) - (a->variable->order < b->variable->order);
}

static void check_overlaps(Feedback *feedback)
{
    Validator *v = feedback->v;
    Capture *captures = feedback->captures.items;

    if (feedback->captures.count > 1)
        qsort(captures, feedback->captures.count, sizeof *captures, by_place);
    for (uint32_t i = 1; i < feedback->captures.count; i++)
        if (captures[i].buffer == captures[i - 1].buffer && captures[i].start < captures[i - 1].end)
            val_warn(v, captures[i].variable, STANDALONE("XfbBuffer-04696"),
                     "%s overlaps %s at byte %u of XfbBuffer %u",
                     val_spell_id(v, captures[i].variable),
                     val_spell_id(v, captures[i - 1].variable), (uint32_t)captures[i].start,
                     captures[i].buffer);
}

void val_warn_of_transform_feedback(Validator *v, const Interface *interface)
{
    Module *module = v->module;
    Feedback feedback = {v};

    if (!v->captured_sizes)
        measure_types(v);
    vec_for_each (variable, &interface->listed) {
        if (storage_of(variable) != StorageClassOutput)
            continue;
        const Output whole = {variable,
                              ir_variable_data_type(module, variable),
                              ir_decoration(module, variable, DecorationOffset),
                              ir_decoration(module, variable, DecorationXfbBuffer),
                              ir_decoration(module, variable, DecorationXfbStride),
                              ir_decoration(module, variable, DecorationStream)};
        const Inst *element = val_variable_element(v, variable);
        if (!whole.offset && element->opcode == OpTypeStruct)
            add_block(&feedback, &whole, element);
        else
            add_output(&feedback, &whole);
    }
    check_overlaps(&feedback);
}
