/* How messages spell ids, types and operands. */
#include "base/text.h"
#include "text/text.h"
#include "val/validator.h"

/* Types nest without bound, so the deep parts of one are left to their ids. */
enum { MOST_TYPE_DEPTH = 4, MOST_STRING_BYTES = 200 };

const char *val_spell_string(Validator *v, const Inst *inst, uint32_t index)
{
    const char *string = ir_string(inst, index);
    Text text = text_create(v->arena);

    text_append_char(&text, '"');
    text_append_printable(&text, string, MIN(strlen(string), MOST_STRING_BYTES));
    text_append(&text, strlen(string) > MOST_STRING_BYTES ? "...\"" : "\"");
    return text.chars;
}

static const IdNames *names_of(Validator *v)
{
    if (!v->names)
        v->names = text_id_names(v->module, v->arena);
    return v->names;
}

const char *val_spell_inst(Validator *v, const Inst *inst)
{
    return text_instruction(names_of(v), inst, v->arena);
}

const char *val_spell_id(Validator *v, const Inst *def)
{
    return text_id_name(names_of(v), def->id);
}

static const char *spell_scalar(Validator *v, const Inst *type)
{
    if (type->opcode == OpTypeInt)
        return arena_printf(v->arena, "%c%u", ir_word(type, TYPE_INT_SIGNEDNESS) ? 'i' : 'u',
                            ir_word(type, TYPE_INT_WIDTH));
    if (type->count > TYPE_FLOAT_FLOATING_POINT_ENCODING)
        return enumerant_name(KindFPEncoding, type->words[TYPE_FLOAT_FLOATING_POINT_ENCODING]);
    return arena_printf(v->arena, "f%u", ir_word(type, TYPE_FLOAT_WIDTH));
}

static const char *spell_length(Validator *v, const Inst *length)
{
    uint64_t value = 0;

    return ir_int_value(length, &value) ? arena_printf(v->arena, "%llu", (unsigned long long)value)
                                        : val_spell_id(v, length);
}

/* A parameter of a type that is given by id, and stands for an enumerant. */
static const char *spell_setting(Validator *v, OperandKind kind, const Inst *constant)
{
    uint64_t value = 0;

    return ir_int_value(constant, &value) && enumerant_info(kind, (uint32_t)value)
               ? enumerant_name(kind, (uint32_t)value)
               : spell_length(v, constant);
}

static const char *spell_cooperative_matrix(Validator *v, const Inst *type, const char *component)
{
    bool has_use = type->count > TYPE_COOPERATIVE_MATRIX_KHR_USE;

    return arena_printf(
        v->arena, "coopmat<%s, %s, %sx%s%s%s>", component,
        spell_setting(v, KindScope, val_operand(v, type, TYPE_COOPERATIVE_MATRIX_KHR_SCOPE)),
        spell_length(v, val_operand(v, type, TYPE_COOPERATIVE_MATRIX_KHR_ROWS)),
        spell_length(v, val_operand(v, type, TYPE_COOPERATIVE_MATRIX_KHR_COLUMNS)),
        has_use ? ", " : "",
        has_use ? spell_setting(v, KindCooperativeMatrixUse,
                                val_operand(v, type, TYPE_COOPERATIVE_MATRIX_KHR_USE))
                : "");
}

/* NOLINTNEXTLINE(misc-no-recursion): MOST_TYPE_DEPTH bounds it. */
static const char *spell_type(Validator *v, const Inst *type, uint32_t depth)
{
    Arena *arena = v->arena;

    if (depth > MOST_TYPE_DEPTH || !opcode_is(type->opcode, FAMILY_TYPE))
        return val_spell_id(v, type);

    const Inst *first = val_operand(
        v, type, type->opcode == OpTypePointer ? TYPE_POINTER_TYPE : TYPE_ARRAY_ELEMENT_TYPE);
    const char *part = spell_type(v, first, depth + 1);
    switch (type->opcode) {
    case OpTypeVoid: return "void";
    case OpTypeBool: return "bool";
    case OpTypeSampler: return "sampler";
    case OpTypeInt:
    case OpTypeFloat: return spell_scalar(v, type);
    case OpTypeVector: return arena_printf(arena, "vec%u<%s>", type_lanes(v->module, type), part);
    case OpTypeVectorIdEXT:
        return arena_printf(
            arena, "vec<%s, %s>", part,
            spell_length(v, val_operand(v, type, TYPE_VECTOR_ID_EXT_COMPONENT_COUNT)));
    case OpTypeCooperativeMatrixKHR:
    case OpTypeCooperativeMatrixNV: return spell_cooperative_matrix(v, type, part);
    case OpTypeTensorARM: return arena_printf(arena, "tensor<%s>", part);
    case OpTypeMatrix:
        return arena_printf(arena, "mat%ux%u<%s>", type->words[TYPE_MATRIX_COLUMN_COUNT],
                            type_lanes(v->module, first),
                            spell_type(v, type_scalar(v->module, first), depth + 1));
    case OpTypeArray:
        return arena_printf(arena, "array<%s, %s>", part,
                            spell_length(v, val_operand(v, type, TYPE_ARRAY_LENGTH)));
    case OpTypeRuntimeArray: return arena_printf(arena, "array<%s>", part);
    case OpTypeStruct: return arena_printf(arena, "struct %s", val_spell_id(v, type));
    case OpTypePointer:
        return arena_printf(arena, "ptr<%s, %s>", val_spell_storage(type_storage_class(type)),
                            part);
    case OpTypeUntypedPointerKHR:
        return arena_printf(arena, "ptr<%s>", val_spell_storage(type_storage_class(type)));
    case OpTypeImage:
        return arena_printf(arena, "image<%s, %s>",
                            enumerant_name(KindDim, type->words[TYPE_IMAGE_DIM]), part);
    case OpTypeSampledImage: return arena_printf(arena, "sampled %s", part);
    default: return arena_printf(arena, "%s %s", opcode_name(type->opcode), val_spell_id(v, type));
    }
}

const char *val_spell_type(Validator *v, const Inst *type)
{
    const char *spelling = spell_type(v, type, 0);

    /* Two of these can look alike and yet be different types. */
    if (type_is_array(type) || type->opcode == OpTypeImage || type->opcode == OpTypeTensorARM)
        return arena_printf(v->arena, "%s (%s)", spelling, val_spell_id(v, type));
    return spelling;
}

typedef struct {
    TypeClass bits;
    char words[32];
} ClassWords;

/* In each list, a row takes the bits that it names away from those below it. */
static const ClassWords width_words[] = {
    {T_ANY_WIDTH, ""}, {T_8, "8-bit"}, {T_16, "16-bit"}, {T_32, "32-bit"}, {T_64, "64-bit"}, {0},
};

static const ClassWords component_words[] = {
    {T_ANY_COMPONENT, ""},
    {T_BOOL, "boolean"},
    {T_INT, "integer"},
    {T_SIGNED, "signed integer"},
    {T_UNSIGNED, "unsigned integer"},
    {T_FLOAT, "float"},
    {T_IEEE_FLOAT, "IEEE float"},
    {T_ENCODED_FLOAT, "encoded float"},
    {T_POINTER, "pointer"},
    {0},
};

static const ClassWords shape_words[] = {
    {T_ANY_SHAPE, ""},
    {T_SCALAR, "scalar"},
    {T_VECTOR | T_VECTOR_ID, "vector"},
    {T_VECTOR, "vector"},
    {T_VEC2, "vector of 2"},
    {T_VEC3, "vector of 3"},
    {T_VEC4, "vector of 4"},
    {T_VEC_OTHER, "vector of more than 4"},
    {T_VECTOR_ID, "cooperative vector"},
    {T_MATRIX, "matrix"},
    {T_COOP_MATRIX, "cooperative matrix"},
    {0},
};

/* Returns whether it had anything to say. */
static bool append_class_words(Text *text, const ClassWords *rows, TypeClass wanted)
{
    const char *separator = " ";

    for (; rows->bits; rows++) {
        if ((wanted & rows->bits) != rows->bits)
            continue;
        wanted &= ~rows->bits;
        if (rows->words[0]) {
            text_printf(text, "%s%s", separator, rows->words);
            separator = " or ";
        }
    }
    return separator[1];
}

const char *val_spell_class(Validator *v, TypeClass wanted)
{
    Text text = text_create(v->arena);

    append_class_words(&text, width_words, wanted);
    append_class_words(&text, component_words, wanted);
    if (!append_class_words(&text, shape_words, wanted))
        text_append(&text, " type");
    return arena_printf(v->arena, "%s%s", strchr("8aeiIu", text.chars[1]) ? "an" : "a", text.chars);
}

const char *val_spell_stages(Validator *v, Stages stages)
{
    Text text = text_create(v->arena);

    while (stages) {
        text_append(&text, enumerant_name(KindExecutionModel, model_of_stage(stages)));
        stages &= stages - 1;
        if (stages)
            text_append(&text, stages & (stages - 1) ? ", " : " or ");
    }
    return text.chars;
}

static const InstructionInfo *named_instruction(const Inst *inst)
{
    return opcode_is(inst->opcode, FAMILY_EXT_INST)
               ? ext_inst_info(inst->ext_set, ir_word(inst, EXT_INST_INSTRUCTION))
               : NULL;
}

const char *val_spell_opcode(const Inst *inst)
{
    const InstructionInfo *extended = named_instruction(inst);

    return extended ? grammar_string(extended->name) : opcode_name(inst->opcode);
}

const char *val_spell_operand(const Inst *inst, uint32_t index)
{
    const InstructionInfo *extended = index >= EXT_INST_OPERAND_1 ? named_instruction(inst) : NULL;
    Span operands = extended ? extended->operands : opcode_info(inst->opcode)->operands;
    uint32_t position = 0;

    if (index == RESULT_TYPE_INDEX)
        return "result type";
    for (uint32_t at = extended ? EXT_INST_OPERAND_1 : 0; at < MIN(index, inst->count);
         at = ir_next_operand(inst, at))
        position++;
    if (operands.count == 0)
        return "operand";
    return grammar_string(
        grammar_operands[operands.first + MIN(position, operands.count - 1U)].name);
}
