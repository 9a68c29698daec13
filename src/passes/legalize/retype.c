/* An HLSL compiler declares every pointer parameter as Function, to a type without layout, and
 * every image with a default format. Once calls are inlined, such pointers and images derive from
 * the real resources. Definitions precede their uses, so one walk corrects them all.
 *
 *     Function Light* p = &buffer.light          StorageBuffer Light_std430* p = &buffer.light
 *     Light v = load p                     =>    Light v = OpCopyLogical(load p)
 */
#include "passes/legalize/retype.h"

#include "passes/convert/lowering.h"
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

/* Each must be seen to come from its variable, so no copy of the whole may hide it. */
static bool holds_resources(const Inst *type)
{
    return type_contains(type, HAS_OPAQUE | HAS_LOGICAL_POINTER);
}

static Id convert(Cursor *cursor, const Inst *value, Inst *type)
{
    return cursor->module->version >= SPIRV_VERSION(1, 4) && !holds_resources(type)
               ? ir_emit(cursor, OpCopyLogical, type, WORDS(value->id))->id
               : convert_by_parts(cursor, value, type);
}

static bool needs_conversion(const Inst *from, const Inst *to)
{
    return from != to && is_aggregate(from) && from->opcode == to->opcode;
}

static bool is_other_handle(const Inst *from, const Inst *to)
{
    return from != to && type_is_texture(from) && from->opcode == to->opcode;
}

/* For a load or an extract, of which `actual` is the true type. */
static void fix_result(Module *module, Inst *inst, Inst *actual)
{
    Cursor cursor = ir_before(module, inst);

    if (is_other_handle(actual, inst->type))
        ir_set_type(module, inst, actual);
    if (!needs_conversion(actual, inst->type))
        return;
    const Inst *value = ir_emit(&cursor, inst->opcode, actual, ir_words(inst));
    ir_replace(module, inst, ir_def(module, convert(&cursor, value, inst->type)));
}

static void fix_operand(Module *module, Inst *inst, uint32_t index, Inst *wanted)
{
    const Inst *value = ir_operand(module, inst, index);
    Cursor cursor = ir_before(module, inst);

    if (needs_conversion(value->type, wanted))
        ir_set_operand(module, inst, index, convert(&cursor, value, wanted));
}

static Inst *pointee_of(const Module *module, const Inst *inst, uint32_t index)
{
    return type_pointee(module, ir_operand_type(module, inst, index));
}

static Inst *part_type(const Module *module, Inst *type, Words indexes)
{
    vec_for_each (index, &indexes)
        type = type_element(module, type, index);
    return type;
}

/* A struct's type may name another image than the one that was put in it. */
static Inst *extracted_type(const Module *module, const Inst *extract)
{
    const Inst *whole = ir_operand(module, extract, COMPOSITE_EXTRACT_COMPOSITE);
    const Words indexes = ir_words_from(extract, COMPOSITE_EXTRACT_INDEXES);

    if (whole->opcode == OpCompositeConstruct && indexes.count == 1 &&
        type_is_texture(extract->type))
        return ir_operand_type(module, whole, indexes.items[0]);
    return part_type(module, whole->type, indexes);
}

static void fix_copy(Module *module, Inst *copy)
{
    Inst *target = pointee_of(module, copy, COPY_MEMORY_TARGET);

    if (!needs_conversion(pointee_of(module, copy, COPY_MEMORY_SOURCE), target))
        return;
    lower_copy_memory(module, copy);
    fix_operand(module, copy, STORE_OBJECT, target);
}

static void fix_logical_copy(Module *module, Inst *copy)
{
    Cursor cursor = ir_before(module, copy);
    const Inst *value = ir_operand(module, copy, COPY_LOGICAL_OPERAND);

    if (holds_resources(copy->type) && needs_conversion(value->type, copy->type))
        ir_replace(module, copy, ir_def(module, convert(&cursor, value, copy->type)));
}

/* Its image may differ from the operand in Depth alone. */
static void fix_sampled_image(Module *module, Inst *inst)
{
    const Inst *actual = ir_operand_type(module, inst, SAMPLED_IMAGE_IMAGE);
    const Inst *declared = ir_operand(module, inst->type, TYPE_SAMPLED_IMAGE_TYPE);

    if (is_other_handle(actual, declared) &&
        ir_word(actual, TYPE_IMAGE_FORMAT) != ir_word(declared, TYPE_IMAGE_FORMAT))
        ir_set_type(module, inst, ir_intern(module, OpTypeSampledImage, NULL, WORDS(actual->id)));
}

static void fix_chain(Module *module, Inst *chain)
{
    const Inst *base = ir_operand_type(module, chain, ACCESS_CHAIN_BASE);
    const Words indexes = ir_words_from(chain, ir_is_plain_chain(chain) ? ACCESS_CHAIN_INDEXES
                                                                        : PTR_ACCESS_CHAIN_INDEXES);
    const Inst *pointee = type_selected_by(module, type_pointee(module, base), indexes);
    StorageClass storage = type_storage_class(base);
    const Inst *declared = type_pointee(module, chain->type);

    if (!ir_is_none(pointee) &&
        (storage != type_storage_class(chain->type) || needs_conversion(pointee, declared) ||
         is_other_handle(pointee, declared)))
        ir_set_type(module, chain, ir_type_pointer(module, storage, pointee));
}

/* A copy, a select or a phi of pointers or images. Its other operands, a condition or labels, are
 * neither. */
static void fix_choice(Module *module, Inst *choice)
{
    ir_for_each_id_operand (index, choice) {
        const Inst *operand = ir_operand(module, choice, index);
        if (is_other_handle(operand->type, choice->type) ||
            (operand->type->opcode == OpTypePointer && operand->type != choice->type)) {
            ir_set_type(module, choice, operand->type);
            return;
        }
    }
}

static void retype(Module *module, Inst *inst)
{
    const Inst *first = ir_operand(module, inst, 0);

    switch (inst->opcode) {
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain: fix_chain(module, inst); break;
    case OpCopyObject:
    case OpSelect:
    case OpPhi: fix_choice(module, inst); break;
    case OpLoad: fix_result(module, inst, type_pointee(module, first->type)); break;
    case OpStore: fix_operand(module, inst, STORE_OBJECT, type_pointee(module, first->type)); break;
    case OpCopyMemory: fix_copy(module, inst); break;
    case OpCopyLogical: fix_logical_copy(module, inst); break;
    case OpSampledImage: fix_sampled_image(module, inst); break;
    case OpImage:
        fix_result(module, inst, ir_operand(module, first->type, TYPE_SAMPLED_IMAGE_TYPE));
        break;
    case OpCompositeExtract: fix_result(module, inst, extracted_type(module, inst)); break;
    case OpCompositeInsert:
        fix_operand(module, inst, COMPOSITE_INSERT_OBJECT,
                    part_type(module, inst->type, ir_words_from(inst, COMPOSITE_INSERT_INDEXES)));
        break;
    case OpCompositeConstruct:
        for (uint32_t index = 0; index < inst->count; index++)
            fix_operand(module, inst, index, type_element(module, inst->type, index));
        break;
    default: break;
    }
}

void retype_code(Module *module)
{
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        retype(module, inst);
}

void pass_fix_storage_class(Module *module, const PassOptions *options)
{
    (void)options;
    retype_code(module);
}
