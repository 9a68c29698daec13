"""Shaders that are split into modules and linked again must compute what they did."""

import pytest
from harness.corpus import CORPUS, FULL_DEBUG, PLAIN, Module
from harness.lavapipe import execute
from harness.programs import product, recent_reference, succeed
from harness.random_modules import SEEDS, compile_random
from harness.splitting import split


def split_and_link(module, env, folder, backwards):
    parts = split(module, env, folder, 3)
    linked = folder / f"{module.stem}.linked.spv"
    order = reversed(parts) if backwards else parts
    succeed(product("spvslim-link"), "--target-env", env, *order, "-o", linked)
    succeed(recent_reference("spirv-val"), "--target-env", env, linked)
    return linked


def assert_linking_keeps_results(shaders, env, folder, backwards):
    expected = execute(shaders, folder)
    assert expected.wrote_something()
    linked = [split_and_link(shader, env, folder, backwards) for shader in shaders]
    assert execute(linked, folder).difference_from(expected) == ""


@pytest.mark.parametrize("seed", SEEDS[::6])
def test_random_shader(seed, tmp_path):
    module, env = compile_random(seed, tmp_path, debug_info=False)
    assert_linking_keeps_results([module], env, tmp_path, backwards=seed % 4 == 1)


@pytest.mark.parametrize(
    ("names", "variant"),
    [
        (["barriers.comp"], PLAIN),
        (["matrices.comp"], FULL_DEBUG),
        (["particles.comp.hlsl"], PLAIN),
        (["foliage.vert", "foliage.frag"], FULL_DEBUG),
    ],
)
def test_corpus_shader(names, variant, tmp_path):
    modules = [Module(CORPUS / "run" / name, variant) for name in names]
    shaders = [module.path for module in modules]
    assert_linking_keeps_results(shaders, modules[0].env, tmp_path, backwards=variant is PLAIN)
