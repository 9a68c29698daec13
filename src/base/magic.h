/* How to tell a binary module from any other file. */
#ifndef SPVSLIM_BASE_MAGIC_H
#define SPVSLIM_BASE_MAGIC_H

#include <stdbool.h>
#include <string.h>

enum { MAGIC_SIZE = 4 };

/* In either byte order. */
static inline bool starts_with_magic(const void *bytes, size_t size)
{
    return size >= MAGIC_SIZE && (memcmp(bytes, "\x03\x02\x23\x07", MAGIC_SIZE) == 0 ||
                                  memcmp(bytes, "\x07\x23\x02\x03", MAGIC_SIZE) == 0);
}

#endif
