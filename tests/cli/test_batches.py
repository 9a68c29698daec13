"""Folders, lists and threads."""

import os
import re
from pathlib import Path

import pytest
from harness.samples import (
    STRIP,
    invalid_shader,
    output_of,
    put,
    refusal_of,
    shader,
    stripped,
    tree,
    warnings_of,
)


def test_a_folder_keeps_its_tree_and_a_file_only_its_name():
    names = ["top.spv", "with space/çava 影.spv", "x/y/z/deep.spv", "folder.spv/in.spv"]
    for name in [*names, "basic.spirv", "C.SPV"]:
        put(f"in/{name}")
    put("in/notes.txt", b"no module")
    output_of("spvslim", *STRIP, "--out-dir=new/out", "in", put("other/one.bin"))
    assert tree("new/out") == dict.fromkeys([*names, "basic.spirv", "C.SPV", "one.bin"], stripped())


@pytest.mark.parametrize("folder", ["last.spv", "last"])
def test_a_folder_is_searched_after_many_files_beside_it(folder):
    names = [f"{number}.spv" for number in range(100)]
    put(f"in/{folder}/deep.spv")
    output_of("spvslim", "--out-dir=out", *(put(f"in/{name}") for name in names), f"in/{folder}")
    assert tree("out") == dict.fromkeys([*names, "deep.spv"], shader())


def test_a_missing_file_is_reported_after_many_beside_it():
    files = [put(f"in/{number}.spv") for number in range(100)]
    assert "cannot read 'in/gone.spv'" in refusal_of("spvslim-val", *files, "in/gone.spv")


def test_names_need_not_be_utf8_or_short():
    names = [os.fsdecode(b"\xe9.spv"), "n" * 251 + ".spv"]
    output_of("spvslim", "--out-dir=out", *map(put, names))
    assert tree("out") == dict.fromkeys(names, shader())


def test_a_list_holds_files_and_folders():
    put("in/sub/b.spv")
    output_of(
        "spvslim", "--out-dir=out", f"@{put('list', b'a.spv' + os.linesep.encode() + b'in/')}"
    )
    assert sorted(tree("out")) == ["a.spv", "sub/b.spv"]


def test_in_place():
    put("sub/b.spv")
    output_of("spvslim", *STRIP, "--out-dir", ".", ".")
    assert tree() == {"a.spv": stripped(), "sub/b.spv": stripped()}


def test_outputs_inside_the_input_folder_are_not_inputs():
    for _ in range(2):
        output_of("spvslim", "--out-dir", "out", ".")
    assert sorted(tree()) == ["a.spv", "out/a.spv"]


def test_loops_of_links_are_harmless():
    put("in/b.spv")
    Path("in/loop").symlink_to(".")
    Path("in/self.spv").symlink_to("self.spv")
    Path("in/linked.spv").symlink_to("../a.spv")
    os.mkfifo("in/pipe.spv")
    output_of("spvslim", "--out-dir=out", "in")
    assert sorted(tree("out")) == ["b.spv", "linked.spv"]


def test_bad_files_stop_nothing_and_the_order_is_fixed():
    bad = [f"in/{number % 3}/{number:03}.spv" for number in range(0, 200, 7)]
    for number in range(200):
        put(f"in/{number % 3}/{number:03}.spv", None if number % 7 else invalid_shader())
    messages = refusal_of("spvslim", *STRIP, "-j1", "--out-dir=one", "in")
    assert [line.split(":")[0] for line in messages.splitlines() if ": error" in line] == sorted(
        bad
    )
    assert messages.endswith("spvslim: 29 of 200 files failed\n")
    assert list(tree("one").values()) == [stripped()] * 171

    assert refusal_of("spvslim", *STRIP, "-j", "8", "--out-dir=eight", "in") == messages
    assert tree("eight") == tree("one")
    assert refusal_of("spvslim-val", "-j8", "in") == messages.replace("spvslim:", "spvslim-val:")


def test_a_missing_file_stops_nothing():
    assert "1 of 2 files failed" in refusal_of("spvslim", "--out-dir=out", "none.spv", "a.spv")
    assert tree("out") == {"a.spv": shader()}


@pytest.mark.parametrize("other", ["x/a.spv", "x", "a.spv"])
def test_two_inputs_for_one_output_are_refused_before_any_work(other):
    put("x/a.spv")
    message = refusal_of("spvslim", "--out-dir=out", put("first.spv"), "a.spv", other)
    assert "would both be written to 'out/a.spv'" in message
    assert not Path("out").exists()


def test_standard_input_has_no_name_for_out_dir():
    assert "use -o" in refusal_of("spvslim", "--out-dir=out", stdin=shader())


def test_an_empty_folder_is_worth_a_warning():
    Path("empty").mkdir()
    assert "warning: the inputs hold no .spv" in warnings_of("spvslim", "--out-dir=out", "empty")


def test_a_batch_ends_by_naming_the_modules_that_it_passed_over():
    for name in ("in/a.spv", "in/sub/shader.bin", "elsewhere/b.spv"):
        put(name)
    Path("in/more").symlink_to("../elsewhere")
    Path("in/again").symlink_to("sub")
    warnings = warnings_of("spvslim", "--out-dir=out", "in")
    assert re.findall("passed over the module '(.*)'", warnings) == [
        "in/more/b.spv",
        "in/sub/shader.bin",
    ]
    assert list(tree("out")) == ["a.spv"]
