#include "../program.h"

int main(int argc, char **argv)
{
    static const Program program = {
        "spvslim-as", SPVSLIM_ASSEMBLER, "out.spv",
        "Turns assembly text into SPIR-V.\n\n"
        "Usage: spvslim-as [FLAG...] [INPUT] [-o OUTPUT]\n\n"
        "With no input, or with -, the text comes from standard input.\n"
        "Without -o, the module goes to out.spv.\n"};

    (void)argc;
    return program_run(&program, argv);
}
