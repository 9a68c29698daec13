/* Extracts, inserts and constructs of any composite. vectors.c knows more about vectors.
 *
 *     extract(insert(x, s, 1), 1)                 =>    x
 *     insert(b, insert(a, undef, 0), 1)           =>    construct(a, b)
 *     construct(extract(s, 0), extract(s, 1))     =>    s */
#include "passes/values/simplify/simplifier.h"

/* These bound the work for one instruction, on chains and composites of any size. */
enum { MOST_STEPS = 64, MOST_DEPTH = 16, MOST_PARTS = 64 };

/* Merging an extract into its users gives each an index more, and saves the extract. */
enum { EXTRACT_WORDS_WITHOUT_INDEXES = 4 };

/* A part of a value. The path is a stack, whose top is the outermost index. */
typedef struct {
    Inst *value;
    uint32_t path[MOST_DEPTH];
    uint32_t depth;
} Part;

static bool push_path(Part *part, Words path)
{
    if (path.count > MOST_DEPTH - part->depth)
        return false;
    for (uint32_t i = path.count; i-- > 0;)
        part->path[part->depth++] = path.items[i];
    return true;
}

static bool step_through_insert(const Module *module, Part *part)
{
    Words path = ir_words_from(part->value, COMPOSITE_INSERT_INDEXES);

    for (uint32_t i = 0; i < path.count; i++) {
        if (i == part->depth)
            return false; /* some of the part is inserted and some is not */
        if (path.items[i] != part->path[part->depth - 1 - i]) {
            part->value = ir_operand(module, part->value, COMPOSITE_INSERT_COMPOSITE);
            return true;
        }
    }
    part->depth -= path.count;
    part->value = ir_operand(module, part->value, COMPOSITE_INSERT_OBJECT);
    return true;
}

/* Finds the same part in an operand of its value. */
static bool step_back(Module *module, Part *part)
{
    const Inst *value = part->value;
    uint32_t *index = &part->path[part->depth - 1];
    Inst *source = NULL;

    if (value->opcode == OpCompositeInsert)
        return step_through_insert(module, part);
    if (type_is(value->type, T_VECTOR) && value->opcode != OpCompositeExtract) {
        Lane lane = lane_source(module, (Lane){part->value, *index});
        if (!lane.value)
            return false;
        *index = lane.index;
        part->depth -= lane.index == NO_LANE;
        part->value = lane.value;
        return true;
    }
    if (value->opcode == OpCompositeExtract) {
        if (!push_path(part, extract_path(value)))
            return false;
        part->value = extract_source(module, value);
        return true;
    }
    if (value->opcode == OpTranspose && part->depth == 2) {
        uint32_t row = part->path[0];
        part->path[0] = *index;
        *index = row;
        part->value = ir_operand(module, value, TRANSPOSE_MATRIX);
        return true;
    }
    if (value->opcode == OpCompositeConstruct && *index < value->count)
        source = ir_operand(module, value, *index);
    else if (!value->block)
        source = constant_part(module, value, *index);
    if (!source)
        return false;
    part->depth--;
    part->value = source;
    return true;
}

static bool rewrite_extract(Simplifier *simplifier, Inst *extract, const Part *part)
{
    uint32_t words[COMPOSITE_EXTRACT_INDEXES + MOST_DEPTH] = {part->value->id};

    for (uint32_t i = 0; i < part->depth; i++)
        words[COMPOSITE_EXTRACT_INDEXES + i] = part->path[part->depth - 1 - i];
    return simplifier_rewrite(simplifier, extract, OpCompositeExtract,
                              (Words){words, COMPOSITE_EXTRACT_INDEXES + part->depth});
}

/* It waits for the end of the sweep, since a construct may yet want the source as it is. */
static bool absorbs_source(Simplifier *simplifier, Inst *extract, const Inst *source)
{
    if (source->opcode != OpCompositeExtract || !extract_path(source).count ||
        !is_used_only_by(simplifier, source, OpCompositeExtract,
                         1 + EXTRACT_WORDS_WITHOUT_INDEXES / extract_path(source).count))
        return false;
    if (!simplifier->is_settling)
        simplifier_look_again(simplifier, extract);
    return simplifier->is_settling;
}

bool simplify_extract(Simplifier *simplifier, Inst *extract)
{
    Module *module = simplifier->module;
    Inst *source = extract_source(module, extract);
    Part part = {.value = source};

    if (!extract_path(extract).count || !push_path(&part, extract_path(extract)))
        return false;
    if (source->opcode == OpCopyLogical && type_is(extract->type, T_BOOL | T_NUMBER))
        return simplifier_set_operand(simplifier, extract, COMPOSITE_EXTRACT_COMPOSITE,
                                      ir_operand(module, source, COPY_LOGICAL_OPERAND));

    /* The furthest place that takes no more indexes. */
    Part best = part;
    uint32_t allowed = absorbs_source(simplifier, extract, source)
                           ? part.depth + extract_path(source).count
                           : part.depth;
    for (uint32_t steps = 0; part.depth > 0 && part.value->opcode != OpUndef; steps++) {
        if (steps == MOST_STEPS || type_contains(part.value->type, HAS_COOPERATIVE))
            return false;
        if (!step_back(module, &part))
            break;
        if (part.depth <= allowed) {
            best = part;
            allowed = part.depth;
        }
    }
    if (part.depth == 0)
        return simplifier_replace(simplifier, extract, part.value);
    if (part.value->opcode == OpUndef)
        return !type_contains(extract->type, HAS_OPAQUE | HAS_POINTER) &&
               simplifier_replace(simplifier, extract, ir_undef(module, extract->type));
    return best.value != source && rewrite_extract(simplifier, extract, &best);
}

/* Whether the next insert of a chain is all that needs it. The last one answers for them all. */
static bool is_inside_chain(const Simplifier *simplifier, const Inst *insert)
{
    const Use *use = ir_only_strong_use(simplifier->module, insert);

    return use && !simplifier->keeps_invariance && use->user->opcode == OpCompositeInsert &&
           ir_use_index(use) == COMPOSITE_INSERT_COMPOSITE && use->user->block == insert->block;
}

/* A chain of inserts that sets every part, or that starts from a construct, is a construct. */
static bool chain_to_construct(Simplifier *simplifier, Inst *insert)
{
    Module *module = simplifier->module;
    uint64_t count = type_element_count(module, insert->type);
    Id parts[MOST_PARTS] = {0};
    uint32_t saved = 0, steps = 0;
    bool is_owned = true; /* what has been passed goes if the last insert does */
    const Inst *at = insert;

    if (count == 0 || count > MOST_PARTS)
        return false;
    for (; at->opcode == OpCompositeInsert && at->count == COMPOSITE_INSERT_INDEXES + 1 &&
           steps++ < MOST_STEPS;
         at = ir_operand(module, at, COMPOSITE_INSERT_COMPOSITE)) {
        uint32_t index = at->words[COMPOSITE_INSERT_INDEXES];
        if (index < count && !parts[index])
            parts[index] = at->words[COMPOSITE_INSERT_OBJECT];
        is_owned = is_owned && (at == insert || has_one_user(simplifier, at));
        saved += is_owned ? ir_word_count(at) : 0;
    }
    bool has_parts = at->opcode == OpCompositeConstruct || at->opcode == OpConstantComposite;
    if (at->opcode == OpCompositeConstruct && is_owned && has_one_user(simplifier, at))
        saved += ir_word_count(at);
    if (saved < CONSTRUCT_WORDS_WITHOUT_PARTS + count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!parts[i] && has_parts)
            parts[i] = ir_word(at, i);
        if (!parts[i])
            return false;
    }
    return simplifier_rewrite(simplifier, insert, OpCompositeConstruct,
                              (Words){parts, (uint32_t)count});
}

bool simplify_insert(Simplifier *simplifier, Inst *insert)
{
    Module *module = simplifier->module;
    const Inst *object = ir_operand(module, insert, COMPOSITE_INSERT_OBJECT);
    Inst *composite = ir_operand(module, insert, COMPOSITE_INSERT_COMPOSITE);
    Words path = ir_words_from(insert, COMPOSITE_INSERT_INDEXES);

    if (object->opcode == OpUndef ||
        (object->opcode == OpCompositeExtract && extract_source(module, object) == composite &&
         words_equal(path, extract_path(object))))
        return simplifier_replace(simplifier, insert, composite);
    if (composite->opcode == OpCompositeInsert &&
        words_equal(path, ir_words_from(composite, COMPOSITE_INSERT_INDEXES)))
        return simplifier_set_operand(simplifier, insert, COMPOSITE_INSERT_COMPOSITE,
                                      ir_operand(module, composite, COMPOSITE_INSERT_COMPOSITE));
    if (is_inside_chain(simplifier, insert))
        return false;
    return type_is(insert->type, T_VECTOR) ? simplify_vector(simplifier, insert)
                                           : chain_to_construct(simplifier, insert);
}

bool extracts_sibling(const Inst *inst, const Inst *first, uint32_t index)
{
    return inst->opcode == OpCompositeExtract && inst->count == first->count &&
           extract_path(inst).count && inst->words[inst->count - 1] == index &&
           words_equal(extract_parent_operands(inst), extract_parent_operands(first));
}

Inst *extract_parent_type(const Module *module, const Inst *extract)
{
    Inst *type = extract_source(module, extract)->type;

    for (uint32_t i = COMPOSITE_EXTRACT_INDEXES; i + 1 < extract->count; i++)
        type = type_element(module, type, extract->words[i]);
    return type;
}

/* Taking something apart and putting it together again gives that thing. */
static bool reassemble(Simplifier *simplifier, Inst *construct)
{
    Module *module = simplifier->module;
    const Inst *first = ir_operand(module, construct, COMPOSITE_CONSTRUCT_CONSTITUENTS);

    for (uint32_t i = 0; i < MAX(construct->count, 1U); i++)
        if (!extracts_sibling(ir_operand(module, construct, i), first, i))
            return false;
    Inst *source = extract_source(module, first);
    const Inst *type = extract_parent_type(module, first);
    if (type == construct->type && extract_path(first).count == 1)
        return simplifier_replace(simplifier, construct, source);
    if (type == construct->type)
        return simplifier_rewrite(simplifier, construct, OpCompositeExtract,
                                  extract_parent_operands(first));

    /* The same members under other decorations. */
    return extract_path(first).count == 1 && module->version >= SPIRV_VERSION(1, 4) &&
           type->opcode == construct->type->opcode &&
           (type->opcode == OpTypeStruct || type->opcode == OpTypeArray) &&
           words_equal(ir_words(type), ir_words(construct->type)) &&
           !type_contains(type, HAS_SMALL_NUMBER) &&
           simplifier_rewrite(simplifier, construct, OpCopyLogical, WORDS(source->id));
}

bool simplify_construct(Simplifier *simplifier, Inst *construct)
{
    return reassemble(simplifier, construct) ||
           (construct->type->opcode == OpTypeMatrix && simplify_matrix(simplifier, construct)) ||
           (type_is(construct->type, T_VECTOR) && simplify_vector(simplifier, construct));
}
