/* All that the programs need from the operating system. Paths are UTF-8 on Windows, and any bytes
 * elsewhere. A function that returns int gives 0 or an errno value. */
#ifndef SPVSLIM_CLI_OS_H
#define SPVSLIM_CLI_OS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

#ifdef _WIN32
#define OS_SEPARATORS "/\\"
#else
#define OS_SEPARATORS "/"
#endif

/* Prepares the standard streams and the signals, and returns the arguments, which end with null. */
char **os_start(Arena *arena, char **arguments);

/* malloc, tuned for the large blocks that a large module fills at once. They go back with free. */
void *os_allocate(size_t size);

/* Files */

enum { OS_STANDARD_INPUT, OS_STANDARD_OUTPUT, OS_STANDARD_ERROR };

bool os_is_terminal(int file);
bool os_names_terminal(const char *path);

typedef enum {
    OS_OPEN_TO_READ,
    OS_OPEN_TO_OVERWRITE,
    OS_OPEN_NEW, /* fails with EEXIST if the path is taken */
} OsOpenMode;

int os_open(const char *path, OsOpenMode mode, int *file);
int os_close(int file);

/* The size of a plain file; 0 if it cannot be known before reading. */
unsigned long long os_size(int file);

/* Reads some bytes, and none only at the end. Both wait, even on a pipe that is set not to. */
int os_read(int file, void *buffer, size_t room, size_t *count);
int os_write_all(int file, const void *bytes, size_t size);

/* These return once the file's bytes, or the names in the folder, would outlast a loss of power. */
int os_flush(int file);
void os_flush_folder(const char *path);

/* Makes a file in the folder that gets its name only once it is complete, or else does nothing.
 * The path must be free. Not every system, file system or user can do this. */
int os_create_whole(const char *folder, const char *path, const void *bytes, size_t size);

/* What a path that is to be written stands for. */
typedef struct {
    const char *path; /* with links followed */
    bool is_stream;   /* a device or a pipe, which cannot be replaced */
    bool exists;
    unsigned permissions;
} OsTarget;

/* Fails for a file that may not be written, even if its folder would let it be replaced. */
int os_find_target(Arena *arena, const char *path, OsTarget *target);
void os_inherit_permissions(int file, const OsTarget *target);

/* The same under every name of a file. */
typedef struct {
    uint64_t device, number;
} OsFileId;

static inline bool os_is_same_id(OsFileId a, OsFileId b)
{
    return a.device == b.device && a.number == b.number;
}

typedef enum { OS_MISSING, OS_FILE, OS_FOLDER, OS_PIPE, OS_DEVICE } OsKind;

typedef struct {
    OsKind kind;
    OsFileId id;
    bool has_hard_links;
    bool is_broken_link;
} OsStatus;

/* Links are followed. What cannot be asked about counts as missing. */
OsStatus os_status(const char *path);
OsStatus os_status_of_open(int file);

/* Where a link leads, or null if the path is no link. */
const char *os_follow_link(Arena *arena, const char *path);

/* One spelling for all names that the system's usual file system takes as the same. */
const char *os_fold_name(Arena *arena, const char *name);

/* Replaces in one step whatever has the new name. */
int os_rename(const char *old_path, const char *new_path);
void os_remove(const char *path);

/* Tells this process's temporary files from those of others. */
unsigned os_process_id(void);

/* Between these two, an interruption waits, so that no temporary file is left behind. */
void os_defer_interruptions(void);
void os_allow_interruptions(void);

/* Folders */

bool os_is_folder(const char *path);
int os_make_folder(const char *path);

typedef struct OsFolder OsFolder;

typedef struct {
    const char *name;        /* null after the last entry; it lasts until the next one is read */
    bool is_folder, is_file; /* with links followed */
    bool is_link;
} OsEntry;

/* The path ends with a separator. */
int os_open_folder(const char *path, OsFolder **folder);
int os_read_folder(OsFolder *folder, OsEntry *entry);
void os_close_folder(OsFolder *folder);

/* Threads */

unsigned os_core_count(void);

/* Runs the work on up to `count` threads, this one among them, until all have returned. */
void os_run_in_parallel(unsigned count, void (*work)(void *argument), void *argument);

/* The one lock that those threads share. */
void os_lock(void);
void os_unlock(void);

#endif
