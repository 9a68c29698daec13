/* Follows a path as the system will once its missing folders have been made:
 *
 *     ./link/new/../dist/a.spv   =>   the folder that link leads to, and "/dist/a.spv" */
#include "places.h"

#include "base/text.h"
#include "files.h"

enum { MOST_LINKS = 40 };

/* After so many names in one folder, it pays to ask whether it holds anything. */
enum { MANY_NAMES = 16 };

typedef struct {
    const char *known; /* the part of the path that exists */
    const char *rest;  /* the part that does not, each name after a slash */
    OsStatus status;   /* of the known part */
} Route;

typedef struct {
    const char *path;
    Route route;
    uint32_t names_sought;
    bool is_empty; /* false until that has been asked */
} KnownFolder;

static Route route_of(Arena *arena, const char *path, int links_left);

static const char *join(Arena *arena, const char *folder, const char *name)
{
    Text path = text_create(arena);

    text_append(&path, folder);
    text_append(&path, *folder && !*path_name(folder) ? "" : "/");
    text_append(&path, name);
    return path.chars;
}

static Route step_into_nothing(Arena *arena, Route route, const char *name)
{
    if (strcmp(name, "..") == 0 && *route.rest) {
        size_t length = (size_t)(strrchr(route.rest, '/') - route.rest);
        route.rest = arena_extend(arena, route.rest, length, length + 1);
    } else if (*name && strcmp(name, ".") != 0) {
        route.rest = join(arena, route.rest, os_fold_name(arena, name));
    }
    return route;
}

static Route step(Arena *arena, Route from, const char *name, int links_left)
{
    if (*from.rest)
        return step_into_nothing(arena, from, name);

    const char *path = join(arena, from.known, name);
    OsStatus status = os_status(path);
    if (status.kind != OS_MISSING)
        return (Route){path, "", status};

    const char *target =
        status.is_broken_link && links_left > 0 ? os_follow_link(arena, path) : NULL;
    return target ? route_of(arena, target, links_left - 1) : step_into_nothing(arena, from, name);
}

static Route route_of(Arena *arena, const char *path, int links_left)
{
    size_t known = strlen(path);
    char *start = arena_copy(arena, path, known + 1);
    Route route = {start, "", os_status(start)};

    while (route.status.kind == OS_MISSING && known > 0) {
        start[known - 1] = '\0';
        known = (size_t)(path_name(start) - start);
        start[known] = '\0';
        route.known = known ? start : ".";
        route.status = os_status(route.known);
    }
    for (path += known; *path;) {
        size_t length = strcspn(path, OS_SEPARATORS);
        route = step(arena, route, arena_extend(arena, path, length, length + 1), links_left);
        path += length + strspn(path + length, OS_SEPARATORS);
    }
    return route;
}

static bool has_path(const void *folder, const void *path)
{
    return strcmp(((const KnownFolder *)folder)->path, path) == 0;
}

static bool is_dot_or_dots(const char *name)
{
    return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

static bool is_empty_folder(const char *path)
{
    OsFolder *folder;
    OsEntry entry;
    int error = os_open_folder(path, &folder);

    if (error)
        return false;
    do
        error = os_read_folder(folder, &entry);
    while (!error && entry.name && is_dot_or_dots(entry.name));
    os_close_folder(folder);
    return !error && !entry.name;
}

static Route route_through(Arena *arena, KnownFolder *folder, const char *name)
{
    if (++folder->names_sought == MANY_NAMES)
        folder->is_empty = is_empty_folder(folder->path);
    return folder->is_empty && !is_dot_or_dots(name) ? step_into_nothing(arena, folder->route, name)
                                                     : step(arena, folder->route, name, MOST_LINKS);
}

static KnownFolder *find_folder(Atlas *atlas, const char *path)
{
    uint32_t hash = hash_bytes(path, strlen(path));
    KnownFolder *folder = hash_set_find(&atlas->folders, hash, has_path, path);

    if (!folder) {
        folder = ARENA_NEW(&atlas->arena, KnownFolder);
        folder->path = arena_copy(&atlas->arena, path, strlen(path) + 1);
        folder->route = route_of(&atlas->arena, path, MOST_LINKS);
        hash_set_add(&atlas->arena, &atlas->folders, hash, folder);
    }
    return folder;
}

static Place place_of_hard_link(Arena *arena, const char *path, OsStatus status)
{
    const char *target;

    for (int links = 0; links < MOST_LINKS && (target = os_follow_link(arena, path)); links++)
        path = target;
    return (Place){os_status(folder_of(arena, path)).id, os_fold_name(arena, path_name(path)),
                   status};
}

Place find_place(Atlas *atlas, Arena *scratch, const char *path, int stream)
{
    if (is_standard_stream(path)) {
        OsStatus status = os_status_of_open(stream);
        return (Place){status.id, "", status};
    }

    KnownFolder *folder = find_folder(atlas, folder_of(scratch, path));
    Route route = route_through(scratch, folder, path_name(path));
    if (*route.rest)
        return (Place){route.status.id, route.rest, {OS_MISSING}};
    if (route.status.has_hard_links)
        return place_of_hard_link(scratch, route.known, route.status);
    return (Place){route.status.id, "", route.status};
}

bool is_same_place(const Place *a, const Place *b)
{
    return os_is_same_id(a->anchor, b->anchor) && strcmp(a->rest, b->rest) == 0;
}

uint32_t hash_place(const Place *place)
{
    return hash_word(hash_file_id(place->anchor), hash_bytes(place->rest, strlen(place->rest)));
}
