/* Whole files, read in one piece. The path "-" is a standard stream.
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

/* A path for the folder that holds that last part. */
const char *folder_of(Arena *arena, const char *path);

/* In any letter case. The ending is in lower case. */
bool has_ending(const char *name, const char *ending);

/* Whether both exist and are one file or folder. */
bool is_same_file(const char *path, const char *other_path);

bool goes_to_terminal(const char *path);

File read_file(Arena *arena, const char *path);

/* A terminated copy that may be cut up, without its byte-order mark. */
char *read_text_file(Arena *arena, const char *path);

/* Cuts the next line off a text, without its line end. Null after the last. */
char *take_line(char **text);

#endif
