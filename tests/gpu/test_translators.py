"""Optimized shaders must give the same results when a translator stands before the driver."""

from pathlib import Path

import pytest
from harness import randflow
from harness.corpus import transform
from harness.translators import compile_glsl, directly, through_naga, through_spirv_cross

# Both translators get the originals of these right, which they do not for every seed.
SEEDS = (2, 3, 19, 27)
SHADERS = {path.stem: path.read_text() for path in Path(__file__).parent.glob("translated/*.comp")}
SHADERS |= {f"seed-{seed}": randflow.generate(seed) for seed in SEEDS}


@pytest.mark.parametrize("route", [through_spirv_cross, through_naga])
def test_results_are_the_same(route, tmp_path):
    expected = {}
    for name, text in SHADERS.items():
        source = tmp_path / f"{name}.comp"
        source.write_text(text)
        original = compile_glsl(source)
        words = directly(original)
        assert any(words)
        for recipe in ("-O", "--ship"):
            optimized = transform(original, "vulkan1.1", recipe, tmp_path / f"{name}{recipe}.spv")
            expected[optimized] = words

    # In one go, since wgpu is slow to start.
    written = dict(zip(expected, route(list(expected)), strict=True))
    assert [module.name for module in expected if written[module] != expected[module]] == []
