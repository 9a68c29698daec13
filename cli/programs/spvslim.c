#include "../program.h"

int main(int argc, char **argv)
{
    static const Program program = {
        "spvslim", SPVSLIM_OPTIMIZER, NULL,
        "Optimizes and strips SPIR-V, and validates it before and after every pass.\n\n"
        "Usage: spvslim [FLAG...] [INPUT] -o OUTPUT\n"
        "       spvslim [FLAG...] --out-dir DIR INPUT...\n\n"
        "An input is a file, a folder of .spv files, or @LIST with a path on each line.\n"
        "With no input, or with -, the module comes from standard input.\n"};

    (void)argc;
    return program_run(&program, argv);
}
