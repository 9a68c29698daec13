/* Reading and writing whole modules, for the examples. */
#ifndef FILES_H
#define FILES_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <spvslim.h>

static void *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;

    long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length < 0 ? NULL : malloc((size_t)length + 1);
    rewind(file);
    *size = bytes ? fread(bytes, 1, (size_t)length, file) : 0;
    fclose(file);
    return bytes;
}

static bool write_module(const char *path, const SpvslimResult *result)
{
    size_t count;
    const uint32_t *words = spvslim_result_words(result, &count);
    FILE *file = fopen(path, "wb");
    bool ok = file && fwrite(words, sizeof *words, count, file) == count;

    if (file && fclose(file) != 0)
        ok = false;
    if (!ok)
        perror(path);
    return ok;
}

#endif
