/* Merges declarations that say the same.
 *
 * A global is declared after what it refers to, so one walk in order merges duplicates of any
 * depth. The first of each kind stays. */
#include "ir/keep.h"
#include "passes/passes.h"

typedef struct {
    Module *module;
    const Inst *inst;
} Wanted;

typedef bool Filter(Module *module, const Inst *inst);

static bool is_same(const void *object, const void *wanted)
{
    const Inst *a = object, *b = ((const Wanted *)wanted)->inst;

    return a->opcode == b->opcode && a->type == b->type && !ir_is_erased(a) &&
           words_equal(ir_words(a), ir_words(b)) &&
           ir_same_decorations(((const Wanted *)wanted)->module, a, b);
}

static void merge_all_but(Module *module, Section section, Filter *is_mergeable,
                          const Bitset *distinct_structs)
{
    HashSet seen = {0};

    ir_for_each_in_section (inst, module, section) {
        if (!is_mergeable(module, inst) || (inst->flags & INST_UNKNOWN) ||
            (inst->opcode == OpTypeStruct && bitset_has(distinct_structs, inst->id)))
            continue;
        uint32_t hash = hash_word(inst->opcode + ir_hash_decorations(module, inst), inst->type->id);
        hash = hash_words(hash, inst->words, inst->count);
        void **first = hash_set_at(&module->scratch, &seen, hash, is_same, &(Wanted){module, inst});
        if (!*first)
            *first = inst;
        else if (inst->id)
            ir_replace(module, inst, *first);
        else
            ir_erase(module, inst);
    }
}

static void merge_in_section(Module *module, Section section, Filter *is_mergeable)
{
    merge_all_but(module, section, is_mergeable, &(Bitset){0});
}

static bool is_anything(Module *module, const Inst *inst)
{
    (void)module;
    (void)inst;
    return true;
}

/* Specialization constants are distinct by their SpecId, or fixed if they have none. Each
 * OpConstantPipeStorage is a pipe of its own. */
static bool is_constant(Module *module, const Inst *inst)
{
    return (inst->opcode == OpUndef || opcode_is(inst->opcode, FAMILY_CONSTANT)) &&
           inst->opcode != OpConstantPipeStorage && !ir_is_decorated(module, inst) &&
           (!opcode_is(inst->opcode, FAMILY_SPEC_CONSTANT) || inst->opcode == OpSpecConstantOp ||
            inst->opcode == OpSpecConstantComposite);
}

static bool is_declared_forward(Module *module, const Inst *pointer)
{
    ir_for_each_use (use, module, pointer)
        if (use->user->opcode == OpTypeForwardPointer)
            return true;
    return false;
}

/* The types that may not be declared twice. Merging what they refer to can make them equal. */
static bool is_unique_type_or_constant(Module *module, const Inst *inst)
{
    if (!opcode_is(inst->opcode, FAMILY_TYPE))
        return is_constant(module, inst);
    return inst->opcode != OpTypeStruct && !type_is_array(inst) && !type_is_pointer(inst);
}

static bool is_any_but_struct(Module *module, const Inst *inst)
{
    return type_is_array(inst) || is_unique_type_or_constant(module, inst) ||
           (type_is_pointer(inst) && !is_declared_forward(module, inst));
}

/* Reflection knows a block by the name of its type. */
static bool is_any_but_block(Module *module, const Inst *inst)
{
    if (inst->opcode != OpTypeStruct)
        return is_any_but_struct(module, inst);
    return !ir_is_block_type(module, inst);
}

static bool is_decoration(Module *module, const Inst *inst)
{
    (void)module;
    return opcode_is(inst->opcode, FAMILY_DECORATE | FAMILY_MEMBER_DECORATE);
}

/* A logical copy must be between different types. */
static void demote_logical_copies(Module *module)
{
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (inst->opcode == OpCopyLogical &&
            inst->type == ir_operand_type(module, inst, COPY_LOGICAL_OPERAND))
            ir_rewrite(module, inst, OpCopyObject, ir_words(inst));
}

void pass_unify_constants(Module *module, const PassOptions *options)
{
    (void)options;
    merge_in_section(module, SECTION_GLOBALS, is_unique_type_or_constant);
}

void pass_remove_duplicates(Module *module, const PassOptions *options)
{
    uint64_t revision = module->revision;
    bool names_matter = (options->keep & KEEP_INTERFACE_NAMES) || options->preserve_bindings ||
                        options->environment->api == API_OPENGL;

    merge_in_section(module, SECTION_CAPABILITIES, is_anything);
    merge_in_section(module, SECTION_EXTENSIONS, is_anything);
    merge_in_section(module, SECTION_IMPORTS, is_anything);
    merge_in_section(module, SECTION_ANNOTATIONS, is_decoration);

    /* Two stages that share a struct must go on agreeing on its names, to link as GLSL. */
    const Keep interface = ir_keep(module, KEEP_INTERFACE_NAMES);
    merge_all_but(module, SECTION_GLOBALS, names_matter ? is_any_but_struct : is_any_but_block,
                  &interface.named);
    if (module->revision != revision)
        demote_logical_copies(module);
}
