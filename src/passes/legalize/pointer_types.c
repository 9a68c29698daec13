/* Gives each derived pointer the type that follows from its base.
 *
 * An HLSL compiler declares every pointer parameter as Function, and to a type without layout. Once
 * calls are inlined, such pointers derive from buffers and shared memory. Definitions precede their
 * uses, so one walk corrects them all. Values keep their types: a load or a store converts.
 *
 *     Function Light* p = &buffer.light          StorageBuffer Light_std430* p = &buffer.light
 *     Light v = load p                     =>    Light v = OpCopyLogical(load p)
 */
#include "passes/passes.h"

/* What converting one value may cost where there is no OpCopyLogical. */
enum { MOST_CONVERTED_PARTS = 1 << 16 };

/* An aggregate that is being rebuilt as another type. */
typedef struct {
    const Inst *value;
    Inst *type;
    WordVec parts;
} Conversion;

static bool is_aggregate(const Inst *type)
{
    return type->opcode == OpTypeStruct || type->opcode == OpTypeArray;
}

static Id convert_by_parts(Cursor *cursor, const Inst *value, Inst *type)
{
    Module *module = cursor->module;
    VEC(Conversion) stack = {0};

    vec_push(&module->scratch, &stack, (Conversion){value, type});
    for (uint32_t steps = 0; steps < MOST_CONVERTED_PARTS; steps++) {
        Conversion *top = &vec_last(&stack);
        uint32_t index = top->parts.count;
        if (index < type_element_count(module, top->type)) {
            Inst *wanted = type_element(module, top->type, index);
            const Inst *part =
                ir_emit(cursor, OpCompositeExtract, type_element(module, top->value->type, index),
                        WORDS(top->value->id, index));
            if (part->type != wanted && is_aggregate(wanted))
                vec_push(&module->scratch, &stack, (Conversion){part, wanted});
            else
                vec_push(&module->scratch, &top->parts, part->id);
            continue;
        }
        Id whole = ir_emit(cursor, OpCompositeConstruct, top->type, WORDS_OF(&top->parts))->id;
        if (--stack.count == 0)
            return whole;
        vec_push(&module->scratch, &vec_last(&stack).parts, whole);
    }
    context_fail(module->context, FAILURE_LIMIT,
                 "copying between two layouts of a type takes over %d instructions; SPIR-V 1.4 has "
                 "one for it",
                 MOST_CONVERTED_PARTS);
}

static Id convert(Cursor *cursor, const Inst *value, Inst *type)
{
    return cursor->module->version >= SPIRV_VERSION(1, 4)
               ? ir_emit(cursor, OpCopyLogical, type, WORDS(value->id))->id
               : convert_by_parts(cursor, value, type);
}

static bool needs_conversion(const Inst *from, const Inst *to)
{
    return from != to && is_aggregate(from) && from->opcode == to->opcode;
}

static void fix_load(Module *module, Inst *load)
{
    Inst *stored = type_pointee(module, ir_operand_type(module, load, LOAD_POINTER));
    Cursor cursor = ir_before(module, load);

    if (!needs_conversion(stored, load->type))
        return;
    const Inst *value = ir_emit(&cursor, OpLoad, stored, ir_words_from(load, 0));
    ir_replace(module, load, ir_def(module, convert(&cursor, value, load->type)));
}

static void fix_store(Module *module, Inst *store)
{
    Inst *stored = type_pointee(module, ir_operand_type(module, store, STORE_POINTER));
    const Inst *value = ir_operand(module, store, STORE_OBJECT);
    Cursor cursor = ir_before(module, store);

    if (needs_conversion(value->type, stored))
        ir_set_operand(module, store, STORE_OBJECT, convert(&cursor, value, stored));
}

static void fix_copy(Module *module, Inst *copy)
{
    Inst *source = type_pointee(module, ir_operand_type(module, copy, COPY_MEMORY_SOURCE));
    Cursor cursor = ir_before(module, copy);

    if (!needs_conversion(source,
                          type_pointee(module, ir_operand_type(module, copy, COPY_MEMORY_TARGET))))
        return;
    const Inst *value = ir_emit(&cursor, OpLoad, source, WORDS(copy->words[COPY_MEMORY_SOURCE]));
    ir_rewrite(module, copy, OpStore, WORDS(copy->words[COPY_MEMORY_TARGET], value->id));
    fix_store(module, copy);
}

static void fix_chain(Module *module, Inst *chain)
{
    const Inst *base = ir_operand_type(module, chain, ACCESS_CHAIN_BASE);
    const Words indexes = ir_words_from(chain, ir_is_plain_chain(chain) ? ACCESS_CHAIN_INDEXES
                                                                        : PTR_ACCESS_CHAIN_INDEXES);
    const Inst *pointee = type_selected_by(module, type_pointee(module, base), indexes);
    StorageClass storage = type_storage_class(base);

    if (!ir_is_none(pointee) && (storage != type_storage_class(chain->type) ||
                                 needs_conversion(pointee, type_pointee(module, chain->type))))
        ir_set_type(module, chain, ir_type_pointer(module, storage, pointee));
}

/* A copy, a select or a phi. Its other operands, a condition or labels, are no pointers. */
static void fix_choice(Module *module, Inst *choice)
{
    ir_for_each_id_operand (index, choice) {
        const Inst *operand = ir_operand(module, choice, index);
        if (operand->type->opcode == OpTypePointer && operand->type != choice->type) {
            ir_set_type(module, choice, operand->type);
            return;
        }
    }
}

void pass_fix_pointer_types(Module *module, const PassOptions *options)
{
    (void)options;
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS) {
        switch (inst->opcode) {
        case OpAccessChain:
        case OpInBoundsAccessChain:
        case OpPtrAccessChain:
        case OpInBoundsPtrAccessChain: fix_chain(module, inst); break;
        case OpCopyObject:
        case OpSelect:
        case OpPhi: fix_choice(module, inst); break;
        case OpLoad: fix_load(module, inst); break;
        case OpStore: fix_store(module, inst); break;
        case OpCopyMemory: fix_copy(module, inst); break;
        default: break;
        }
    }
}
