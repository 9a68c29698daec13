/* Between words and modules. Reading and then writing gives the same bytes. */
#ifndef SPVSLIM_IR_BINARY_H
#define SPVSLIM_IR_BINARY_H

#include "ir/module.h"

/* Reads words in either byte order, and keeps a copy of them.
 *
 * It refuses, with a diagnostic and FAILURE_REFUSED, only what it cannot represent: a bad header,
 * an instruction of the wrong shape, an id that is defined twice or out of bounds. The rest is for
 * the validator to judge, what is newer than the grammar included. */
Module *ir_read(Context *context, const uint32_t *words, size_t count);

/* The same for a module that will not be edited. It may use the words, so they must outlive it. */
Module *ir_view(Context *context, const uint32_t *words, size_t count);

/* The same by the grammar's tables alone, for checking the shortcuts of reader_usual.c. */
Module *ir_read_without_shortcuts(Context *context, const uint32_t *words, size_t count);

/* Writes in the byte order that was read. */
Words ir_write(const Module *module, Arena *arena);

/* A module put aside. Restoring it gives one with the same ids, and the same numbers for them in
 * the binary. No locations may be attached. */
typedef struct {
    Words words; /* with the ids themselves */
    const Id *written_ids;
    uint32_t written_bound;
} Snapshot;

Snapshot ir_snapshot(const Module *module, Arena *arena);
Module *ir_restore(Context *context, const Snapshot *snapshot);

/* The size of the binary, in words. */
size_t ir_module_word_count(const Module *module);

/* Where an instruction would be written. It walks the module, so it suits messages only. */
size_t ir_word_offset(const Module *module, const Inst *inst);

#endif
