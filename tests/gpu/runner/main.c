/* vkrun [--bare] [--validate] RESULT COMPUTE.spv
 * vkrun [--bare] [--validate] RESULT VERTEX.spv FRAGMENT.spv
 *
 * Dispatches one workgroup or draws two triangles, and saves all that was written in RESULT.
 *   --bare      a Vulkan 1.0 device with no features, instead of Vulkan 1.3 with all it has
 *   --validate  under the Khronos validation layer, which reports on standard output
 * No extension is ever enabled. */
#include "runner.h"

#include <stdlib.h>
#include <string.h>

static bool take_flag(char ***arguments, const char *flag)
{
    bool present = **arguments && strcmp(**arguments, flag) == 0;

    *arguments += present;
    return present;
}

int main(int argc, char **argv)
{
    char **arguments = argv + 1;
    bool bare = take_flag(&arguments, "--bare");
    bool validate = take_flag(&arguments, "--validate");
    ptrdiff_t shader_count = argv + argc - arguments - 1;

    REQUIRE(shader_count == 1 || shader_count == 2, "naming a result file and one or two shaders");

    Gpu gpu = gpu_open(bare, validate);
    Resources resources = resources_create(&gpu);

    if (shader_count == 1)
        run_compute(&gpu, &resources, arguments[1]);
    else
        run_draw(&gpu, &resources, arguments[1], arguments[2]);
    resources_save(&gpu, &resources, arguments[0]);

    /* The driver and the layer still hold live objects: skip their exit handlers. */
    fflush(stdout);
    _Exit(EXIT_SUCCESS);
}
