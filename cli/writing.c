/* Outputs are staged in temporary files beside their targets, and renamed once all are complete.
 * Streams cannot be taken back, so they are written between the two steps. */
#include "writing.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/context.h"
#include "os/os.h"

enum { LONGEST_TEMPORARY_NAME = 40 };

typedef struct {
    const File *file;
    OsTarget target;
    char *temporary; /* starts as the target's folder, with room for a name */
    bool makes_folders;
    bool has_temporary;
} Output;

static char *copy_folder(Arena *arena, const char *path, size_t extra_room)
{
    size_t length = (size_t)(path_name(path) - path);

    return arena_extend(arena, path, length, length + extra_room);
}

/* Everything that takes memory is done here, so that nothing unwinds past a temporary file. */
static int prepare(Arena *arena, Output *output)
{
    if (is_standard_stream(output->file->path)) {
        output->target.is_stream = true;
        return 0;
    }
    int error = os_find_target(arena, output->file->path, &output->target);

    output->temporary = copy_folder(arena, output->target.path, LONGEST_TEMPORARY_NAME);
    return error;
}

/* Another thread may be making the same folders. */
static int make_folder_of(char *path)
{
    char *name = path + (path_name(path) - path);

    if (name <= path + 1)
        return 0;
    char separator = name[-1];
    name[-1] = '\0';
    int error = os_make_folder(path);
    if (error == ENOENT) {
        error = make_folder_of(path);
        error = error ? error : os_make_folder(path);
    }
    name[-1] = separator;
    return error == EEXIST ? 0 : error;
}

static int create_temporary(Output *output, int *handle)
{
    static atomic_uint serial;
    char *name = output->temporary + strlen(output->temporary);
    int error;

    do {
        snprintf(name, LONGEST_TEMPORARY_NAME, ".spvslim-%x-%x.tmp", os_process_id(), serial++);
        error = os_open(output->temporary, OS_OPEN_NEW, handle);
    } while (error == EEXIST);
    if (error == ENOENT && output->makes_folders) {
        error = make_folder_of(output->temporary);
        if (!error)
            error = os_open(output->temporary, OS_OPEN_NEW, handle);
    }
    return error;
}

static int write_and_close(int handle, const File *file)
{
    int write_error = os_write_all(handle, file->data, file->size);
    int close_error = os_close(handle);

    return write_error ? write_error : close_error;
}

static int stage(Output *output)
{
    int handle;

    if (output->target.is_stream)
        return 0;
    int error = create_temporary(output, &handle);
    if (error)
        return error;
    output->has_temporary = true;
    os_inherit_permissions(handle, &output->target);
    return write_and_close(handle, output->file);
}

static int stream(Output *output)
{
    int handle;

    if (!output->target.is_stream)
        return 0;
    if (is_standard_stream(output->file->path))
        return os_write_all(OS_STANDARD_OUTPUT, output->file->data, output->file->size);
    int error = os_open(output->target.path, OS_OPEN_TO_OVERWRITE, &handle);
    return error ? error : write_and_close(handle, output->file);
}

static int commit(Output *output)
{
    int error = output->has_temporary ? os_rename(output->temporary, output->target.path) : 0;

    output->has_temporary = error != 0;
    return error;
}

static _Noreturn void fail_to_write(Arena *arena, const char *path, int error)
{
    if (is_standard_stream(path))
        context_fail(arena->context, FAILURE_REFUSED, "cannot write to standard output: %s",
                     strerror(error));
    context_fail(arena->context, FAILURE_REFUSED, "cannot write '%.400s': %s", path,
                 strerror(error));
}

/* A new file with no companions needs no temporary name, which saves the system a third of its
 * work. Where that does not work, it is not tried again. */
static atomic_bool cannot_create_directly;

/* After one new file the next is likely new too, and to try costs less than to ask. */
static atomic_bool expects_new_file;

static int create_directly(Arena *arena, const File *file, const char *path)
{
    const char *folder = path_name(path) == path ? "." : copy_folder(arena, path, 1);
    int error = os_create_whole(folder, path, file->data, file->size);

    expects_new_file = !error;
    if (error && error != EEXIST && os_is_folder(folder))
        cannot_create_directly = true;
    return error;
}

void write_files(Arena *arena, const File *files, size_t count, bool makes_folders)
{
    static int (*const steps[])(Output *) = {stage, stream, commit};
    Output *outputs = ARENA_ARRAY(arena, Output, count);
    const char *path = NULL;
    int error = 0;
    bool is_alone = count == 1 && !is_standard_stream(files->path);

    if (is_alone && expects_new_file && create_directly(arena, files, files->path) == 0)
        return;
    for (size_t i = 0; i < count; i++) {
        outputs[i] = (Output){.file = &files[i], .makes_folders = makes_folders};
        error = prepare(arena, &outputs[i]);
        if (error)
            fail_to_write(arena, files[i].path, error);
    }
    if (is_alone && !cannot_create_directly && !outputs->target.exists &&
        !outputs->target.is_stream && create_directly(arena, files, outputs->target.path) == 0)
        return;
    os_defer_interruptions();
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (size_t i = 0; i < count && !error; i++) {
            path = files[i].path;
            error = steps[step](&outputs[i]);
        }
    }
    for (size_t i = 0; i < count; i++)
        if (outputs[i].has_temporary)
            os_remove(outputs[i].temporary);
    os_allow_interruptions();
    if (error)
        fail_to_write(arena, path, error);
}
