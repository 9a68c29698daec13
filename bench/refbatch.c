/* SPIRV-Tools at its fastest: as a library, with one process for all files, so that a comparison
 * does not charge it for starting up.
 *
 *     refbatch LIST                    validates the files on the lines of LIST
 *     refbatch LIST OUT_DIR FLAG...    optimizes them, after validating each input once
 *
 * Names each file that fails on standard error. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <spirv-tools/libspirv.h>

enum { PATH_SIZE = 4096 };

typedef struct {
    uint32_t *words;
    size_t count;
} Module;

static Module read_module(const char *path)
{
    Module module = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return module;

    fseek(file, 0, SEEK_END);
    size_t capacity = (size_t)ftell(file) / sizeof(uint32_t) + 1;
    rewind(file);
    module.words = malloc(capacity * sizeof(uint32_t));
    if (module.words)
        module.count = fread(module.words, sizeof(uint32_t), capacity, file);
    fclose(file);
    return module;
}

static bool write_module(spv_binary module, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    size_t written = fwrite(module->code, sizeof(uint32_t), module->wordCount, file);
    return fclose(file) == 0 && written == module->wordCount;
}

/* An optimizer's passes are spent by one run, so each module needs a new one. */
static bool optimize(Module module, const char **flags, size_t flag_count, const char *path)
{
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spv_binary result = NULL;

    bool ok =
        spvOptimizerRegisterPassesFromFlags(optimizer, flags, flag_count) &&
        spvOptimizerRun(optimizer, module.words, module.count, &result, options) == SPV_SUCCESS &&
        write_module(result, path);
    spvBinaryDestroy(result);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
    return ok;
}

int main(int argc, const char **argv)
{
    FILE *list = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (!list) {
        fputs("usage: refbatch LIST [OUT_DIR FLAG...]\n", stderr);
        return EXIT_FAILURE;
    }

    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    int status = EXIT_SUCCESS;
    char input[PATH_SIZE], output[PATH_SIZE];
    for (int number = 0; fgets(input, sizeof input, list); number++) {
        input[strcspn(input, "\n")] = '\0';
        Module module = read_module(input);
        bool ok;
        if (argc == 2) {
            ok = spvValidateBinary(context, module.words, module.count, NULL) == SPV_SUCCESS;
        } else {
            snprintf(output, sizeof output, "%s/%d.spv", argv[2], number);
            ok = optimize(module, argv + 3, (size_t)argc - 3, output);
        }
        if (!ok) {
            fprintf(stderr, "%s: error: refused\n", input);
            status = EXIT_FAILURE;
        }
        free(module.words);
    }
    spvContextDestroy(context);
    fclose(list);
    return status;
}
