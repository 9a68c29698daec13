"""--diagnostics=json: every line of standard error is one object."""

import json

import pytest
from harness.samples import SHADER, call, invalid_shader, put, shader


def records(*command, status=1):
    result = call(*command, "--diagnostics=json")
    assert result.returncode == status
    return [json.loads(line) for line in result.stderr.decode().splitlines()]


def test_a_diagnostic_has_all_its_parts():
    put("b.spv", shader(SHADER.replace("OpStore %color %one", "OpStore %one %one")))
    (record,) = records("spvslim-val", "b.spv")
    assert record.pop("message") in call("spvslim-val", "b.spv").stderr.decode()
    assert record == {
        "file": "b.spv",
        "severity": "error",
        "instruction": "OpStore %float_1 %float_1",
        "word_offset": len(shader()) // 4 - 5,
        "source_file": "red.hlsl",
        "source_text": "return 1;",
        "line": 1,
        "column": 1,
    }


def test_all_that_a_batch_says():
    odd = 'in/"\\\n\033.spv'
    put(odd, invalid_shader())
    put("in/b.bin")
    found = records("spvslim", "--stats", "--out-dir=out", "a.spv", "in", "none.spv")
    assert [(record.get("file"), record["severity"]) for record in found] == [
        ("a.spv", "note"),
        (odd, "error"),
        ("none.spv", "error"),
        (None, "note"),
        (None, "warning"),
        (None, "note"),
    ]
    assert "2 of 3 files failed" in found[-1]["message"]


@pytest.mark.parametrize("program", ["spvslim", "spvslim-val", "spvslim-dis", "spvslim-as"])
def test_a_mistake_in_an_earlier_flag(program):
    (record,) = records(program, "--nonsense")
    assert record["message"].startswith("unknown flag '--nonsense'")


def test_a_comparison():
    put("b.spv", shader(SHADER.replace("%float 1", "%float 2")))
    assert records("spvslim", "--compare", "a.spv", "b.spv")[0]["file"] == "b.spv"


def test_a_clean_run_says_nothing():
    assert records("spvslim-val", "a.spv", status=0) == []
