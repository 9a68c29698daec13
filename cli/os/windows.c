/* os.h for Windows, through the wide-character functions, so that any file name works. */
#include "os.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <windows.h>

/* After windows.h, which it needs. */
#include <shellapi.h>

enum { LONGEST_PATH = 4096, LARGEST_TRANSFER = 1 << 20 };

typedef wchar_t WidePath[LONGEST_PATH];

struct OsFolder {
    HANDLE search;
    WIN32_FIND_DATAW found;
    bool has_entry;
    char name[3 * MAX_PATH];
};

static SRWLOCK lock = SRWLOCK_INIT;

/* Shared by the threads that have temporary files, and taken for good by an interruption. */
static SRWLOCK writing = SRWLOCK_INIT;

static UINT inherited_code_page;

static int error_if(bool has_failed)
{
    return has_failed ? errno : 0;
}

static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return ENOENT;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_SHARING_VIOLATION: return EBUSY;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_DISK_FULL: return ENOSPC;
    default: return EIO;
    }
}

/* A path that is too long becomes the empty one, which names nothing. */
static const wchar_t *widen(const char *path, WidePath wide)
{
    return MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH) ? wide : L"";
}

static char *narrow(Arena *arena, const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = arena_allocate(arena, (size_t)size);

    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static void restore_console(void)
{
    SetConsoleOutputCP(inherited_code_page);
}

/* Runs on a thread of its own. Returning false lets the system end the process. */
static BOOL WINAPI on_interruption(DWORD event)
{
    (void)event;
    AcquireSRWLockExclusive(&writing);
    restore_console();
    return FALSE;
}

void os_defer_interruptions(void)
{
    AcquireSRWLockShared(&writing);
}

void os_allow_interruptions(void)
{
    ReleaseSRWLockShared(&writing);
}

char **os_start(Arena *arena, char **arguments)
{
    int count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);

    _setmode(OS_STANDARD_INPUT, _O_BINARY);
    _setmode(OS_STANDARD_OUTPUT, _O_BINARY);
    inherited_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(on_interruption, TRUE);
    if (!wide)
        return arguments;
    arguments = ARENA_ARRAY(arena, char *, count + 1);
    for (int i = 0; i < count; i++)
        arguments[i] = narrow(arena, wide[i]);
    LocalFree(wide);
    return arguments;
}

void *os_allocate(size_t size)
{
    return malloc(size);
}

/* A console counts only if it agrees to read escape sequences. */
bool os_is_terminal(FILE *stream)
{
    HANDLE console = GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE);
    DWORD mode;

    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

int os_open(const char *path, OsOpenMode mode, int *file)
{
    static const int flags[] = {[OS_OPEN_TO_READ] = _O_RDONLY,
                                [OS_OPEN_TO_OVERWRITE] = _O_WRONLY,
                                [OS_OPEN_NEW] = _O_WRONLY | _O_CREAT | _O_EXCL};
    WidePath wide;

    *file = _wopen(widen(path, wide), flags[mode] | _O_BINARY, _S_IREAD | _S_IWRITE);
    return error_if(*file < 0);
}

int os_create_whole(const char *folder, const char *path, const void *bytes, size_t size)
{
    (void)folder, (void)path, (void)bytes, (void)size;
    return ENOSYS;
}

int os_close(int file)
{
    return error_if(_close(file) != 0);
}

unsigned long long os_size(int file)
{
    struct _stat64 status;
    bool is_plain = _fstat64(file, &status) == 0 && (status.st_mode & _S_IFMT) == _S_IFREG;

    return is_plain ? (unsigned long long)status.st_size : 0;
}

int os_read(int file, void *buffer, size_t room, size_t *count)
{
    int result = _read(file, buffer, (unsigned)(room < LARGEST_TRANSFER ? room : LARGEST_TRANSFER));

    *count = result < 0 ? 0 : (size_t)result;
    return error_if(result < 0);
}

int os_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        size_t wanted = size - done < LARGEST_TRANSFER ? size - done : LARGEST_TRANSFER;
        int count = _write(file, (const char *)bytes + done, (unsigned)wanted);
        if (count <= 0)
            return count < 0 ? errno : ENOSPC;
        done += (size_t)count;
    }
    return 0;
}

/* A handle that can only be asked about its file or folder, with links followed. */
static HANDLE open_to_inspect(const char *path)
{
    WidePath wide;

    return CreateFileW(widen(path, wide), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool has_attribute(const char *path, DWORD attribute)
{
    WidePath wide;
    DWORD attributes = GetFileAttributesW(widen(path, wide));

    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

/* NUL, CON and pipes all resolve to names in the device folder. */
static bool is_device(const char *path)
{
    static const wchar_t devices[] = L"\\\\.\\";
    WidePath wide, full;
    DWORD length = GetFullPathNameW(widen(path, wide), LONGEST_PATH, full, NULL);

    return length > 0 && length < LONGEST_PATH && wcsncmp(full, devices, wcslen(devices)) == 0;
}

/* A file that is read-only, or open in another program, cannot be replaced. The rename would be too
 * late to find that out. */
static int check_replaceable(const char *path)
{
    WidePath wide;
    HANDLE file =
        CreateFileW(widen(path, wide), GENERIC_WRITE | DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);

    if (file == INVALID_HANDLE_VALUE)
        return last_error() == ENOENT ? 0 : last_error();
    CloseHandle(file);
    return 0;
}

int os_find_target(Arena *arena, const char *path, OsTarget *target)
{
    *target = (OsTarget){path, is_device(path)};
    if (target->is_stream)
        return 0;
    if (os_is_folder(path))
        return EISDIR;

    int error = check_replaceable(path);
    if (error || !has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        return error;

    WidePath real;
    HANDLE file = open_to_inspect(path);
    if (file == INVALID_HANDLE_VALUE)
        return last_error();
    DWORD length = GetFinalPathNameByHandleW(file, real, LONGEST_PATH, 0);
    CloseHandle(file);
    if (length == 0 || length >= LONGEST_PATH)
        return ENAMETOOLONG;
    target->path = narrow(arena, real);
    return 0;
}

/* A new file takes its access rules from its folder. */
void os_inherit_permissions(int file, const OsTarget *target)
{
    (void)file, (void)target;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity)
{
    HANDLE file = open_to_inspect(path);

    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool is_known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return is_known;
}

bool os_is_same_file(const char *path, const char *other_path)
{
    BY_HANDLE_FILE_INFORMATION a, b;

    return identify(path, &a) && identify(other_path, &b) &&
           a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
           a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

int os_rename(const char *old_path, const char *new_path)
{
    WidePath from, to;

    return MoveFileExW(widen(old_path, from), widen(new_path, to), MOVEFILE_REPLACE_EXISTING)
               ? 0
               : last_error();
}

void os_remove(const char *path)
{
    WidePath wide;

    DeleteFileW(widen(path, wide));
}

unsigned os_process_id(void)
{
    return GetCurrentProcessId();
}

bool os_is_folder(const char *path)
{
    return has_attribute(path, FILE_ATTRIBUTE_DIRECTORY);
}

int os_make_folder(const char *path)
{
    WidePath wide;

    return error_if(_wmkdir(widen(path, wide)) != 0);
}

int os_open_folder(const char *path, OsFolder **folder)
{
    char pattern[LONGEST_PATH];
    WidePath wide;
    WIN32_FIND_DATAW found;

    if (snprintf(pattern, sizeof pattern, "%s*", path) >= LONGEST_PATH)
        return ENAMETOOLONG;
    HANDLE search = FindFirstFileW(widen(pattern, wide), &found);
    if (search == INVALID_HANDLE_VALUE)
        return last_error();
    *folder = malloc(sizeof **folder);
    if (!*folder) {
        FindClose(search);
        return ENOMEM;
    }
    **folder = (OsFolder){search, found, true};
    return 0;
}

int os_read_folder(OsFolder *folder, OsEntry *entry)
{
    *entry = (OsEntry){0};
    if (!folder->has_entry && !FindNextFileW(folder->search, &folder->found))
        return GetLastError() == ERROR_NO_MORE_FILES ? 0 : last_error();
    folder->has_entry = false;

    DWORD attributes = folder->found.dwFileAttributes;
    bool is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY;
    bool is_link = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
                   IsReparseTagNameSurrogate(folder->found.dwReserved0);
    WideCharToMultiByte(CP_UTF8, 0, folder->found.cFileName, -1, folder->name, sizeof folder->name,
                        NULL, NULL);
    *entry = (OsEntry){folder->name, is_folder && !is_link, !is_folder};
    return 0;
}

void os_close_folder(OsFolder *folder)
{
    FindClose(folder->search);
    free(folder);
}

unsigned os_core_count(void)
{
    SYSTEM_INFO machine;

    GetSystemInfo(&machine);
    return machine.dwNumberOfProcessors;
}

typedef struct {
    void (*work)(void *argument);
    void *argument;
} Task;

static unsigned __stdcall run_task(void *argument)
{
    const Task *task = argument;

    task->work(task->argument);
    return 0;
}

void os_run_in_parallel(unsigned count, void (*work)(void *argument), void *argument)
{
    Task task = {work, argument};
    HANDLE *threads = count > 1 ? calloc(count, sizeof *threads) : NULL;
    unsigned started = 0;

    while (threads && started + 1 < count &&
           (threads[started] = (HANDLE)_beginthreadex(NULL, 0, run_task, &task, 0, NULL)))
        started++;
    work(argument);
    while (started > 0) {
        WaitForSingleObject(threads[--started], INFINITE);
        CloseHandle(threads[started]);
    }
    free(threads);
}

void os_lock(void)
{
    AcquireSRWLockExclusive(&lock);
}

void os_unlock(void)
{
    ReleaseSRWLockExclusive(&lock);
}

#endif
