/* Gives ids the friendly names that users know from spirv-dis. In the order of the module, an id
 * is named by its first OpName, by its built-in, or after the type or constant that it is. A name
 * that is taken gets a suffix: _0, _1 and so on. */
#include "text/names.h"

#include "ir/number.h"
#include "text/lexer.h"

/* Names of types are made of other names, and would otherwise grow without bound. */
enum { LONGEST_NAME = 1024 };

typedef struct {
    const char *name;
    uint32_t next_suffix;
} TakenName;

typedef struct {
    IdNames *names;
    HashSet taken;
    Text draft;
} Namer;

static const char *friendly_name(const IdNames *names, Id id)
{
    return id < names->limit ? names->by_id[id] : NULL;
}

void names_append(Text *text, const IdNames *names, Id id)
{
    const char *name = friendly_name(names, id);

    if (name)
        text_append(text, name);
    else
        text_append_number(text, ir_written_id(names->module, id));
}

const char *text_id_name(const IdNames *names, Id id)
{
    Text text = text_create(names->arena);

    text_append_char(&text, '%');
    names_append(&text, names, id);
    return text.chars;
}

/* Drafts */

static const char *scalar_type_name(const Inst *type)
{
    enum { PLAIN = -1, UNSIGNED = 0, SIGNED = 1 };
    static const struct {
        uint16_t opcode, width;
        int variant; /* the signedness, or the encoding */
        char name[12];
    } scalars[] = {
        {OpTypeInt, 8, SIGNED, "char"},
        {OpTypeInt, 8, UNSIGNED, "uchar"},
        {OpTypeInt, 16, SIGNED, "short"},
        {OpTypeInt, 16, UNSIGNED, "ushort"},
        {OpTypeInt, 32, SIGNED, "int"},
        {OpTypeInt, 32, UNSIGNED, "uint"},
        {OpTypeInt, 64, SIGNED, "long"},
        {OpTypeInt, 64, UNSIGNED, "ulong"},
        {OpTypeFloat, 16, PLAIN, "half"},
        {OpTypeFloat, 32, PLAIN, "float"},
        {OpTypeFloat, 64, PLAIN, "double"},
        {OpTypeFloat, 16, FPEncodingBFloat16KHR, "bfloat16"},
        {OpTypeFloat, 8, FPEncodingFloat8E4M3EXT, "fp8e4m3"},
        {OpTypeFloat, 8, FPEncodingFloat8E5M2EXT, "fp8e5m2"},
        {OpTypeFloat, 8, FPEncodingFloat8UnsignedE8M0EXT, "fp8e8m0"},
        {OpTypeFloat, 8, FPEncodingMXInt8EXT, "mxint8"},
        {OpTypeFloat, 6, FPEncodingFloat6E2M3EXT, "fp6e2m3"},
        {OpTypeFloat, 6, FPEncodingFloat6E3M2EXT, "fp6e3m2"},
        {OpTypeFloat, 4, FPEncodingFloat4E2M1EXT, "fp4e2m1"},
    };
    /* A float's width and encoding stand in the same places. */
    uint32_t width = ir_word(type, TYPE_INT_WIDTH);
    int64_t variant =
        type->count > TYPE_INT_SIGNEDNESS ? (int64_t)type->words[TYPE_INT_SIGNEDNESS] : PLAIN;

    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        if (scalars[i].opcode == type->opcode && scalars[i].width == width &&
            scalars[i].variant == variant)
            return scalars[i].name;
    return NULL;
}

/* In a pattern, a digit stands for that operand, and # for the result's number. */
static const char *name_pattern(const Inst *inst)
{
    switch (inst->opcode) {
    case OpTypeVoid: return "void";
    case OpTypeBool: return "bool";
    case OpTypeInt: return ir_word(inst, TYPE_INT_SIGNEDNESS) ? "i0" : "u0";
    case OpTypeFloat: return "fp0";
    case OpTypeVector: return "v10";
    case OpTypeMatrix: return "mat10";
    case OpTypeArray: return "_arr_0_1";
    case OpTypeRuntimeArray: return "_runtimearr_0";
    case OpTypeNodePayloadArrayAMDX: return "_payloadarr_0";
    case OpTypePointer: return "_ptr_0_1";
    case OpTypeUntypedPointerKHR: return "_ptr_0";
    case OpTypeStruct: return "_struct_#";
    case OpTypeOpaque: return "Opaque_0";
    case OpTypePipe: return "Pipe0";
    case OpTypeEvent: return "Event";
    case OpTypeDeviceEvent: return "DeviceEvent";
    case OpTypeReserveId: return "ReserveId";
    case OpTypeQueue: return "Queue";
    case OpTypePipeStorage: return "PipeStorage";
    case OpTypeNamedBarrier: return "NamedBarrier";
    case OpConstantTrue: return "true";
    case OpConstantFalse: return "false";
    default: return "";
    }
}

static void draft_operand(Namer *namer, const Inst *inst, uint32_t index)
{
    OperandKind kind = index < inst->count ? inst->kinds[index] : KindLiteralInteger;

    if (kind_is_id(kind))
        names_append(&namer->draft, namer->names, inst->words[index]);
    else if (kind == KindLiteralString)
        text_append(&namer->draft, ir_string(inst, index));
    else if (grammar_kinds[kind].category == CATEGORY_VALUE)
        text_append(&namer->draft, enumerant_name(kind, inst->words[index]));
    else
        text_append_number(&namer->draft, ir_word(inst, index));
}

static void draft_from_pattern(Namer *namer, const Inst *inst, const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern == '#')
            text_append_number(&namer->draft, ir_written_id(namer->names->module, inst->id));
        else if (digit_value(*pattern) < 10)
            draft_operand(namer, inst, digit_value(*pattern));
        else
            text_append_char(&namer->draft, *pattern);
    }
}

static void draft_constant(Namer *namer, const Inst *constant)
{
    Text *draft = &namer->draft;
    const Inst *type = constant->type;

    names_append(draft, namer->names, type->id);
    text_append_char(draft, '_');
    if (!number_print(draft, number_format(type->opcode, ir_words(type)), constant->words))
        draft->length = 0;
    for (size_t i = 0; i < draft->length; i++)
        if (draft->chars[i] == '-')
            draft->chars[i] = 'n';
}

static void draft_built_in(Text *draft, BuiltIn built_in)
{
    static const struct {
        BuiltIn built_in;
        char name[24];
    } respelt[] = {
        {BuiltInVertexId, "gl_VertexID"},
        {BuiltInInstanceId, "gl_InstanceID"},
        {BuiltInPrimitiveId, "gl_PrimitiveID"},
        {BuiltInInvocationId, "gl_InvocationID"},
        {BuiltInSampleId, "gl_SampleID"},
        {BuiltInNumWorkgroups, "gl_NumWorkGroups"},
        {BuiltInWorkgroupSize, "gl_WorkGroupSize"},
        {BuiltInWorkgroupId, "gl_WorkGroupID"},
        {BuiltInLocalInvocationId, "gl_LocalInvocationID"},
        {BuiltInGlobalInvocationId, "gl_GlobalInvocationID"},
        {BuiltInVertexIndex, "gl_VertexIndex"},
        {BuiltInInstanceIndex, "gl_InstanceIndex"},
        {BuiltInBaseInstance, "gl_BaseInstance"},
    };
    const char *name = enumerant_name(KindBuiltIn, built_in);

    for (size_t i = 0; i < COUNT_OF(respelt); i++) {
        if (respelt[i].built_in == built_in) {
            text_append(draft, respelt[i].name);
            return;
        }
    }
    if (built_in <= BuiltInLocalInvocationIndex)
        text_printf(draft, "gl_%s", name);
    else if (built_in <= BuiltInSubgroupLocalInvocationId)
        text_append(draft, name);
    else if (built_in >= BuiltInSubgroupEqMask && built_in <= BuiltInSubgroupLtMask)
        text_printf(draft, "%sKHR", name);
}

static Id id_named_by(const Inst *inst)
{
    switch (inst->opcode) {
    case OpName: return ir_word(inst, NAME_TARGET);
    case OpDecorate: return ir_word(inst, DECORATE_TARGET);
    default: return inst->id;
    }
}

/* Leaves the draft empty if the instruction suggests no name. */
static void draft_name(Namer *namer, const Inst *inst)
{
    const char *scalar = opcode_is(inst->opcode, FAMILY_TYPE) ? scalar_type_name(inst) : NULL;

    namer->draft.length = 0;
    if (inst->opcode == OpName)
        text_append(&namer->draft, *ir_string(inst, NAME_NAME) ? ir_string(inst, NAME_NAME) : "_");
    else if (inst->opcode == OpDecorate && ir_word(inst, DECORATE_DECORATION) == DecorationBuiltIn)
        draft_built_in(&namer->draft, ir_word(inst, DECORATE_PARAMETERS));
    else if (inst->opcode == OpConstant)
        draft_constant(namer, inst);
    else if (scalar)
        text_append(&namer->draft, scalar);
    else
        draft_from_pattern(namer, inst, name_pattern(inst));
}

/* Making a draft unique */

static bool has_name(const void *taken, const void *name)
{
    return strcmp(((const TakenName *)taken)->name, name) == 0;
}

static TakenName *find_draft(const Namer *namer)
{
    const Text *draft = &namer->draft;

    return hash_set_find(&namer->taken, hash_bytes(draft->chars, draft->length), has_name,
                         draft->chars);
}

static TakenName *take_draft(Namer *namer)
{
    Arena *arena = namer->names->arena;
    const Text *draft = &namer->draft;
    TakenName *taken = ARENA_NEW(arena, TakenName);

    taken->name = arena_copy(arena, draft->chars, draft->length + 1);
    hash_set_add(arena, &namer->taken, hash_bytes(draft->chars, draft->length), taken);
    return taken;
}

static const char *make_unique(Namer *namer)
{
    Text *draft = &namer->draft;
    size_t stem = draft->length;

    for (size_t i = 0; i < stem; i++)
        if (!is_name_character(draft->chars[i]))
            draft->chars[i] = '_';

    /* Plain numbers belong to the ids that have no name. */
    TakenName *rival = find_draft(namer);
    if (!rival && strspn(draft->chars, "0123456789") == stem)
        rival = take_draft(namer);
    while (rival && find_draft(namer)) {
        draft->length = stem;
        text_append_char(draft, '_');
        text_append_number(draft, rival->next_suffix++);
    }
    return take_draft(namer)->name;
}

const IdNames *text_id_names(const Module *module, Arena *arena)
{
    IdNames *names = ARENA_NEW(arena, IdNames);
    Namer namer = {.names = names, .draft = text_create(arena)};

    *names = (IdNames){module, arena, ARENA_ARRAY(arena, const char *, module->id_limit),
                       module->id_limit};
    ir_for_each_inst (inst, module) {
        Id id = id_named_by(inst);
        if (id == 0 || id >= names->limit || names->by_id[id])
            continue;
        draft_name(&namer, inst);
        if (namer.draft.length > 0 && namer.draft.length <= LONGEST_NAME)
            names->by_id[id] = make_unique(&namer);
    }
    return names;
}
