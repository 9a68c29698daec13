/* Moves a module from the GLSL450 memory model to Vulkan's, in which each access says for itself
 * what Coherent and Volatile said of the memory.
 *
 *     coherent buffer { uint n; }         buffer { uint n; }
 *     x = load n                    =>    x = load n MakePointerVisible|NonPrivate QueueFamily
 *     atomicAdd(n, Device)                atomicAdd(n, QueueFamily)
 *
 * The qualifiers flow from where they are declared to every pointer and image that may derive from
 * there, through calls and variables. Where several flow together, an access gets them all. */
#include "passes/convert/lowering.h"
#include "passes/passes.h"

typedef uint8_t Qualifiers;

enum { COHERENT = 1 << 0, VOLATILE = 1 << 1 };

typedef struct {
    Module *module;
    Id id_limit;

    /* By id. Of a value: of all that it refers to. Of a type: of some part of it. */
    Qualifiers *qualifiers;
    InstVec pending;
    Map parameters; /* by the id of the function and the index of the argument */
} Upgrade;

/* How each kind of mask says it. */
typedef struct {
    OperandKind kind;
    uint32_t is_volatile, available, visible, non_private;
} AccessBits;

static const AccessBits access_bits[] = {
    {KindMemoryAccess, MemoryAccessVolatileMask, MemoryAccessMakePointerAvailableMask,
     MemoryAccessMakePointerVisibleMask, MemoryAccessNonPrivatePointerMask},
    {KindImageOperands, ImageOperandsVolatileTexelMask, ImageOperandsMakeTexelAvailableMask,
     ImageOperandsMakeTexelVisibleMask, ImageOperandsNonPrivateTexelMask},
    {KindTensorOperands, 0, TensorOperandsMakeElementAvailableARMMask,
     TensorOperandsMakeElementVisibleARMMask, TensorOperandsNonPrivateElementARMMask},
};

/* Which qualifiers apply where */

static Qualifiers declared(Module *module, const Inst *target, uint32_t member)
{
    return (ir_member_decoration(module, target, member, DecorationCoherent) ? COHERENT : 0) |
           (ir_member_decoration(module, target, member, DecorationVolatile) ? VOLATILE : 0);
}

static Qualifiers qualifiers_of(const Upgrade *upgrade, const Inst *inst)
{
    return inst->id < upgrade->id_limit ? upgrade->qualifiers[inst->id] : 0;
}

static void add(Upgrade *upgrade, Inst *inst, Qualifiers qualifiers)
{
    if (inst && inst->id && (qualifiers & ~upgrade->qualifiers[inst->id])) {
        upgrade->qualifiers[inst->id] |= qualifiers;
        vec_push(&upgrade->module->scratch, &upgrade->pending, inst);
    }
}

static Qualifiers of_parts(const Upgrade *upgrade, const Inst *type)
{
    Module *module = upgrade->module;
    uint32_t parts = type->opcode == OpTypeStruct ? type->count : type_is_array(type);
    Qualifiers found = 0;

    for (uint32_t part = 0; part < parts; part++)
        found |=
            declared(module, type, part) | qualifiers_of(upgrade, type_element(module, type, part));
    return found;
}

static Qualifiers along_chain(Module *module, const Inst *chain)
{
    uint32_t base = ir_chain_base_index(chain);
    const Inst *type = base ? ir_operand(module, chain, UNTYPED_ACCESS_CHAIN_KHR_BASE_TYPE)
                            : type_pointee(module, ir_operand_type(module, chain, base));
    const Words indexes = ir_words_from(chain, base + 1 + opcode_has_element(chain->opcode));
    Qualifiers found = 0;

    vec_for_each (index, &indexes) {
        uint64_t member = 0;
        if (type->opcode == OpTypeStruct && ir_int_value(ir_def(module, index), &member))
            found |= declared(module, type, (uint32_t)member);
        type = type_element(module, type, (uint32_t)member);
    }
    return found;
}

static void seed(Upgrade *upgrade)
{
    Module *module = upgrade->module;

    ir_for_each_inst (inst, module) {
        if (opcode_is(inst->opcode, FAMILY_TYPE))
            upgrade->qualifiers[inst->id] = of_parts(upgrade, inst);
        else if (inst->id)
            add(upgrade, inst, declared(module, inst, NO_MEMBER));
        if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN))
            add(upgrade, inst, along_chain(module, inst));
    }
    ir_for_each_function (function, module) {
        uint32_t index = FUNCTION_CALL_ARGUMENT_0;
        ir_for_each_parameter (parameter, function)
            map_at(&module->scratch, &upgrade->parameters,
                   map_pair_key(function->inst->id, index++))
                ->pointer = parameter;
    }
}

static bool refers_to_memory(const Inst *value)
{
    return type_contains(value->type, HAS_POINTER | HAS_OPAQUE);
}

/* What an operand's qualifiers pass on to, or null. A function's are those of what it returns. */
static Inst *heir(const Upgrade *upgrade, Inst *user, uint32_t index)
{
    Module *module = upgrade->module;

    if (user->opcode == OpFunctionCall && index != FUNCTION_CALL_FUNCTION)
        return map_get(&upgrade->parameters,
                       map_pair_key(user->words[FUNCTION_CALL_FUNCTION], index))
            .pointer;
    if (user->opcode == OpReturnValue)
        return user->block->function->inst;
    if (user->opcode == OpStore && index == STORE_OBJECT)
        return ir_pointer_root(module, ir_operand(module, user, STORE_POINTER));

    /* An address that is kept in a coherent buffer need not lead to one. */
    if (user->opcode == OpLoad && !type_contains(user->type, HAS_OPAQUE) &&
        !ir_storage_is_internal(module,
                                type_storage_class(ir_operand_type(module, user, LOAD_POINTER))))
        return NULL;
    return refers_to_memory(user) ? user : NULL;
}

static void spread(Upgrade *upgrade)
{
    while (upgrade->pending.count) {
        const Inst *inst = vec_pop(&upgrade->pending);
        if (refers_to_memory(inst))
            ir_for_each_use (use, upgrade->module, inst)
                add(upgrade, heir(upgrade, use->user, ir_use_index(use)),
                    upgrade->qualifiers[inst->id]);
    }
}

/* Accesses */

static bool may_be_coherent(StorageClass storage)
{
    return storage == StorageClassStorageBuffer || storage == StorageClassUniform ||
           storage == StorageClassPhysicalStorageBuffer || storage == StorageClassWorkgroup ||
           storage == StorageClassImage || storage == StorageClassCrossWorkgroup;
}

/* Of an access through a pointer, or to the texels of an image. */
static Qualifiers of_access(const Upgrade *upgrade, const Inst *reference)
{
    StorageClass storage = type_storage_class(reference->type);
    const Inst *pointee = type_pointee(upgrade->module, reference->type);
    Qualifiers found = qualifiers_of(upgrade, reference) | qualifiers_of(upgrade, pointee);

    if (!type_is_pointer(reference->type))
        return found;
    if (storage == StorageClassWorkgroup)
        return found | COHERENT;
    if (type_contains(pointee, HAS_OPAQUE))
        return 0;
    return may_be_coherent(storage) ? found : found & VOLATILE;
}

/* The parameters of a mask follow it in the order of its bits. */
static void add_to_mask(Module *module, Inst *inst, uint32_t at, OperandKind kind, uint32_t bits,
                        uint32_t scoped_bit, Scope scope)
{
    uint32_t scope_at = at + 1;
    WordVec words = {0};

    for (uint32_t lower = ir_word(inst, at) & (scoped_bit - 1); lower; lower &= lower - 1)
        scope_at += enumerant_info(kind, lower & -lower)->parameters.count;
    for (uint32_t index = 0; index < MAX(inst->count, at + 1); index++) {
        if (index == at)
            vec_push(&module->scratch, &words, ir_word(inst, at) | bits | scoped_bit);
        else /* only a cooperative matrix's stride can be missing, where it means nothing */
            vec_push(&module->scratch, &words,
                     index < inst->count ? inst->words[index] : ir_const_uint(module, 0)->id);
        if (scoped_bit && index + 1 == scope_at)
            vec_push(&module->scratch, &words, ir_const_uint(module, scope)->id);
    }
    ir_rewrite(module, inst, inst->opcode, WORDS_OF(&words));
}

static void mark(const Upgrade *upgrade, Inst *inst, uint32_t at, const AccessBits *bits,
                 const Inst *reference, bool reads)
{
    Qualifiers qualifiers = of_access(upgrade, reference);
    bool is_shared = type_storage_class(reference->type) == StorageClassWorkgroup;
    uint32_t scoped_bit = reads ? bits->visible : bits->available;

    if (qualifiers)
        add_to_mask(upgrade->module, inst, at, bits->kind,
                    (qualifiers & VOLATILE ? bits->is_volatile : 0) |
                        (qualifiers & COHERENT ? bits->non_private : 0),
                    qualifiers & COHERENT ? scoped_bit : 0,
                    is_shared ? ScopeWorkgroup : ScopeQueueFamily);
}

/* Loads and stores of every kind name the memory first, and have a mask. */
static void upgrade_access(const Upgrade *upgrade, Inst *inst)
{
    const Span operands = opcode_info(inst->opcode)->operands;
    const Inst *reference = ir_operand(upgrade->module, inst, LOAD_POINTER);
    bool touches_texels = inst->opcode == OpImageRead || inst->opcode == OpImageSparseRead ||
                          inst->opcode == OpImageWrite;

    for (uint32_t at = 0; at < operands.count; at++)
        for (const AccessBits *bits = access_bits; bits < access_bits + COUNT_OF(access_bits);
             bits++)
            if (bits->kind == grammar_operands[operands.first + at].kind &&
                (bits->kind != KindImageOperands || touches_texels))
                mark(upgrade, inst, at, bits, reference, inst->id != 0);
}

static void upgrade_copy(const Upgrade *upgrade, Inst *copy)
{
    const Inst *target = ir_operand(upgrade->module, copy, COPY_MEMORY_TARGET);
    const Inst *source = ir_operand(upgrade->module, copy, COPY_MEMORY_SOURCE);

    if (copy->opcode == OpCopyMemorySized) {
        mark(upgrade, copy, COPY_MEMORY_SIZED_MEMORY_ACCESS, access_bits, target, false);
        mark(upgrade, copy, COPY_MEMORY_SIZED_MEMORY_ACCESS, access_bits, source, true);
    } else if (of_access(upgrade, target) || of_access(upgrade, source)) {
        upgrade_access(upgrade, lower_copy_memory(upgrade->module, copy));
        upgrade_access(upgrade, copy);
    }
}

/* Atomics and barriers */

enum {
    ORDERS =
        MemorySemanticsAcquireMask | MemorySemanticsReleaseMask | MemorySemanticsAcquireReleaseMask,
    STORAGE = MemorySemanticsUniformMemoryMask | MemorySemanticsWorkgroupMemoryMask |
              MemorySemanticsImageMemoryMask,
};

static void set_constant(Module *module, Inst *inst, uint32_t index, uint64_t value)
{
    ir_set_operand(module, inst, index,
                   ir_const_scalar(module, ir_operand_type(module, inst, index), value)->id);
}

/* GLSL450's Device scope reaches no further than this. */
static void upgrade_scope(Module *module, Inst *inst, uint32_t index)
{
    uint64_t scope = 0;

    if (!ir_int_value(ir_operand(module, inst, index), &scope))
        add_capability(module, CapabilityVulkanMemoryModelDeviceScope);
    else if (scope == ScopeDevice)
        set_constant(module, inst, index, ScopeQueueFamily);
}

/* Vulkan has always taken sequential consistency for the strongest order that it has. */
static uint32_t strongest_order(const Inst *inst, uint32_t index)
{
    if (inst->opcode == OpAtomicLoad || inst->kinds[index - 1] == KindIdMemorySemantics)
        return MemorySemanticsAcquireMask;
    return inst->opcode == OpAtomicStore ? MemorySemanticsReleaseMask
                                         : MemorySemanticsAcquireReleaseMask;
}

/* The Vulkan model has no way to say an order without storage, storage without an order, or either
 * of them for one invocation alone. None of these ever had an effect. */
static bool orders_nothing(const Module *module, const Inst *inst, uint32_t index, uint64_t bits)
{
    uint32_t scope_index = index - (inst->kinds[index - 1] == KindIdScope ? 1 : 2);
    uint64_t scope = 0;

    return !(bits & ORDERS) || !(bits & STORAGE) ||
           (ir_int_value(ir_operand(module, inst, scope_index), &scope) &&
            scope == ScopeInvocation);
}

static void upgrade_semantics(const Upgrade *upgrade, Inst *inst, uint32_t index)
{
    Module *module = upgrade->module;
    uint64_t old = 0;

    if (!ir_int_value(ir_operand(module, inst, index), &old))
        return;

    uint64_t semantics = old & ~(uint64_t)MemorySemanticsSequentiallyConsistentMask;
    if (semantics != old)
        semantics |= strongest_order(inst, index);
    if (orders_nothing(module, inst, index, semantics))
        semantics &= ~(uint64_t)(ORDERS | STORAGE);
    if (of_access(upgrade, ir_operand(module, inst, ATOMIC_LOAD_POINTER)) & VOLATILE)
        semantics |= MemorySemanticsVolatileMask;
    if (inst->opcode == OpMemoryBarrier && !(semantics & ORDERS))
        ir_erase(module, inst);
    else if (semantics != old)
        set_constant(module, inst, index, semantics);
}

/* In a tessellation-control shader, a barrier used to order the outputs without saying so. */
static void order_outputs(Module *module, Inst *barrier)
{
    uint64_t semantics = 0, scope = 0;

    if (ir_int_value(ir_operand(module, barrier, CONTROL_BARRIER_SEMANTICS), &semantics))
        set_constant(module, barrier, CONTROL_BARRIER_SEMANTICS,
                     (semantics & ~(uint64_t)ORDERS) | MemorySemanticsAcquireReleaseMask |
                         MemorySemanticsOutputMemoryMask);
    if (ir_int_value(ir_operand(module, barrier, CONTROL_BARRIER_MEMORY), &scope) &&
        (scope == ScopeInvocation || scope == ScopeSubgroup))
        set_constant(module, barrier, CONTROL_BARRIER_MEMORY, ScopeWorkgroup);
}

static void upgrade_inst(const Upgrade *upgrade, Inst *inst)
{
    Module *module = upgrade->module;

    if (inst->opcode == OpCopyMemory || inst->opcode == OpCopyMemorySized)
        upgrade_copy(upgrade, inst);
    else if (of_access(upgrade, second_result_pointer(module, inst)))
        upgrade_access(upgrade, lower_second_result(module, inst));
    else
        upgrade_access(upgrade, inst);
    for (uint32_t index = 1; index < inst->count; index++) {
        if (inst->kinds[index] != KindIdMemorySemantics)
            continue;
        if (inst->kinds[index - 1] == KindIdScope)
            upgrade_scope(module, inst, index - 1);
        upgrade_semantics(upgrade, inst, index);
    }
}

void pass_upgrade_memory_model(Module *module, const PassOptions *options)
{
    if (ir_memory_model(module) != MemoryModelGLSL450)
        return;
    require_spirv_1_3(module, options, "the Vulkan memory model");

    const Stages *stages = ir_call_graph(module)->stages;
    Upgrade upgrade = {module, module->id_limit,
                       ARENA_ARRAY(&module->scratch, Qualifiers, module->id_limit)};
    seed(&upgrade);
    spread(&upgrade);
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        upgrade_inst(&upgrade, inst);
        if (inst->opcode == OpControlBarrier &&
            (stages[inst->block->function->index] & STAGE_TESS_CONTROL))
            order_outputs(module, inst);
    }
    erase_decorations(module, DecorationCoherent);
    erase_decorations(module, DecorationVolatile);
    add_capability(module, CapabilityVulkanMemoryModel);
    if (module->version < SPIRV_VERSION(1, 5))
        ir_add_extension(module, KHR_vulkan_memory_model);
    ir_set_operand(module, ir_first_in_section(module, SECTION_MEMORY_MODEL),
                   MEMORY_MODEL_MEMORY_MODEL, MemoryModelVulkan);
}
