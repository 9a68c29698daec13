/* The assembler's ids: their numbers, and what later literals need to know about them. */
#ifndef SPVSLIM_TEXT_SYMBOLS_H
#define SPVSLIM_TEXT_SYMBOLS_H

#include "ir/number.h"
#include "text/lexer.h"

typedef struct Symbol {
    Token name;
    uint32_t number;
    bool is_defined;
    ExtSet ext_set;            /* that it imports */
    NumberFormat format;       /* that it declares, as a type */
    const struct Symbol *type; /* that it has, as a value */
} Symbol;

/* A zeroed table with an arena is empty. */
typedef struct {
    Arena *arena;
    HashSet by_name;
    Map reserved; /* the numbers that ids keep */
    uint32_t last_given, highest;
} Symbols;

/* Lets each id of the text that is a number keep that number. */
void symbols_preserve_numbers(Symbols *symbols, Lexer lexer);

/* The symbol that a token such as %name stands for. A new one gets the lowest free number. */
Symbol *symbols_get(Symbols *symbols, const Lexer *lexer, Token token);

#endif
