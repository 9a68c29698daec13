/* Prints single instructions, for listings and for messages. */
#ifndef SPVSLIM_TEXT_PRINTER_H
#define SPVSLIM_TEXT_PRINTER_H

#include "text/names.h"

typedef enum {
    STRINGS_EXACT,
    STRINGS_PRINTABLE, /* only tabs and line ends are left to act on a terminal */
    STRINGS_ONE_LINE,
} StringStyle;

/* The ANSI codes. */
typedef enum {
    COLOR_RESET = 0,
    COLOR_NUMBER = 31,
    COLOR_STRING = 32,
    COLOR_ID = 33,
    COLOR_RESULT = 34,
    COLOR_COMMENT = 90,
} Color;

typedef struct {
    Text *text;
    const IdNames *names;
    StringStyle strings;
    bool has_color;
    size_t invisible; /* how many bytes of the text are colour codes */
} Printer;

void print_color(Printer *printer, Color color);

/* `%name = `, padded on the left to the width; only the padding if there is no result. */
void print_result(Printer *printer, const Inst *inst, size_t width);

/* The opcode, the result type and the operands. */
void print_operation(Printer *printer, const Inst *inst);

/* The operands from an index on, separated by spaces. */
void print_operands(Printer *printer, const Inst *inst, uint32_t first);

/* As OpUnknown(opcode, length) and plain words. */
void print_as_unknown(Printer *printer, const Inst *inst);

void print_spaces(Printer *printer, size_t count);

#endif
