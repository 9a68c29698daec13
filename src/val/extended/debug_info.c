/* The operands of NonSemantic.Shader.DebugInfo and OpenCL.DebugInfo.100.
 *
 * One table serves both. An operand is a set of the sorts of definition that it may name; where the
 * OpenCL set has a literal in place of a constant, there is nothing to check. */
#include "val/extended/extended.h"

/* The bits are in the order of sort_names. */
enum {
    STRING = 1 << 0,
    NUMBER = 1 << 1,
    LITERAL = 1 << 2,
    INTEGER = 1 << 3,
    ANY_CONSTANT = 1 << 4,
    VARIABLE = 1 << 5,
    PARAMETER = 1 << 6,
    CODE = 1 << 7,
    NO_TYPE = 1 << 8,
    NONE = 1 << 9,
    SOURCE = 1 << 10,
    SCOPE = 1 << 11,
    UNIT = 1 << 12,
    TYPE = 1 << 13,
    BASIC_TYPE = 1 << 14,
    VECTOR_TYPE = 1 << 15,
    SIGNATURE_TYPE = 1 << 16,
    COMPOSITE = 1 << 17,
    MEMBER = 1 << 18,
    INHERITANCE = 1 << 19,
    TEMPLATE_PARAMETER = 1 << 20,
    FUNCTION = 1 << 21,
    DECLARATION = 1 << 22,
    LOCAL = 1 << 23,
    GLOBAL = 1 << 24,
    INLINED_AT = 1 << 25,
    OPERATION = 1 << 26,
    EXPRESSION = 1 << 27,
    SPECIALIZABLE = 1 << 28,
    SORTS = (1 << 29) - 1,

    OPENCL_ONLY = 1 << 29, /* the shader set has no such operand */
    REPEATED = 1 << 30,    /* this and the rest of the row go on to the instruction's end */

    UNCHECKED = SORTS,
    VALUE_TYPE = TYPE | TEMPLATE_PARAMETER | NONE,
};

static const char sort_names[][32] = {
    "an OpString",
    "a 32-bit unsigned OpConstant",
    "an OpConstant",
    "an integer",
    "a constant",
    "a variable",
    "a parameter",
    "a function",
    "OpTypeVoid",
    "DebugInfoNone",
    "a DebugSource",
    "a lexical scope",
    "a DebugCompilationUnit",
    "a debug type",
    "a DebugTypeBasic",
    "a DebugTypeVector",
    "a DebugTypeFunction",
    "a DebugTypeComposite",
    "a DebugTypeMember",
    "a DebugTypeInheritance",
    "a template parameter",
    "a DebugFunction",
    "a DebugFunctionDeclaration",
    "a DebugLocalVariable",
    "a DebugGlobalVariable",
    "a DebugInlinedAt",
    "a DebugOperation",
    "a DebugExpression",
    "a 32-bit unsigned constant",
};

#define PLACE SOURCE, NUMBER, NUMBER /* a line and a column */

enum { MOST_OPERANDS = 12, VERSION_101 = 101 };

static const struct {
    uint32_t is; /* the sorts that it belongs to */
    uint32_t operands[MOST_OPERANDS];
} rows[] = {
    [DebugInfoNone] = {NONE},
    [DebugCompilationUnit] = {UNIT | SCOPE, {NUMBER, NUMBER, SOURCE, NUMBER}},
    [DebugTypeBasic] = {TYPE | BASIC_TYPE, {STRING, LITERAL, NUMBER, NUMBER, NUMBER}},
    [DebugTypePointer] = {TYPE, {VALUE_TYPE, NUMBER, NUMBER}},
    [DebugTypeQualifier] = {TYPE, {VALUE_TYPE, NUMBER}},
    [DebugTypeArray] = {TYPE, {VALUE_TYPE, ANY_CONSTANT | LOCAL | GLOBAL | REPEATED}},
    [DebugTypeVector] = {TYPE | VECTOR_TYPE, {BASIC_TYPE, NUMBER}},
    [DebugTypedef] = {TYPE, {STRING, VALUE_TYPE, PLACE, SCOPE}},
    [DebugTypeFunction] = {TYPE | SIGNATURE_TYPE,
                           {NUMBER, VALUE_TYPE | NO_TYPE, VALUE_TYPE | REPEATED}},
    [DebugTypeEnum] = {TYPE,
                       {STRING, TYPE | NONE, PLACE, SCOPE, LITERAL, NUMBER, LITERAL | REPEATED,
                        STRING}},
    [DebugTypeComposite] = {TYPE | COMPOSITE | SCOPE,
                            {STRING, NUMBER, PLACE, SCOPE, STRING, LITERAL | NONE, NUMBER,
                             MEMBER | FUNCTION | INHERITANCE | REPEATED}},
    [DebugTypeMember] = {TYPE | MEMBER,
                         {STRING, VALUE_TYPE, PLACE, COMPOSITE | OPENCL_ONLY, LITERAL, LITERAL,
                          NUMBER, LITERAL}},
    [DebugTypeInheritance] = {TYPE | INHERITANCE,
                              {COMPOSITE | OPENCL_ONLY, COMPOSITE, LITERAL, LITERAL, NUMBER}},
    [DebugTypePtrToMember] = {TYPE},
    [DebugTypeTemplate] = {TYPE, {COMPOSITE | FUNCTION, TEMPLATE_PARAMETER | REPEATED}},
    [DebugTypeTemplateParameter] = {TEMPLATE_PARAMETER,
                                    {STRING, TYPE | NONE, LITERAL | NONE, PLACE}},
    [DebugTypeTemplateTemplateParameter] = {TEMPLATE_PARAMETER, {STRING, STRING, PLACE}},
    [DebugTypeTemplateParameterPack] = {TEMPLATE_PARAMETER, {STRING, PLACE}},
    [DebugGlobalVariable] = {GLOBAL,
                             {STRING, TYPE | NONE, PLACE, SCOPE, STRING,
                              VARIABLE | ANY_CONSTANT | NONE, NUMBER, MEMBER}},
    [DebugFunctionDeclaration] = {DECLARATION,
                                  {STRING, SIGNATURE_TYPE, PLACE, SCOPE, STRING, NUMBER}},
    [DebugFunction] = {FUNCTION | SCOPE,
                       {STRING, SIGNATURE_TYPE, PLACE, SCOPE, STRING, NUMBER, NUMBER,
                        CODE | NONE | OPENCL_ONLY, DECLARATION}},
    [DebugLexicalBlock] = {SCOPE, {PLACE, SCOPE, STRING}},
    [DebugLexicalBlockDiscriminator] = {SCOPE, {SOURCE, NUMBER, SCOPE}},
    [DebugScope] = {0, {SCOPE, INLINED_AT}},
    [DebugInlinedAt] = {INLINED_AT, {NUMBER, SCOPE, INLINED_AT}},
    [DebugLocalVariable] = {LOCAL, {STRING, VALUE_TYPE, PLACE, SCOPE, NUMBER, NUMBER}},
    [DebugInlinedVariable] = {0, {LOCAL, INLINED_AT}},
    [DebugDeclare] = {0,
                      {LOCAL, VARIABLE | PARAMETER, EXPRESSION,
                       INTEGER | LOCAL | GLOBAL | REPEATED}},
    [DebugValue] = {0, {LOCAL, UNCHECKED, EXPRESSION, INTEGER | LOCAL | GLOBAL | REPEATED}},
    [DebugOperation] = {OPERATION, {NUMBER | REPEATED}},
    [DebugExpression] = {EXPRESSION, {OPERATION | REPEATED}},
    [DebugSource] = {SOURCE, {STRING, STRING}},
    [DebugFunctionDefinition] = {0, {FUNCTION, CODE}},
    [DebugSourceContinued] = {0, {STRING}},
    [DebugLine] = {0, {SOURCE, NUMBER, NUMBER, NUMBER, NUMBER}},
    [DebugBuildIdentifier] = {0, {STRING, NUMBER}},
    [DebugStoragePath] = {0, {STRING}},
    [DebugEntryPoint] = {0, {FUNCTION, UNIT, STRING, STRING}},
    [DebugTypeMatrix] = {TYPE, {VECTOR_TYPE, NUMBER, ANY_CONSTANT}},
    [DebugTypeVectorIdEXT] = {TYPE, {BASIC_TYPE, SPECIALIZABLE}},
    [DebugTypeCooperativeMatrixKHR] = {TYPE, {BASIC_TYPE, SPECIALIZABLE | REPEATED}},
};

static uint32_t sorts_of(const Inst *def)
{
    if (ir_is_debug_info(def)) {
        uint32_t number = def->words[EXT_INST_INSTRUCTION];
        /* What a later version adds may be a type. */
        return ext_inst_info(def->ext_set, number) && number < COUNT_OF(rows) ? rows[number].is
                                                                              : TYPE;
    }

    uint32_t sorts = def->type->opcode == OpTypeInt ? INTEGER : 0;
    if (opcode_is(def->opcode, FAMILY_CONSTANT))
        sorts |= ANY_CONSTANT | (type_is(def->type, U32) ? SPECIALIZABLE : 0);
    switch (def->opcode) {
    case OpConstant: return sorts | LITERAL | (sorts & SPECIALIZABLE ? NUMBER : 0);
    case OpString: return STRING;
    case OpVariable:
    case OpUntypedVariableKHR: return VARIABLE;
    case OpFunctionParameter: return sorts | PARAMETER;
    case OpFunction: return CODE;
    case OpTypeVoid: return NO_TYPE;
    default: return sorts;
    }
}

static COLD _Noreturn void fail_sorts(Validator *v, uint32_t index, uint32_t sorts)
{
    Text text = text_create(v->arena);

    for (uint32_t bit = 0; sorts; bit++, sorts >>= 1) {
        if (!(sorts & 1))
            continue;
        text_append(&text, sort_names[bit]);
        if (sorts > 1)
            text_append(&text, (sorts >> 1) & ((sorts >> 1) - 1) ? ", " : " or ");
    }
    val_fail_operand(v, index, NULL, text.chars);
}

static bool is_place(const uint32_t *row)
{
    return row[0] == SOURCE && row[1] == NUMBER && row[2] == NUMBER;
}

static void check_operands(Validator *v, const Inst *inst, const uint32_t *row)
{
    bool is_shader = inst->ext_set == ExtSetShaderDebugInfo;
    const uint32_t *repeated = NULL;
    uint32_t position = 0;

    for (uint32_t index = EXT_INST_OPERAND_1; index < inst->count; index++, row++) {
        if (is_shader && (*row & OPENCL_ONLY))
            row++;
        if (!*row && !repeated)
            break;
        if (!*row)
            row = repeated;
        if (*row & REPEATED)
            repeated = row;
        if (is_place(row))
            position = index;
        if (kind_is_id(inst->kinds[index]) && *row != UNCHECKED &&
            !(sorts_of(val_operand(v, inst, index)) & *row))
            fail_sorts(v, index, *row & SORTS);
    }
    if (position && inst->words[EXT_INST_INSTRUCTION] != DebugLine)
        val_expect_source_position(v, val_operand(v, inst, position), position + 1, position + 2);
}

static void check_dimension(Validator *v)
{
    uint32_t count = val_debug_number(v, v->inst, DEBUG_TYPE_VECTOR_COMPONENT_COUNT);

    val_require(v, count >= 1 && count <= 4, NULL, "the %s of %s must be from 1 to 4, but is %u",
                val_spell_operand(v->inst, DEBUG_TYPE_VECTOR_COMPONENT_COUNT),
                val_spell_opcode(v->inst), count);
}

static bool is_array_length(const Validator *v, const Inst *length)
{
    uint64_t value;

    if (!ir_is_debug_info(length))
        /* Only the shader set has a way to say "unknown": zero. */
        return type_is(length->type, INT | T_32 | T_64) &&
               (v->inst->ext_set == ExtSetShaderDebugInfo ||
                (ir_int_value(length, &value) && value));

    const Inst *type = val_operand(v, length, DEBUG_LOCAL_VARIABLE_TYPE);
    if (!ir_is_debug_inst(type, DebugTypeBasic) || type->count <= DEBUG_TYPE_BASIC_ENCODING ||
        !ir_int_value(val_operand(v, type, DEBUG_TYPE_BASIC_SIZE), &value))
        return false;

    uint32_t encoding = val_debug_number(v, type, DEBUG_TYPE_BASIC_ENCODING);
    return encoding == DebugBaseTypeAttributeEncodingUnsigned && (value == 32 || value == 64);
}

static void check_array(Validator *v, const Inst *inst)
{
    for (uint32_t index = DEBUG_TYPE_ARRAY_COMPONENT_COUNTS; index < inst->count; index++)
        if (!is_array_length(v, val_operand(v, inst, index)))
            val_fail_operand(v, index, NULL,
                             "a length: a 32- or 64-bit integer constant or unsigned variable");
}

static void check_enum_size(Validator *v, const Inst *inst)
{
    uint64_t size;

    if (!ir_int_value(val_operand(v, inst, DEBUG_TYPE_ENUM_SIZE), &size) || !size)
        val_fail_operand(v, DEBUG_TYPE_ENUM_SIZE, NULL, "an integer above 0");
}

static void check_line(Validator *v, const Inst *inst)
{
    uint32_t first_line = val_debug_number(v, inst, DEBUG_LINE_START);
    uint32_t last_line = val_debug_number(v, inst, DEBUG_LINE_END);
    uint32_t first_column = val_debug_number(v, inst, DEBUG_LINE_COLUMN_START);
    uint32_t last_column = val_debug_number(v, inst, DEBUG_LINE_COLUMN_END);

    val_require(v, first_line, NULL, "lines are counted from 1, but DebugLine starts at line 0");
    val_require(v,
                first_line < last_line || (first_line == last_line && first_column <= last_column),
                NULL, "DebugLine ends at %u:%u, before it starts at %u:%u", last_line, last_column,
                first_line, first_column);
    val_expect_source_position(v, val_operand(v, inst, DEBUG_LINE_SOURCE), DEBUG_LINE_END,
                               DEBUG_LINE_COLUMN_END);
    if (first_line != last_line)
        val_expect_source_position(v, val_operand(v, inst, DEBUG_LINE_SOURCE), DEBUG_LINE_START,
                                   DEBUG_LINE_COLUMN_START);
}

/* The OpenCL set names the child before the parent. */
static void check_inheritance(Validator *v, const Inst *inst)
{
    ir_for_each_id_operand (index, inst) {
        const Inst *type = val_operand(v, inst, index);
        if (ir_is_debug_inst(type, DebugTypeComposite) && type->count > DEBUG_TYPE_COMPOSITE_TAG &&
            val_debug_number(v, type, DEBUG_TYPE_COMPOSITE_TAG) == DebugCompositeTypeUnion)
            val_fail_operand(v, index, NULL, "a class or a struct, not a union");
    }
}

static void check_definition(Validator *v, const Inst *inst)
{
    const Function *function = ir_function_of(inst);

    val_require(v, function && inst->block == function->first_block, NULL,
                "DebugFunctionDefinition must be in the first block of its function");
    if (ir_operand_function(v->module, inst, DEBUG_FUNCTION_DEFINITION_DEFINITION) != function)
        val_fail_operand(v, DEBUG_FUNCTION_DEFINITION_DEFINITION, NULL,
                         "the function that holds it");
}

void val_debug_info_rules(Validator *v, const Inst *inst)
{
    uint32_t number = inst->words[EXT_INST_INSTRUCTION];

    if (number >= COUNT_OF(rows))
        return;
    check_operands(v, inst, rows[number].operands);
    switch (number) {
    case DebugTypeVector:
    case DebugTypeMatrix: check_dimension(v); break;
    case DebugTypeArray: check_array(v, inst); break;
    case DebugTypeEnum: check_enum_size(v, inst); break;
    case DebugTypedef:
        if (inst->ext_set == ExtSetOpenCLDebugInfo &&
            !(sorts_of(val_operand(v, inst, DEBUG_TYPEDEF_BASE_TYPE)) & BASIC_TYPE))
            fail_sorts(v, DEBUG_TYPEDEF_BASE_TYPE, BASIC_TYPE);
        break;
    case DebugTypeInheritance: check_inheritance(v, inst); break;
    case DebugLine: check_line(v, inst); break;
    case DebugFunctionDefinition: check_definition(v, inst); break;
    case DebugTypeVectorIdEXT:
    case DebugTypeCooperativeMatrixKHR: val_expect_set_version(v, VERSION_101); break;
    default: break;
    }
}
