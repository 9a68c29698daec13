/* Prepares a shader for shipping through the C interface, and prints its reflection.
 *
 *     cc ship.c $(pkg-config --cflags --libs spvslim) -o ship
 *     ./ship in.spv out.spv */
#include "files.h"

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
