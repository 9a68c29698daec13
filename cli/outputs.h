/* Where each input's outputs go. */
#ifndef SPVSLIM_CLI_OUTPUTS_H
#define SPVSLIM_CLI_OUTPUTS_H

#include "inputs.h"

typedef struct {
    SpvslimOutput kind;
    const char *path;
    bool is_derived; /* spvslim made up its name or its ending */
} Destination;

enum { MOST_DESTINATIONS = 3 };

typedef struct {
    Destination items[MOST_DESTINATIONS];
    uint32_t count;
    bool makes_folders;
} Destinations;

Destinations destinations_of(Arena *arena, const Command *command, const Input *input);

/* The identifier that --embed gives the input's module. */
const char *array_name_of(Arena *arena, const Command *command, const Input *input);

/* Refuses a terminal, which a module's strings could command. */
void check_takes_binary(const Command *command, const char *path);

/* Refuses a command whose outputs have no place, or would overwrite each other or what it reads. */
void check_destinations(const Command *command, const Inputs *inputs);

#endif
