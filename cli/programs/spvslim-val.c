#include "../program.h"

int main(int argc, char **argv)
{
    static const Program program = {
        "spvslim-val", SPVSLIM_VALIDATOR, NULL,
        "Validates SPIR-V.\n\n"
        "Usage: spvslim-val [FLAG...] [INPUT...]\n\n"
        "An input is a file, a folder, or @LIST with a path on each line. In a folder,\n"
        "every module is found, whatever its name.\n"
        "With no input, or with -, the module comes from standard input.\n"};

    (void)argc;
    return program_run(&program, argv);
}
