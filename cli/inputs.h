/* The files that a command's inputs stand for, in the same order on every file system. */
#ifndef SPVSLIM_CLI_INPUTS_H
#define SPVSLIM_CLI_INPUTS_H

#include "command.h"

/* Shared by the files in one folder, to keep a long list small. */
typedef struct {
    const char *path;    /* empty, or ends with a separator */
    const char *subpath; /* the end of `path` that is repeated under --out-dir */
    int error;           /* why it could not be listed */
} Folder;

/* A file, or with an empty name a folder that could not be listed. */
typedef struct {
    const Folder *folder;
    char name[];
} Input;

typedef VEC(const Input *) Inputs;

/* Also finds out whether the command is a batch. */
Inputs find_inputs(Command *command);

char *input_path(Arena *arena, const Input *input);
bool input_is_standard_stream(const Input *input);

bool has_extension(const char *name, const char *extension);

#endif
