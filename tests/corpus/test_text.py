"""Every module of the corpus survives disassembly and assembly, by our tools and by Khronos's."""

import pytest
from harness.corpus import MODULES
from harness.programs import product, recent_reference, succeed

pytestmark = pytest.mark.parametrize("module", MODULES, ids=str)

# The header names the tool that wrote the module.
HEADER_BYTES = 20


def tool(name):
    return product(name) if name.startswith("spvslim") else recent_reference(name)


def round_trip(module, folder, disassembler, assembler, keep_ids):
    text, output = folder / "text.spvasm", folder / "out.spv"
    succeed(tool(disassembler), *["--raw-id"] * keep_ids, module.path, "-o", text)
    options = ["--target-env", module.env, *["--preserve-numeric-ids"] * keep_ids]
    succeed(tool(assembler), *options, text, "-o", output)
    return output.read_bytes()[HEADER_BYTES:]


@pytest.mark.parametrize(
    "tools",
    [("spvslim-dis", "spvslim-as"), ("spvslim-dis", "spirv-as"), ("spirv-dis", "spvslim-as")],
    ids="+".join,
)
def test_raw_ids_give_the_same_words(module, tools, tmp_path):
    words = round_trip(module, tmp_path, *tools, keep_ids=True)
    assert words == module.path.read_bytes()[HEADER_BYTES:]


@pytest.mark.parametrize(
    "tools", [("spvslim-dis", "spirv-as"), ("spirv-dis", "spvslim-as")], ids="+".join
)
def test_named_ids_give_the_reference_words(module, tools, tmp_path):
    words = round_trip(module, tmp_path, *tools, keep_ids=False)
    assert words == round_trip(module, tmp_path, "spirv-dis", "spirv-as", keep_ids=False)
