/* os.h for Linux, macOS and the BSDs. */
#ifndef _WIN32
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#endif

#include "os.h"

#ifndef _WIN32

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/text.h"

enum { MOST_LINKS = 40, RETAINED_HEAP = 32 << 20 };

static atomic_int pending_signal;
static atomic_int deferring_threads;
static unsigned process_id;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int error_if(bool has_failed)
{
    return has_failed ? errno : 0;
}

static void die_of_pending_signal(void)
{
    signal(pending_signal, SIG_DFL);
    raise(pending_signal);
}

static void on_interruption(int number)
{
    pending_signal = number;
    if (deferring_threads == 0)
        die_of_pending_signal();
}

void os_allow_interruptions(void)
{
    if (--deferring_threads == 0 && pending_signal)
        die_of_pending_signal();
}

void os_defer_interruptions(void)
{
    deferring_threads++;
    if (!pending_signal)
        return;

    /* Begin nothing new. The last thread to finish its files ends the process. */
    os_allow_interruptions();
    for (;;)
        pause();
}

char **os_start(Arena *arena, char **arguments)
{
    static const int interruptions[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    (void)arena;
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action = {.sa_handler = on_interruption}, inherited;
        sigaction(interruptions[i], &action, &inherited);
        if (inherited.sa_handler == SIG_IGN)
            sigaction(interruptions[i], &inherited, NULL);
    }

    /* A closed pipe and a limit on file size then fail a write like any other fault. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    process_id = (unsigned)getpid();
#ifdef __GLIBC__
    /* Otherwise each module's memory goes back to the kernel, to be faulted in for the next. */
    mallopt(M_TRIM_THRESHOLD, RETAINED_HEAP);
    mallopt(M_MMAP_THRESHOLD, RETAINED_HEAP / 8);
#endif
    return arguments;
}

/* With small pages, a third of the time for a large module goes to page faults. */
void *os_allocate(size_t size)
{
    void *memory = NULL;

    if (size < HUGE_PAGE)
        return malloc(size);
    if (posix_memalign(&memory, HUGE_PAGE, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory;
}

bool os_is_terminal(int file)
{
    return isatty(file);
}

bool os_names_terminal(const char *path)
{
    int file =
        os_status(path).kind == OS_DEVICE ? open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK) : -1;

    if (file < 0)
        return false;
    bool is_terminal = isatty(file);
    close(file);
    return is_terminal;
}

int os_open(const char *path, OsOpenMode mode, int *file)
{
    static const int flags[] = {[OS_OPEN_TO_READ] = O_RDONLY,
                                [OS_OPEN_TO_OVERWRITE] = O_WRONLY | O_TRUNC,
                                [OS_OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL};

    *file = open(path, flags[mode], 0666);
    return error_if(*file < 0);
}

int os_create_whole(const char *folder, const char *path, const void *bytes, size_t size)
{
#ifdef O_TMPFILE
    int file = open(folder, O_WRONLY | O_TMPFILE, 0666);

    if (file < 0)
        return errno;
    int error = os_write_all(file, bytes, size);
    if (!error)
        error = error_if(linkat(file, "", AT_FDCWD, path, AT_EMPTY_PATH) != 0);
    close(file);
    return error;
#else
    (void)folder, (void)path, (void)bytes, (void)size;
    return ENOSYS;
#endif
}

int os_close(int file)
{
    return error_if(close(file) != 0);
}

unsigned long long os_size(int file)
{
    struct stat status;

    return fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (unsigned long long)status.st_size
                                                                : 0;
}

/* After a failure that only meant "not yet", returns true once the file is ready. */
static bool wait_until(int file, short event)
{
    return errno == EAGAIN && poll(&(struct pollfd){file, event}, 1, -1) >= 0;
}

int os_read(int file, void *buffer, size_t room, size_t *count)
{
    ssize_t result;

    do
        result = read(file, buffer, room);
    while (result < 0 && (wait_until(file, POLLIN) || errno == EINTR));
    *count = result < 0 ? 0 : (size_t)result;
    return error_if(result < 0);
}

int os_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        /* Nobody may be reading the pipe, and an interruption must not wait for ever. */
        if (done > 0 && pending_signal)
            return EINTR;
        ssize_t count = write(file, (const char *)bytes + done, size - done);
        if (count < 0 && !wait_until(file, POLLOUT))
            return errno;
        done += (size_t)MAX(count, 0);
    }
    return 0;
}

/* EINVAL is from a file system that has nothing to flush to. */
int os_flush(int file)
{
    return error_if(fsync(file) != 0 && errno != EINVAL);
}

void os_flush_folder(const char *path)
{
    int folder = open(path, O_RDONLY);

    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/* Such a link leads to a file that someone holds open, and who would not see a replacement. */
static bool names_open_file(const char *link)
{
    return strncmp(link, "/proc/", strlen("/proc/")) == 0 ||
           strncmp(link, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

const char *os_follow_link(Arena *arena, const char *path)
{
    char content[PATH_MAX];
    ssize_t length = readlink(path, content, sizeof content);
    const char *slash = strrchr(path, '/');

    if (length < 0)
        return NULL;
    int folder_length = slash && content[0] != '/' ? (int)(slash + 1 - path) : 0;
    return arena_printf(arena, "%.*s%.*s", folder_length, path, (int)length, content);
}

int os_find_target(Arena *arena, const char *path, OsTarget *target)
{
    *target = (OsTarget){path};
    for (int links = 0; links < MOST_LINKS; links++) {
        struct stat status;
        if (lstat(target->path, &status) != 0)
            return error_if(errno != ENOENT);
        if (!S_ISLNK(status.st_mode) || names_open_file(target->path)) {
            *target =
                (OsTarget){target->path, !S_ISREG(status.st_mode), true, status.st_mode & 0777};
            return S_ISDIR(status.st_mode) ? EISDIR : error_if(access(target->path, W_OK) != 0);
        }
        const char *next = os_follow_link(arena, target->path);
        if (!next)
            return errno;
        target->path = next;
    }
    return ELOOP;
}

void os_inherit_permissions(int file, const OsTarget *target)
{
    if (target->exists)
        fchmod(file, (mode_t)target->permissions);
}

static OsStatus describe(const struct stat *status)
{
    OsKind kind = S_ISREG(status->st_mode)   ? OS_FILE
                  : S_ISDIR(status->st_mode) ? OS_FOLDER
                  : S_ISCHR(status->st_mode) ? OS_DEVICE
                                             : OS_PIPE;

    return (OsStatus){
        kind, {(uint64_t)status->st_dev, status->st_ino}, kind == OS_FILE && status->st_nlink > 1};
}

OsStatus os_status(const char *path)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return (OsStatus){OS_MISSING};
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0)
        return (OsStatus){OS_MISSING, .is_broken_link = true};
    return describe(&status);
}

OsStatus os_status_of_open(int file)
{
    struct stat status;

    return fstat(file, &status) == 0 ? describe(&status) : (OsStatus){OS_MISSING};
}

const char *os_fold_name(Arena *arena, const char *name)
{
    char *folded = arena_copy(arena, name, strlen(name) + 1);

#ifdef __APPLE__
    for (char *at = folded; *at; at++)
        *at = (char)tolower((unsigned char)*at);
#endif
    return folded;
}

int os_rename(const char *old_path, const char *new_path)
{
    return error_if(rename(old_path, new_path) != 0);
}

void os_remove(const char *path)
{
    unlink(path);
}

unsigned os_process_id(void)
{
    return process_id;
}

bool os_is_folder(const char *path)
{
    return os_status(path).kind == OS_FOLDER;
}

int os_make_folder(const char *path)
{
    return error_if(mkdir(path, 0777) != 0);
}

int os_open_folder(const char *path, OsFolder **folder)
{
    *folder = (OsFolder *)opendir(path);
    return error_if(!*folder);
}

static bool has_type(DIR *folder, const char *name, int flags, mode_t type)
{
    struct stat status;

    return fstatat(dirfd(folder), name, &status, flags) == 0 && (status.st_mode & S_IFMT) == type;
}

int os_read_folder(OsFolder *folder, OsEntry *entry)
{
    DIR *stream = (DIR *)folder;

    errno = 0;
    const struct dirent *found = readdir(stream);
    if (!found) {
        *entry = (OsEntry){0};
        return errno;
    }
    *entry = (OsEntry){found->d_name, found->d_type == DT_DIR, found->d_type == DT_REG};
    if (found->d_type == DT_UNKNOWN || found->d_type == DT_LNK) {
        entry->is_link = has_type(stream, entry->name, AT_SYMLINK_NOFOLLOW, S_IFLNK);
        entry->is_folder = has_type(stream, entry->name, 0, S_IFDIR);
        entry->is_file = has_type(stream, entry->name, 0, S_IFREG);
    }
    return 0;
}

void os_close_folder(OsFolder *folder)
{
    closedir((DIR *)folder);
}

unsigned os_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

typedef struct {
    void (*work)(void *argument);
    void *argument;
} Task;

static void *run_task(void *argument)
{
    const Task *task = argument;

    task->work(task->argument);
    return NULL;
}

void os_run_in_parallel(unsigned count, void (*work)(void *argument), void *argument)
{
    Task task = {work, argument};
    pthread_t *threads = count > 1 ? calloc(count, sizeof *threads) : NULL;
    unsigned started = 0;

    while (threads && started + 1 < count &&
           pthread_create(&threads[started], NULL, run_task, &task) == 0)
        started++;
    work(argument);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
}

void os_lock(void)
{
    pthread_mutex_lock(&lock);
}

void os_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

#endif
