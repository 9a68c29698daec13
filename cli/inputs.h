/* The files that a command's inputs stand for, in an order that does not depend on the file system.
 */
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

typedef struct {
    const Input **items;
    uint32_t count, capacity;
    bool is_batch; /* more was given than one plain file */
} Inputs;

Inputs find_inputs(const Command *command);

char *input_path(Arena *arena, const Input *input);

#endif
