/* Prepares a shader for shipping through the C interface, and prints its reflection.
 *
 *     cc ship.c $(pkg-config --cflags --libs spvslim) -o ship
 *     ./ship in.spv out.spv */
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

static bool ship(const SpvslimOptions *options, const char *input_path, const char *output_path)
{
    size_t size;
    void *input = read_file(input_path, &size);
    if (!input) {
        perror(input_path);
        return false;
    }

    SpvslimResult *result = spvslim_run(options, input_path, input, size);
    free(input);

    const char *messages = spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL);
    if (messages)
        fputs(messages, stderr);
    bool ok = spvslim_result_status(result) == SPVSLIM_OK && write_module(output_path, result);
    if (ok)
        fputs(spvslim_result_output(result, SPVSLIM_OUTPUT_REFLECTION, NULL), stdout);
    spvslim_result_destroy(result);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: ship INPUT OUTPUT\n", stderr);
        return EXIT_FAILURE;
    }

    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
    bool ok = spvslim_options_set(options, "--ship") == SPVSLIM_OK &&
              spvslim_options_set(options, "--reflect") == SPVSLIM_OK;
    if (ok)
        ok = ship(options, argv[1], argv[2]);
    else
        fprintf(stderr, "%s\n", spvslim_options_error(options));
    spvslim_options_destroy(options);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
