/* os.h for Windows, through the wide-character functions, so that any file name works. */
#include "os.h"

#ifdef _WIN32

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <wchar.h>
#include <windows.h>

/* After windows.h, which it needs. */
#include <shellapi.h>

#include "base/macros.h"

enum { LONGEST_PATH = 32768, LARGEST_TRANSFER = 1 << 20, LONGEST_WAIT_MS = 512 };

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
    case ERROR_LOCK_VIOLATION:
    case ERROR_SHARING_VIOLATION: return EBUSY;
    case ERROR_INVALID_NAME: return EINVAL;
    case ERROR_DISK_FULL: return ENOSPC;
    default: return EIO;
    }
}

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file);
}

static bool starts_with(const wchar_t *text, const wchar_t *prefix)
{
    return wcsncmp(text, prefix, wcslen(prefix)) == 0;
}

/* The absolute path, with the prefix that lifts the limit of MAX_PATH where that is near. A path
 * that is too long even for that becomes the empty one, which names nothing. */
static const wchar_t *widen(const char *path, WidePath wide)
{
    enum { PREFIX_ROOM = 8, SHORT_NAME = 12 };
    WidePath given;
    wchar_t *full = wide + PREFIX_ROOM;
    DWORD length = MultiByteToWideChar(CP_UTF8, 0, path, -1, given, LONGEST_PATH)
                       ? GetFullPathNameW(given, LONGEST_PATH - PREFIX_ROOM, full, NULL)
                       : 0;

    if (length == 0 || length >= LONGEST_PATH - PREFIX_ROOM)
        return L"";
    if (length < MAX_PATH - SHORT_NAME || starts_with(full, L"\\\\?\\") ||
        starts_with(full, L"\\\\.\\"))
        return full;

    /* \\server\share becomes \\?\UNC\server\share. */
    bool is_remote = starts_with(full, L"\\\\");
    const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    return wmemcpy(full + is_remote - wcslen(prefix), prefix, wcslen(prefix));
}

/* NUL, CON and pipes all widen to names in the device folder. Null for any other path. */
static const wchar_t *device_name(const wchar_t *full)
{
    static const wchar_t devices[] = L"\\\\.\\";

    return starts_with(full, devices) ? full + wcslen(devices) : NULL;
}

/* A virus scanner or an indexer holds a new file for a moment. This waits for it, twice as long
 * each time, and gives up after a second in all. */
static bool wait_to_retry(DWORD *milliseconds)
{
    if (*milliseconds > LONGEST_WAIT_MS)
        return false;
    Sleep(*milliseconds);
    *milliseconds *= 2;
    return true;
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
static bool is_console(HANDLE console)
{
    DWORD mode;

    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool os_is_terminal(int file)
{
    return is_console(handle_of(file));
}

bool os_names_terminal(const char *path)
{
    WidePath wide;
    const wchar_t *device = device_name(widen(path, wide));

    if (!device || (_wcsicmp(device, L"CON") != 0 && _wcsicmp(device, L"CONOUT$") != 0))
        return false;
    HANDLE console = CreateFileW(L"CONOUT$", GENERIC_READ | GENERIC_WRITE,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    bool is_terminal = is_console(console);
    CloseHandle(console);
    return is_terminal;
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

/* A pipe that is set not to wait has nothing to wait on, so it is asked again after a moment. */
int os_read(int file, void *buffer, size_t room, size_t *count)
{
    int result;

    while ((result = _read(file, buffer, (unsigned)MIN(room, LARGEST_TRANSFER))) < 0 &&
           _doserrno == ERROR_NO_DATA)
        Sleep(1);
    *count = result < 0 ? 0 : (size_t)result;
    return error_if(result < 0);
}

int os_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        int count =
            _write(file, (const char *)bytes + done, (unsigned)MIN(size - done, LARGEST_TRANSFER));
        int error = count < 0 ? errno : ENOSPC;
        if (count > 0)
            done += (size_t)count;
        else if (error == ENOSPC && GetFileType(handle_of(file)) == FILE_TYPE_PIPE)
            Sleep(1);
        else
            return error;
    }
    return 0;
}

int os_flush(int file)
{
    return error_if(_commit(file) != 0);
}

/* NTFS keeps renames in order by itself. */
void os_flush_folder(const char *path)
{
    (void)path;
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

static bool is_device(const char *path)
{
    WidePath wide;

    return device_name(widen(path, wide)) != NULL;
}

/* A file that is read-only, or open in another program, cannot be replaced. The rename would be too
 * late to find that out. */
static int check_replaceable(const char *path)
{
    WidePath wide;
    const wchar_t *full = widen(path, wide);
    DWORD wait = 1;
    int error;

    do {
        HANDLE file = CreateFileW(full, GENERIC_WRITE | DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
        error = file == INVALID_HANDLE_VALUE ? last_error() : 0;
        if (!error)
            CloseHandle(file);
    } while (error == EBUSY && wait_to_retry(&wait));
    return error == ENOENT ? 0 : error;
}

/* Null also for a link that leads nowhere. */
const char *os_follow_link(Arena *arena, const char *path)
{
    WidePath real;

    if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        return NULL;
    HANDLE file = open_to_inspect(path);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(file, real, LONGEST_PATH, 0);
    CloseHandle(file);
    return length > 0 && length < LONGEST_PATH ? narrow(arena, real) : NULL;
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
    const char *real = os_follow_link(arena, path);
    target->path = real ? real : path;
    return real ? 0 : ENOENT;
}

/* A new file takes its access rules from its folder. */
void os_inherit_permissions(int file, const OsTarget *target)
{
    (void)file, (void)target;
}

static OsStatus describe(HANDLE file)
{
    BY_HANDLE_FILE_INFORMATION about;

    if (GetFileType(file) != FILE_TYPE_DISK)
        return (OsStatus){OS_DEVICE};
    if (!GetFileInformationByHandle(file, &about))
        return (OsStatus){OS_MISSING};

    bool is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    return (OsStatus){
        is_folder ? OS_FOLDER : OS_FILE,
        {about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow},
        !is_folder && about.nNumberOfLinks > 1};
}

/* A pipe counts as a device: to open it for a look would use up its connection. */
OsStatus os_status(const char *path)
{
    if (is_device(path))
        return (OsStatus){OS_DEVICE};

    HANDLE file = open_to_inspect(path);
    if (file == INVALID_HANDLE_VALUE)
        return (OsStatus){OS_MISSING};
    OsStatus status = describe(file);
    CloseHandle(file);
    return status;
}

OsStatus os_status_of_open(int file)
{
    return describe(handle_of(file));
}

/* Windows ignores case, and dots and spaces at the end. */
const char *os_fold_name(Arena *arena, const char *name)
{
    WidePath wide;
    int length = MultiByteToWideChar(CP_UTF8, 0, name, (int)strlen(name), wide, LONGEST_PATH - 1);

    while (length > 1 && wcschr(L". ", wide[length - 1]))
        length--;
    wide[length] = L'\0';
    return narrow(arena, CharUpperW(wide));
}

/* A target that another program holds gives EACCES, and a source that it holds EBUSY. */
int os_rename(const char *old_path, const char *new_path)
{
    WidePath old_room, new_room;
    const wchar_t *from = widen(old_path, old_room), *to = widen(new_path, new_room);
    DWORD wait = 1;
    int error;

    do
        error = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : last_error();
    while ((error == EACCES || error == EBUSY) && wait_to_retry(&wait));
    return error;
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
    *entry = (OsEntry){folder->name, is_folder, !is_folder, is_link};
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
