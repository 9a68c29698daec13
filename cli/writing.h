/* Replacing files in one step. */
#ifndef SPVSLIM_CLI_WRITING_H
#define SPVSLIM_CLI_WRITING_H

#include "files.h"

/* Writes all of the files, or leaves all as they were. Missing folders are made if asked for. */
void write_files(Arena *arena, const File *files, size_t count, bool makes_folders);

#endif
