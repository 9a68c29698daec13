"""spvslim-val --require-stripped passes no folder that would ship an unstripped module."""

import array
from pathlib import Path

import pytest
from harness.samples import output_of, put, refusal_of, shader, stripped

GATE = ("spvslim-val", "--require-stripped")


@pytest.fixture(autouse=True)
def clean_folder(scratch_folder):
    put("dist/clean.spv", stripped())
    put("dist/notes.txt", b"no module")
    put("dist/empty", b"")
    output_of(*GATE, "dist")


@pytest.mark.parametrize("name", ["basic.spirv", "B.SPV", "shader.bin", ".hidden/a", "a.spv.bak"])
def test_a_module_is_found_under_any_name(name):
    put(f"dist/{name}")
    assert refusal_of(*GATE, "dist").startswith(f"dist/{name}: error")


def test_a_module_is_found_in_either_byte_order():
    words = array.array("I", shader())
    words.byteswap()
    put("dist/swapped", words.tobytes())
    assert refusal_of(*GATE, "dist").startswith("dist/swapped: error")


def test_what_is_named_as_a_module_must_be_one():
    put("dist/b.Spirv", b"version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in refusal_of(*GATE, "dist")


def test_links_to_folders_are_followed_once():
    put("elsewhere/deep/b.bin")
    for link, target in [
        ("dist/more", "../elsewhere"),
        ("dist/twice", "../elsewhere"),
        ("dist/loop", "."),
        ("elsewhere/deep/back", "../../dist"),
        ("dist/nowhere", "gone"),
    ]:
        Path(link).symlink_to(target)
    messages = refusal_of(*GATE, "dist")
    assert messages.startswith("dist/more/deep/b.bin: error")
    assert messages.endswith("1 of 2 files failed\n")


def test_a_folder_without_modules_fails_even_beside_others():
    put("other/notes.txt", b"no module")
    assert "'other/' holds no module" in refusal_of(*GATE, "dist", "other")


def test_an_empty_list_fails():
    assert "name no file" in refusal_of(*GATE, f"@{put('list', b'')}")
