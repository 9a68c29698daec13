/* SPIR-V as text: the standard assembly syntax in both directions, and hex dumps. Nothing here
 * depends on the locale, and all of it is safe on any module that ir_read accepts. */
#ifndef SPVSLIM_TEXT_TEXT_H
#define SPVSLIM_TEXT_TEXT_H

#include "base/text.h"
#include "grammar/environment.h"
#include "ir/module.h"

/* Friendly names, such as %v4float and %gl_Position: a snapshot, built in linear time. */
typedef struct IdNames IdNames;

const IdNames *text_id_names(const Module *module, Arena *arena);

/* With its percent sign. An id with no name is spelt by its number, in the names' arena. */
const char *text_id_name(const IdNames *names, Id id);

/* One instruction for a message: on one line, harmless to a terminal, and cut short if it is very
 * long. */
const char *text_instruction(const IdNames *names, const Inst *inst, Arena *arena);

/* All false gives what spirv-dis prints by default. */
typedef struct {
    bool raw_ids;
    bool no_header;
    bool no_indent;
    bool color;
    bool offsets;
    bool comments;
    bool nested_indent;
    bool reorder_blocks;
    bool unknown_opcodes; /* print what is newer than the grammar as OpUnknown, and not refuse it */
    bool printable;       /* for terminals: control characters in strings become \xNN */
} DisassemblyOptions;

/* Refuses a module that has anything newer than the grammar, with a diagnostic. */
void text_refuse_unknown(const Module *module, Arena *arena);

/* Refuses with a diagnostic and FAILURE_REFUSED. The arena must not be the module's scratch. */
Text text_disassemble(Module *module, const DisassemblyOptions *options, Arena *arena);

typedef struct {
    const Environment *environment; /* null: as a "; Version: 1.3" comment says, else the newest */
    bool preserve_numeric_ids;
} AssemblyOptions;

/* The source need not be terminated, and the words are in the context's arena. Refuses with
 * FAILURE_REFUSED and a diagnostic that has a line and a column, both counted from 1. */
Words text_assemble(Context *context, const char *source, size_t length,
                    const AssemblyOptions *options);

/* Whether the text, or a C array in it, starts with the magic number in hex: as a word, or as
 * four bytes in either order, with or without 0x, x or \x. */
bool text_is_hex(const char *source, size_t length);

/* The words of such a text, in the context's arena. Refuses like text_assemble. */
Words text_read_hex(Context *context, const char *source, size_t length);

#endif
