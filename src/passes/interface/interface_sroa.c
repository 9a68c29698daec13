/* Scalar replacement of interface variables: each scalar or vector of an array or a matrix becomes
 * an input or output of its own, at the same location.
 *
 *     layout(location = 2) out vec3 v[2]        layout(location = 2) out vec3 v0
 *     v[1].x = a                          =>    layout(location = 3) out vec3 v1
 *     b = v                                     v1.x = a;  b = {v0, v1}
 *
 * An array by vertex stays, around each part. A dynamic index works on a local copy. */
#include "base/text.h"
#include "ir/fold.h"
#include "passes/describe.h"
#include "passes/interface/io_variable.h"
#include "passes/passes.h"
#include "passes/split_variables.h"

enum { MOST_PARTS = 256, MOST_LEVELS = 8, MOST_NEW_ACCESSES = 1 << 18 };

typedef struct {
    Module *module;
    const IoVariable *io;
    uint32_t levels;                 /* of arrays and matrices */
    Inst *types[MOST_LEVELS + 1];    /* at each level: first the whole, last a part */
    uint32_t sizes[MOST_LEVELS + 1]; /* how many parts each of those holds */
    uint32_t vertices;               /* 0 unless it is arrayed */
    InstVec parts;
} Whole;

/* The parts that the constant indexes of a path select. */
typedef struct {
    Id vertex; /* 0 unless it is arrayed */
    uint32_t level, first;
    Words rest; /* the indexes that follow */
} Range;

static uint32_t length_at(const Whole *whole, uint32_t level)
{
    return whole->sizes[level] / whole->sizes[level + 1];
}

/* Returns whether its shape is one that can be split. */
static bool measure(Whole *whole)
{
    const Module *module = whole->module;
    Inst *type = whole->io->whole.type;

    for (; type->opcode == OpTypeArray || type->opcode == OpTypeMatrix;
         type = type_element(module, type, 0)) {
        if (whole->levels == MOST_LEVELS)
            return false;
        whole->types[whole->levels++] = type;
    }
    whole->types[whole->levels] = type;
    whole->sizes[whole->levels] = 1;
    for (uint32_t level = whole->levels; level-- > 0;) {
        uint64_t length = type_element_count(module, whole->types[level]);
        if (length == 0 || length > MOST_PARTS / whole->sizes[level + 1])
            return false;
        whole->sizes[level] = (uint32_t)length * whole->sizes[level + 1];
    }
    if (whole->io->is_arrayed)
        whole->vertices = (uint32_t)MIN(
            type_element_count(module, type_pointee(module, whole->io->variable->type)),
            MOST_NEW_ACCESSES);
    return !whole->io->is_arrayed || whole->vertices;
}

static Range range_of(const Whole *whole, Words path)
{
    uint32_t next = MIN(whole->io->is_arrayed, path.count);
    Range range = {next ? path.items[0] : 0};
    uint64_t index = 0;

    while (range.level < whole->levels && next < path.count &&
           ir_int_value(ir_def(whole->module, path.items[next]), &index) &&
           index < length_at(whole, range.level)) {
        range.first += (uint32_t)index * whole->sizes[++range.level];
        next++;
    }
    range.rest = next < path.count ? (Words){path.items + next, path.count - next} : NO_WORDS;
    return range;
}

static bool is_plain_access(const IoAccess *access)
{
    return io_access_is_store(access)
               ? !ir_word(access->user, STORE_MEMORY_ACCESS)
               : access->user->opcode == OpLoad && !ir_word(access->user, LOAD_MEMORY_ACCESS);
}

/* Why it cannot be split, or null. */
static const char *find_obstacle(Whole *whole, Stages stage, uint64_t *new_accesses)
{
    Module *module = whole->module;
    const IoVariable *io = whole->io;
    const Inst *initializer = ir_operand(module, io->variable, VARIABLE_INITIALIZER);
    bool is_storage_only = type_is_storage_only(module, io->whole.type);

    if (!measure(whole))
        return "it is too large, or its length is a specialization constant";
    if (initializer->id &&
        (io->is_arrayed || is_storage_only || !ir_is_fixed_constant(initializer)))
        return "its initializer cannot be split";
    vec_for_each (access, &io->accesses) {
        const Range range = range_of(whole, access.pointer.path);
        if (range.level == whole->levels)
            continue;
        if (is_storage_only || !is_plain_access(&access))
            return "several of its parts are used together, other than by a plain load or store";
        if (io_access_is_store(&access) && range.rest.count &&
            (stage & (STAGE_TESS_CONTROL | STAGES_MESH)))
            return "invocations share it, and a store has a dynamic index";
        *new_accesses += (uint64_t)whole->sizes[range.level] *
                         (io->is_arrayed && !range.vertex ? whole->vertices : 1);
    }
    return *new_accesses > MOST_NEW_ACCESSES ? "that would take too much code" : NULL;
}

/* Declaring the parts */

/* The index at one level on the way to a part. */
static uint32_t index_at(const Whole *whole, uint32_t level, uint32_t part)
{
    return part / whole->sizes[level + 1] % length_at(whole, level);
}

static void decorate_part(const Whole *whole, const Inst *part, uint32_t number)
{
    Module *module = whole->module;
    const Inst *variable = whole->io->variable, *type = whole->types[whole->levels];
    const Decor *offset = ir_decoration(module, variable, DecorationOffset);
    Varyings varyings = {module, &module->scratch};

    ir_decorate(
        module, part, NO_MEMBER, DecorationLocation,
        WORDS(whole->io->whole.location + number * varyings_location_count(&varyings, type)));
    if (offset)
        ir_decorate(module, part, NO_MEMBER, DecorationOffset,
                    WORDS(decor_word(offset, 0) +
                          number * type_lanes(module, type) * type_width(module, type) / 8));
    ir_copy_decorations(module, variable, part);
}

static Inst *declare_part(const Whole *whole, uint32_t number, const char *name)
{
    Module *module = whole->module;
    const Inst *variable = whole->io->variable, *data = whole->types[whole->levels];
    const Inst *initializer = ir_operand(module, variable, VARIABLE_INITIALIZER);
    StorageClass storage = type_storage_class(variable->type);
    Text suffix = text_create(&module->scratch);

    for (uint32_t level = 0; level < whole->levels; level++) {
        const Inst *inner = constant_part(module, initializer, index_at(whole, level, number));
        initializer = inner ? inner : &module->none; /* as for an undefined part */
        text_printf(&suffix, "[%u]", index_at(whole, level, number));
    }
    if (whole->io->is_arrayed)
        data = ir_intern(module, OpTypeArray, NULL,
                         WORDS(data->id, ir_const_uint(module, whole->vertices)->id));

    Inst *type = ir_type_pointer(module, storage, data);
    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    Inst *part = ir_emit(&cursor, OpVariable, type,
                         ir_is_fixed_constant(initializer) ? WORDS(storage, initializer->id)
                                                           : WORDS(storage));
    decorate_part(whole, part, number);
    name_part(module, part, name, suffix.chars);
    return part;
}

/* Rewriting the accesses */

/* The base itself if there is no index. */
static Inst *emit_chain(Cursor *cursor, Inst *base, Id vertex, Words indexes, const Inst *pointee)
{
    Module *module = cursor->module;
    WordVec operands = {0};

    vec_push(&module->scratch, &operands, base->id);
    if (vertex)
        vec_push(&module->scratch, &operands, vertex);
    vec_append(&module->scratch, &operands, &indexes);
    if (operands.count == 1)
        return base;
    return ir_emit(cursor, OpAccessChain,
                   ir_type_pointer(module, type_storage_class(base->type), pointee),
                   WORDS_OF(&operands));
}

static Inst *pointer_to_part(Cursor *cursor, const Whole *whole, const Range *range,
                             uint32_t offset)
{
    return emit_chain(cursor, whole->parts.items[range->first + offset], range->vertex, NO_WORDS,
                      whole->types[whole->levels]);
}

static Inst *load_range(Cursor *cursor, const Whole *whole, const Range *range)
{
    Module *module = whole->module;
    uint32_t count = whole->sizes[range->level];
    Id *values = ARENA_ARRAY(&module->scratch, Id, count);

    for (uint32_t i = 0; i < count; i++)
        values[i] = ir_emit(cursor, OpLoad, whole->types[whole->levels],
                            WORDS(pointer_to_part(cursor, whole, range, i)->id))
                        ->id;
    for (uint32_t level = whole->levels; level-- > range->level;) {
        uint32_t length = length_at(whole, level);
        count /= length;
        for (uint32_t i = 0; i < count; i++)
            values[i] = ir_emit(cursor, OpCompositeConstruct, whole->types[level],
                                (Words){values + (size_t)i * length, length})
                            ->id;
    }
    return ir_def(module, values[0]);
}

static void store_range(Cursor *cursor, const Whole *whole, const Range *range, const Inst *value)
{
    for (uint32_t i = 0; i < whole->sizes[range->level]; i++) {
        uint32_t operands[COMPOSITE_EXTRACT_INDEXES + MOST_LEVELS] = {value->id};
        uint32_t count = COMPOSITE_EXTRACT_INDEXES;
        for (uint32_t level = range->level; level < whole->levels; level++)
            operands[count++] = index_at(whole, level, i);
        const Inst *part = ir_emit(cursor, OpCompositeExtract, whole->types[whole->levels],
                                   (Words){operands, count});
        ir_emit(cursor, OpStore, NULL,
                WORDS(pointer_to_part(cursor, whole, range, i)->id, part->id));
    }
}

static void access_local_copy(Cursor *cursor, const Whole *whole, const IoAccess *access,
                              const Range *range)
{
    Module *module = whole->module;
    Inst *type = whole->types[range->level];
    Inst *copy = ir_add_local_variable(module, ir_function_of(access->user),
                                       ir_type_pointer(module, StorageClassFunction, type));

    ir_emit(cursor, OpStore, NULL, WORDS(copy->id, load_range(cursor, whole, range)->id));
    const Inst *pointer =
        emit_chain(cursor, copy, 0, range->rest, type_pointee(module, access->pointer.inst->type));
    ir_set_operand(module, access->user, access->operand, pointer->id);
    if (io_access_is_store(access)) {
        Cursor after = ir_after(module, access->user);
        store_range(&after, whole, range, ir_emit(&after, OpLoad, type, WORDS(copy->id)));
    }
}

static void split_store(Cursor *cursor, const Whole *whole, Inst *store, Range range)
{
    Module *module = whole->module;
    const Inst *value = ir_operand(module, store, STORE_OBJECT);

    if (range.vertex || !whole->vertices)
        store_range(cursor, whole, &range, value);
    else
        for (uint32_t vertex = 0; vertex < whole->vertices; vertex++) {
            range.vertex = ir_const_uint(module, vertex)->id;
            store_range(
                cursor, whole, &range,
                ir_emit(cursor, OpCompositeExtract, whole->types[0], WORDS(value->id, vertex)));
        }
    ir_erase(module, store);
}

static void split_load(Cursor *cursor, const Whole *whole, Inst *load, Range range)
{
    Module *module = whole->module;
    WordVec by_vertex = {0};

    if (range.vertex || !whole->vertices) {
        ir_replace(module, load, load_range(cursor, whole, &range));
        return;
    }
    for (uint32_t vertex = 0; vertex < whole->vertices; vertex++) {
        range.vertex = ir_const_uint(module, vertex)->id;
        const Inst *value = load_range(cursor, whole, &range);
        vec_push(&module->scratch, &by_vertex, value->id);
    }
    ir_rewrite(module, load, OpCompositeConstruct, WORDS_OF(&by_vertex));
}

static void split_access(const Whole *whole, const IoAccess *access)
{
    Module *module = whole->module;
    const Range range = range_of(whole, access->pointer.path);
    Cursor cursor = ir_before(module, access->user);

    if (range.level == whole->levels)
        ir_set_operand(module, access->user, access->operand,
                       emit_chain(&cursor, whole->parts.items[range.first], range.vertex,
                                  range.rest, type_pointee(module, access->pointer.inst->type))
                           ->id);
    else if (range.rest.count)
        access_local_copy(&cursor, whole, access, &range);
    else if (io_access_is_store(access))
        split_store(&cursor, whole, access->user, range);
    else
        split_load(&cursor, whole, access->user, range);
}

static void split(Whole *whole, SplitVariables *splits)
{
    Module *module = whole->module;
    const IoVariable *io = whole->io;
    const char *name = ir_name(module, io->variable, NO_MEMBER);

    for (uint32_t number = 0; number < whole->sizes[0]; number++) {
        Inst *part = declare_part(whole, number, name);
        vec_push(&module->scratch, &whole->parts, part);
    }
    vec_for_each (access, &io->accesses)
        split_access(whole, &access);
    for (uint32_t i = io->pointers.count; i-- > 1;)
        ir_erase(module, io->pointers.items[i].inst);
    split_variables_replace(splits, io->variable, whole->parts);
}

static bool is_candidate(Module *module, const Varying *varying)
{
    return varying->kind == VARYING_LOCATED && !type_is(varying->type, T_SCALAR | T_VECTOR) &&
           type_is(type_without_arrays(module, varying->type),
                   T_NUMBER | T_SCALAR | T_VECTOR | T_MATRIX) &&
           !ir_decoration(module, varying->variable, DecorationPerViewNV);
}

void pass_interface_sroa(Module *module, const PassOptions *options)
{
    const EntryPoints *entries = ir_entry_points(module);
    SplitVariables splits = {module, options};
    Bitset seen = bitset_create(&module->scratch, module->id_limit);
    uint64_t new_accesses = 0;

    ir_number_instructions(module);
    vec_for_each (entry, entries) {
        InstVec variables = editable_variables(module, entry, StorageClassInput);
        const InstVec outputs = editable_variables(module, entry, StorageClassOutput);
        vec_append(&module->scratch, &variables, &outputs);
        vec_for_each (variable, &variables) {
            if (!bitset_add(&seen, variable->id))
                continue;
            const IoVariable io = io_variable(module, entry->stage, variable);
            Whole whole = {module, &io};
            if (!is_candidate(module, &io.whole))
                continue;
            const char *obstacle = find_obstacle(&whole, entry->stage, &new_accesses);
            if (obstacle)
                diagnose(module->context, SEVERITY_WARNING, "%s is not split, because %s",
                         describe_id(module, variable), obstacle);
            else
                split(&whole, &splits);
        }
    }
    split_variables_finish(&splits);
}
