/* Dead member elimination: removes the members of structs that no instruction names.
 *
 *     struct { a @0, b @4, c @8 } s            struct { c @8 } s
 *     x = s[2]                           =>    x = s[0]
 *
 * Explicit offsets keep the others where they were. A struct stays whole if something outside the
 * module sees it by position, or if an instruction that is not understood here handles it. */
#include "ir/debug_info.h"
#include "passes/passes.h"

#define DEAD_MEMBER UINT32_MAX

typedef struct {
    Module *module;
    bool may_trim_blocks;
    uint32_t **numbers; /* by struct id, then by member: DEAD_MEMBER, or else its new number */
    Bitset whole;       /* types whose members all stay, at every depth */
    Bitset reshaped;    /* types that lose a member at some depth */
    Bitset unplaced;    /* types in which some part lies wherever the one before it ends */
} Members;

static void keep_all_in(Members *members, Inst *root)
{
    Module *module = members->module;
    InstVec pending = {0};

    vec_push(&module->scratch, &pending, root);
    while (pending.count) {
        const Inst *type = vec_pop(&pending);
        if (opcode_is(type->opcode, FAMILY_TYPE) && bitset_add(&members->whole, type->id))
            ir_for_each_id_operand (index, type)
                vec_push(&module->scratch, &pending, ir_operand(module, type, index));
    }
}

static inline void keep_whole(Members *members, Inst *type)
{
    if (type->id && !(type->traits & (T_NUMBER | T_BOOL)) && !bitset_has(&members->whole, type->id))
        keep_all_in(members, type);
}

static bool lacks_layout(const Members *members, const Inst *type)
{
    Module *module = members->module;

    if (type_is_array(type) && !ir_decoration(module, type, DecorationArrayStride)) {
        const Inst *element = type_element(module, type, 0);
        if (!type_is_array(element) && !ir_is_block_type(module, element))
            return true;
    }
    ir_for_each_id_operand (index, type)
        if (bitset_has(&members->unplaced, type->words[index]) ||
            (type->opcode == OpTypeStruct &&
             !ir_member_decoration(module, type, index, DecorationOffset)))
            return true;
    return false;
}

static bool may_reshape_through(const Members *members, const Inst *pointer)
{
    StorageClass storage = type_storage_class(pointer);
    Id pointee = type_pointee(members->module, pointer)->id;
    bool has_offsets = storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
                       storage == StorageClassPushConstant ||
                       storage == StorageClassShaderRecordBufferKHR;

    return ir_storage_is_internal(members->module, storage) ||
           (has_offsets && members->may_trim_blocks && !bitset_has(&members->unplaced, pointee));
}

/* GLSL and HLSL cannot give the elements of a storage buffer a stride other than their size. */
static void keep_contents_of_storage_buffer(Members *members, const Inst *pointer)
{
    Module *module = members->module;
    const Inst *block = type_without_arrays(module, type_pointee(module, pointer));

    if (type_storage_class(pointer) == StorageClassStorageBuffer
            ? ir_is_block_type(module, block)
            : ir_decoration(module, block, DecorationBufferBlock) != NULL)
        ir_for_each_id_operand (member, block)
            keep_whole(members, ir_operand(module, block, member));
}

/* The indexes with which an instruction steps into a composite. */
typedef struct {
    Inst *type; /* null if it has none */
    uint32_t index;
    bool by_id;
} Path;

static Inst *pointee_of(const Module *module, const Inst *inst, uint32_t index)
{
    return type_pointee(module, ir_operand_type(module, inst, index));
}

static inline Path path_of(const Module *module, const Inst *inst)
{
    switch (inst->opcode) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
        return (Path){pointee_of(module, inst, ACCESS_CHAIN_BASE), ACCESS_CHAIN_INDEXES, true};
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
        return (Path){pointee_of(module, inst, PTR_ACCESS_CHAIN_BASE), PTR_ACCESS_CHAIN_INDEXES,
                      true};
    case OpArrayLength:
        return (Path){pointee_of(module, inst, ARRAY_LENGTH_STRUCTURE), ARRAY_LENGTH_ARRAY_MEMBER};
    case OpCompositeExtract:
        return (Path){ir_operand_type(module, inst, COMPOSITE_EXTRACT_COMPOSITE),
                      COMPOSITE_EXTRACT_INDEXES};
    case OpCompositeInsert: return (Path){inst->type, COMPOSITE_INSERT_INDEXES};
    default: return (Path){0};
    }
}

typedef void MemberVisitor(Members *members, Inst *inst, const Path *step, uint32_t member);

static void visit_path(Members *members, Inst *inst, MemberVisitor *visit)
{
    Module *module = members->module;

    for (Path path = path_of(module, inst);
         path.type && path.index < inst->count && !(path.type->traits & T_ANY_COMPONENT);
         path.index++) {
        uint64_t member = inst->words[path.index];
        if (path.by_id && !ir_int_value(ir_operand(module, inst, path.index), &member))
            member = 0;
        if (path.type->opcode == OpTypeStruct && member < path.type->count)
            visit(members, inst, &path, (uint32_t)member);
        path.type = type_element(module, path.type, (uint32_t)member);
    }
}

static void keep_member(Members *members, Inst *inst, const Path *step, uint32_t member)
{
    (void)inst;
    members->numbers[step->type->id][member] = 0;
}

static bool builds_composite(const Inst *inst)
{
    return inst->opcode == OpCompositeConstruct || inst->opcode == OpConstantComposite ||
           inst->opcode == OpSpecConstantComposite;
}

/* Whether the instruction means the same with fewer members, once its indexes are renumbered. */
static bool is_indifferent(Members *members, const Inst *inst)
{
    Module *module = members->module;

    switch (inst->opcode) {
    case OpTypeStruct:
    case OpTypeArray:
    case OpTypeRuntimeArray:
    case OpTypeFunction:
    case OpConstantNull:
    case OpUndef:
    case OpVariable:
    case OpFunction:
    case OpFunctionParameter:
    case OpReturnValue:
    case OpCopyObject:
    case OpSelect:
    case OpPhi: return true;
    case OpFunctionCall: return ir_argument_types_agree(module, inst);
    case OpTypePointer: return may_reshape_through(members, inst);
    case OpLoad: return !(ir_effects(module, inst) & EFFECT_VOLATILE);
    case OpStore:
        return ir_storage_is_internal(
                   module, type_storage_class(ir_operand_type(module, inst, STORE_POINTER))) &&
               ir_store_types_agree(module, inst);
    default: return builds_composite(inst) || path_of(module, inst).type || ir_is_debug_info(inst);
    }
}

static void find_used_members(Members *members, Inst *inst)
{
    Module *module = members->module;

    if (inst->opcode == OpTypeStruct) {
        size_t size = inst->count * sizeof(uint32_t);
        members->numbers[inst->id] = memset(arena_allocate(&module->scratch, size), 0xFF, size);
    }
    if ((inst->opcode == OpTypeStruct || type_is_array(inst)) && lacks_layout(members, inst))
        bitset_add(&members->unplaced, inst->id);
    if (inst->opcode == OpTypePointer)
        keep_contents_of_storage_buffer(members, inst);
    if (is_indifferent(members, inst)) {
        visit_path(members, inst, keep_member);
        return;
    }
    keep_whole(members, inst->type);
    ir_for_each_id_operand (index, inst) {
        Inst *operand = ir_operand(module, inst, index);
        if (operand->opcode == OpFunction)
            operand = ir_operand(module, operand, FUNCTION_TYPE);
        keep_whole(members, opcode_is(operand->opcode, FAMILY_TYPE) ? operand : operand->type);
    }
}

/* Returns whether it loses a member. An empty struct upsets drivers, so one always stays. */
static bool number_members(Members *members, const Inst *type)
{
    uint32_t *numbers = members->numbers[type->id];
    uint32_t count = 0;

    for (uint32_t member = 0; member < type->count; member++)
        if (numbers[member] != DEAD_MEMBER || bitset_has(&members->whole, type->id))
            numbers[member] = count++;
    if (count == 0 && type->count > 0)
        numbers[0] = count++;
    return count < type->count;
}

static bool find_reshaped_types(Members *members)
{
    bool found = false;

    ir_for_each_in_section (type, members->module, SECTION_GLOBALS) {
        bool is_reshaped = type->opcode == OpTypeStruct && number_members(members, type);
        if (opcode_is(type->opcode, FAMILY_TYPE))
            ir_for_each_id_operand (index, type)
                is_reshaped |= bitset_has(&members->reshaped, type->words[index]);
        if (is_reshaped)
            found = bitset_add(&members->reshaped, type->id);
    }
    return found;
}

static const uint32_t *new_numbers(const Members *members, const Inst *type)
{
    return bitset_has(&members->reshaped, type->id) ? members->numbers[type->id] : NULL;
}

static void renumber_index(Members *members, Inst *inst, const Path *step, uint32_t member)
{
    Module *module = members->module;
    uint32_t number = members->numbers[step->type->id][member];

    if (number == member)
        return;
    if (step->by_id)
        number = ir_const_scalar(module, ir_operand_type(module, inst, step->index), number)->id;
    ir_set_operand(module, inst, step->index, number);
}

static void drop_dead_operands(Members *members, Inst *inst, const uint32_t *numbers)
{
    WordVec kept = {0};

    for (uint32_t member = 0; numbers && member < inst->count; member++)
        if (numbers[member] != DEAD_MEMBER)
            vec_push(&members->module->scratch, &kept, inst->words[member]);
    if (numbers && kept.count < inst->count)
        ir_rewrite(members->module, inst, inst->opcode, WORDS_OF(&kept));
}

/* OpMemberName starts as OpMemberDecorate does. */
static void renumber_annotation(const Members *members, Inst *inst)
{
    Module *module = members->module;
    const Inst *type = ir_operand(module, inst, MEMBER_DECORATE_STRUCTURE_TYPE);
    uint32_t member = ir_word(inst, MEMBER_DECORATE_MEMBER);
    const uint32_t *numbers = new_numbers(members, type);

    if (!numbers || member >= type->count ||
        !(inst->opcode == OpMemberName || opcode_is(inst->opcode, FAMILY_MEMBER_DECORATE)))
        return;
    if (numbers[member] == DEAD_MEMBER)
        ir_erase(module, inst);
    else
        ir_set_operand(module, inst, MEMBER_DECORATE_MEMBER, numbers[member]);
}

/* The structs go last, because paths are followed through their old members. */
static void reshape(Members *members)
{
    Module *module = members->module;

    ir_for_each_inst (inst, module) {
        if (builds_composite(inst) && inst->count == inst->type->count)
            drop_dead_operands(members, inst, new_numbers(members, inst->type));
        else if (inst->block)
            visit_path(members, inst, renumber_index);

        /* Its debug type still lists the old members. */
        if (bitset_has(&members->reshaped, inst->type->id) && inst->opcode != OpFunction)
            ir_release_observers(module, inst);
    }
    ir_for_each_in_section (name, module, SECTION_NAMES)
        renumber_annotation(members, name);
    ir_for_each_in_section (decoration, module, SECTION_ANNOTATIONS)
        renumber_annotation(members, decoration);
    ir_for_each_in_section (type, module, SECTION_GLOBALS)
        if (type->opcode == OpTypeStruct)
            drop_dead_operands(members, type, new_numbers(members, type));
    ir_refresh_types(module);
}

static bool has_member_to_spare(const Module *module)
{
    ir_for_each_in_section (type, module, SECTION_GLOBALS)
        if (type->opcode == OpTypeStruct && type->count > 1)
            return true;
    return false;
}

static void remove_dead_members(Module *module, bool may_trim_blocks)
{
    /* Kernels lay structs out by position, and other modules link to them by type. */
    if (ir_has_capability(module, CapabilityKernel) ||
        ir_has_capability(module, CapabilityLinkage) ||
        ir_has_capability(module, CapabilityAddresses) || !has_member_to_spare(module))
        return;

    Arena *scratch = &module->scratch;
    Members members = {.module = module,
                       .may_trim_blocks = may_trim_blocks,
                       .numbers = ARENA_ARRAY(scratch, uint32_t *, module->id_limit),
                       .whole = bitset_create(scratch, module->id_limit),
                       .reshaped = bitset_create(scratch, module->id_limit),
                       .unplaced = bitset_create(scratch, module->id_limit)};
    ir_for_each_inst (inst, module)
        if (inst->section >= SECTION_GLOBALS || inst->opcode == OpGroupMemberDecorate)
            find_used_members(&members, inst);
    if (find_reshaped_types(&members))
        reshape(&members);
}

/* OpenGL matches blocks between stages member by member. */
void pass_dead_members(Module *module, const PassOptions *options)
{
    remove_dead_members(module,
                        !options->preserve_bindings && options->environment->api != API_OPENGL);
}

void pass_dead_internal_members(Module *module, const PassOptions *options)
{
    (void)options;
    remove_dead_members(module, false);
}
