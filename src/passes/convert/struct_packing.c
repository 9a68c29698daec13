/* Lays a struct out anew by a packing rule, with the structs, arrays and matrices in it.
 *
 *     struct { float a[2]; vec3 b; }      std140:  a at 0, stride 16;  b at 32
 *                                         std430:  a at 0, stride 4;   b at 16
 *                                         scalar:  a at 0, stride 4;   b at 8
 *
 * Other blocks may share a nested type, so one whose layout changes is replaced by a copy. */
#include "ir/analysis/layout.h"
#include "passes/legalize/retype.h"
#include "passes/passes.h"

typedef struct {
    char name[24], alias[24];
    AlignmentKind alignment;
    bool is_hlsl; /* vectors only avoid straddling 16 bytes, and an array ends with its last byte */
} PackingRule;

static const PackingRule rules[] = {
    {"std140", "std140EnhancedLayout", ALIGN_EXTENDED},
    {"std430", "std430EnhancedLayout", ALIGN_BASE},
    {"scalar", "scalarEnhancedLayout", ALIGN_SCALAR},
    {"hlslCbuffer", "hlslCbufferPackOffset", ALIGN_SCALAR, true},
};

typedef struct {
    Inst *type;
    uint64_t size;
    uint32_t alignment, matrix_stride;
} Packed;

typedef struct {
    Module *module;
    const PackingRule *rule;
    const ConstantDefaults *defaults;
    Layout *layout; /* only for scalars and vectors */
    Map packed;     /* by the id of an array or a struct, and whether matrices are row-major */
} Packer;

/* The rule follows the last colon, since a name may have some. */
static const PackingRule *rule_in(const char *argument)
{
    const char *colon = strrchr(argument, ':');

    for (size_t i = 0; colon && colon != argument && i < COUNT_OF(rules); i++)
        if (strcmp(colon + 1, rules[i].name) == 0 || strcmp(colon + 1, rules[i].alias) == 0)
            return &rules[i];
    return NULL;
}

bool accepts_packing(const char *argument)
{
    return rule_in(argument) != NULL;
}

static uint64_t round_up(uint64_t bytes, uint32_t alignment)
{
    return alignment ? (bytes + alignment - 1) / alignment * alignment : bytes;
}

static uint32_t checked(const Packer *packer, uint64_t bytes)
{
    if (bytes > UINT32_MAX)
        context_fail(packer->module->context, FAILURE_REFUSED,
                     "by this rule the struct would be larger than 4 GiB");
    return (uint32_t)bytes;
}

static uint32_t aggregate_alignment(const Packer *packer, uint32_t of_parts)
{
    bool is_in_registers = packer->rule->is_hlsl || packer->rule->alignment == ALIGN_EXTENDED;

    return is_in_registers ? MAX(of_parts, VEC4_BYTES) : of_parts;
}

/* So many of them in a row, as an array's elements or a matrix's columns. */
static Packed repeat(const Packer *packer, Packed part, uint64_t count, uint32_t *stride)
{
    part.alignment = aggregate_alignment(packer, part.alignment);
    *stride = checked(packer, round_up(part.size, part.alignment));
    count = checked(packer, count);
    part.size =
        packer->rule->is_hlsl && count ? (count - 1) * *stride + part.size : count * *stride;
    checked(packer, part.size);
    return part;
}

static Packed pack_plain(const Packer *packer, Inst *type, bool is_row_major)
{
    Module *module = packer->module;
    AlignmentKind kind = packer->rule->alignment;

    if (type->opcode != OpTypeMatrix) {
        Extent extent = layout_extent(packer->layout, type, (MatrixLayout){0}, kind);
        return (Packed){type, extent.size, MAX(extent.alignment, 1)};
    }

    uint32_t bytes = type_width(module, type) / 8;
    uint32_t lanes = matrix_layout_lanes(module, type, (MatrixLayout){0, is_row_major});
    uint32_t count = matrix_layout_lanes(module, type, (MatrixLayout){0, !is_row_major});
    uint32_t alignment = kind == ALIGN_SCALAR ? bytes : bytes * (lanes == 2 ? 2 : 4);
    uint32_t stride = 0;
    Packed matrix =
        repeat(packer, (Packed){type, (uint64_t)bytes * lanes, alignment}, count, &stride);
    matrix.matrix_stride = stride;
    return matrix;
}

static void set_decoration(Module *module, const Inst *target, uint32_t member, Decoration kind,
                           uint32_t value)
{
    const Decor *decor = ir_member_decoration(module, target, member, kind);

    if (decor)
        ir_set_operand(module, decor->inst, decor->first_argument, value);
    else
        ir_decorate(module, target, member, kind, WORDS(value));
}

static bool has_decoration(Module *module, const Inst *target, uint32_t member, Decoration kind,
                           uint32_t value)
{
    const Decor *decor = ir_member_decoration(module, target, member, kind);

    return decor && decor_word(decor, 0) == value;
}

static Inst *copy_type(Module *module, const Inst *type)
{
    Cursor cursor = ir_at_section_end(module, SECTION_GLOBALS);
    Cursor names = ir_at_section_end(module, SECTION_NAMES);
    Inst *copy = ir_clone(&cursor, type, NULL);
    InstVec originals = {0};

    ir_for_each_use (use, module, type)
        if (use->user->section == SECTION_NAMES)
            vec_push(&module->scratch, &originals, use->user);
    while (originals.count)
        ir_set_operand(module, ir_clone(&names, vec_pop(&originals), NULL), NAME_TARGET, copy->id);
    return copy;
}

static MapValue *memo(Packer *packer, const Inst *type, bool is_row_major)
{
    return map_at(&packer->module->scratch, &packer->packed,
                  map_pair_key(type->id, is_row_major && type_is_array(type)));
}

static void remember(Packer *packer, const Inst *type, bool is_row_major, Packed packed)
{
    memo(packer, type, is_row_major)->pointer =
        arena_copy(&packer->module->scratch, &packed, sizeof packed);
}

static Packed pack_array(const Packer *packer, Inst *array, Packed element)
{
    Module *module = packer->module;
    const Inst *length = ir_operand(module, array, TYPE_ARRAY_LENGTH);
    uint32_t stride = 0;
    Packed packed =
        repeat(packer, element, constant_default(packer->defaults, length)->bits, &stride);

    packed.type = array;
    if (element.type != type_element(module, array, 0) ||
        !has_decoration(module, array, NO_MEMBER, DecorationArrayStride, stride)) {
        packed.type = copy_type(module, array);
        ir_set_operand(module, packed.type, TYPE_ARRAY_ELEMENT_TYPE, element.type->id);
        set_decoration(module, packed.type, NO_MEMBER, DecorationArrayStride, stride);
    }
    return packed;
}

/* The structs in it have been packed already. */
static Packed pack_member(Packer *packer, const Inst *structure, uint32_t member)
{
    Module *module = packer->module;
    bool is_row_major = ir_matrix_layout(module, structure, member).is_row_major;
    Inst *type = type_element(module, structure, member);
    InstVec arrays = {0};

    for (; type_is_array(type) && !memo(packer, type, is_row_major)->pointer;
         type = type_element(module, type, 0))
        vec_push(&module->scratch, &arrays, type);

    const Packed *known = memo(packer, type, is_row_major)->pointer;
    Packed packed = known ? *known : pack_plain(packer, type, is_row_major);
    while (arrays.count) {
        Inst *array = vec_pop(&arrays);
        packed = pack_array(packer, array, packed);
        remember(packer, array, is_row_major, packed);
    }
    return packed;
}

static uint32_t place_member(const Packer *packer, uint64_t end, Packed member)
{
    uint64_t offset = round_up(end, member.alignment);

    if (packer->rule->is_hlsl && offset % VEC4_BYTES + member.size > VEC4_BYTES)
        offset = round_up(offset, VEC4_BYTES);
    return checked(packer, offset);
}

static void pack_struct(Packer *packer, Inst *original, bool is_in_place)
{
    Module *module = packer->module;
    Packed whole = {original, 0, aggregate_alignment(packer, 1)};

    for (uint32_t i = 0; i < original->count; i++) {
        const Packed member = pack_member(packer, original, i);
        uint32_t offset = place_member(packer, whole.size, member);
        whole.size = offset + member.size;
        whole.alignment = MAX(whole.alignment, member.alignment);
        if (member.type == type_element(module, original, i) &&
            has_decoration(module, original, i, DecorationOffset, offset) &&
            member.matrix_stride == ir_matrix_layout(module, original, i).stride)
            continue;
        if (whole.type == original && !is_in_place)
            whole.type = copy_type(module, original);
        ir_set_operand(module, whole.type, i, member.type->id);
        set_decoration(module, whole.type, i, DecorationOffset, offset);
        if (member.matrix_stride)
            set_decoration(module, whole.type, i, DecorationMatrixStride, member.matrix_stride);
    }
    if (packer->rule->is_hlsl || packer->rule->alignment != ALIGN_SCALAR)
        whole.size = round_up(whole.size, whole.alignment);
    remember(packer, original, false, whole);
}

/* Those of that name that have a layout. A compiler may declare several. */
static Bitset find_named(Module *module, const char *argument)
{
    size_t length = (size_t)(strrchr(argument, ':') - argument);
    Bitset named = bitset_create(&module->scratch, module->id_limit);
    bool has_any = false;

    ir_for_each_in_section (inst, module, SECTION_NAMES) {
        const Inst *target = ir_operand(module, inst, NAME_TARGET);
        const char *name = ir_string(inst, NAME_NAME);
        if (inst->opcode == OpName && target->opcode == OpTypeStruct && strlen(name) == length &&
            memcmp(name, argument, length) == 0 &&
            ir_any_member_has(module, target, DecorationOffset))
            has_any |= bitset_add(&named, target->id);
    }
    if (!has_any)
        context_fail(module->context, FAILURE_REFUSED,
                     "there is no struct with offsets that is named '%.*s'", (int)length, argument);
    return named;
}

/* The named structs and those in them, each before the ones that it holds. */
static InstVec find_nested(Module *module, const Bitset *named)
{
    Bitset nested = bitset_create(&module->scratch, module->id_limit);
    InstVec structs = {0};

    for (Inst *type = ir_at_section_end(module, SECTION_GLOBALS).after;
         !(type->flags & INST_SECTION_HEAD); type = ir_prev(type)) {
        if (!bitset_has(named, type->id) && !bitset_has(&nested, type->id))
            continue;
        if (type->opcode == OpTypeStruct)
            vec_push(&module->scratch, &structs, type);
        if (type->opcode == OpTypeStruct || type_is_array(type))
            ir_for_each_id_operand (index, type)
                bitset_add(&nested, type->words[index]);
    }
    return structs;
}

/* The given structs, and the arrays and structs that hold one. */
static Bitset find_holders(Module *module, const InstVec *structs)
{
    Bitset holders = bitset_create(&module->scratch, module->id_limit);

    vec_for_each (structure, structs)
        bitset_add(&holders, structure->id);
    ir_for_each_in_section (type, module, SECTION_GLOBALS)
        if (type->opcode == OpTypeStruct || type_is_array(type))
            ir_for_each_id_operand (index, type)
                if (bitset_has(&holders, type->words[index]))
                    bitset_add(&holders, type->id);
    return holders;
}

/* The values that may point to a member that moves, and the functions that may return one. */
typedef struct {
    Module *module;
    Bitset ids;
    InstVec pending;
    bool has_escaped; /* into memory or an integer, so that any pointer may be one */
} MovedPointers;

static void add_moved(MovedPointers *moved, Inst *inst)
{
    if (inst && bitset_add(&moved->ids, inst->id))
        vec_push(&moved->module->scratch, &moved->pending, inst);
}

static Inst *parameter_for(const Module *module, const Inst *call, uint32_t operand)
{
    uint32_t index = FUNCTION_CALL_ARGUMENT_0;

    ir_for_each_parameter (parameter, ir_operand_function(module, call, FUNCTION_CALL_FUNCTION))
        if (index++ == operand)
            return parameter;
    return NULL;
}

static void follow_use(MovedPointers *moved, Inst *user, uint32_t operand)
{
    if (user->opcode == OpFunctionCall && operand != FUNCTION_CALL_FUNCTION)
        add_moved(moved, parameter_for(moved->module, user, operand));
    else if (user->opcode == OpReturnValue)
        add_moved(moved, ir_function_of(user)->inst);
    else if (user->opcode != OpLoad && type_contains(user->type, HAS_POINTER))
        add_moved(moved, user);
    else if (user->opcode == OpConvertPtrToU || user->opcode == OpBitcast ||
             (user->opcode == OpStore && operand == STORE_OBJECT))
        moved->has_escaped = true;
}

static const Inst *indexed_type(const Module *module, const Inst *chain)
{
    return ir_chain_base_index(chain) == UNTYPED_ACCESS_CHAIN_KHR_BASE
               ? ir_operand(module, chain, UNTYPED_ACCESS_CHAIN_KHR_BASE_TYPE)
               : type_pointee(module, ir_operand_type(module, chain, ACCESS_CHAIN_BASE));
}

static MovedPointers find_moved_pointers(Module *module, const InstVec *structs)
{
    const Bitset holders = find_holders(module, structs);
    MovedPointers moved = {module, bitset_create(&module->scratch, module->id_limit)};

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        if (opcode_is(inst->opcode, FAMILY_ACCESS_CHAIN) &&
            bitset_has(&holders, indexed_type(module, inst)->id))
            add_moved(&moved, inst);
    while (moved.pending.count) {
        const Inst *pointer = vec_pop(&moved.pending);
        ir_for_each_use (use, module, pointer)
            follow_use(&moved, use->user, ir_use_index(use));
    }
    return moved;
}

/* An untyped pointer leaves that to the value, or to the other side of a copy. */
static const Inst *accessed_type(const Module *module, const Inst *access)
{
    bool is_copy = access->opcode == OpCopyMemory || access->opcode == OpCopyMemorySized;
    const Inst *pointee = type_pointee(module, ir_operand_type(module, access, LOAD_POINTER));

    if (pointee->id)
        return pointee;
    if (is_copy)
        return type_pointee(module, ir_operand_type(module, access, COPY_MEMORY_SOURCE));

    const Inst *value = access->id ? access->type : ir_operand_type(module, access, STORE_OBJECT);
    return type_contains(value, HAS_COOPERATIVE) ? type_element(module, value, 0) : value;
}

/* What every layout gives to the data that is read or written. */
static uint32_t scalar_alignment(const Packer *packer, const Inst *access)
{
    const Inst *type = accessed_type(packer->module, access);

    if (!type->id)
        return 1;
    return MAX(layout_extent(packer->layout, type, (MatrixLayout){0}, ALIGN_SCALAR).alignment, 1);
}

static bool uses_moved_pointer(const MovedPointers *moved, const Inst *access)
{
    ir_for_each_id_operand (index, access)
        if (bitset_has(&moved->ids, access->words[index]))
            return true;
    return moved->has_escaped;
}

/* Compilers derive the Aligned operand of an access from the member's offset. */
static void weaken_alignments(const Packer *packer, const InstVec *structs)
{
    Module *module = packer->module;
    const MovedPointers moved = find_moved_pointers(module, structs);

    ir_for_each_in_section (inst, module, SECTION_FUNCTIONS)
        for (uint32_t mask = 0; mask < inst->count; mask++)
            if (inst->kinds[mask] == KindMemoryAccess &&
                (inst->words[mask] & MemoryAccessAlignedMask) && uses_moved_pointer(&moved, inst))
                ir_set_operand(module, inst, mask + 1,
                               MIN(inst->words[mask + 1], scalar_alignment(packer, inst)));
}

void pass_struct_packing(Module *module, const PassOptions *options)
{
    const Bitset named = find_named(module, options->argument);
    InstVec structs = find_nested(module, &named);
    Packer packer = {module, rule_in(options->argument),
                     ir_constant_defaults(module, &module->scratch),
                     ir_layout(module, &module->scratch, (LayoutRules){.defaults = NULL})};

    /* A group's decoration cannot be changed for one of its targets. */
    pass_flatten_decorations(module, options);
    weaken_alignments(&packer, &structs);
    while (structs.count) {
        Inst *structure = vec_pop(&structs);
        pack_struct(&packer, structure, bitset_has(&named, structure->id));
    }
    retype_code(module);
    ir_sort_globals(module);
}
