/* A C client, for the CMake package and pkg-config: optimizes a module, and prints its size. */
#include <stdio.h>

#include <spirv-tools/libspirv.h>

int main(void)
{
    static const char source[] = "OpCapability Shader\n"
                                 "OpCapability Linkage\n"
                                 "OpMemoryModel Logical GLSL450\n"
                                 "%unused = OpTypeBool\n";
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_binary before = NULL, after = NULL;

    spvOptimizerRegisterPerformancePasses(optimizer);
    if (spvTextToBinary(context, source, sizeof source, &before, NULL) != SPV_SUCCESS ||
        spvOptimizerRun(optimizer, before->code, before->wordCount, &after, NULL) != SPV_SUCCESS)
        return 1;
    printf("%zu to %zu words with %s\n", before->wordCount, after->wordCount,
           spvSoftwareVersionDetailsString());
    spvBinaryDestroy(after);
    spvBinaryDestroy(before);
    spvOptimizerDestroy(optimizer);
    spvContextDestroy(context);
    return 0;
}
