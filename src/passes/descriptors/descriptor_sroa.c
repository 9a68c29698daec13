/* Scalar replacement of descriptors: gives the elements of an array or struct of resources a
 * variable and a binding each.
 *
 *     layout(binding = 4) uniform sampler2D maps[3]        layout(binding = 6) uniform sampler2D m2
 *     c = sample(maps[2], uv)                        =>    c = sample(m2, uv)
 *
 * Bindings count up from the whole's, one for each resource at any depth. One level is split at a
 * time, and the parts queue up to be split in turn. A part exists only if code names it, unless an
 * entry point lists the whole. */
#include "base/text.h"
#include "passes/describe.h"
#include "passes/descriptors/bindings.h"
#include "passes/passes.h"
#include "passes/split_variables.h"

enum { SPLIT_ARRAYS = 1 << 0, SPLIT_STRUCTS = 1 << 1 };

/* Half of what a module may declare, and of what an entry point can list. */
enum { MOST_NEW_VARIABLES = 32768 };

#define TOO_MANY_BINDINGS (UINT64_C(1) << 32)

typedef struct {
    Inst *variable;
    bool needs_all_parts;
} Candidate;

typedef struct {
    Module *module;
    unsigned kinds;
    uint64_t *binding_counts; /* by type id */
    Map member_offsets;       /* in bindings, by struct id and member */
    Map member_names;         /* likewise */
    VEC(Candidate) queue;
    SplitVariables splits;
    uint32_t new_variables;
} Splitter;

/* The variable that is being split. */
typedef struct {
    Candidate candidate;
    const Inst *type;
    const char *name;
    InstVec chains, loads;
    Map part_by_index;
    InstVec parts;
} Whole;

/* As opposed to the contents of one buffer. */
static bool is_struct_of_resources(Module *module, const Inst *type)
{
    return type->opcode == OpTypeStruct && !ir_any_member_has(module, type, DecorationOffset) &&
           !ir_is_block_type(module, type);
}

static uint64_t count_bindings(Splitter *splitter, const Inst *type)
{
    Module *module = splitter->module;
    uint64_t count = 0;

    if (type->opcode == OpTypeArray) {
        uint64_t length = MIN(MAX(type_element_count(module, type), 1), UINT32_MAX);
        return length * splitter->binding_counts[type->words[TYPE_ARRAY_ELEMENT_TYPE]];
    }
    if (!is_struct_of_resources(module, type))
        return 1;
    for (uint32_t member = 0; member < type->count; member++) {
        map_at(&module->scratch, &splitter->member_offsets, map_pair_key(type->id, member))
            ->number = count;
        count += splitter->binding_counts[type->words[member]];
    }
    return count;
}

static void survey_types(Splitter *splitter)
{
    Module *module = splitter->module;

    splitter->binding_counts = ARENA_ARRAY(&module->scratch, uint64_t, module->id_limit);
    ir_for_each_in_section (type, module, SECTION_GLOBALS) {
        if (!opcode_is(type->opcode, FAMILY_TYPE) || !type->id)
            continue;
        uint64_t count = count_bindings(splitter, type);
        splitter->binding_counts[type->id] = MIN(count, TOO_MANY_BINDINGS);
    }
    ir_for_each_in_section (name, module, SECTION_NAMES)
        if (name->opcode == OpMemberName)
            map_at(&module->scratch, &splitter->member_names,
                   map_pair_key(name->words[MEMBER_NAME_TYPE], name->words[MEMBER_NAME_MEMBER]))
                ->pointer = name;
}

static bool is_wanted(const Splitter *splitter, const Inst *type)
{
    Module *module = splitter->module;

    if (type->opcode == OpTypeRuntimeArray)
        return false;
    if (type->opcode == OpTypeArray && (splitter->kinds & SPLIT_ARRAYS))
        return true;
    return (splitter->kinds & SPLIT_STRUCTS) &&
           is_struct_of_resources(module, type_without_arrays(module, type));
}

static bool is_only_extracted_from(Module *module, const Inst *load)
{
    ir_for_each_use (use, module, load)
        if (ir_use_role(module, use) == ROLE_STRONG && use->user->opcode != OpCompositeExtract)
            return false;
    return true;
}

/* Makes the users of a variable's copies use the variable. */
static void bypass_copies(Module *module, Inst *variable)
{
    InstVec copies = {0};

    vec_push(&module->scratch, &copies, variable);
    vec_for_each (copy, &copies) {
        ir_for_each_use (use, module, copy)
            if ((use->user->opcode == OpCopyObject || ir_is_plain_chain(use->user)) &&
                use->user->count == ACCESS_CHAIN_INDEXES && use->user->type == variable->type)
                vec_push(&module->scratch, &copies, use->user);
        if (copy != variable)
            ir_replace(module, copy, variable);
    }
}

/* Returns why a user cannot do with parts, or null. */
static const char *add_user(Module *module, Whole *whole, Inst *user)
{
    uint64_t index = 0;

    if (user->opcode == OpEntryPoint) {
        whole->candidate.needs_all_parts = true;
    } else if (user->opcode == OpLoad && is_only_extracted_from(module, user)) {
        vec_push(&module->scratch, &whole->loads, user);
    } else if (!ir_is_plain_chain(user) || user->count == ACCESS_CHAIN_INDEXES) {
        return "it is used as a whole";
    } else if (!ir_int_value(ir_operand(module, user, ACCESS_CHAIN_INDEXES), &index)) {
        return "an index is not a constant (see --replace-desc-array-access-using-var-index)";
    } else if (index >= type_element_count(module, whole->type)) {
        return "an index is out of range";
    } else {
        vec_push(&module->scratch, &whole->chains, user);
    }
    return NULL;
}

/* Fills in the users. Returns why the variable cannot be split, or null. */
static const char *find_obstacle(const Splitter *splitter, Whole *whole)
{
    Module *module = splitter->module;
    Inst *variable = whole->candidate.variable;
    uint64_t elements = type_element_count(module, whole->type);
    uint64_t binding = decor_word(ir_decoration(module, variable, DecorationBinding), 0);

    if (variable->opcode != OpVariable || variable->count > VARIABLE_INITIALIZER)
        return "it is untyped or has an initializer";
    if (whole->type->opcode == OpTypeArray && !elements)
        return "its length is a specialization constant";
    if (elements > UINT32_MAX ||
        binding + splitter->binding_counts[whole->type->id] > TOO_MANY_BINDINGS)
        return "its bindings would not fit in 32 bits";
    bypass_copies(module, variable);
    ir_for_each_use (use, module, variable) {
        const char *obstacle =
            ir_use_role(module, use) == ROLE_STRONG ? add_user(module, whole, use->user) : NULL;
        if (obstacle)
            return obstacle;
    }
    if (whole->candidate.needs_all_parts && splitter->new_variables + elements > MOST_NEW_VARIABLES)
        return "it has too many elements";
    return NULL;
}

/* Each resource of an array takes the next of these numbers. */
static bool counts_resources(Decoration kind)
{
    return kind == DecorationBinding || kind == DecorationInputAttachmentIndex ||
           kind == DecorationLocation;
}

static bool describes_layout(Decoration kind)
{
    return kind == DecorationRowMajor || kind == DecorationColMajor ||
           kind == DecorationMatrixStride;
}

static void decorate_part(const Splitter *splitter, const Whole *whole, const Inst *part,
                          uint32_t index)
{
    Module *module = splitter->module;
    const Inst *type = whole->type;
    uint64_t offset =
        type->opcode == OpTypeArray
            ? index * splitter->binding_counts[type->words[TYPE_ARRAY_ELEMENT_TYPE]]
            : map_get(&splitter->member_offsets, map_pair_key(type->id, index)).number;

    ir_for_each_decoration (decor, module, whole->candidate.variable, NO_MEMBER)
        if (counts_resources(decor->kind))
            ir_decorate(module, part, NO_MEMBER, decor->kind,
                        WORDS(decor_word(decor, 0) + (uint32_t)offset));
    ir_copy_decorations(module, whole->candidate.variable, part);
    ir_for_each_decoration (decor, module, type, index)
        if (!describes_layout(decor->kind) && !ir_decoration(module, part, decor->kind))
            ir_copy_decoration(module, decor, part, NO_MEMBER);
}

static const char *part_suffix(const Splitter *splitter, const Inst *type, uint32_t index)
{
    Arena *scratch = &splitter->module->scratch;
    const Inst *name = map_get(&splitter->member_names, map_pair_key(type->id, index)).pointer;

    if (type->opcode == OpTypeArray)
        return arena_printf(scratch, "[%u]", index);
    return name ? arena_printf(scratch, ".%s", ir_string(name, MEMBER_NAME_NAME))
                : arena_printf(scratch, ".%u", index);
}

/* `pointer_type` is the one to use if the part is new, or null for any. */
static Inst *part_at(Splitter *splitter, Whole *whole, uint32_t index, Inst *pointer_type)
{
    Module *module = splitter->module;
    StorageClass storage = type_storage_class(whole->candidate.variable->type);
    MapValue *known = map_at(&module->scratch, &whole->part_by_index, index);

    if (known->pointer)
        return known->pointer;
    if (!pointer_type)
        pointer_type = ir_type_pointer(module, storage, type_element(module, whole->type, index));

    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    Inst *part = known->pointer = ir_emit(&cursor, OpVariable, pointer_type, WORDS(storage));
    decorate_part(splitter, whole, part, index);
    name_part(module, part, whole->name, part_suffix(splitter, whole->type, index));
    vec_push(&module->scratch, &whole->parts, part);
    splitter->new_variables++;
    return part;
}

/* Makes a chain or an extract start from what its first index selects. */
static void select_from_part(Module *module, Inst *selection, Inst *part)
{
    WordVec operands = {0};

    if (selection->count == ACCESS_CHAIN_INDEXES + 1 && selection->type == part->type) {
        ir_replace(module, selection, part);
        return;
    }
    vec_push(&module->scratch, &operands, part->id);
    for (uint32_t i = ACCESS_CHAIN_INDEXES + 1; i < selection->count; i++)
        vec_push(&module->scratch, &operands, selection->words[i]);
    ir_rewrite(module, selection, selection->opcode, WORDS_OF(&operands));
}

static void split_chain(Splitter *splitter, Whole *whole, Inst *chain)
{
    Module *module = splitter->module;
    Inst *pointer_type = chain->count == ACCESS_CHAIN_INDEXES + 1 ? chain->type : NULL;
    uint64_t index = 0;

    ir_int_value(ir_operand(module, chain, ACCESS_CHAIN_INDEXES), &index);
    select_from_part(module, chain, part_at(splitter, whole, (uint32_t)index, pointer_type));
}

static void split_load(Splitter *splitter, Whole *whole, Inst *load)
{
    Module *module = splitter->module;
    Cursor cursor = ir_before(module, load);

    ir_for_each_use (use, module, load) {
        Inst *extract = use->user;
        if (extract->opcode != OpCompositeExtract)
            continue;
        const Inst *part =
            part_at(splitter, whole, extract->words[COMPOSITE_EXTRACT_INDEXES], NULL);
        Inst *part_load = ir_clone(&cursor, load, NULL);
        ir_set_type(module, part_load, type_pointee(module, part->type));
        ir_set_operand(module, part_load, LOAD_POINTER, part->id);
        select_from_part(module, extract, part_load);
    }
    ir_erase(module, load);
}

static void split(Splitter *splitter, Whole *whole)
{
    Module *module = splitter->module;
    bool needs_all_parts = whole->candidate.needs_all_parts;

    /* Parts are declared in the order of their first use. */
    ir_sort_by_order(&whole->chains);
    ir_sort_by_order(&whole->loads);
    whole->name = ir_name(module, whole->candidate.variable, NO_MEMBER);
    vec_for_each (chain, &whole->chains)
        split_chain(splitter, whole, chain);
    vec_for_each (load, &whole->loads)
        split_load(splitter, whole, load);
    for (uint32_t i = 0; needs_all_parts && i < type_element_count(module, whole->type); i++)
        part_at(splitter, whole, i, NULL);
    vec_for_each (part, &whole->parts)
        vec_push(&module->scratch, &splitter->queue, (Candidate){part, needs_all_parts});
    split_variables_replace(&splitter->splits, whole->candidate.variable, whole->parts);
}

static void split_descriptors(Module *module, const PassOptions *options, unsigned kinds)
{
    Splitter splitter = {.module = module, .kinds = kinds, .splits = {module, options}};

    ir_number_instructions(module);
    survey_types(&splitter);
    ir_for_each_in_section (global, module, SECTION_GLOBALS)
        if (is_descriptor(module, global))
            vec_push(&module->scratch, &splitter.queue,
                     (Candidate){global, options->preserve_bindings});
    vec_for_each (candidate, &splitter.queue) {
        Whole whole = {candidate, ir_variable_data_type(module, candidate.variable)};
        if (!is_wanted(&splitter, whole.type))
            continue;
        const char *obstacle = find_obstacle(&splitter, &whole);
        if (obstacle)
            diagnose(module->context, SEVERITY_WARNING, "%s is not split, because %s",
                     describe_id(module, candidate.variable), obstacle);
        else
            split(&splitter, &whole);
    }
    split_variables_finish(&splitter.splits);
}

void pass_split_descriptors(Module *module, const PassOptions *options)
{
    split_descriptors(module, options, SPLIT_ARRAYS | SPLIT_STRUCTS);
}

void pass_split_descriptor_arrays(Module *module, const PassOptions *options)
{
    split_descriptors(module, options, SPLIT_ARRAYS);
}

void pass_split_descriptor_structs(Module *module, const PassOptions *options)
{
    split_descriptors(module, options, SPLIT_STRUCTS);
}
