/* What the reader's files share. */
#ifndef SPVSLIM_IR_READER_H
#define SPVSLIM_IR_READER_H

#include "ir/internal.h"

typedef struct {
    Module *module;
    uint32_t *words;
    uint8_t *kinds; /* parallel to words, and zero where they are yet to be read */
    size_t count;
    size_t offset; /* of the instruction being read */
    uint32_t bound;
    Inst *last;
    Map dense_ids;                  /* by the number in the binary */
    const IdTranslator *translator; /* null while ids keep their numbers */
    InstVec with_late_type;         /* whose result type was not declared in time */
    Map known_results;              /* for ir_infer_result */
    bool has_known_results;
} Reader;

/* Reads on for as long as the instructions are usual ones, if there are any. */
void ir_read_usual(Reader *reader);

/* For an instruction of an unknown opcode that has just been appended. */
void ir_infer_result(Reader *reader, Inst *inst);

/* For what took its type from an unknown instruction whose id has since gone to another. */
void ir_settle_inferred_types(Module *module);

#endif
