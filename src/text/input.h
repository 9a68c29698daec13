/* From the bytes that a user gives to the words of a module. */
#ifndef SPVSLIM_TEXT_INPUT_H
#define SPVSLIM_TEXT_INPUT_H

#include "ir/module.h"

typedef struct {
    const void *data;
    size_t size;
} Bytes;

/* Takes a binary in either byte order, or hex text. Refuses anything else, and says what it seems
 * to be. The words may be the input's own. */
Words input_words(Context *context, Bytes input);

/* Whether it starts with the magic number. */
bool input_is_binary(Bytes input);

#endif
