/* The files that a command's inputs stand for, in the same order on every file system. */
#ifndef SPVSLIM_CLI_INPUTS_H
#define SPVSLIM_CLI_INPUTS_H

#include "command.h"

#define TWIN_ENDING ".dbg.spv"

/* Shared by the files in one folder, to keep a long list small. */
typedef struct {
    const char *path;    /* empty, or ends with a separator */
    const char *subpath; /* the end of `path` that is repeated under --out-dir */
    int error;           /* why it could not be listed */
    bool is_behind_link;
} Folder;

/* A file; or with an empty name, a folder that could not be listed or that holds no module. */
typedef struct {
    const Folder *folder;
    bool is_replaced;  /* by its own output */
    bool has_namesake; /* whose array would have the same name */
    uint8_t omission;  /* why the search passes over it, if it does */
    char name[];
} Input;

typedef VEC(Input *) Inputs;

/* Also finds out whether the command is a batch. Each module that is passed over gets a warning. */
Inputs find_inputs(Command *command, Strings *warnings);

char *input_path(Arena *arena, const Input *input);
char *input_path_under(Arena *arena, const char *folder, const Input *input);
bool input_is_standard_stream(const Input *input);

/* ".spv" or ".spirv", if the name ends so in any letter case; otherwise "". */
const char *module_ending(const char *name);

#endif
