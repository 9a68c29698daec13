"""The text-test runner must fail when it should: every other text test relies on that."""

import re

import pytest
from harness.case_runner import check_expectations, check_second_opinion, run_file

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
HUNK = """\
; CASE: a
; EDIT:
;   %one = OpConstant %word 1
; - %ten = OpConstant %word 10
; + %two = OpConstant %word 2
; + %three = OpConstant %word 3
"""


def run_text(folder, kind, directives, check=check_expectations):
    path = folder / "cases" / kind / "sample.spvasm"
    path.parent.mkdir(parents=True)
    path.write_text(MODULE + directives + "\n")
    return run_file(path, check)


@pytest.mark.parametrize(
    ("kind", "directives", "cases"),
    [
        ("passes", "; HAS: %word = OpTypeInt\n; LACKS: Float\n; COUNT: 2 OpConstant", 1),
        ("passes", "; IDS: raw\n; HAS: %1 = OpTypeInt\n; UNCHANGED", 1),
        ("passes", "; HAS: word\n; CASE: a\n; FLAGS: --strip-debug\n; LACKS: word", 2),
        ("passes", "; VALID\n; CASE: a\n; EDIT: %word 1 => %word 7\n; HAS: %word 7$", 2),
        ("passes", f"; VALID\n{UNDEFINED_ID}; ERROR: error", 2),
        ("val", f"{UNDEFINED_ID}; ERROR: error", 2),
        ("passes", f"; VALID\n{HUNK}; HAS: %word 1\\n.*%word 2\\n.*%word 3\\n$", 2),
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
        ("val", "; CASE: a\n; EDIT:\n; + OpNop\n; VALID", "with old text"),
    ],
)
def test_a_false_file_fails(kind, directives, complaint, tmp_path):
    with pytest.raises(AssertionError, match=re.escape(complaint)):
        run_text(tmp_path, kind, directives)


@pytest.mark.parametrize(
    ("directives", "complaint"),
    [("; DIFFERS: no longer", "remove DIFFERS"), (f"{UNDEFINED_ID}; VALID", "disagrees")],
)
def test_a_second_opinion_can_fail(directives, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        run_text(tmp_path, "val", directives, check_second_opinion)
