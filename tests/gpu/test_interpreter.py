"""The interpreter behind --verify must compute what a real driver computes."""

from array import array

import pytest
from harness.corpus import CORPUS, Module
from harness.lavapipe import OUTPUT_WORDS, Outcome, execute, require_recent_driver
from harness.programs import BUILD, succeed
from harness.random_modules import SEEDS, compile_random


def assert_agrees_with_driver(shader, folder):
    expected = execute([shader], folder)
    assert expected.wrote_something()
    saved = folder / "interpreted.bin"
    succeed(BUILD / "tests/interpret", saved, shader)
    data = saved.read_bytes().ljust(4 * (OUTPUT_WORDS + len(expected.floats)), b"\0")
    actual = Outcome(array("I", data)[:OUTPUT_WORDS], array("f", data)[OUTPUT_WORDS:], "")
    assert actual.difference_from(expected) == ""


@pytest.mark.parametrize("seed", SEEDS)
def test_random_shader(seed, tmp_path):
    shader, _ = compile_random(seed, tmp_path, debug_info=False)
    assert_agrees_with_driver(shader, tmp_path)


@pytest.mark.parametrize("name", ["extended.comp", "matrices.comp", "narrow.comp", "wide.comp"])
def test_corpus_shader(name, tmp_path):
    if name == "extended.comp":
        require_recent_driver()  # older ones approximate asin more roughly than our tolerance
    assert_agrees_with_driver(Module(CORPUS / "run" / name).path, tmp_path)
