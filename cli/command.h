/* A command line, understood. Flags about files and threads are read here; all others go to the
 * library. */
#ifndef SPVSLIM_CLI_COMMAND_H
#define SPVSLIM_CLI_COMMAND_H

#include "base/context.h"
#include "files.h"
#include "program.h"

typedef VEC(const char *) Strings;

typedef struct {
    const Program *program;
    Arena *arena;
    SpvslimOptions *options;
    Strings inputs;            /* as given: files, folders and @lists */
    Strings lists_and_configs; /* the other files that it reads */
    Strings library_flags;
    File next_stage; /* its path is null if there is none */

    /* Null if the flag is absent, and empty if it has no value. */
    const char *output, *out_dir, *reflect, *debug_out, *embed;

    bool is_batch; /* the inputs are more than one plain file */
    unsigned jobs; /* 0: one for each core */
    bool wants_help, wants_version, wants_comparison;
    bool wants_json, wants_totals, writes_only_changes;
} Command;

/* Unwinds if the arguments are wrong. */
void command_parse(Command *command, char **arguments);

/* Sets the options that depend on the inputs and on where the output goes. */
void command_complete(Command *command);

/* Whether the library was given a flag that starts so. */
bool command_has_flag(const Command *command, const char *flag);

/* Runs the optimizer on a file, with those of the library's flags that start with `kept`, and then
 * the further ones, which end with null. */
SpvslimResult *command_run_with(const Command *command, const char *kept,
                                const char *const *further, const File *file);

/* Describes every flag of a tool's program: those read here, then the library's. */
void command_list_flags(SpvslimTool tool, SpvslimFlagVisitor *visit, void *user);

#define command_refuse(command, ...)                                                               \
    context_fail((command)->arena->context, FAILURE_REFUSED, __VA_ARGS__)

#endif
