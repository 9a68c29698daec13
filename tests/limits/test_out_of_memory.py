"""Whichever allocation fails, the run ends with "out of memory", no output and no leak."""

import pytest
from harness.confined import OK, REFUSED, confined
from harness.corpus import CORPUS, FULL_DEBUG, Module

MODULES = [
    Module(CORPUS / "asm/slang_method.spvasm"),
    Module(CORPUS / "asm/dxc_counter.spvasm"),
    Module(CORPUS / "glsl/lighting.frag", FULL_DEBUG),
]
WORKS = [
    "val",
    "dis",
    "dis --comment --nested-indent --reorder-blocks --color",
    "compare",
    "opt --strip-debug --strip-nonsemantic --embed",
    "opt -O --validate-after-all",
    "opt -O --verify",
    "opt -Os --reflect --stats",
    "opt --ship --debug-out --reflect --verify",
    "opt --legalize-hlsl --freeze-spec-const --canonicalize-ids --print-all",
    "opt -O --skip-validation",
]


def starve(work, path, status=OK):
    outcome = confined("starve", work, path)
    assert outcome.status == status, outcome.messages
    assert outcome.allocations >= 3


@pytest.mark.parametrize("work", WORKS)
@pytest.mark.parametrize("module", MODULES, ids=str)
def test_in_a_run_that_would_succeed(module, work):
    starve(work, module.path)


@pytest.mark.parametrize("work", ["val --require-stripped", "opt -O --require-stripped", "as"])
@pytest.mark.parametrize("module", MODULES, ids=str)
def test_in_a_run_that_would_be_refused(module, work):
    starve(work, module.path, REFUSED)


def test_in_the_assembler():
    starve("as", MODULES[0].source)


def test_in_the_hex_reader(tmp_path):
    (tmp_path / "a.hex").write_text(MODULES[0].path.read_bytes().hex(" "))
    starve("val", tmp_path / "a.hex")
