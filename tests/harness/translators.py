"""Runs compute shaders on lavapipe, with a translator in between."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from unittest import SkipTest

from .lavapipe import driver_environment, execute
from .programs import REF, ROOT, reference, succeed

WGPU = Path(os.environ.get("WGPU") or ROOT / ".tools" / "wgpu").resolve()

# The words that a shader wrote, or why the translator refused it.
Written = list[int] | str


def compile_glsl(source: Path) -> Path:
    module = source.with_suffix(".spv")
    succeed(reference("glslangValidator"), "--target-env", "vulkan1.1", source, "-o", module)
    return module


def directly(module: Path) -> Written:
    return list(execute([module], module.parent).words)


def through_spirv_cross(modules: Sequence[Path]) -> list[Written]:
    """To GLSL, and back through glslang."""
    sources = [module.with_suffix(".cross.comp") for module in modules]
    for module, source in zip(modules, sources, strict=True):
        succeed(reference("spirv-cross"), "--vulkan-semantics", module, "--output", source)
    return [directly(compile_glsl(source)) for source in sources]


def through_naga(modules: Sequence[Path]) -> list[Written]:
    if not (WGPU / "bin/python").exists():
        raise SkipTest("needs wgpu-py from conda-forge")
    env = driver_environment() | {
        "WGPU_BACKEND_TYPE": "Vulkan",
        "WGPU_LIB_PATH": str(WGPU / "lib/libwgpu_native.so"),
        "LD_LIBRARY_PATH": str(REF / "lib"),
    }
    result = succeed(WGPU / "bin/python", ROOT / "tests/gpu/run_wgpu.py", *modules, env=env)
    return [json.loads(line) for line in result.stdout.splitlines()]
