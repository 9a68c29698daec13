"""What -O and -Os promise, on every module of the corpus and on random shaders."""

import pytest
from harness.corpus import MODULES, transform
from harness.random_modules import SEEDS, compile_random

STRIP = "--strip-debug --strip-nonsemantic"
SORT = "--sort-declarations --compact-ids"
each_level = pytest.mark.parametrize("level", ["-O", "-Os"])
each_module = pytest.mark.parametrize("module", MODULES, ids=str)

# DebugPrintf is an effect, so stripping it rightly lets more code go.
WITH_DEBUG_INFO = [m for m in MODULES if m.embeds_source and "Printf" not in m.source.read_text()]


@each_level
@each_module
def test_output_behaves_like_the_input(module, level, tmp_path):
    transform(module.path, module.env, f"{level} --verify", tmp_path / "out.spv")


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_the_run_time_level_keeps_random_code(seed, tmp_path):
    path, env = compile_random(seed, tmp_path, debug_info=False)
    transform(path, env, "--ssa-rewrite --freeze-spec-const -O1 --verify", tmp_path / "out.spv")


@each_module
def test_optimizing_for_size_never_grows_a_file(module, tmp_path):
    output = transform(module.path, module.env, "-Os", tmp_path / "out.spv")
    assert output.stat().st_size <= module.path.stat().st_size


def assert_debug_info_does_not_matter(path, env, level, folder):
    stripped_last = transform(path, env, f"{level} {SORT} {STRIP}", folder / "last.spv")
    stripped_first = transform(path, env, f"{STRIP} {level} {SORT}", folder / "first.spv")
    assert stripped_last.read_bytes() == stripped_first.read_bytes()


@each_level
@pytest.mark.parametrize("module", WITH_DEBUG_INFO, ids=str)
def test_debug_info_does_not_change_the_code(module, level, tmp_path):
    assert_debug_info_does_not_matter(module.path, module.env, level, tmp_path)


@pytest.mark.parametrize("seed", SEEDS)
def test_debug_info_does_not_change_random_code(seed, tmp_path):
    path, env = compile_random(seed, tmp_path, debug_info=True)
    for level in ("-O", "-Os"):
        assert_debug_info_does_not_matter(path, env, level, tmp_path)
