/* Specializes a shader as an engine would, just before it creates a pipeline.
 *
 *     cc specialize.c $(pkg-config --cflags --libs spvslim) -o specialize
 *     ./specialize in.spv 0:64,3:false out.spv */
#include "files.h"

/* `values` is a list of ID:VALUE. The other constants keep their defaults. The result's words are
 * what VkShaderModuleCreateInfo takes. Any number of threads may do this at once. */
static SpvslimResult *specialize(const void *module, size_t size, const char *values)
{
    SpvslimOptions *options = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
    SpvslimResult *result = NULL;
    char flag[1024];

    if (snprintf(flag, sizeof flag, "--specialize=%s", values) >= (int)sizeof flag)
        fputs("the list of values is too long\n", stderr);
    else if (spvslim_options_set(options, flag) != SPVSLIM_OK ||
             spvslim_options_set(options, "--freeze-spec-const") != SPVSLIM_OK ||
             spvslim_options_set(options, "-O1") != SPVSLIM_OK)
        fprintf(stderr, "%s\n", spvslim_options_error(options));
    else
        result = spvslim_run(options, "shader", module, size);
    spvslim_options_destroy(options);
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("usage: specialize INPUT ID:VALUE,... OUTPUT\n", stderr);
        return EXIT_FAILURE;
    }

    size_t size;
    void *module = read_file(argv[1], &size);
    if (!module) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }

    SpvslimResult *result = specialize(module, size, argv[2]);
    free(module);
    if (!result)
        return EXIT_FAILURE;

    const char *messages = spvslim_result_output(result, SPVSLIM_OUTPUT_MESSAGES, NULL);
    if (messages)
        fputs(messages, stderr);
    bool ok = spvslim_result_status(result) == SPVSLIM_OK && write_module(argv[3], result);
    spvslim_result_destroy(result);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
