/* Stands for an application that hands its embedded shaders to vkCreateShaderModule. */
#include <stdio.h>

#include "triangle.frag.h"
#include "triangle.vert.h"

int main(void)
{
    printf("vertex shader: %zu bytes\n", sizeof triangle_vert_spv);
    printf("fragment shader: %zu bytes\n", sizeof triangle_frag_spv);
    return 0;
}
