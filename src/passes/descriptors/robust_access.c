/* Clamps each index of each access chain to the bounds of what it indexes.
 *
 *     p = &buffer.cells[i]    =>    p = &buffer.cells[clamp(i, 0, length(buffer.cells) - 1)]
 *
 * Indexes are signed, so a negative one becomes 0. A runtime array's length is read from the struct
 * that ends in it. Where the module has no way to tell a bound, it is refused: a caller would
 * take a module that is protected in part for a safe one. */
#include "passes/passes.h"

/* What cannot be clamped. */
typedef enum { GAP_DESCRIPTOR_ARRAY, GAP_LENGTH, GAP_POINTER_ARITHMETIC, GAP_KERNEL } Gap;

static const char *const gap_subjects[] = {
    [GAP_DESCRIPTOR_ARRAY] = "indexes into arrays of resources that have no length",
    [GAP_LENGTH] = "indexes into runtime arrays and cooperative matrices whose length is not known",
    [GAP_POINTER_ARITHMETIC] = "offsets from a pointer, and buffer addresses",
    [GAP_KERNEL] = "the pointers of a kernel",
};

/* How far to look back for the chain that selected a runtime array. */
enum { MOST_COPIES = 64 };

typedef struct {
    Module *module;
    Cursor cursor; /* before the chain */
    const Inst *glsl;
} Clamper;

static _Noreturn void refuse(const Module *module, Gap gap)
{
    context_fail(module->context, FAILURE_REFUSED,
                 "the module cannot be made safe: there is no bound for %s", gap_subjects[gap]);
}

static Id glsl_import(Clamper *clamper)
{
    Module *module = clamper->module;
    Cursor cursor = ir_at_section_end(module, SECTION_IMPORTS);
    WordVec name = {0};

    if (!clamper->glsl) {
        ir_push_string(&module->scratch, &name, "GLSL.std.450");
        clamper->glsl = ir_emit(&cursor, OpExtInstImport, NULL, WORDS_OF(&name));
    }
    return clamper->glsl->id;
}

static uint64_t largest_index(const Module *module, const Inst *type)
{
    return truncate_to_width(UINT64_MAX, type_width(module, type)) >> 1;
}

static const Inst *emit_clamp(Clamper *clamper, const Inst *index, const Inst *last)
{
    Id zero = ir_const_scalar(clamper->module, index->type, 0)->id;

    return ir_emit(&clamper->cursor, OpExtInst, index->type,
                   WORDS(glsl_import(clamper), GlslSClamp, index->id, zero, last->id));
}

static const Inst *clamp_to_count(Clamper *clamper, const Inst *index, uint64_t count)
{
    Module *module = clamper->module;
    uint64_t largest = largest_index(module, index->type), last = MIN(count - 1, largest);
    uint64_t value = 0;

    if (ir_int_value(index, &value))
        return value <= last ? index
                             : ir_const_scalar(module, index->type, value > largest ? 0 : last);
    if (last == 0)
        return ir_const_scalar(module, index->type, 0);
    return emit_clamp(clamper, index, ir_const_scalar(module, index->type, last));
}

static const Inst *widen(Clamper *clamper, Opcode conversion, const Inst *value, Inst *type)
{
    if (type_width(clamper->module, value->type) == type_width(clamper->module, type))
        return value;
    return ir_emit(&clamper->cursor, conversion, type, WORDS(value->id));
}

static const Inst *clamp_to_length(Clamper *clamper, const Inst *index, const Inst *length)
{
    Module *module = clamper->module;
    uint32_t width = MAX(type_width(module, index->type), type_width(module, length->type));
    Inst *type = ir_type_int(module, width, false);
    Id one = ir_const_scalar(module, type, 1)->id;
    Id largest = ir_const_scalar(module, type, largest_index(module, type))->id;

    index = widen(clamper, OpSConvert, index, type);
    length = widen(clamper, OpUConvert, length, type);

    /* SClamp is undefined if its upper bound is negative. */
    const Inst *last = ir_emit(&clamper->cursor, OpISub, type, WORDS(length->id, one));
    last = ir_emit(&clamper->cursor, OpExtInst, type,
                   WORDS(glsl_import(clamper), GlslUMin, last->id, largest));
    return emit_clamp(clamper, index, last);
}

static const Inst *base_type(const Module *module, const Inst *chain)
{
    return ir_chain_base_index(chain)
               ? ir_operand(module, chain, UNTYPED_ACCESS_CHAIN_KHR_BASE_TYPE)
               : type_pointee(module, ir_operand_type(module, chain, ACCESS_CHAIN_BASE));
}

/* The first operands of a chain. */
typedef struct {
    const Inst *chain;
    uint32_t count;
} Prefix;

/* The same pointer, as a prefix that ends in an index. Its chain is null if there is none. */
static Prefix find_last_selection(const Module *module, Prefix prefix)
{
    for (uint32_t copies = 0; copies < MOST_COPIES; copies++) {
        if (!ir_is_plain_chain(prefix.chain) && prefix.chain->opcode != OpCopyObject)
            break;
        if (prefix.count > ACCESS_CHAIN_INDEXES)
            return prefix;
        prefix.chain = ir_operand(module, prefix.chain, ACCESS_CHAIN_BASE);
        prefix.count = prefix.chain->count;
    }
    return (Prefix){0};
}

/* Whether OpArrayLength may be asked of a `type` that is reached from this pointer. */
static bool tells_length(Module *module, const Inst *pointer, const Inst *type)
{
    StorageClass storage = type_storage_class(pointer->type);

    if (type->opcode != OpTypeStruct)
        return false;
    if (storage == StorageClassUniform)
        return ir_decoration(module, type, DecorationBufferBlock);

    /* It may not be a variable pointer. */
    if (ir_is_plain_chain(pointer))
        pointer = ir_operand(module, pointer, ACCESS_CHAIN_BASE);
    return storage == StorageClassStorageBuffer &&
           (pointer->opcode == OpVariable ||
            !ir_has_capability(module, CapabilityVariablePointersStorageBuffer));
}

/* Of the runtime array that the prefix points to; null if that cannot be asked. */
static const Inst *emit_array_length(Clamper *clamper, Prefix array)
{
    Module *module = clamper->module;

    array = find_last_selection(module, array);
    if (!array.chain)
        return NULL;

    const Words to_buffer = {array.chain->words, array.count - 1};
    const Inst *buffer = ir_operand(module, array.chain, ACCESS_CHAIN_BASE);
    const Inst *type = type_selected_by(module, base_type(module, array.chain),
                                        (Words){to_buffer.items + 1, to_buffer.count - 1});
    if (!tells_length(module, buffer, type))
        return NULL;
    if (to_buffer.count > ACCESS_CHAIN_INDEXES) {
        buffer =
            ir_emit(&clamper->cursor, OpAccessChain,
                    ir_type_pointer(module, type_storage_class(buffer->type), type), to_buffer);
        ir_copy_non_uniform(module, array.chain, buffer);
    }
    return ir_emit(&clamper->cursor, OpArrayLength, ir_type_uint(module),
                   WORDS(buffer->id, type->count - 1U));
}

static Gap gap_at(Module *module, const Inst *chain, const Inst *type)
{
    const Inst *element = type_element(module, type, 0);
    bool holds_resources = type_storage_class(chain->type) == StorageClassUniformConstant ||
                           ir_decoration(module, element, DecorationBlock) ||
                           ir_decoration(module, element, DecorationBufferBlock);

    return holds_resources ? GAP_DESCRIPTOR_ARRAY : GAP_LENGTH;
}

/* What to use in place of the operand at `position`, which indexes into a `type`. */
static const Inst *clamp_index(Clamper *clamper, const Inst *chain, uint32_t position,
                               const Inst *type)
{
    Module *module = clamper->module;
    const Inst *index = ir_operand(module, chain, position), *length = NULL;
    uint64_t count = type_element_count(module, type);

    if (count)
        return clamp_to_count(clamper, index, count);
    if (type->opcode == OpTypeRuntimeArray)
        length = emit_array_length(clamper, (Prefix){chain, position});
    else if (type->opcode == OpTypeArray || type_is(type, T_VECTOR_ID))
        length = ir_operand(module, type, TYPE_ARRAY_LENGTH);
    if (!length)
        refuse(module, gap_at(module, chain, type));
    return clamp_to_length(clamper, index, length);
}

static void clamp_chain(Clamper *clamper, Inst *chain)
{
    Module *module = clamper->module;
    const Inst *type = base_type(module, chain);
    uint32_t first = ir_chain_base_index(chain) + 1;

    clamper->cursor = ir_before(module, chain);
    if (opcode_has_element(chain->opcode))
        refuse(module, GAP_POINTER_ARITHMETIC);
    for (uint32_t position = first; position < chain->count; position++) {
        const Inst *index = ir_operand(module, chain, position);
        if (type->opcode != OpTypeStruct) {
            const Inst *clamped = clamp_index(clamper, chain, position, type);
            if (clamped->block)
                ir_copy_non_uniform(module, index, clamped);
            ir_set_operand(module, chain, position, clamped->id);
        }
        type = type_selected_by(module, type, WORDS(index->id));
    }
}

void pass_clamp_indexes(Module *module, const PassOptions *options)
{
    Clamper clamper = {.module = module};

    (void)options;
    if (!ir_has_capability(module, CapabilityShader))
        refuse(module, GAP_KERNEL);
    if (ir_addressing_model(module) != AddressingModelLogical)
        refuse(module, GAP_POINTER_ARITHMETIC);
    ir_for_each_in_section (import, module, SECTION_IMPORTS)
        if (import->ext_set == ExtSetGlsl)
            clamper.glsl = import;
    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN))
            clamp_chain(&clamper, inst);
}
