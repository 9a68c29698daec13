"""Optimized shaders must compute on a real driver what the originals compute."""

import pytest
from harness.corpus import CORPUS, FULL_DEBUG, PLAIN, SOURCES, Module, transform
from harness.lavapipe import execute
from harness.programs import product, succeed
from harness.random_modules import SEEDS, compile_random

RUNNABLE = CORPUS / "run"
PROGRAMS = [s.name for s in SOURCES if s.parent == RUNNABLE and s.suffix != ".frag"]


def pipeline(name, variant=PLAIN):
    first = RUNNABLE / name
    sources = [first, first.with_suffix(".frag")] if first.suffix == ".vert" else [first]
    return [Module(source, variant).path for source in sources]


def assert_optimizing_keeps_results(shaders, env, folder):
    expected = execute(shaders, folder)
    assert expected.wrote_something()
    for level in ("-O", "-Os"):
        optimized = [transform(s, env, level, folder / f"{s.stem}{level}.spv") for s in shaders]
        assert execute(optimized, folder).difference_from(expected) == "", f"after {level}"


@pytest.mark.parametrize("seed", SEEDS)
def test_random_shader(seed, tmp_path):
    module, env = compile_random(seed, tmp_path, debug_info=seed % 4 == 0)
    assert_optimizing_keeps_results([module], env, tmp_path)


@pytest.mark.parametrize("variant", [PLAIN, FULL_DEBUG], ids=["plain", "gVS"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_corpus_shader(name, variant, tmp_path):
    assert_optimizing_keeps_results(pipeline(name, variant), Module(RUNNABLE / name).env, tmp_path)


PAIRS = [name for name in PROGRAMS if name.endswith(".vert")]


@pytest.mark.parametrize("name", PAIRS)
def test_a_pair_that_is_optimized_across_stages(name, tmp_path):
    vertex, fragment = pipeline(name)
    expected = execute([vertex, fragment], tmp_path)
    env = Module(RUNNABLE / name).env
    shipped = transform(fragment, env, "--ship", tmp_path / "frag.spv")
    trimmed = transform(vertex, env, f"--next-stage={shipped}", tmp_path / "vert.spv")
    assert execute([trimmed, shipped], tmp_path).difference_from(expected) == ""

    split = "--interface-variable-scalar-replacement"
    parts = [transform(s, env, split, tmp_path / f"split-{s.name}") for s in (vertex, fragment)]
    assert execute(parts, tmp_path).difference_from(expected) == ""


# One for each place that results go to, and for each kind of behaviour that the shaders are for.
PLANTED_CHANGES = [
    ("atomics.comp", "OpAtomicXor", "OpAtomicOr"),
    ("barriers.comp", "OpControlBarrier", "; OpControlBarrier"),
    ("decal.vert", "OpDemoteToHelperInvocation", "; OpDemoteToHelperInvocation"),
    ("decal.vert", "OpDPdxFine", "OpDPdyFine"),
    ("extended.comp", " Floor ", " Trunc "),
    ("foliage.vert", "OpDecorate %OPAQUE SpecId 1", ""),
    ("images.comp", "OpImageWrite", "; OpImageWrite"),
    ("matrices.comp", "RowMajor", "ColMajor"),
    ("narrow.comp", "OpShiftRightArithmetic", "OpShiftRightLogical"),
    ("particles.comp.hlsl", "OpFAdd", "OpFSub"),
    ("subgroups.comp", "ExclusiveScan", "InclusiveScan"),
    ("wide.comp", "OpUGreaterThan", "OpSGreaterThan"),
]


@pytest.mark.parametrize(("name", "old", "new"), PLANTED_CHANGES)
def test_a_planted_change_is_noticed(name, old, new, tmp_path):
    *earlier_stages, original = pipeline(name)
    text = succeed(product("spvslim-dis"), original).stdout
    assert old in text
    source, changed = tmp_path / "changed.spvasm", tmp_path / "changed.spv"
    source.write_text(text.replace(old, new))
    env = Module(RUNNABLE / name).env
    succeed(product("spvslim-as"), "--target-env", env, source, "-o", changed)

    expected = execute([*earlier_stages, original], tmp_path)
    assert execute([*earlier_stages, changed], tmp_path).difference_from(expected) != ""


# The layer rightly reports the reflection decorations in HLSL modules.
@pytest.mark.parametrize("name", [name for name in PROGRAMS if not name.endswith(".hlsl")])
def test_the_runner_is_valid_and_repeatable(name, tmp_path):
    """Otherwise a difference would prove nothing."""
    validated = execute(pipeline(name), tmp_path, "--validate")
    assert "Validation Error" not in validated.messages
    assert validated.difference_from(execute(pipeline(name), tmp_path)) == ""
