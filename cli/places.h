/* What a path stands for, however it is spelt and whether or not its file exists yet. */
#ifndef SPVSLIM_CLI_PLACES_H
#define SPVSLIM_CLI_PLACES_H

#include "base/map.h"
#include "os/os.h"

/* What a write to the path would replace. Each hard link to a file is a place of its own. */
typedef struct {
    OsFileId anchor;  /* the file itself, or else the nearest folder above it that exists */
    const char *rest; /* the way from there */
    OsStatus status;
} Place;

/* Remembers the folders that have been looked up, in an arena of their own. */
typedef struct {
    Arena arena;
    HashSet folders;
} Atlas;

/* The path "-" stands for the given standard stream. The place may hold memory of `scratch`. */
Place find_place(Atlas *atlas, Arena *scratch, const char *path, int stream);

bool is_same_place(const Place *a, const Place *b);
uint32_t hash_place(const Place *place);

static inline uint32_t hash_file_id(OsFileId id)
{
    return hash_bytes(&id, sizeof id);
}

#endif
