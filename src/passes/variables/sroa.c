/* Scalar replacement of aggregates: a local struct or array becomes a variable for each element
 * that is used.
 *
 *     S s; s.a = x; s.list[i] = y    =>    s_a = x; s_list[i] = y
 *
 * Promotion can take an aggregate whole, so this splits only where that gains something: where
 * parts are written on their own, or where one part would keep the rest in memory. A load or store
 * of the whole costs an instruction for each element, so there is a budget for those. */
#include "ir/debug_info.h"
#include "passes/passes.h"
#include "passes/variables/accesses.h"

/* Whole accesses may expand to a few elements for each access to a part, and borrow some more from
 * a common fund. */
enum { ELEMENTS_PER_PART_ACCESS = 4, MOST_BORROWED = 64, FUND = 4 << 10 };

/* Handles are split at almost any cost, which nested arrays multiply. So they have a fund too. */
enum { HANDLE_FUND = 16 << 10, HANDLE_FUND_PER_ID = 16 };

typedef struct {
    Module *module;
    uint64_t most_elements;
    uint64_t fund, handle_fund;
    Accesses accesses;
    InstVec pending;
    Inst *variable;
    Inst *type;
    Map parts;       /* variables, by the whole's id and the element's index */
    WordVec indexes; /* of the current variable's parts */
    WordVec words;
} Splitter;

static bool selects_element(const Splitter *splitter, const Inst *chain)
{
    uint64_t index = 0;

    return chain->opcode != OpCopyObject &&
           ir_int_value(ir_operand(splitter->module, chain, ACCESS_CHAIN_INDEXES), &index) &&
           index < type_element_count(splitter->module, splitter->type);
}

static bool is_direct(const Splitter *splitter, const Inst *user)
{
    return ir_word(user, ACCESSED_POINTER) == splitter->variable->id;
}

static uint32_t count_direct(const Splitter *splitter, const InstVec *users)
{
    uint32_t count = 0;

    vec_for_each (user, users)
        count += is_direct(splitter, user);
    return count;
}

static bool has_only_splittable_uses(const Splitter *splitter)
{
    const Inst *initializer =
        ir_operand(splitter->module, splitter->variable, VARIABLE_INITIALIZER);

    if (ir_pointer_is_volatile(splitter->module, splitter->variable))
        return false;
    if (!ir_is_none(initializer) && initializer->opcode != OpConstantNull &&
        initializer->opcode != OpConstantComposite &&
        initializer->opcode != OpSpecConstantComposite)
        return false;
    vec_for_each (other, &splitter->accesses.others)
        ir_for_each_id_operand (index, other)
            if (other->words[index] == splitter->variable->id)
                return false;
    vec_for_each (chain, &splitter->accesses.pointers)
        if (chain != splitter->variable && is_direct(splitter, chain) &&
            !selects_element(splitter, chain))
            return false;

    /* With real addresses, a pointer to one element may be used to reach its neighbours. */
    return !splitter->accesses.others.count ||
           !ir_has_capability(splitter->module, CapabilityAddresses);
}

static bool has_dynamic_index(const Splitter *splitter)
{
    vec_for_each (chain, &splitter->accesses.pointers)
        for (uint32_t i = ACCESS_CHAIN_INDEXES; chain != splitter->variable && i < chain->count;
             i++)
            if (!ir_is_fixed_constant(ir_operand(splitter->module, chain, i)))
                return true;
    return false;
}

static bool borrow(uint64_t *fund, uint64_t elements)
{
    if (elements > *fund)
        return false;
    *fund -= elements;
    return true;
}

static bool is_worth_splitting(Splitter *splitter)
{
    const Accesses *accesses = &splitter->accesses;
    uint64_t elements = type_element_count(splitter->module, splitter->type);
    uint32_t whole_loads = count_direct(splitter, &accesses->loads);
    uint32_t whole_stores = count_direct(splitter, &accesses->stores);
    uint64_t parts = whole_loads ? elements : MIN(elements, accesses->pointers.count);
    uint64_t cost = parts * (whole_loads + whole_stores);
    uint64_t earned = (uint64_t)ELEMENTS_PER_PART_ACCESS * accesses->pointers.count;

    if (elements == 0 || elements > splitter->most_elements ||
        (whole_loads && elements > UINT16_MAX / 2))
        return false;

    /* Variable pointers may be kept in an aggregate, but not put in or taken out of its value. */
    if (whole_loads + whole_stores && type_contains(splitter->type, HAS_LOGICAL_POINTER) &&
        ir_has_capability(splitter->module, CapabilityVariablePointersStorageBuffer))
        return false;
    if (type_contains(splitter->type, HAS_OPAQUE | HAS_LOGICAL_POINTER))
        return borrow(&splitter->handle_fund, cost);
    bool gains = whole_stores < accesses->stores.count || accesses->others.count ||
                 has_dynamic_index(splitter);
    return gains && cost <= earned + MOST_BORROWED &&
           borrow(&splitter->fund, cost - MIN(cost, earned));
}

static void declare_part(Splitter *splitter, const Inst *part, uint32_t index)
{
    Module *module = splitter->module;

    /* Only the shader set can say that a variable holds a part of another. */
    vec_for_each (declare, &splitter->accesses.declares) {
        if (declare->ext_set != ExtSetShaderDebugInfo)
            continue;
        Cursor cursor = ir_before(module, declare);
        splitter->words.count = 0;
        for (uint32_t i = 0; i < declare->count; i++)
            vec_push(&module->scratch, &splitter->words,
                     i == DEBUG_RECORD_VALUE ? part->id : declare->words[i]);
        vec_push(&module->scratch, &splitter->words, ir_const_uint(module, index)->id);
        ir_emit(&cursor, declare->opcode, declare->type, WORDS_OF(&splitter->words));
    }
}

static void decorate_part(const Splitter *splitter, const Inst *part, uint32_t index)
{
    Module *module = splitter->module;

    if (ir_decoration(module, splitter->variable, DecorationRelaxedPrecision) ||
        ir_member_decoration(module, splitter->type, index, DecorationRelaxedPrecision))
        ir_decorate(module, part, NO_MEMBER, DecorationRelaxedPrecision, NO_WORDS);

    if (ir_holds_buffer_addresses(module, part)) {
        bool is_restricted = ir_decoration(module, splitter->variable, DecorationRestrictPointer);
        ir_decorate(module, part, NO_MEMBER,
                    is_restricted ? DecorationRestrictPointer : DecorationAliasedPointer, NO_WORDS);
    }
}

/* 0 if it starts out undefined. */
static Id part_initializer(const Splitter *splitter, Inst *type, uint32_t index)
{
    Module *module = splitter->module;
    const Inst *whole = ir_operand(module, splitter->variable, VARIABLE_INITIALIZER);
    const Inst *part = whole->opcode == OpConstantNull ? ir_const_null(module, type)
                                                       : ir_operand(module, whole, index);

    return part->opcode == OpUndef ? 0 : part->id;
}

static Inst *create_part(Splitter *splitter, uint32_t index)
{
    Module *module = splitter->module;
    Inst *type = type_element(module, splitter->type, index);
    const uint32_t operands[] = {StorageClassFunction, part_initializer(splitter, type, index)};
    Cursor cursor = ir_before(module, splitter->variable);
    Inst *part = ir_emit(&cursor, OpVariable, ir_type_pointer(module, StorageClassFunction, type),
                         (Words){operands, operands[VARIABLE_INITIALIZER] ? 2 : 1});

    decorate_part(splitter, part, index);
    declare_part(splitter, part, index);
    vec_push(&module->scratch, &splitter->indexes, index);
    vec_push(&module->scratch, &splitter->pending, part);
    return part;
}

static Inst *part_at(Splitter *splitter, uint32_t index)
{
    MapValue *part = map_at(&splitter->module->scratch, &splitter->parts,
                            map_pair_key(splitter->variable->id, index));

    if (!part->pointer)
        part->pointer = create_part(splitter, index);
    return part->pointer;
}

static void split_chain(Splitter *splitter, Inst *chain)
{
    Module *module = splitter->module;
    uint64_t index = 0;

    ir_int_value(ir_operand(module, chain, ACCESS_CHAIN_INDEXES), &index);
    Inst *part = part_at(splitter, (uint32_t)index);
    if (chain->count == ACCESS_CHAIN_INDEXES + 1) {
        ir_replace(module, chain, part);
        return;
    }
    /* The part takes the place of the first index, and becomes the base. */
    ir_set_operand(module, chain, ACCESS_CHAIN_INDEXES, part->id);
    ir_rewrite(module, chain, chain->opcode, ir_words_from(chain, ACCESS_CHAIN_INDEXES));
}

static void split_load(Splitter *splitter, Inst *load)
{
    Module *module = splitter->module;
    uint32_t count = (uint32_t)type_element_count(module, splitter->type);
    uint32_t *elements = ARENA_ARRAY(&module->scratch, uint32_t, count);
    Cursor cursor = ir_before(module, load);

    for (uint32_t index = 0; index < count; index++)
        elements[index] = ir_emit(&cursor, OpLoad, type_element(module, splitter->type, index),
                                  WORDS(part_at(splitter, index)->id))
                              ->id;
    ir_rewrite(module, load, OpCompositeConstruct, (Words){elements, count});
}

/* Elements that have no part by now are never read. */
static void split_store(Splitter *splitter, Inst *store)
{
    Module *module = splitter->module;
    Cursor cursor = ir_before(module, store);

    vec_for_each (index, &splitter->indexes) {
        Id part = part_at(splitter, index)->id;
        const Inst *element =
            ir_emit(&cursor, OpCompositeExtract, type_element(module, splitter->type, index),
                    WORDS(store->words[STORE_OBJECT], index));
        ir_emit(&cursor, OpStore, NULL, WORDS(part, element->id));
    }
    ir_erase(module, store);
}

static void split(Splitter *splitter)
{
    const Accesses *accesses = &splitter->accesses;

    splitter->indexes.count = 0;
    vec_for_each (load, &accesses->loads)
        if (is_direct(splitter, load))
            split_load(splitter, load);
    vec_for_each (chain, &accesses->pointers)
        if (chain != splitter->variable && is_direct(splitter, chain))
            split_chain(splitter, chain);
    vec_for_each (store, &accesses->stores)
        if (is_direct(splitter, store))
            split_store(splitter, store);
    ir_erase(splitter->module, splitter->variable);
}

static void split_aggregates(Splitter *splitter, const Function *function)
{
    Module *module = splitter->module;

    find_local_variables(module, function, &splitter->pending);
    while (splitter->pending.count) {
        splitter->variable = vec_pop(&splitter->pending);
        splitter->type = type_pointee(module, splitter->variable->type);
        if (splitter->type->opcode != OpTypeStruct && splitter->type->opcode != OpTypeArray)
            continue;
        find_accesses(module, splitter->variable, &splitter->accesses);
        if (has_only_splittable_uses(splitter) && is_worth_splitting(splitter))
            split(splitter);
    }
}

void pass_sroa(Module *module, const PassOptions *options)
{
    uint64_t limit = count_argument(options);

    Splitter splitter = {module, limit ? limit : UINT32_MAX, FUND,
                         HANDLE_FUND + (uint64_t)HANDLE_FUND_PER_ID * module->id_limit};
    ir_for_each_function (function, module) {
        lower_local_copies(module, function);
        split_aggregates(&splitter, function);
    }
}
