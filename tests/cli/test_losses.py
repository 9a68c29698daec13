"""No command replaces a file that cannot be made again."""

import os
import subprocess
from pathlib import Path

import pytest
from harness.programs import product
from harness.samples import (
    SHADER,
    STRIP,
    output_of,
    put,
    refusal_of,
    shader,
    stripped,
    tree,
    warnings_of,
)


def assert_refused(arguments, message):
    before = tree()
    assert message in refusal_of("spvslim", *STRIP, *arguments.split())
    assert tree() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out-dir . in", "of 'in/in/a.spv' would replace the input 'in/a.spv'"),
        ("--out-dir new/.. in", "would replace the input 'in/a.spv'"),
        ("--out-dir link link/in/a.spv in/in/../a.spv", "would both be written"),
        ("--debug-out=./o/ --out-dir o a.spv x/a.dbg.spv", "would both be written"),
        ("--debug-out=o/p/../q --out-dir link/../o/./q a.spv x/a.dbg.spv", "would both be written"),
        ("--debug-out=dangling -o new.spv a.spv", "two outputs would be written"),
        ("--reflect=hard a.spv", "is the input"),
        ("--out-dir in a.spv x/alias.spv", "would replace the input 'x/alias.spv'"),
        ("-Oconfig=config a.spv -o link/../config", "'config', which this command reads"),
        ("-Oconfig=a.json --reflect in/a.spv -o a.spv", "'a.json', which this command reads"),
        ("--reflect=. @./list.json", "which this command reads"),
    ],
)
def test_files_clash_by_what_they_are(arguments, message):
    for name in ("in/a.spv", "in/in/a.spv", "x/a.dbg.spv", "list.spv"):
        put(name)
    put("config", b"-O")
    put("a.json", b"-O")
    put("list.json", b"list.spv")
    os.link("a.spv", "hard")
    for link, target in [("link", "in"), ("dangling", "new.spv"), ("x/alias.spv", "../in/a.spv")]:
        Path(link).symlink_to(target)
    assert_refused(arguments, message)


def test_standard_input_is_a_file_too():
    with Path("a.spv").open("rb") as module:
        command = [product("spvslim"), "--reflect=a.spv"]
        result = subprocess.run(command, stdin=module, capture_output=True, check=False)
    assert b"'a.spv' is the input" in result.stderr
    assert tree() == {"a.spv": shader()}


def test_trees_of_hard_links_are_no_clash():
    for folder in ("in", "out"):
        first = put(f"{folder}/0.spv")
        for number in range(1, 20):
            os.link(first, f"{folder}/{number}.spv")
    for folder in ("out", "in"):
        output_of("spvslim", *STRIP, "--out-dir", folder, "in")
        assert list(tree(folder).values()) == [stripped()] * 20


@pytest.mark.parametrize(
    ("arguments", "name", "content"),
    [
        ("--reflect a.spv -o b.spv", "b.json", b'{"material": "brick"}'),
        ("--reflect --out-dir o a.spv", "o/a.json", b'{"format_version": 1, "material": 2}'),
        ("--embed --out-dir o a.spv", "o/a.h", b"void draw(void);"),
        ("--debug-out=d --out-dir o a.spv", "d/a.dbg.spv", b"notes"),
    ],
)
def test_a_derived_name_replaces_only_what_spvslim_wrote(arguments, name, content):
    put(name, content)
    assert_refused(arguments, f"'{name}' was not written by spvslim")

    put(name, b"")
    output_of("spvslim", *STRIP, *arguments.split())
    written = Path(name).read_bytes()
    if not name.endswith(".spv"):
        put(name, b"\xef\xbb\xbf" + written.replace(b"\n", b"\r\n"))
    output_of("spvslim", *STRIP, *arguments.split())
    assert Path(name).read_bytes() == written


def test_a_name_that_the_user_gave_is_replaced():
    output_of("spvslim", f"--reflect={put('b.json', b'old')}", "a.spv")
    assert b"entryPoints" in Path("b.json").read_bytes()


@pytest.mark.parametrize(
    "passes", ["--ship", "--strip-nonsemantic", "--strip-debug", "--ship --keep=interface-names"]
)
@pytest.mark.parametrize(
    "outputs",
    [
        "--debug-out=twin a.spv -o a.spv",
        "--reflect a.spv -o ./a.spv",
        "--reflect=r --debug-out=d --out-dir . .",
        "--reflect --debug-out=. --out-dir . .",
    ],
)
def test_a_second_run_in_place_changes_nothing(passes, outputs):
    command = ["spvslim", *passes.split(), *outputs.split()]
    output_of(*command)
    first = tree()
    assert "a.spv' is stripped already" in warnings_of(*command)
    assert tree() == first


@pytest.mark.parametrize(
    "outputs", ["--debug-out=twins a.spv --out-dir={}", "--debug-out=twin a.spv -o {}/a.spv"]
)
def test_copying_a_shipped_module_elsewhere_keeps_its_twin(outputs):
    Path("dist").mkdir()
    output_of("spvslim", "--ship", *outputs.format(".").split())
    first = tree()
    later = ["--ship", "--reflect", *outputs.format("dist").split()]
    assert "stripped already" in warnings_of("spvslim", *later)
    assert Path("dist/a.spv").read_bytes() == Path("a.spv").read_bytes()
    Path("dist/a.spv").unlink()
    Path("dist/a.json").unlink()
    assert tree() == first


def test_a_twin_is_not_replaced_by_that_of_its_module_changed_further():
    put("a.spv", shader(SHADER.replace("%one =", "%unused = OpConstant %float 2\n%one =")))
    output_of("spvslim", *STRIP, "--debug-out=twin", "a.spv", "-o", "a.spv")
    before = tree()
    message = refusal_of("spvslim", "--ship", "--debug-out=twin", "a.spv", "-o", "b.spv")
    assert "'twin' holds debug info that 'a.spv' has lost" in message and tree() == before


def test_a_second_run_with_more_to_do_keeps_the_reflection():
    put("a.spv", shader(SHADER.replace("%one =", "%unused = OpConstant %float 2\n%one =")))
    output_of("spvslim", *STRIP, "--reflect", "a.spv", "-o", "a.spv")
    assert_refused("-O --reflect a.spv -o a.spv", "'a.json' holds debug info that 'a.spv' has lost")


@pytest.mark.parametrize("has_debug_info", [True, False])
def test_a_recompiled_module_gets_a_new_twin_and_reflection(has_debug_info):
    for location in ("0", "7"):
        module = shader(SHADER.replace("Location 0", f"Location {location}"))
        bare = output_of("spvslim", *STRIP, "-o", "-", stdin=module)
        put("a.spv", module if has_debug_info else bare)
        output_of("spvslim", "--ship", "--reflect", "--debug-out=twin", "a.spv", "-o", "a.spv")
        assert f'"location": {location}' in Path("a.json").read_text()
        assert output_of("spvslim", *STRIP, "twin", "-o", "-") == Path("a.spv").read_bytes()


@pytest.mark.parametrize("inputs", [".", "a.spv a.dbg.spv"])
def test_a_later_batch_in_place_passes_over_twins(inputs):
    output_of("spvslim", "--ship", "--debug-out=a.dbg.spv", "a.spv", "-o", "a.spv")
    first = tree()
    assert "a.dbg.spv': it is named as a debug twin" in warnings_of(
        "spvslim", "--ship", "--out-dir=.", *inputs.split()
    )
    assert tree() == first
