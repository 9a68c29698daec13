/* Outputs are staged in temporary files beside their targets, and renamed once all are complete.
 * Streams cannot be taken back, so they are written between the two steps. */
#include "writing.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/context.h"
#include "os/os.h"

enum { LONGEST_TEMPORARY_NAME = 40 };

typedef struct {
    const File *file;
    OsTarget target;
    char *temporary; /* starts as the target's folder, with room for a name */
    Writing how;
    const char *folder_to_flush; /* so that its new name is on the disk before the input goes */
    bool has_temporary;
} Output;

/* Everything that takes memory is done here, so that nothing unwinds past a temporary file. */
static int prepare(Arena *arena, Output *output)
{
    if (is_standard_stream(output->file->path)) {
        output->target.is_stream = true;
        return 0;
    }
    int error = os_find_target(arena, output->file->path, &output->target);
    const char *path = output->target.path;
    size_t folder_length = (size_t)(path_name(path) - path);

    output->temporary =
        arena_extend(arena, path, folder_length, folder_length + LONGEST_TEMPORARY_NAME);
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
    if (error == ENOENT && output->how.makes_folders) {
        error = make_folder_of(output->temporary);
        if (!error)
            error = os_open(output->temporary, OS_OPEN_NEW, handle);
    }
    return error;
}

static int write_and_close(int handle, const File *file, bool flushes)
{
    int write_error = os_write_all(handle, file->data, file->size);
    if (!write_error && flushes)
        write_error = os_flush(handle);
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
    return write_and_close(handle, output->file, output->how.flushes);
}

static int stream(Output *output)
{
    int handle;

    if (!output->target.is_stream)
        return 0;
    if (is_standard_stream(output->file->path))
        return os_write_all(OS_STANDARD_OUTPUT, output->file->data, output->file->size);
    int error = os_open(output->target.path, OS_OPEN_TO_OVERWRITE, &handle);
    return error ? error : write_and_close(handle, output->file, false);
}

static int commit(Output *output)
{
    int error = output->has_temporary ? os_rename(output->temporary, output->target.path) : 0;

    if (output->has_temporary && !error && output->folder_to_flush)
        os_flush_folder(output->folder_to_flush);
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
 * work. After one new file the next is likely new too, and to try costs less than to ask. */
enum { ASK_IF_NEW, EXPECT_NEW, NEVER_DIRECTLY };
static atomic_int direct_creation;

static bool create_optimistically(Arena *arena, const File *file)
{
    if (direct_creation != EXPECT_NEW || is_standard_stream(file->path))
        return false;

    int error = os_create_whole(folder_of(arena, file->path), file->path, file->data, file->size);
    if (error)
        direct_creation = ASK_IF_NEW;
    return !error;
}

static bool create_if_new(Arena *arena, const Output *output)
{
    if (direct_creation == NEVER_DIRECTLY || output->target.exists || output->target.is_stream)
        return false;

    const char *path = output->target.path, *folder = folder_of(arena, path);
    int error = os_create_whole(folder, path, output->file->data, output->file->size);
    if (!error || os_is_folder(folder))
        direct_creation = error ? NEVER_DIRECTLY : EXPECT_NEW;
    return !error;
}

void write_files(Arena *arena, const File *files, size_t count, Writing how)
{
    static int (*const steps[])(Output *) = {stage, stream, commit};
    Output *outputs = ARENA_ARRAY(arena, Output, count);
    const char *path = NULL;
    int error = 0;

    if (count == 1 && create_optimistically(arena, files))
        return;
    for (size_t i = 0; i < count; i++) {
        outputs[i] = (Output){.file = &files[i], .how = how};
        error = prepare(arena, &outputs[i]);
        if (error)
            fail_to_write(arena, files[i].path, error);
        if (how.flushes && i + 1 < count && !outputs[i].target.is_stream)
            outputs[i].folder_to_flush = folder_of(arena, outputs[i].target.path);
    }
    if (count == 1 && create_if_new(arena, outputs))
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
