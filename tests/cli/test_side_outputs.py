"""Where --reflect and --debug-out write, and that a module's outputs stand or fall together."""

import json
from pathlib import Path

import pytest
from harness.samples import STRIP, output_of, put, refusal_of, shader, stripped, tree


def output_names(reflection):
    return [output["name"] for output in json.loads(reflection)["outputs"]]


def test_three_outputs_of_one_module():
    output_of("spvslim", *STRIP, "--reflect=r", "--debug-out=d", "a.spv", "-o", "b.spv")
    files = tree()
    assert files["b.spv"] == stripped()
    assert output_names(files["r"]) == ["color"]
    assert b"red.hlsl" in files["d"]
    assert output_of("spvslim", *STRIP, "d", "-o", "-") == stripped()


def test_reflection_needs_no_other_output():
    output_of("spvslim", "--reflect=a.json", "a.spv")
    assert sorted(tree()) == ["a.json", "a.spv"]
    assert output_of("spvslim", "--reflect", "a.spv") == Path("a.json").read_bytes()


def test_no_name_is_derived_from_a_device():
    Path("sink").symlink_to("/dev/null")
    assert output_names(output_of("spvslim", "--reflect", "a.spv", "-o", "sink")) == ["color"]
    assert list(tree()) == ["a.spv"]


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("--reflect --debug-out t a.spv -o b.spv", "b.spv b.json t"),
        ("--reflect --embed a.spv -o b.h", "b.h b.json"),
        ("--reflect a.spv -o b.SPIRV", "b.SPIRV b.json"),
        ("--reflect --debug-out d --out-dir=o in", "o/x/c.spv o/x/c.json d/x/c.dbg.spv"),
        ("--reflect=r --debug-out=d --embed --out-dir=o in", "o/x/c.h r/x/c.json d/x/c.dbg.spv"),
        ("--reflect=r in a.spv", "r/x/c.json r/a.json"),
    ],
)
def test_derived_names(arguments, names):
    put("in/x/c.spv")
    output_of("spvslim", *STRIP, *arguments.split())
    assert set(tree()) == {"a.spv", "in/x/c.spv", *names.split()}


@pytest.mark.parametrize("flag", ["--reflect=", "--debug-out=", "-o="])
def test_if_one_output_fails_none_is_replaced(flag):
    paths = {"--reflect=": "a.json", "--debug-out=": "a.dbg.spv", "-o=": "b.spv"}
    for path in paths.values():
        put(path, b"old")
    before = tree()
    arguments = map("".join, (paths | {flag: "none/x"}).items())
    assert "cannot write 'none/x'" in refusal_of("spvslim", *STRIP, *arguments, "a.spv")
    assert tree() == before


def test_a_failed_stream_replaces_no_file():
    with Path("/dev/full").open("wb") as full:
        refusal_of("spvslim", *STRIP, "--reflect=-", "a.spv", "-o", "a.spv", stdout=full)
    assert tree() == {"a.spv": shader()}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--reflect=./b.spv -o b.spv", "two outputs would be written to"),
        ("--reflect -o -", "two outputs would be written to '-'"),
        ("--reflect=./a.spv", "is the input"),
        ("--reflect .", "needs a folder or --out-dir"),
        ("--debug-out=o --out-dir=o a.dbg.spv", "would both be written to 'o/a.dbg.spv'"),
        ("--debug-out=/dev/stdout -o -", "two outputs would be written to"),
        ("--debug-out=- --out-dir=o", "--debug-out needs a folder"),
        ("-o b.spv --debug-out", "--debug-out needs a value"),
        ("--debug-out --out-dir o", "--debug-out needs a value"),
        ("--debug-out -O -o b.spv", "--debug-out needs a value"),
    ],
)
def test_clashing_outputs(arguments, message):
    assert message in refusal_of("spvslim", "a.spv", *arguments.split())
    assert tree() == {"a.spv": shader()}
