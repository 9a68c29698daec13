#include "grammar/environment.h"

#include <string.h>

#include "base/macros.h"

const Environment environments[] = {
    {"spv1.0", API_UNIVERSAL, 10, SPIRV_VERSION(1, 0)},
    {"spv1.1", API_UNIVERSAL, 11, SPIRV_VERSION(1, 1)},
    {"spv1.2", API_UNIVERSAL, 12, SPIRV_VERSION(1, 2)},
    {"spv1.3", API_UNIVERSAL, 13, SPIRV_VERSION(1, 3)},
    {"spv1.4", API_UNIVERSAL, 14, SPIRV_VERSION(1, 4)},
    {"spv1.5", API_UNIVERSAL, 15, SPIRV_VERSION(1, 5)},
    {"spv1.6", API_UNIVERSAL, 16, SPIRV_VERSION(1, 6)},
    {"vulkan1.0", API_VULKAN, 10, SPIRV_VERSION(1, 0)},
    {"vulkan1.1", API_VULKAN, 11, SPIRV_VERSION(1, 3)},
    {"vulkan1.1spv1.4", API_VULKAN, 11, SPIRV_VERSION(1, 4)},
    {"vulkan1.2", API_VULKAN, 12, SPIRV_VERSION(1, 5)},
    {"vulkan1.3", API_VULKAN, 13, SPIRV_VERSION(1, 6)},
    {"vulkan1.4", API_VULKAN, 14, SPIRV_VERSION(1, 6)},
    {"opengl4.0", API_OPENGL, 40, SPIRV_VERSION(1, 0)},
    {"opengl4.1", API_OPENGL, 41, SPIRV_VERSION(1, 0)},
    {"opengl4.2", API_OPENGL, 42, SPIRV_VERSION(1, 0)},
    {"opengl4.3", API_OPENGL, 43, SPIRV_VERSION(1, 0)},
    {"opengl4.5", API_OPENGL, 45, SPIRV_VERSION(1, 0)},
    {"opencl1.2", API_OPENCL, 12, SPIRV_VERSION(1, 0)},
    {"opencl1.2embedded", API_OPENCL, 12, SPIRV_VERSION(1, 0), true},
    {"opencl2.0", API_OPENCL, 20, SPIRV_VERSION(1, 0)},
    {"opencl2.0embedded", API_OPENCL, 20, SPIRV_VERSION(1, 0), true},
    {"opencl2.1", API_OPENCL, 21, SPIRV_VERSION(1, 0)},
    {"opencl2.1embedded", API_OPENCL, 21, SPIRV_VERSION(1, 0), true},
    {"opencl2.2", API_OPENCL, 22, SPIRV_VERSION(1, 2)},
    {"opencl2.2embedded", API_OPENCL, 22, SPIRV_VERSION(1, 2), true},
};

const size_t environment_count = COUNT_OF(environments);

const Environment *environment_by_name(const char *name)
{
    for (size_t i = 0; i < environment_count; i++)
        if (strcmp(environments[i].name, name) == 0)
            return &environments[i];
    return NULL;
}

const Environment *environment_universal(const Environment *environment)
{
    const Environment *universal = environments;

    while (universal->spirv_version != environment->spirv_version)
        universal++;
    return universal;
}

const Environment *environment_default(void)
{
    return &environments[SPIRV_LATEST_MINOR_VERSION];
}
