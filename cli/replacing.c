/* Two kinds of file are at risk. One belongs to somebody else, and happens to have a name that
 * spvslim derives. The other is the twin or the reflection of a module that was stripped in place:
 * a second run has only the stripped module to make them from. */
#include "replacing.h"

#include <ctype.h>

#include "base/magic.h"
#include "os/os.h"

static bool has_same_bytes(const File *a, const File *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

static const char *text_of(Arena *arena, const File *file)
{
    return arena_extend(arena, file->data, file->size, file->size + 1);
}

/* Strangers' files */

/* Editors and formatters may have changed the white space, or added a byte-order mark. */
static bool opens_with(const File *file, const char *opening)
{
    const unsigned char *at = file->data, *end = at + file->size;

    for (; at < end && *opening; at++)
        if (isgraph(*at) && *at != (unsigned char)*opening++)
            return false;
    return !*opening;
}

static bool was_written_by_spvslim(const File *file, SpvslimOutput kind)
{
    switch (kind) {
    case SPVSLIM_OUTPUT_REFLECTION:
        return opens_with(file, "{\"format_version\":1,\"entryPoints\":");
    case SPVSLIM_OUTPUT_DEBUG_MODULE: return starts_with_magic(file->data, file->size);
    default: return opens_with(file, "/*ASPIR-Vmodule.Generatedbyspvslim;");
    }
}

/* Second runs */

/* Names that spvslim makes up are empty or start with an underscore. Entry points, which keep
 * theirs, come before the types. */
static bool has_real_value(const char *reflection, const char *key)
{
    for (const char *at = strstr(reflection, "\"types\""); at && (at = strstr(at, key));) {
        at += strlen(key);
        at += strspn(at, " ");
        if (at[0] != '"' || (at[1] != '"' && at[1] != '_'))
            return true;
    }
    return false;
}

static bool reflection_would_lose(const Job *job, const File *old, const File *fresh)
{
    static const char *const stripped_keys[] = {"\"name\":", "\"variable_name\":", "\"semantic\":",
                                                "\"user_type\":", "\"counter_buffer\":"};
    const char *before = text_of(job->arena, old), *after = text_of(job->arena, fresh);

    for (size_t i = 0; i < COUNT_OF(stripped_keys); i++)
        if (has_real_value(before, stripped_keys[i]) && !has_real_value(after, stripped_keys[i]))
            return true;
    return false;
}

/* Empty if the file is no module. */
static File stripped_with(const Job *job, const File *file, const char *flag,
                          const char *other_flag)
{
    const char *const flags[] = {"--skip-validation", flag, other_flag, NULL};
    SpvslimResult *result = command_run_with(job->command, "--keep", flags, file);
    File stripped = {file->path};
    const void *data = spvslim_result_output(result, SPVSLIM_OUTPUT_MAIN, &stripped.size);
    bool lacks_memory = spvslim_result_status(result) == SPVSLIM_OUT_OF_MEMORY;

    stripped.data = arena_copy(job->arena, data, stripped.size);
    spvslim_result_destroy(result);
    if (lacks_memory)
        context_fail(job->arena->context, FAILURE_MEMORY, "out of memory");
    return stripped;
}

/* Printing comes and goes with the source, and says nothing of how it was built. */
static bool shrinks_with(const Job *job, const File *file, const char *strip)
{
    size_t size = stripped_with(job, file, strip, "--keep=printf").size;

    return size > 0 && size < file->size;
}

static bool twin_would_lose(const Job *job, const File *old, const File *fresh)
{
    static const char *const strips[] = {"--strip-debug", "--strip-nonsemantic"};

    for (size_t i = 0; i < COUNT_OF(strips); i++)
        if (!shrinks_with(job, fresh, strips[i]) && shrinks_with(job, old, strips[i]))
            return true;
    return false;
}

static bool is_twin_of_input(const Job *job, const File *twin)
{
    File stripped = stripped_with(job, twin, "--strip-debug", "--strip-nonsemantic");

    return has_same_bytes(&stripped, &job->source);
}

/* Whether the input was shipped before, and its twin is among the old files. Those are by output,
 * and empty where there is none. In most rebuilds the sizes settle it. */
static bool meets_own_twin(const Job *job, const File *old)
{
    for (uint32_t i = 0; i < job->output_count; i++)
        if (job->destinations.items[i].kind == SPVSLIM_OUTPUT_DEBUG_MODULE &&
            old[i].size > MAX(job->source.size, job->outputs[i].size))
            return is_twin_of_input(job, &old[i]);
    return false;
}

/* Returns a warning if the old files must stay. */
static const char *review_second_run(Job *job, const File *old)
{
    uint32_t module = job->output_count - 1;
    bool is_unchanged = has_same_bytes(&job->outputs[module], &job->source);
    const char *richer = NULL;

    for (uint32_t i = 0; i < module; i++) {
        if (old[i].size == 0)
            continue;
        bool is_twin = job->destinations.items[i].kind == SPVSLIM_OUTPUT_DEBUG_MODULE;
        /* Names that --keep spares hide the loss of the rest. */
        if (is_twin ? twin_would_lose(job, &old[i], &job->outputs[i])
                    : reflection_would_lose(job, &old[i], &job->outputs[i]) ||
                          (is_unchanged && command_has_flag(job->command, "--keep")))
            richer = old[i].path;
        /* Any other destination must get the very module that the twin belongs to. */
        if (is_twin && richer && job->input->is_replaced)
            is_unchanged |= is_twin_of_input(job, &old[i]);
    }
    if (!richer)
        return NULL;
    if (!is_unchanged)
        context_fail(
            job->arena->context, FAILURE_REFUSED,
            "'%s' holds debug info that '%s' has lost; delete or move it to have it made anew",
            richer, job->source.path);
    return arena_printf(job->arena, "'%s' is stripped already, so nothing replaces it or '%s'",
                        job->source.path, richer);
}

static File read_if_present(Arena *arena, const char *path)
{
    bool is_present = !is_standard_stream(path) && os_status(path).kind == OS_FILE;

    return is_present ? read_file(arena, path) : (File){path, ""};
}

const char *review_replacements(Job *job)
{
    bool is_in_place = job->input->is_replaced;
    File old[MOST_DESTINATIONS] = {0};

    for (uint32_t i = 0; i < job->output_count; i++) {
        const Destination *destination = &job->destinations.items[i];
        if (destination->is_derived || job->command->writes_only_changes ||
            destination->kind != SPVSLIM_OUTPUT_MAIN)
            old[i] = read_if_present(job->arena, destination->path);
        if (destination->is_derived && old[i].size &&
            !was_written_by_spvslim(&old[i], destination->kind))
            context_fail(job->arena->context, FAILURE_REFUSED,
                         "'%s' was not written by spvslim; move it, or send the output elsewhere",
                         destination->path);
    }

    const char *warning =
        is_in_place || meets_own_twin(job, old) ? review_second_run(job, old) : NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < job->output_count; i++) {
        bool is_spared = warning && (is_in_place || (old[i].size && i + 1 < job->output_count));
        if (!is_spared && (!job->command->writes_only_changes || old[i].size == 0 ||
                           !has_same_bytes(&old[i], &job->outputs[i])))
            job->outputs[kept++] = job->outputs[i];
    }
    job->output_count = kept;
    return warning;
}
