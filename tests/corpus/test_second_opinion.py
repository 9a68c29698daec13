"""spirv-val accepts what the recipes and the strips make of the corpus and of random shaders."""

import pytest
from harness.corpus import MODULES, assert_valid, transform
from harness.random_modules import SEEDS, compile_random

STRIPS = ["--strip-debug", "--strip-nonsemantic", "--strip-debug --strip-nonsemantic"]
KEEPING = (
    "--keep=interface-names,printf "
    "--preserve-bindings --preserve-interface --preserve-spec-constants"
)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_spirv_val_accepts_the_outputs(module, tmp_path):
    output, twin = tmp_path / "out.spv", tmp_path / "twin.spv"
    for flags in ["-O", "-Os", *STRIPS]:
        assert_valid(transform(module.path, module.env, flags, output), module.env)
    for options in ["", KEEPING]:
        transform(module.path, module.env, f"--ship {options} --debug-out={twin}", output)
        assert_valid(output, module.env)
        assert_valid(twin, module.env)
        twin.unlink()


@pytest.mark.parametrize("seed", SEEDS)
def test_spirv_val_accepts_optimized_random_shaders(seed, tmp_path):
    module, env = compile_random(seed, tmp_path, debug_info=seed % 4 == 0)
    for level in ("-O", "-Os"):
        assert_valid(transform(module, env, level, tmp_path / "out.spv"), env)
