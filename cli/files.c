#include "files.h"

#include <ctype.h>
#include <errno.h>

#include "base/context.h"
#include "os/os.h"

enum { FIRST_READ = 32 << 10, LARGEST_FILE = 1 << 30 };

const char *path_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, OS_SEPARATORS));)
        path = separator + 1;
    return path;
}

const char *folder_of(Arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);

    return length ? arena_extend(arena, path, length, length + 1) : ".";
}

bool has_ending(const char *name, const char *ending)
{
    size_t length = strlen(name), left = strlen(ending);

    while (left > 0 && length > 0 && tolower((unsigned char)name[length - 1]) == ending[left - 1])
        length--, left--;
    return left == 0;
}

bool is_same_file(const char *path, const char *other_path)
{
    OsStatus a = os_status(path), b = os_status(other_path);

    return a.kind != OS_MISSING && a.kind == b.kind && os_is_same_id(a.id, b.id);
}

bool goes_to_terminal(const char *path)
{
    return is_standard_stream(path) ? os_is_terminal(OS_STANDARD_OUTPUT) : os_names_terminal(path);
}

typedef struct {
    Arena *arena;
    int handle;
    File file;
    int error;
} Reading;

/* Most shaders fit the first buffer, which spares asking for their size. */
static void read_to_end(void *argument)
{
    Reading *reading = argument;
    char first[FIRST_READ], *data = first;
    size_t room = sizeof first, size = 0, count = 0;

    do {
        if (size == room) {
            unsigned long long known_size = os_size(reading->handle);
            if (MAX(known_size, size) >= LARGEST_FILE) {
                reading->error = EFBIG;
                return;
            }
            /* With a byte to spare, to find the end in. */
            room = known_size >= size ? (size_t)known_size + 1 : MIN(2 * room, LARGEST_FILE);
            data = memcpy(arena_allocate(reading->arena, room), data, size);
        }
        reading->error = os_read(reading->handle, data + size, room - size, &count);
        size += count;
    } while (count > 0);
    reading->file.data = data == first ? arena_copy(reading->arena, first, size) : data;
    reading->file.size = size;
}

File read_file(Arena *arena, const char *path)
{
    Reading reading = {arena, OS_STANDARD_INPUT, {.path = path}};

    if (!is_standard_stream(path))
        reading.error = os_open(path, OS_OPEN_TO_READ, &reading.handle);
    if (!reading.error) {
        if (context_protect(arena->context, read_to_end, &reading) != FAILURE_NONE)
            reading.error = ENOMEM;
        if (!is_standard_stream(path))
            os_close(reading.handle);
    }
    if (reading.error)
        context_fail(arena->context, FAILURE_REFUSED, "cannot read '%.400s': %s", path,
                     reading.error == EFBIG ? "inputs must be smaller than 1 GiB"
                                            : strerror(reading.error));
    return reading.file;
}

char *read_text_file(Arena *arena, const char *path)
{
    static const char mark[] = "\xEF\xBB\xBF";
    File file = read_file(arena, path);
    char *text = arena_extend(arena, file.data, file.size, file.size + 1);

    if (strlen(text) != file.size)
        context_fail(arena->context, FAILURE_REFUSED,
                     "'%s' holds zero bytes, as UTF-16 does; save it as UTF-8 text", path);
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

char *take_line(char **text)
{
    char *line = *text;
    char *end = line + strcspn(line, "\r\n");

    if (!*line)
        return NULL;
    *text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    return line;
}
