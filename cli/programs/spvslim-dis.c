#include "../program.h"

int main(int argc, char **argv)
{
    static const Program program = {
        "spvslim-dis", SPVSLIM_DISASSEMBLER, "-",
        "Turns SPIR-V into assembly text.\n\n"
        "Usage: spvslim-dis [FLAG...] [INPUT] [-o OUTPUT]\n\n"
        "With no input, or with -, the module comes from standard input.\n"
        "Without -o, the text goes to standard output.\n"};

    (void)argc;
    return program_run(&program, argv);
}
