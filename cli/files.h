/* Whole files, read in one piece and replaced in one step. The path "-" is a standard stream.
 * A failure unwinds through the arena's context, with a message that names the file. */
#ifndef SPVSLIM_CLI_FILES_H
#define SPVSLIM_CLI_FILES_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    const char *path;
    const void *data;
    size_t size;
} File;

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* The last part of a path. */
const char *path_name(const char *path);

/* A likely size, unless it is 0, spares asking for the size. It may be out of date. */
File read_file(Arena *arena, const char *path, size_t likely_size);

/* A terminated copy that may be cut up, without its byte-order mark. */
char *read_text_file(Arena *arena, const char *path);

/* Cuts the next line off a text, without its line end. Null after the last. */
char *take_line(char **text);

/* Writes all of the files, or leaves all as they were. Missing folders are made if asked for. */
void write_files(Arena *arena, const File *files, size_t count, bool makes_folders);

#endif
