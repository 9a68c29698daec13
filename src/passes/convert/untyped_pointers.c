/* Makes the pointers into explicitly laid out memory untyped (SPV_KHR_untyped_pointers). Each
 * instruction then names the type that it used to take from its pointer.
 *
 *     %b = OpVariable ptr<Block>                   %b = OpUntypedVariableKHR ptr Block
 *     %p = OpAccessChain ptr<float> %b 1     =>    %p = OpUntypedAccessChainKHR ptr Block %b 1
 */
#include "ir/debug_info.h"
#include "passes/convert/lowering.h"
#include "passes/passes.h"

static const StorageClass laid_out[] = {StorageClassStorageBuffer, StorageClassUniform,
                                        StorageClassPushConstant, StorageClassPhysicalStorageBuffer,
                                        StorageClassWorkgroup};

static Opcode untyped_form(Opcode opcode)
{
    switch (opcode) {
    case OpAccessChain: return OpUntypedAccessChainKHR;
    case OpInBoundsAccessChain: return OpUntypedInBoundsAccessChainKHR;
    case OpPtrAccessChain: return OpUntypedPtrAccessChainKHR;
    case OpInBoundsPtrAccessChain: return OpUntypedInBoundsPtrAccessChainKHR;
    case OpArrayLength: return OpUntypedArrayLengthKHR;
    default: return OpNop;
    }
}

static bool is_typed_pointer(const Inst *type, StorageClass storage)
{
    return type->opcode == OpTypePointer && type_storage_class(type) == storage;
}

static bool is_matrix_access(const Inst *inst)
{
    return inst->opcode == OpCooperativeMatrixLoadKHR ||
           inst->opcode == OpCooperativeMatrixStoreKHR;
}

/* The extension speaks only of core instructions, float atomics and KHR cooperative matrices. */
static bool takes_untyped(const Module *module, const Inst *inst)
{
    const InstructionInfo *info = opcode_info(inst->opcode);

    if (inst->ext_set != ExtSetNone)
        return ir_is_debug_info(inst) || ir_is_non_semantic(inst) ||
               !ir_is_none(second_result_pointer(module, inst));
    return inst->opcode <= OpPtrDiff || info->opcode_class == ClassAtomic ||
           opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN) || is_matrix_access(inst) ||
           inst->opcode == OpUntypedArrayLengthKHR;
}

/* Only typed pointers may stand for each other in HLSL that is not legal yet. */
static bool passes_mistyped(const Module *module, const Inst *call, StorageClass storage)
{
    for (uint32_t index = FUNCTION_CALL_ARGUMENT_0; index < call->count; index++) {
        const Inst *given = ir_operand_type(module, call, index);
        const Inst *wanted = ir_parameter_type_for(module, call, index);
        if (given != wanted &&
            (is_typed_pointer(given, storage) || is_typed_pointer(wanted, storage)))
            return true;
    }
    return false;
}

/* An untyped chain can select from an array of blocks only at the variable itself. */
static bool selects_block_indirectly(Module *module, const Inst *inst, StorageClass storage)
{
    const Inst *base = ir_operand(module, inst, ACCESS_CHAIN_BASE);

    if (untyped_form(inst->opcode) == OpNop || !is_typed_pointer(base->type, storage))
        return false;

    const Inst *held = type_pointee(module, base->type);
    if (base->opcode == OpCopyObject)
        base = ir_operand(module, base, COPY_OBJECT_OPERAND);
    return type_is_array(held) && ir_is_block_type(module, type_element(module, held, 0)) &&
           base->opcode != OpVariable;
}

static const Inst *find_obstacle(Module *module, StorageClass storage)
{
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        if ((inst->opcode == OpFunctionCall && passes_mistyped(module, inst, storage)) ||
            selects_block_indirectly(module, inst, storage))
            return inst;
        if (takes_untyped(module, inst))
            continue;
        if (is_typed_pointer(inst->type, storage))
            return inst;
        ir_for_each_id_operand (index, inst)
            if (is_typed_pointer(ir_operand_type(module, inst, index), storage))
                return inst;
    }
    return NULL;
}

static void insert_operand(Module *module, Inst *inst, Opcode opcode, uint32_t at, Id operand)
{
    const Words before = {inst->words, at}, after = ir_words_from(inst, at);
    WordVec words = {0};

    vec_append(&module->scratch, &words, &before);
    vec_push(&module->scratch, &words, operand);
    vec_append(&module->scratch, &words, &after);
    ir_rewrite(module, inst, opcode, WORDS_OF(&words));
}

/* The stride counted elements, and now counts bytes. */
static void scale_stride(Module *module, Inst *access, const Inst *element)
{
    uint32_t index =
        access->id ? COOPERATIVE_MATRIX_LOAD_KHR_STRIDE : COOPERATIVE_MATRIX_STORE_KHR_STRIDE;
    const Inst *stride = ir_operand(module, access, index);
    uint32_t bytes = type_lanes(module, element) * type_width(module, element) / 8;
    Cursor cursor = ir_before(module, access);

    if (ir_is_none(stride))
        return;
    if (type_width(module, stride->type) < 32)
        stride = ir_emit(&cursor, OpUConvert, ir_type_uint(module), WORDS(stride->id));

    Id factor = ir_const_scalar(module, stride->type, bytes)->id;
    ir_set_operand(module, access, index,
                   ir_emit(&cursor, OpIMul, stride->type, WORDS(stride->id, factor))->id);
}

/* DebugGlobalVariable can name only a typed one. */
static void convert_variable(Module *module, Inst *variable)
{
    ir_release_observers(module, variable);
    insert_operand(module, variable, OpUntypedVariableKHR, UNTYPED_VARIABLE_KHR_DATA_TYPE,
                   type_pointee(module, variable->type)->id);
}

static void convert_inst(Module *module, Inst *inst, StorageClass storage)
{
    const Inst *pointer = ir_operand_type(module, inst, ACCESS_CHAIN_BASE);
    const Inst *pointee = type_pointee(module, pointer);

    if (inst->opcode == OpVariable && is_typed_pointer(inst->type, storage))
        convert_variable(module, inst);
    else if (untyped_form(inst->opcode) != OpNop && is_typed_pointer(pointer, storage))
        insert_operand(module, inst, untyped_form(inst->opcode), UNTYPED_ACCESS_CHAIN_KHR_BASE_TYPE,
                       pointee->id);
    else if (is_matrix_access(inst) && is_typed_pointer(pointer, storage))
        scale_stride(module, inst, pointee);
    else if (is_typed_pointer(second_result_pointer(module, inst)->type, storage))
        lower_second_result(module, inst);
    else if (inst->opcode == OpCopyMemory &&
             (is_typed_pointer(pointer, storage) ||
              is_typed_pointer(ir_operand_type(module, inst, COPY_MEMORY_SOURCE), storage)))
        lower_copy_memory(module, inst);
}

/* With nothing to point to, it needs no forward declaration. Those with a stride stay distinct. */
static void convert_types(Module *module, StorageClass storage)
{
    Cursor top = ir_after(module, &module->heads[SECTION_GLOBALS]);
    InstVec pointers = {0};
    Inst *plain = NULL;

    ir_for_each_in_section (global, module, SECTION_GLOBALS) {
        if (is_typed_pointer(global, storage))
            vec_push(&module->scratch, &pointers, global);
        else if (global->opcode == OpTypeForwardPointer &&
                 global->words[TYPE_FORWARD_POINTER_STORAGE_CLASS] == (uint32_t)storage)
            ir_erase(module, global);
    }
    vec_for_each (pointer, &pointers) {
        bool is_plain = !ir_is_decorated(module, pointer);
        if (is_plain && plain) {
            ir_replace(module, pointer, plain);
            continue;
        }
        ir_rewrite(module, pointer, OpTypeUntypedPointerKHR, WORDS(storage));
        ir_move(&top, pointer);
        plain = is_plain ? pointer : plain;
    }
}

static void convert_storage(Module *module, StorageClass storage)
{
    const Inst *obstacle = find_obstacle(module, storage);

    if (obstacle) {
        diagnose(module->context, SEVERITY_WARNING,
                 "%s pointers stay typed, because %s takes no others",
                 enumerant_name(KindStorageClass, storage), opcode_name(obstacle->opcode));
        return;
    }
    ir_for_each_inst (inst, module)
        convert_inst(module, inst, storage);
    convert_types(module, storage);
}

void pass_convert_to_untyped(Module *module, const PassOptions *options)
{
    uint64_t revision = module->revision;

    if (!ir_has_capability(module, CapabilityShader))
        return;
    for (const StorageClass *storage = laid_out; storage < laid_out + COUNT_OF(laid_out); storage++)
        if (*storage != StorageClassWorkgroup ||
            ir_has_capability(module, CapabilityWorkgroupMemoryExplicitLayoutKHR))
            convert_storage(module, *storage);
    if (module->revision == revision)
        return;
    add_capability(module, CapabilityUntypedPointersKHR);
    ir_add_extension(module, KHR_untyped_pointers);

    /* Function types, and casts between pointers, may have lost what set them apart. */
    ir_refresh_types(module);
    pass_unify_constants(module, options);
    ir_for_each_in_section (cast, module, SECTION_FUNCTIONS)
        if (cast->opcode == OpBitcast &&
            cast->type == ir_operand_type(module, cast, BITCAST_OPERAND))
            ir_rewrite(module, cast, OpCopyObject, ir_words(cast));
}
