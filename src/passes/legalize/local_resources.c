/* A local variable that is only ever given one resource holds either that or nothing that may be
 * used. So each load of it can name the resource.
 *
 *     Texture2D t;
 *     if (c) t = maps[2];
 *     if (c) t.Load(p);          =>     if (c) maps[2].Load(p);
 *
 * What a variable may hold spreads through copies between variables, as constants do in SCCP. */
#include "passes/legalize/retype.h"
#include "passes/passes.h"
#include "passes/variables/accesses.h"

typedef struct Holder {
    Inst *resource; /* null while none is known, and `none` if there may be several */
    InstVec loads;
    VEC(struct Holder *) copies; /* those that it is stored to */
} Holder;

typedef struct {
    Module *module;
    Map holders; /* by the id of the variable */
    VEC(Holder *) pending;
} Resolver;

/* A resource is a pointer to a buffer, or the load of a handle. */
static Inst *pointer_in(const Module *module, Inst *resource)
{
    return ir_loads_handle(module, resource) ? ir_operand(module, resource, LOAD_POINTER)
                                             : resource;
}

/* Whether it means the same wherever it is written. */
static bool is_fixed_resource(const Module *module, Inst *value)
{
    const Inst *pointer = pointer_in(module, value);

    if (ir_is_plain_chain(pointer)) {
        ir_for_each_id_operand (index, pointer)
            if (ir_operand(module, pointer, index)->block)
                return false;
        pointer = ir_operand(module, pointer, ACCESS_CHAIN_BASE);
    }
    return pointer->opcode == OpVariable && !pointer->block;
}

static bool is_same_resource(const Module *module, Inst *one, Inst *other)
{
    const Inst *a = pointer_in(module, one), *b = pointer_in(module, other);

    return a == b ||
           (ir_is_plain_chain(a) && ir_is_plain_chain(b) && words_equal(ir_words(a), ir_words(b)));
}

static void may_hold(Resolver *resolver, Holder *holder, Inst *resource)
{
    Module *module = resolver->module;

    if (holder->resource &&
        (ir_is_none(holder->resource) || is_same_resource(module, holder->resource, resource)))
        return;
    holder->resource = holder->resource ? &module->none : resource;
    vec_push(&module->scratch, &resolver->pending, holder);
}

static void follow_store(Resolver *resolver, const Inst *store)
{
    Module *module = resolver->module;
    Holder *target = map_get(&resolver->holders, store->words[STORE_POINTER]).pointer;
    Inst *value = without_copies(module, ir_operand(module, store, STORE_OBJECT));
    Holder *source = value->opcode == OpLoad
                         ? map_get(&resolver->holders, value->words[LOAD_POINTER]).pointer
                         : NULL;

    if (source)
        vec_push(&module->scratch, &source->copies, target);
    else if (value->opcode != OpUndef)
        may_hold(resolver, target, is_fixed_resource(module, value) ? value : &module->none);
}

static void name_resource(Module *module, Inst *load, Inst *resource)
{
    Cursor cursor = ir_before(module, load);
    Inst *pointer = pointer_in(module, resource);
    Inst *copy = pointer->block ? ir_clone(&cursor, pointer, NULL) : pointer;

    if (pointer != resource)
        copy = ir_emit(&cursor, OpLoad, resource->type, WORDS(copy->id));
    ir_replace(module, load, copy);
}

static void resolve_in(Module *module, const Function *function)
{
    Resolver resolver = {module};
    Accesses accesses = {0};
    InstVec variables = {0}, stores = {0};

    find_local_variables(module, function, &variables);
    vec_for_each (variable, &variables) {
        if (!type_contains(type_pointee(module, variable->type), HAS_OPAQUE | HAS_LOGICAL_POINTER))
            continue;
        find_accesses(module, variable, &accesses);
        if (accesses.others.count || accesses.pointers.count > 1 ||
            variable->count > VARIABLE_INITIALIZER)
            continue;
        Holder *holder = ARENA_NEW(&module->scratch, Holder);
        vec_append(&module->scratch, &holder->loads, &accesses.loads);
        vec_append(&module->scratch, &stores, &accesses.stores);
        map_at(&module->scratch, &resolver.holders, variable->id)->pointer = holder;
    }
    vec_for_each (store, &stores)
        follow_store(&resolver, store);
    vec_for_each (holder, &resolver.pending)
        vec_for_each (copy, &holder->copies)
            may_hold(&resolver, copy, holder->resource);
    vec_for_each (variable, &variables) {
        const Holder *holder = map_get(&resolver.holders, variable->id).pointer;
        if (holder && holder->resource && !ir_is_none(holder->resource))
            vec_for_each (load, &holder->loads)
                name_resource(module, load, holder->resource);
    }
}

void pass_fix_local_resources(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_function (function, module)
        resolve_in(module, function);
}
