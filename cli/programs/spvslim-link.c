#include "../program.h"

int main(int argc, char **argv)
{
    static const Program program = {
        "spvslim-link", SPVSLIM_LINKER, "out.spv",
        "Links SPIR-V modules into one, and validates them and the result.\n\n"
        "Usage: spvslim-link [FLAG...] INPUT... [-o OUTPUT]\n\n"
        "An input is a file, a folder of .spv files, or @LIST with a path on each line.\n"
        "Without -o, the module goes to out.spv.\n"};

    (void)argc;
    return program_run(&program, argv);
}
