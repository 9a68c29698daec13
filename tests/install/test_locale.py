"""The library gives the same text whatever locale the program around it has adopted."""

from pathlib import Path

import pytest
from harness.programs import succeed
from harness.samples import SHADER, output_of, put, shader, turkish_locale

pytestmark = pytest.mark.usefixtures("user")

PROGRAM = r"""
#include <locale.h>
#include <spvslim.h>
#include <stdio.h>
#include <string.h>

static SpvslimResult *assemble(const char *text)
{
    return spvslim_run(spvslim_options_create(SPVSLIM_ASSEMBLER, NULL), NULL, text, strlen(text));
}

int main(int argc, char **argv)
{
    if (argc != 3 || !setlocale(LC_ALL, ""))
        return 1;
    SpvslimOptions *disassembler = spvslim_options_create(SPVSLIM_DISASSEMBLER, NULL);
    SpvslimOptions *optimizer = spvslim_options_create(SPVSLIM_OPTIMIZER, NULL);
    size_t size, other_size;
    const void *module = spvslim_result_output(assemble(argv[1]), SPVSLIM_OUTPUT_MAIN, &size);
    const void *other = spvslim_result_output(assemble(argv[2]), SPVSLIM_OUTPUT_MAIN, &other_size);

    spvslim_options_set(optimizer, "--reflect");
    SpvslimResult *listing = spvslim_run(disassembler, NULL, module, size);
    SpvslimResult *reflection = spvslim_run(optimizer, NULL, module, size);
    SpvslimResult *report = spvslim_compare(optimizer, NULL, module, size, NULL, other, other_size);

    fputs(spvslim_result_output(listing, SPVSLIM_OUTPUT_MAIN, NULL), stdout);
    fputs(spvslim_result_output(reflection, SPVSLIM_OUTPUT_REFLECTION, NULL), stdout);
    fputs(spvslim_result_output(report, SPVSLIM_OUTPUT_MESSAGES, NULL), stderr);
    return 0;
}
"""

CONSTANTS = """\
%one = OpConstant %float 1.5
%tuned = OpSpecConstant %float 2.5e-3
%hex = OpConstant %float 0x1.8p+3
"""


def test_assembly_reflection_and_verdicts(prefix, tmp_path):
    Path("main.c").write_text(PROGRAM)
    succeed("cc", "main.c", prefix / "lib/libspvslim.a", f"-I{prefix}/include", "-lm")
    text = SHADER.replace("%one = OpConstant %float 1\n", CONSTANTS)
    text = text.replace("%void = ", "OpDecorate %tuned SpecId 0\n%void = ")
    result = succeed("./a.out", text, text.replace("1.5", "1.25"), env=turkish_locale(tmp_path))

    module = put("a.spv", shader(text, "spv1.6"))
    expected = output_of("spvslim-dis", module) + output_of("spvslim", "--reflect", module)
    assert result.stdout.encode() == expected
    assert "OpConstant %float 1.5" in result.stdout
    assert '"default_value": 0.0024' in result.stdout
    assert "is 1.25 instead of 1.5" in result.stderr
