"""What -O and -Os promise, on every module of the corpus and on random shaders."""

import pytest
from harness.canonical import canonical_text
from harness.corpus import CORPUS, MODULES, Module, transform
from harness.programs import recent_reference, succeed
from harness.random_modules import SEEDS, compile_random

STRIP = "--strip-debug --strip-nonsemantic"
each_level = pytest.mark.parametrize("level", ["-O", "-Os"])
each_module = pytest.mark.parametrize("module", MODULES, ids=str)

# DebugPrintf is an effect, so stripping it rightly lets more code go.
WITH_DEBUG_INFO = [m for m in MODULES if m.embeds_source and "Printf" not in m.source.read_text()]


@each_level
@each_module
def test_output_behaves_like_the_input(module, level, tmp_path):
    transform(module.path, module.env, f"{level} --verify", tmp_path / "out.spv")


@each_module
def test_optimizing_for_size_never_grows_a_file(module, tmp_path):
    output = transform(module.path, module.env, "-Os", tmp_path / "out.spv")
    assert output.stat().st_size <= module.path.stat().st_size


def assert_debug_info_does_not_matter(path, env, level, folder):
    stripped_last = transform(path, env, f"{level} {STRIP}", folder / "last.spv")
    stripped_first = transform(path, env, f"{STRIP} {level}", folder / "first.spv")
    assert canonical_text(stripped_last) == canonical_text(stripped_first)


@each_level
@pytest.mark.parametrize("module", WITH_DEBUG_INFO, ids=str)
def test_debug_info_does_not_change_the_code(module, level, tmp_path):
    assert_debug_info_does_not_matter(module.path, module.env, level, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_debug_info_does_not_change_random_code(seed, tmp_path):
    path, env = compile_random(seed, tmp_path, debug_info=True)
    for level in ("-O", "-Os"):
        assert_debug_info_does_not_matter(path, env, level, tmp_path)


def test_canonical_text_ignores_ids_and_nothing_else(tmp_path):
    module = Module(CORPUS / "glsl/lighting.frag")
    renumbered, changed = tmp_path / "renumbered.spv", tmp_path / "changed.spv"
    succeed(recent_reference("spirv-opt"), "--compact-ids", module.path, "-o", renumbered)
    succeed(recent_reference("spirv-opt"), "--ssa-rewrite", module.path, "-o", changed)
    assert renumbered.read_bytes() != module.path.read_bytes()
    assert canonical_text(renumbered) == canonical_text(module.path) != canonical_text(changed)
