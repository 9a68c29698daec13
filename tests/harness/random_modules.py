"""Compiles random shaders. $SPVSLIM_SEEDS, as FIRST:END, chooses the seeds that the tests try."""

import os
from pathlib import Path

from .corpus import recent_glslang
from .programs import reference, succeed
from .randshader import generate

SEEDS = range(*map(int, os.environ.get("SPVSLIM_SEEDS", "1:25").split(":")))
ENVIRONMENTS = ("vulkan1.0", "vulkan1.1", "vulkan1.3")


def compile_random(seed: int, folder: Path, debug_info: bool) -> tuple[Path, str]:
    """The module of a seed, and its target environment."""
    env = ENVIRONMENTS[seed % len(ENVIRONMENTS)]
    source, module = folder / "random.comp", folder / "random.spv"
    source.write_text(generate(seed), encoding="utf-8")
    compiler = [recent_glslang(), "-gVS"] if debug_info else [reference("glslangValidator")]
    succeed(*compiler, "--target-env", env, source, "-o", module)
    return module, env
