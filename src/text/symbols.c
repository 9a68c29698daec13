/* Numbers the ids of an assembly text in the order of their first appearance. */
#include "text/symbols.h"

static bool has_name(const void *symbol, const void *name)
{
    const Token *own = &((const Symbol *)symbol)->name, *wanted = name;

    return own->length == wanted->length && memcmp(own->chars, wanted->chars, own->length) == 0;
}

static Symbol *find(const Symbols *symbols, Token name)
{
    return hash_set_find(&symbols->by_name, hash_bytes(name.chars, name.length), has_name, &name);
}

static Symbol *add(Symbols *symbols, Token name, uint32_t number)
{
    Symbol *symbol = ARENA_NEW(symbols->arena, Symbol);

    symbol->name = name;
    symbol->number = number;
    symbols->highest = MAX(symbols->highest, number);
    hash_set_add(symbols->arena, &symbols->by_name, hash_bytes(name.chars, name.length), symbol);
    return symbol;
}

static bool is_id(Token token)
{
    for (size_t i = 1; i < token.length; i++)
        if (!is_name_character(token.chars[i]))
            return false;
    return token.length > 1 && token.chars[0] == '%';
}

void symbols_preserve_numbers(Symbols *symbols, Lexer lexer)
{
    for (Token token = lexer_next(&lexer); token.length; token = lexer_next(&lexer)) {
        if (!is_id(token) || find(symbols, token))
            continue;
        uint64_t number;
        ParseResult result =
            number_parse(symbols->arena, FORMAT_UINT32, token.chars + 1, token.length - 1, &number);
        if (result == PARSE_MALFORMED)
            continue;
        if (result == PARSE_OUT_OF_RANGE || number == UINT32_MAX)
            lexer_fail(&lexer, token.chars, "the id %s is too large to keep its number",
                       lexer_describe(&lexer, token));
        add(symbols, token, (uint32_t)number);
        map_at(symbols->arena, &symbols->reserved, number)->number = true;
    }
}

Symbol *symbols_get(Symbols *symbols, const Lexer *lexer, Token token)
{
    Symbol *symbol = find(symbols, token);

    if (symbol)
        return symbol;
    if (!is_id(token))
        lexer_fail(lexer, token.chars,
                   "expected an id, which is %% and then letters, digits or _, but found %s",
                   lexer_describe(lexer, token));
    do
        symbols->last_given++;
    while (map_get(&symbols->reserved, symbols->last_given).number);
    return add(symbols, token, symbols->last_given);
}
