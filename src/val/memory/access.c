/* Loads, stores and copies, and their memory operands. */
#include "val/code/code.h"
#include "val/memory/pointers.h"

static void check_alignment(Validator *v, uint32_t alignment, const Inst *pointer_type)
{
    val_require(v, is_power_of_two(alignment), NULL,
                "the Aligned memory operand must be a power of two, but is %u", alignment);
    if (type_storage_class(pointer_type) != StorageClassPhysicalStorageBuffer)
        return;

    const Inst *data = type_pointee(v->module, pointer_type);
    if (ir_is_none(data))
        data = v->inst->opcode == OpStore ? val_type_at(v, STORE_OBJECT) : v->inst->type;
    uint32_t needed = val_type_facts(v, data).largest_scalar;
    val_require(v, alignment >= needed, STANDALONE("PhysicalStorageBuffer64-06314"),
                "the access is aligned to %u bytes, but %s holds a scalar of %u", alignment,
                val_spell_type(v, data), needed);
}

/* One of the two bits that make an access available or visible, and its scope. */
static void check_coherence(Validator *v, uint32_t mask, uint32_t bit, bool suits_access,
                            uint32_t scope)
{
    val_require(
        v, suits_access, NULL, "%s is for memory that is %s, which this operand of %s is not",
        enumerant_name(KindMemoryAccess, bit),
        bit == MemoryAccessMakePointerVisibleMask ? "read" : "written", val_spell_opcode(v->inst));
    val_require(v, mask & MemoryAccessNonPrivatePointerMask, NULL,
                "%s needs NonPrivatePointer as well", enumerant_name(KindMemoryAccess, bit));
    val_expect_memory_scope(v, scope);
}

uint32_t val_check_memory_operands(Validator *v, uint32_t index, const Inst *pointer_type,
                                   Access access)
{
    StorageClass storage = type_storage_class(pointer_type);
    uint32_t mask = ir_word(v->inst, index++);

    if (mask & MemoryAccessAlignedMask)
        check_alignment(v, ir_word(v->inst, index++), pointer_type);
    else
        val_require(
            v, storage != StorageClassPhysicalStorageBuffer,
            STANDALONE("PhysicalStorageBuffer64-04708"),
            "an access through a PhysicalStorageBuffer pointer needs the Aligned memory operand");
    if (mask & MemoryAccessMakePointerAvailableMask)
        check_coherence(v, mask, MemoryAccessMakePointerAvailableMask, access & ACCESS_WRITE,
                        index++);
    if (mask & MemoryAccessMakePointerVisibleMask)
        check_coherence(v, mask, MemoryAccessMakePointerVisibleMask, access & ACCESS_READ, index++);
    if (mask & MemoryAccessNonPrivatePointerMask)
        val_require(v, val_storage_is(storage, STORAGE_NON_PRIVATE), NULL,
                    "NonPrivatePointer is for memory that invocations share, which the %s storage "
                    "class is not",
                    val_spell_storage(storage));
    return index + !!(mask & MemoryAccessAliasScopeINTELMaskMask) +
           !!(mask & MemoryAccessNoAliasINTELMaskMask);
}

static inline void check_memory_operands(Validator *v, const Inst *inst, uint32_t index,
                                         const Inst *pointer_type, Access access)
{
    if (index < inst->count || type_contains(pointer_type, HAS_BUFFER_POINTER))
        val_check_memory_operands(v, index, pointer_type, access);
}

static inline void check_small_access(Validator *v, const Inst *data)
{
    if (type_contains(data, HAS_SMALL_NUMBER) && !type_is(data, T_SCALAR | T_VECTOR | T_MATRIX))
        val_require(
            v, !type_is_storage_only(v->module, data), NULL,
            "%s can move 8- and 16-bit numbers only as scalars, vectors or matrices, not in %s, "
            "without the Int8, Int16 or Float16 capability",
            val_spell_opcode(v->inst), val_spell_type(v, data));
}

static inline void check_readable(Validator *v, const Inst *pointer_type)
{
    if (v->stages & STAGE_MESH_EXT)
        val_require(v, type_storage_class(pointer_type) != StorageClassOutput,
                    STANDALONE("MeshEXT-07107"), "a MeshEXT shader cannot read its outputs");
}

void val_check_load(Validator *v, const Inst *inst)
{
    const Inst *pointer = val_own_operand(v, inst, LOAD_POINTER);
    const Inst *pointer_type = val_expect_accessible_pointer(v, LOAD_POINTER);

    if (pointer_type->opcode != OpTypePointer)
        val_untyped_layout_rules(v, pointer, inst->type);
    else if (pointer_type->words[TYPE_POINTER_TYPE] != inst->type->id)
        val_expect_type(v, RESULT_TYPE_INDEX, type_pointee(v->module, pointer_type));
    if (type_contains(inst->type, HAS_RUNTIME_ARRAY) && !v->options->before_hlsl_legalization)
        val_fail_without(v, "--before-hlsl-legalization", NULL,
                         "%s has a runtime array, so it cannot be loaded",
                         val_spell_type(v, inst->type));
    check_memory_operands(v, inst, LOAD_MEMORY_ACCESS, pointer_type, ACCESS_READ);
    check_small_access(v, inst->type);
    check_readable(v, pointer_type);
    if (type_contains(inst->type, HAS_OPAQUE) && v->is_vulkan)
        val_check_descriptor_load(v, inst);
}

void val_check_predicated_access(Validator *v, const Inst *inst)
{
    uint32_t data = inst->id ? RESULT_TYPE_INDEX : PREDICATED_STORE_INTEL_OBJECT;
    uint32_t operands = PREDICATED_LOAD_INTEL_MEMORY_ACCESS; /* as in the store */
    const Inst *pointer_type = val_expect_accessible_pointer(v, PREDICATED_LOAD_INTEL_POINTER);

    if (pointer_type->opcode == OpTypePointer)
        val_expect_type(v, data, type_pointee(v->module, pointer_type));
    val_require(v, !(ir_word(inst, operands) & MemoryAccessVolatileMask), NULL,
                "%s cannot be Volatile", val_spell_opcode(inst));
    check_memory_operands(v, inst, operands, pointer_type, inst->id ? ACCESS_READ : ACCESS_WRITE);
}

static bool offsets_agree(Validator *v, const Inst *first, const Inst *second, uint32_t member)
{
    const Decor *one = val_member_decoration(v, first, member, DecorationOffset);
    const Decor *other = val_member_decoration(v, second, member, DecorationOffset);

    return !one || !other || decor_word(one, 0) == decor_word(other, 0);
}

/* Whether two structs have the same members at the same offsets, nested structs likewise. */
static bool layouts_agree(Validator *v, const Inst *first, const Inst *second)
{
    WordVec pending = {0};
    Map seen = {0};

    vec_push(v->arena, &pending, first->id);
    vec_push(v->arena, &pending, second->id);
    while (pending.count) {
        second = ir_def(v->module, vec_pop(&pending));
        first = ir_def(v->module, vec_pop(&pending));
        if (first == second ||
            map_at(v->arena, &seen, map_pair_key(first->id, second->id))->number++)
            continue;
        if (first->opcode != OpTypeStruct || second->opcode != OpTypeStruct ||
            first->count != second->count)
            return false;
        for (uint32_t member = 0; member < first->count; member++) {
            if (!offsets_agree(v, first, second, member))
                return false;
            vec_push(v->arena, &pending, first->words[member]);
            vec_push(v->arena, &pending, second->words[member]);
        }
    }
    return true;
}

static NO_INLINE void check_stored_type(Validator *v, const Inst *wanted, const Inst *found)
{
    if (!layouts_agree(v, wanted, found))
        val_expect_type(v, STORE_OBJECT, wanted);
    if (!v->options->relax_struct_store)
        val_fail_without(
            v, "--relax-struct-store", NULL,
            "the pointer is to %s, but the object is %s: another struct, though it looks alike",
            val_spell_type(v, wanted), val_spell_type(v, found));
}

static NO_INLINE void check_not_uniform_buffer(Validator *v, const Inst *pointer)
{
    const Inst *root = ir_pointer_root(v->module, pointer);
    const Inst *block = type_without_arrays(v->module, ir_variable_data_type(v->module, root));

    val_require(
        v, !opcode_is(root->opcode, FAMILY_VARIABLE) || !val_decoration(v, block, DecorationBlock),
        STANDALONE("Uniform-06925"), "%s is a uniform buffer, which is read-only",
        val_spell_id(v, root));
}

static inline void check_writable(Validator *v, const Inst *pointer)
{
    StorageClass storage = type_storage_class(pointer->type);

    val_require(v, !val_storage_is(storage, STORAGE_READ_ONLY), NULL,
                "%s points into the %s storage class, which is read-only", val_spell_id(v, pointer),
                val_spell_storage(storage));
    if (storage == StorageClassHitAttributeKHR && (v->stages & STAGES_HIT))
        val_expect_stages(v, STAGE_INTERSECTION, STANDALONE("HitAttributeKHR-04703"),
                          "writing a hit attribute");
    if (storage == StorageClassUniform && v->is_vulkan)
        check_not_uniform_buffer(v, pointer);
}

static inline void check_storable(Validator *v, const Inst *object_type)
{
    if (type_contains(object_type, HAS_OPAQUE) && v->is_vulkan &&
        !v->options->before_hlsl_legalization &&
        (val_type_facts(v, object_type).holds & HOLDS_HANDLE))
        val_fail_without(
            v, "--before-hlsl-legalization", STANDALONE("OpTypeImage-06924"),
            "images, samplers and acceleration structures cannot be stored, and the object is %s",
            val_spell_type(v, object_type));
}

void val_check_store(Validator *v, const Inst *inst)
{
    const Inst *pointer = val_own_operand(v, inst, STORE_POINTER);
    const Inst *pointer_type = val_expect_accessible_pointer(v, STORE_POINTER);
    const Inst *object_type = val_own_operand(v, inst, STORE_OBJECT)->type;

    if (ir_is_none(object_type) || object_type->opcode == OpTypeVoid)
        val_fail_type(v, STORE_OBJECT, NULL, "an object");
    check_writable(v, pointer);
    if (pointer_type->opcode != OpTypePointer)
        val_untyped_layout_rules(v, pointer, object_type);
    else if (pointer_type->words[TYPE_POINTER_TYPE] != object_type->id)
        check_stored_type(v, type_pointee(v->module, pointer_type), object_type);
    check_memory_operands(v, inst, STORE_MEMORY_ACCESS, pointer_type, ACCESS_WRITE);
    check_small_access(v, object_type);
    check_storable(v, object_type);
}

/* The smallest unit, in bytes, that a shader can move to or from a storage class. */
static uint32_t copy_unit(const Validator *v, const Inst *pointer_type)
{
    const StorageInfo *info = val_storage_info(type_storage_class(pointer_type));

    if (info->access_8_bit != NO_CAPABILITY && val_has(v, info->access_8_bit))
        return 1;
    return info->access_16_bit != NO_CAPABILITY && val_has(v, info->access_16_bit) ? 2 : 4;
}

static void check_copy_size(Validator *v, const Inst *target, const Inst *source)
{
    const Inst *type = val_expect_class(v, COPY_MEMORY_SIZED_SIZE, INT, NULL);
    uint64_t size = 0;

    if (!ir_int_value(val_operand(v, v->inst, COPY_MEMORY_SIZED_SIZE), &size))
        return;
    val_require(
        v, size && !(type_is(type, T_SIGNED) && sign_extend(size, type_width(v->module, type)) < 0),
        NULL, "the size of a copy must be greater than zero");
    if (!val_has(v, CapabilityShader))
        return;

    uint32_t unit = MAX(copy_unit(v, target), copy_unit(v, source));
    val_require(v, size % unit == 0, RUNTIME("Size-11165"),
                "the size must be a multiple of %u, unless the module declares narrower access to "
                "both %s and %s",
                unit, val_spell_storage(type_storage_class(target)),
                val_spell_storage(type_storage_class(source)));
}

static void check_copied_type(Validator *v, const Inst *target, const Inst *source)
{
    const Inst *to = type_pointee(v->module, target);
    const Inst *from = type_pointee(v->module, source);
    const Inst *data = ir_is_none(to) ? from : to;

    val_require(v, !ir_is_none(data), NULL,
                "OpCopyMemory needs a typed pointer on one side, to know how much to copy");
    val_require(v, data->opcode != OpTypeVoid, NULL,
                "OpCopyMemory cannot copy through a pointer to void");
    val_require(v, ir_is_none(from) || from == data, NULL,
                "the target points to %s, but the source to %s", val_spell_type(v, to),
                val_spell_type(v, from));
    val_require(
        v, !type_is_storage_only(v->module, data), NULL,
        "%s has 8- or 16-bit numbers, and copying them needs the Int8, Int16 or Float16 capability",
        val_spell_type(v, data));
    check_storable(v, data);
}

static bool has_two_memory_operands(const Inst *inst, uint32_t first)
{
    for (uint32_t index = first + 1; index < inst->count; index++)
        if (inst->kinds[index] == KindMemoryAccess)
            return true;
    return false;
}

/* Passes turn a copy into a load and a store, so it must not reach what those may not. */
void val_check_copy(Validator *v, const Inst *inst)
{
    const Inst *target = val_expect_pointer(v, COPY_MEMORY_TARGET);
    const Inst *source = val_expect_pointer(v, COPY_MEMORY_SOURCE);
    uint32_t operands =
        inst->opcode == OpCopyMemory ? COPY_MEMORY_ACCESS : COPY_MEMORY_SIZED_MEMORY_ACCESS;

    if (inst->opcode == OpCopyMemory)
        check_copied_type(v, target, source);
    else
        check_copy_size(v, target, source);
    check_writable(v, val_operand(v, inst, COPY_MEMORY_TARGET));
    check_readable(v, source);
    if (has_two_memory_operands(inst, operands)) {
        val_require(v, v->module->version >= SPIRV_VERSION(1, 4), NULL,
                    "separate memory operands for the target and the source need SPIR-V 1.4");
        operands = val_check_memory_operands(v, operands, target, ACCESS_WRITE);
        val_check_memory_operands(v, operands, source, ACCESS_READ);
    } else {
        val_check_memory_operands(v, operands, target, ACCESS_READ | ACCESS_WRITE);
        val_check_memory_operands(v, operands, source, ACCESS_READ | ACCESS_WRITE);
    }
}
