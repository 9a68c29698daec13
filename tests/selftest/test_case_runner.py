"""The text-test runner must fail when it should: every other text test relies on that."""

import re

import pytest
from harness.case_runner import run_file

MODULE = """\
; WHY: A sample.
; ENV: spv1.3
          OpCapability Shader
          OpCapability Linkage
          OpMemoryModel Logical GLSL450
          OpName %word "word"
  %word = OpTypeInt 32 0
   %one = OpConstant %word 1
   %ten = OpConstant %word 10
"""
UNDEFINED_ID = "; CASE: a\n; EDIT: OpName %word => OpName %missing\n"


def run_text(folder, kind, directives):
    path = folder / "cases" / kind / "sample.spvasm"
    path.parent.mkdir(parents=True)
    path.write_text(MODULE + directives + "\n")
    return run_file(path)


@pytest.mark.parametrize(
    ("kind", "directives", "cases"),
    [
        ("passes", "; HAS: %word = OpTypeInt\n; LACKS: Float\n; COUNT: 2 OpConstant", 1),
        ("passes", "; IDS: raw\n; HAS: %1 = OpTypeInt\n; UNCHANGED", 1),
        ("passes", "; HAS: word\n; CASE: a\n; FLAGS: --strip-debug\n; LACKS: word", 2),
        ("passes", "; VALID\n; CASE: a\n; EDIT: %word 1 => %word 7\n; HAS: %word 7$", 2),
        ("passes", f"; VALID\n{UNDEFINED_ID}; ERROR: error", 2),
        ("val", f"{UNDEFINED_ID}; ERROR: error", 2),
        (
            "val",
            "; CASE: a\n; EDIT: GLSL450\\nOpName %word => GLSL450\\nOpName %x\n; ERROR: error",
            2,
        ),
    ],
)
def test_a_true_file_passes(kind, directives, cases, tmp_path):
    assert run_text(tmp_path, kind, directives) == cases


@pytest.mark.parametrize(
    ("kind", "directives", "complaint"),
    [
        ("passes", "", "asserts nothing"),
        ("passes", "; HAS: Float", "fails HAS"),
        ("passes", "; LACKS: OpName", "fails LACKS"),
        ("passes", "; COUNT: 1 OpConstant", "(found 2)"),
        ("passes", "; FLAGS: --strip-debug\n; UNCHANGED", "fails UNCHANGED"),
        ("passes", "; ERROR: anything", "expected an error"),
        ("passes", "; ERROR: a\n; HAS: b", "excludes"),
        ("passes", "; HAVE: word", "not a directive"),
        ("passes", "; HAS:", "needs a value"),
        ("passes", "; HAS: (", "bad regular expression"),
        ("val", "; HAS: word", "no output to check"),
        ("val", UNDEFINED_ID, "asserts nothing"),
        ("val", f"{UNDEFINED_ID}; VALID", "expected success"),
        ("val", f"{UNDEFINED_ID}; ERROR: another rule", "fails ERROR"),
        ("val", "; CASE: a\n; VALID", "changes nothing"),
        ("val", "; CASE: a\n; EDIT: sample => x\n; VALID", "matches 0 times"),
        ("val", "; CASE: a\n; EDIT: OpConstant => x\n; VALID", "matches 2 times"),
        ("val", "; DIFFERS: no longer", "remove DIFFERS"),
    ],
)
def test_a_false_file_fails(kind, directives, complaint, tmp_path):
    with pytest.raises(AssertionError, match=re.escape(complaint)):
        run_text(tmp_path, kind, directives)
