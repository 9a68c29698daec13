/* Removes the copy that a compiler makes of an array in order to index it.
 *
 *     copy = load ubo.table; x = load copy[i]    =>    x = load ubo.table[i]
 *
 * The copy is a local variable that is written once, whole. If it copies memory that nothing can
 * write, its loads go to that memory instead. If it copies a constant, the constant becomes its
 * initializer, and one such variable serves for all of a function's copies. */
#include "passes/passes.h"
#include "passes/variables/accesses.h"

typedef struct {
    Module *module;
    Accesses accesses;
    WordVec path, words;
    Map tables; /* the variables that hold a constant, by function index and the constant's id */
} Copies;

/* Whether it never changes, and may be indexed as freely as the copy. Push constants and arrays of
 * buffers may not: they need an index that all invocations agree on. */
static bool can_stand_in(Module *module, const Inst *origin)
{
    const Inst *variable = ir_pointer_root(module, ir_operand(module, origin, LOAD_POINTER));
    StorageClass storage = type_storage_class(variable->type);

    if (variable->opcode != OpVariable || ir_decoration(module, variable, DecorationBuiltIn) ||
        !ir_is_read_only(module, variable) || (ir_effects(module, origin) & EFFECT_VOLATILE))
        return false;
    if (storage == StorageClassUniform)
        return !type_is_array(origin->type) ||
               type_without_arrays(module, origin->type) != ir_variable_block(module, variable);
    return storage == StorageClassUniformConstant || storage == StorageClassInput;
}

/* The composite of which this one is an element-by-element copy, or null. */
static Inst *rebuilt_from(const Module *module, const Inst *construct)
{
    const Inst *first = ir_operand(module, construct, COMPOSITE_CONSTRUCT_CONSTITUENTS);
    Inst *source = ir_operand(module, first, COMPOSITE_EXTRACT_COMPOSITE);

    for (uint32_t i = 0; i < construct->count; i++) {
        const Inst *element = ir_operand(module, construct, i);
        if (element->opcode != OpCompositeExtract ||
            !words_equal(ir_words(element), WORDS(source->id, i)))
            return NULL;
    }
    return construct->count && source->type->opcode == construct->type->opcode ? source : NULL;
}

/* The load that a value is a part of, with the literal indexes of that part, innermost first. */
static const Inst *find_origin(Module *module, const Inst *value, WordVec *reversed_indexes)
{
    while (value && value->opcode != OpLoad) {
        if (value->opcode == OpCompositeExtract)
            for (uint32_t i = value->count; i-- > COMPOSITE_EXTRACT_INDEXES;)
                vec_push(&module->scratch, reversed_indexes, value->words[i]);
        if (value->opcode == OpCompositeExtract || value->opcode == OpCopyLogical)
            value = ir_operand(module, value, COMPOSITE_EXTRACT_COMPOSITE);
        else
            value = value->opcode == OpCompositeConstruct ? rebuilt_from(module, value) : NULL;
    }
    return value;
}

/* What the load would give if it read from `source`, which may be laid out differently. */
static const Inst *type_in_source(Copies *copies, const Inst *source, const Inst *load)
{
    Module *module = copies->module;

    find_access_path(module, ir_operand(module, load, LOAD_POINTER), &copies->path);
    return type_selected_by(module, source, WORDS_OF(&copies->path));
}

static void redirect_load(Copies *copies, Inst *load, const Inst *base,
                          const WordVec *reversed_indexes)
{
    Module *module = copies->module;
    WordVec *words = &copies->words;
    Cursor cursor = ir_before(module, load);

    words->count = 0;
    vec_push(&module->scratch, words, base->id);
    for (uint32_t i = reversed_indexes->count; i-- > 0;)
        vec_push(&module->scratch, words, ir_const_uint(module, reversed_indexes->items[i])->id);
    find_access_path(module, ir_operand(module, load, LOAD_POINTER), &copies->path);
    vec_append(&module->scratch, words, &copies->path);

    Inst *type = ir_type_pointer(module, type_storage_class(base->type), load->type);
    const Inst *chain = ir_emit(&cursor, OpAccessChain, type, WORDS_OF(words));
    ir_copy_non_uniform(module, base, chain);
    ir_copy_non_uniform(module, load, chain);
    ir_rewrite(module, load, OpLoad, WORDS(chain->id));
}

static void read_from_origin(Copies *copies, Inst *store)
{
    Module *module = copies->module;
    Accesses *accesses = &copies->accesses;
    WordVec reversed_indexes = {0};
    const Inst *origin =
        find_origin(module, ir_operand(module, store, STORE_OBJECT), &reversed_indexes);

    if (!origin || !can_stand_in(module, origin))
        return;
    const Inst *type = origin->type;
    for (uint32_t i = reversed_indexes.count; i-- > 0;)
        type = type_element(module, type, reversed_indexes.items[i]);

    const Cfg *cfg = ir_cfg(module, store->block->function);
    vec_for_each (load, &accesses->loads)
        if (!runs_before(cfg, store, load) || type_in_source(copies, type, load) != load->type)
            return;
    vec_for_each (load, &accesses->loads)
        redirect_load(copies, load, ir_operand(module, origin, LOAD_POINTER), &reversed_indexes);
    ir_erase(module, store);
    ir_erase_all(module, &accesses->pointers);
}

/* A load that comes before the store may give anything, so the constant will do for it too. */
static void initialize_with(Copies *copies, Inst *variable, Inst *store)
{
    Module *module = copies->module;
    Id constant = store->words[STORE_OBJECT];
    MapValue *table = map_at(&module->scratch, &copies->tables,
                             map_pair_key(variable->block->function->index, constant));
    Inst *same = table->pointer;

    ir_erase(module, store);
    if (same && same->type == variable->type && ir_same_decorations(module, same, variable)) {
        ir_replace(module, variable, same);
        return;
    }
    ir_rewrite(module, variable, OpVariable, WORDS(StorageClassFunction, constant));
    table->pointer = variable;
}

static void propagate(Copies *copies, Inst *variable)
{
    Module *module = copies->module;
    const Accesses *accesses = &copies->accesses;

    find_accesses(module, variable, &copies->accesses);
    if (accesses->others.count || accesses->stores.count != 1 ||
        variable->count > VARIABLE_INITIALIZER)
        return;
    Inst *store = accesses->stores.items[0];
    if (store->words[STORE_POINTER] != variable->id)
        return;
    if (opcode_is(ir_operand(module, store, STORE_OBJECT)->opcode, FAMILY_CONSTANT))
        initialize_with(copies, variable, store);
    else
        read_from_origin(copies, store);
}

void pass_propagate_array_copies(Module *module, const PassOptions *options)
{
    Copies copies = {.module = module};
    InstVec variables = {0};

    (void)options;
    ir_for_each_function (function, module)
        find_local_variables(module, function, &variables);
    if (variables.count)
        ir_number_instructions(module);
    vec_for_each (variable, &variables)
        if (!type_is(type_pointee(module, variable->type), T_SCALAR | T_VECTOR))
            propagate(&copies, variable);
}
