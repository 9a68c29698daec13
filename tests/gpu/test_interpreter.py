"""The interpreter behind --verify must compute what a real driver computes."""

from array import array

import pytest
from harness.corpus import CORPUS, Module
from harness.lavapipe import OUTPUT_WORDS, Outcome, execute, require_recent_driver
from harness.programs import BUILD, succeed
from harness.random_modules import SEEDS, compile_random

FRAME_FLOATS = 32 * 32 * 4


def runnable(name):
    return Module(CORPUS / "run" / name).path


def interpret(shader, folder, subgroup_size):
    saved = folder / "interpreted.bin"
    succeed(BUILD / "tests/interpret", saved, str(subgroup_size), shader)
    data = saved.read_bytes()
    return Outcome(array("I", data)[:OUTPUT_WORDS], array("f", data)[OUTPUT_WORDS:], "")


def assert_agrees_with_driver(shader, folder):
    """A shader that depends on the subgroup size writes it in the last word."""
    expected = execute([shader], folder)
    assert expected.wrote_something()
    assert interpret(shader, folder, expected.words[-1]).difference_from(expected) == ""


@pytest.mark.parametrize("seed", SEEDS)
def test_random_shader(seed, tmp_path):
    shader, _ = compile_random(seed, tmp_path, debug_info=False)
    assert_agrees_with_driver(shader, tmp_path)


@pytest.mark.parametrize(
    "name", ["atomics", "barriers", "extended", "matrices", "narrow", "subgroups", "wide"]
)
def test_corpus_shader(name, tmp_path):
    if name in ("extended", "subgroups"):
        require_recent_driver()  # older ones have a rough asin, and no clustered operations
    assert_agrees_with_driver(runnable(f"{name}.comp"), tmp_path)


def test_derivatives(tmp_path):
    expected = execute([runnable("ripples.vert"), runnable("ripples.frag")], tmp_path)
    actual = interpret(runnable("ripples.frag"), tmp_path, 4)
    pixels = range(len(expected.floats) - FRAME_FLOATS, len(expected.floats), 4)
    drawn = [pixel for pixel in pixels if expected.floats[pixel + 3] == 2]
    assert len(drawn) > len(pixels) / 3

    def colours(outcome):
        return Outcome([], [outcome.floats[pixel + i] for pixel in drawn for i in range(4)], "")

    assert colours(actual).difference_from(colours(expected)) == ""
