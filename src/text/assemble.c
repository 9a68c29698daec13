/* Assembles text in one sweep, letting the grammar say what each token must be.
 *
 * Line ends mean nothing: an instruction runs up to the next `OpName` or `%id =`. From an
 * immediate such as `!42` to the end of its instruction the grammar is set aside, and each token
 * stands for its own words. Nothing is validated, so that invalid modules can be written too. */
#include "ir/byte_order.h"
#include "ir/edit.h"
#include "text/operand_walk.h"
#include "text/symbols.h"
#include "text/text.h"

/* Tools that have no registered generator number write zero. */
enum { GENERATOR = 0 };
enum { HEADER_BOUND = 3 };
enum { LONGEST_KEYWORD = 127 };

typedef struct {
    Lexer lexer;
    Token token, lookahead;
    Arena arena, scratch;
    Symbols symbols;
    WordVec words;
    bool has_unknown;
} Assembler;

/* The instruction being assembled. */
typedef struct {
    uint32_t opcode;
    OperandWalk walk;
    const Symbol *type;
    const Symbol *first_id; /* among the operands: the selector, or the extended set */
    bool is_raw;            /* the grammar has been set aside */
} Statement;

static Token take(Assembler *as)
{
    Token token = as->token;

    as->token = as->lookahead;
    as->lookahead = lexer_next(&as->lexer);
    return token;
}

static COLD _Noreturn void fail_expecting(const Assembler *as, Token found, const char *wanted)
{
    lexer_fail(&as->lexer, found.chars, "expected %s, but found %s", wanted,
               lexer_describe(&as->lexer, found));
}

static void expect(Assembler *as, const char *word)
{
    if (!token_is(as->token, word))
        fail_expecting(as, as->token, arena_printf(&as->arena, "'%s'", word));
    take(as);
}

static bool at_next_instruction(const Assembler *as)
{
    const char *chars = as->token.chars;

    return as->token.length == 0 || token_starts_with(as->lookahead, '=') ||
           (as->token.length > 2 && chars[0] == 'O' && chars[1] == 'p' && chars[2] >= 'A' &&
            chars[2] <= 'Z');
}

typedef struct {
    char chars[LONGEST_KEYWORD + 1];
} Keyword;

/* The token as a terminated string. One that is too long for any keyword comes out empty. */
static const char *spell(Keyword *keyword, const char *prefix, Token token)
{
    size_t start = strlen(prefix);
    size_t length = start + token.length <= LONGEST_KEYWORD ? token.length : 0;

    memcpy(keyword->chars, prefix, start);
    memcpy(keyword->chars + start, token.chars, length);
    keyword->chars[start + length] = '\0';
    return keyword->chars;
}

static void emit(Assembler *as, uint32_t word)
{
    vec_push(&as->arena, &as->words, word);
}

/* Operands */

static uint64_t parse_number(Assembler *as, Token token, NumberFormat format)
{
    static const char *const nouns[] = {[NUMBER_UNSIGNED] = "unsigned integer",
                                        [NUMBER_SIGNED] = "signed integer",
                                        [NUMBER_FLOAT] = "float"};
    uint64_t bits;
    ParseResult result = number_parse(&as->scratch, format, token.chars, token.length, &bits);

    if (result != PARSE_OK)
        lexer_fail(&as->lexer, token.chars, "%s is %s %u-bit %ss",
                   lexer_describe(&as->lexer, token),
                   result == PARSE_MALFORMED ? "not in the syntax of" : "outside the range of",
                   format.width, nouns[format.kind]);
    return bits;
}

static void emit_number(Assembler *as, Token token, NumberFormat format)
{
    uint64_t bits = parse_number(as, token, format);

    emit(as, (uint32_t)bits);
    if (number_word_count(format) == 2)
        emit(as, (uint32_t)(bits >> 32));
}

static void emit_typed_number(Assembler *as, const Statement *statement, Token token)
{
    bool is_case = statement->opcode == OpSwitch;
    const Symbol *type = is_case ? statement->first_id->type : statement->type;

    if (!type || type->format.kind == NUMBER_NONE || (is_case && type->format.kind == NUMBER_FLOAT))
        lexer_fail(&as->lexer, token.chars, "%s needs %s of up to 64 bits, declared before it",
                   opcode_name(statement->opcode),
                   is_case ? "a selector that is an integer" : "an integer or float type");
    emit_number(as, token, type->format);
}

static Symbol *emit_id(Assembler *as, Token token)
{
    Symbol *symbol = symbols_get(&as->symbols, &as->lexer, token);

    emit(as, symbol->number);
    return symbol;
}

/* A backslash stands for the character after it. In a file saved with CR LF, the line ends inside
 * strings were converted along with the rest, and are converted back. */
static void emit_string(Assembler *as, Token token)
{
    if (!token_starts_with(token, '"'))
        fail_expecting(as, token, "a string in double quotes");
    ArenaMark mark = arena_mark(&as->scratch);
    char *string = arena_allocate(&as->scratch, token.length);
    char *out = string;

    for (const char *at = token.chars + 1; at < token.chars + token.length - 1; at++) {
        if (*at == '\\' || (as->lexer.has_crlf && at[0] == '\r' && at[1] == '\n'))
            at++;
        *out++ = *at;
    }
    *out = '\0';

    uint32_t start = as->words.count;
    ir_push_string(&as->arena, &as->words, string);
    turn_string_words(as->words.items + start, as->words.count - start);
    arena_rewind(&as->scratch, mark);
}

static void emit_raw(Assembler *as, Token token)
{
    if (token_starts_with(token, '%')) {
        emit_id(as, token);
    } else if (token_starts_with(token, '"')) {
        emit_string(as, token);
    } else if (memchr(token.chars, '.', token.length) && !token_starts_with(token, '!')) {
        emit_number(as, token, FORMAT_FLOAT32);
    } else {
        Token number =
            token_starts_with(token, '!') && token.length > 1 ? token_rest(token) : token;
        emit_number(as, number, token_starts_with(number, '-') ? FORMAT_INT32 : FORMAT_UINT32);
    }
}

static uint32_t parse_enumerant(const Assembler *as, OperandKind kind, Token token)
{
    Keyword keyword;
    uint32_t value;

    if (!enumerant_by_name(kind, spell(&keyword, "", token), &value))
        lexer_fail(&as->lexer, token.chars, "%s names no %s in the grammar of SPIRV-Headers %s",
                   token.length ? lexer_describe(&as->lexer, token) : "''", kind_name(kind),
                   GRAMMAR_RELEASE);
    return value;
}

static uint32_t parse_mask(const Assembler *as, OperandKind kind, Token token)
{
    uint32_t mask = 0;

    for (const char *bar; (bar = memchr(token.chars, '|', token.length));) {
        Token name = {token.chars, (size_t)(bar - token.chars)};
        mask |= parse_enumerant(as, kind, name);
        token = (Token){bar + 1, token.length - name.length - 1};
    }
    return mask | parse_enumerant(as, kind, token);
}

static void emit_extended_opcode(Assembler *as, Statement *statement, Token token)
{
    ExtSet set = statement->first_id->ext_set;
    Keyword keyword;
    uint32_t number;

    if (set == ExtSetNone)
        lexer_fail(&as->lexer, token.chars, "no earlier OpExtInstImport defines the set %s",
                   lexer_describe(&as->lexer, statement->first_id->name));
    if (digit_value(token.chars[0]) < 10)
        number = (uint32_t)parse_number(as, token, FORMAT_UINT32);
    else if (!ext_inst_by_name(set, spell(&keyword, "", token), &number))
        lexer_fail(&as->lexer, token.chars, "the set %s has no instruction %s",
                   lexer_describe(&as->lexer, statement->first_id->name),
                   lexer_describe(&as->lexer, token));
    emit(as, number);

    /* Otherwise OpExtInst's own list goes on, with any number of ids. */
    const InstructionInfo *info = ext_inst_info(set, number);
    if (info && !ext_set_is_non_semantic(set))
        operand_walk_start(&statement->walk, info->operands);
}

static void emit_spec_constant_opcode(Assembler *as, Statement *statement, Token token)
{
    Keyword keyword;
    uint32_t opcode;

    if (!opcode_by_name(spell(&keyword, "Op", token), &opcode))
        fail_expecting(as, token, "an opcode without its Op, such as IAdd");
    emit(as, opcode);
    operand_walk_start(&statement->walk, opcode_info(opcode)->operands);
}

static void emit_operand(Assembler *as, Statement *statement, OperandKind kind, Token token)
{
    if (kind_is_id(kind)) {
        const Symbol *symbol = emit_id(as, token);
        if (!statement->first_id)
            statement->first_id = symbol;
        return;
    }
    switch (kind) {
    case KindLiteralInteger: emit_number(as, token, FORMAT_UINT32); break;
    case KindLiteralFloat: emit_number(as, token, FORMAT_FLOAT32); break;
    case KindLiteralContextDependentNumber: emit_typed_number(as, statement, token); break;
    case KindLiteralString: emit_string(as, token); break;
    case KindLiteralExtInstInteger: emit_extended_opcode(as, statement, token); break;
    case KindLiteralSpecConstantOpInteger: emit_spec_constant_opcode(as, statement, token); break;
    default:
        emit(as, grammar_kinds[kind].category == CATEGORY_MASK ? parse_mask(as, kind, token)
                                                               : parse_enumerant(as, kind, token));
        operand_walk_enter(&statement->walk, kind, vec_last(&as->words));
    }
}

/* Instructions */

static void emit_raw_operands(Assembler *as)
{
    while (!at_next_instruction(as))
        emit_raw(as, take(as));
}

static void emit_operands(Assembler *as, Statement *statement, Token name)
{
    while (!statement->is_raw && !at_next_instruction(as)) {
        OperandKind kind = operand_walk_next(&statement->walk);
        statement->is_raw = token_starts_with(as->token, '!');
        if (kind == KindNone && statement->is_raw)
            return; /* the immediate opens the next instruction */
        if (kind == KindNone)
            lexer_fail(&as->lexer, as->token.chars, "%s takes no more operands, but %s follows",
                       opcode_name(statement->opcode), lexer_describe(&as->lexer, as->token));
        if (!statement->is_raw)
            emit_operand(as, statement, kind, take(as));
    }
    const OperandInfo *missing = operand_walk_missing(&statement->walk);
    if (statement->is_raw)
        emit_raw_operands(as);
    else if (missing)
        lexer_fail(&as->lexer, name.chars, "%s lacks its %s operand",
                   opcode_name(statement->opcode), grammar_string(missing->name));
}

static void emit_result_type(Assembler *as, Statement *statement, Token name)
{
    if (at_next_instruction(as))
        lexer_fail(&as->lexer, name.chars, "%s lacks its result type",
                   opcode_name(statement->opcode));
    statement->is_raw = token_starts_with(as->token, '!');
    if (statement->is_raw)
        emit_raw(as, take(as));
    else
        statement->type = emit_id(as, take(as));
}

static ExtSet imported_set(Assembler *as, Words operands)
{
    size_t size = operands.count * sizeof(uint32_t);
    uint32_t *name = arena_extend(&as->arena, operands.items, size, size + 1);

    turn_string_words(name, operands.count);
    return ext_set_by_name((const char *)name);
}

static void define(Assembler *as, Symbol *symbol, const Statement *statement, Words operands)
{
    symbol->is_defined = true;
    symbol->type = statement->type;
    symbol->format = number_format(statement->opcode, operands);
    if (statement->opcode == OpExtInstImport)
        symbol->ext_set = imported_set(as, operands);
}

static uint32_t parse_opcode(const Assembler *as, Token name, bool has_result)
{
    Keyword keyword;
    uint32_t opcode;

    if (name.length < 2 || memcmp(name.chars, "Op", 2) != 0)
        fail_expecting(as, name, "an instruction, such as OpCapability");
    if (!opcode_by_name(spell(&keyword, "", name), &opcode))
        lexer_fail(&as->lexer, name.chars, "%s names no opcode in the grammar of SPIRV-Headers %s",
                   lexer_describe(&as->lexer, name), GRAMMAR_RELEASE);
    if (has_result != !!(opcode_info(opcode)->flags & INSTRUCTION_HAS_RESULT))
        lexer_fail(&as->lexer, name.chars,
                   has_result ? "%s has no result to give an id to"
                              : "%s has a result, so it needs '%%name =' before it",
                   opcode_name(opcode));
    return opcode;
}

static void assemble_instruction(Assembler *as)
{
    Token result = {0};

    if (token_starts_with(as->token, '%')) {
        result = take(as);
        expect(as, "=");
    }
    Token name = take(as);
    Statement statement = {.opcode = parse_opcode(as, name, result.length > 0)};
    const InstructionInfo *info = opcode_info(statement.opcode);
    uint32_t start = as->words.count;

    emit(as, statement.opcode);
    if (info->flags & INSTRUCTION_HAS_TYPE)
        emit_result_type(as, &statement, name);
    Symbol *symbol = result.length ? emit_id(as, result) : NULL;
    if (symbol && symbol->is_defined)
        lexer_fail(&as->lexer, result.chars, "%s is defined twice",
                   lexer_describe(&as->lexer, result));

    uint32_t first = as->words.count;
    operand_walk_start(&statement.walk, info->operands);
    emit_operands(as, &statement, name);
    if (symbol)
        define(as, symbol, &statement, (Words){as->words.items + first, as->words.count - first});

    uint32_t length = as->words.count - start;
    if (length > SPIRV_MAX_INSTRUCTION_WORDS)
        lexer_fail(&as->lexer, name.chars, "%s has %u words, but the most possible is %d",
                   opcode_name(statement.opcode), length, SPIRV_MAX_INSTRUCTION_WORDS);
    as->words.items[start] |= length << 16;
}

/* OpUnknown(opcode, length), and then the other words. */
static void assemble_unknown(Assembler *as)
{
    const NumberFormat half_word = {NUMBER_UNSIGNED, 16};
    Token name = take(as);
    uint32_t start = as->words.count;

    expect(as, "(");
    uint32_t opcode = (uint32_t)parse_number(as, take(as), half_word);
    expect(as, ",");
    uint32_t length = (uint32_t)parse_number(as, take(as), half_word);
    expect(as, ")");
    emit(as, length << 16 | opcode);
    while (as->words.count - start < length && !at_next_instruction(as))
        emit_raw(as, take(as));
    if (as->words.count - start != length)
        lexer_fail(&as->lexer, name.chars, "OpUnknown claims %u words, but has %u", length,
                   as->words.count - start);
    as->has_unknown = true;
}

/* The header */

/* What follows a label such as "; Bound: " in the comments above the first instruction. */
static Token header_comment(const Assembler *as, const char *first_instruction, const char *label)
{
    size_t length = strlen(label);

    for (const char *at = as->lexer.start; at + length <= first_instruction; at++) {
        if (memcmp(at, label, length) != 0)
            continue;
        Token value = {at + length, 0};
        while (value.chars + value.length < first_instruction &&
               !is_blank(value.chars[value.length]))
            value.length++;
        return value;
    }
    return (Token){"", 0};
}

static uint32_t choose_version(const Assembler *as, const char *first_instruction,
                               const Environment *environment)
{
    Keyword keyword;

    if (!environment)
        environment = environment_by_name(
            spell(&keyword, "spv", header_comment(as, first_instruction, "; Version: ")));
    return (environment ? environment : environment_default())->spirv_version;
}

/* OpUnknown may define ids that we cannot see, but the disassembler has noted their bound. */
static uint32_t choose_bound(Assembler *as, const char *first_instruction)
{
    Token noted = header_comment(as, first_instruction, "; Bound: ");
    uint64_t bound = 0;

    if (!as->has_unknown ||
        number_parse(&as->scratch, FORMAT_UINT32, noted.chars, noted.length, &bound) != PARSE_OK)
        bound = 0;
    return MAX((uint32_t)bound, as->symbols.highest + 1);
}

static void check_is_text(const Lexer *lexer)
{
    const char *zero = memchr(lexer->start, 0, (size_t)(lexer->end - lexer->start));

    if (zero && (lexer->start[0] == '\xFF' || lexer->start[0] == '\xFE'))
        lexer_fail(lexer, lexer->start, "this text is in UTF-16: save it as UTF-8");
    if (zero)
        lexer_fail(lexer, zero, "this is not assembly text: it holds a zero byte");
}

Words text_assemble(Context *context, const char *source, size_t length,
                    const AssemblyOptions *options)
{
    Assembler as = {.lexer = lexer_create(context, source, length),
                    .arena = arena_create(context),
                    .scratch = arena_create(context)};

    check_is_text(&as.lexer);
    as.symbols.arena = &as.arena;
    if (options->preserve_numeric_ids)
        symbols_preserve_numbers(&as.symbols, as.lexer);
    as.token = lexer_next(&as.lexer);
    as.lookahead = lexer_next(&as.lexer);

    const char *first_instruction = as.token.chars;
    Words header = WORDS(SPIRV_MAGIC, choose_version(&as, first_instruction, options->environment),
                         GENERATOR, 0, 0);
    vec_for_each (word, &header)
        emit(&as, word);
    while (as.token.length) {
        if (token_starts_with(as.token, '!')) {
            emit_raw(&as, take(&as));
            emit_raw_operands(&as);
        } else if (token_is(as.token, "OpUnknown")) {
            assemble_unknown(&as);
        } else {
            assemble_instruction(&as);
        }
    }
    as.words.items[HEADER_BOUND] = choose_bound(&as, first_instruction);

    Words words = {arena_copy(&context->arena, as.words.items, as.words.count * sizeof(uint32_t)),
                   as.words.count};
    arena_clear(&as.arena);
    arena_clear(&as.scratch);
    return words;
}
