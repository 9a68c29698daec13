/* Replacing files in one step. */
#ifndef SPVSLIM_CLI_WRITING_H
#define SPVSLIM_CLI_WRITING_H

#include "files.h"

typedef struct {
    bool makes_folders;
    bool flushes; /* the last file replaces the only copy of what all were made from */
} Writing;

/* Writes all of the files, or leaves all as they were. */
void write_files(Arena *arena, const File *files, size_t count, Writing how);

#endif
