"""Runs shaders on lavapipe through tests/gpu/runner, and compares what they wrote."""

import json
import math
import os
import platform
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from unittest import SkipTest

from .programs import BUILD, REF, succeed

OUTPUT_WORDS = 2048
# The driver may fuse and reorder float operations, differently in two equivalent modules.
FLOAT_TOLERANCE = 1e-4
# Older layers reject a module for naming Slang as its source language; older drivers are rougher.
RECENT_VULKAN = (1, 4)


@dataclass(frozen=True)
class Outcome:
    words: Sequence[int]
    floats: Sequence[float]  # the float buffer, the storage image, then the frame
    messages: str

    def wrote_something(self) -> bool:
        return any(self.words) or any(self.floats)

    def difference_from(self, expected: "Outcome") -> str:
        """The first value that differs, or "" if none does."""
        for index, (word, wanted) in enumerate(zip(self.words, expected.words, strict=True)):
            if word != wanted:
                return f"word {index} is {word:#x}, not {wanted:#x}"
        for index, (x, y) in enumerate(zip(self.floats, expected.floats, strict=True)):
            if not math.isclose(x, y, rel_tol=FLOAT_TOLERANCE, abs_tol=FLOAT_TOLERANCE):
                return f"float {index} is {x}, not {y}"
        return ""


def find_manifest(*patterns: str) -> Path:
    for prefix in (REF, Path("/usr")):
        for pattern in patterns:
            if (manifest := prefix / "share/vulkan" / pattern).exists():
                return manifest
    raise SkipTest(f"needs share/vulkan/{patterns[0]}")


def require_recent(manifest: Path, key: str, name: str) -> Path:
    version = json.loads(manifest.read_bytes())[key]["api_version"]
    if tuple(map(int, version.split("."))) < RECENT_VULKAN:
        raise SkipTest("needs {} of Vulkan {}.{} or newer".format(name, *RECENT_VULKAN))
    return manifest


def validation_layer() -> Path:
    manifest = find_manifest("explicit_layer.d/VkLayer_khronos_validation.json")
    return require_recent(manifest, "layer", "the validation layer")


def driver() -> Path:
    if manifest := os.environ.get("SPVSLIM_DRIVER"):
        return Path(manifest)
    return find_manifest(f"icd.d/lvp_icd.{platform.machine()}.json", "icd.d/lvp_icd.json")


def require_recent_driver() -> None:
    require_recent(driver(), "ICD", "a lavapipe")


def driver_environment() -> dict[str, str]:
    return {
        "VK_DRIVER_FILES": str(driver()),
        "VK_LOADER_LAYERS_DISABLE": "~implicit~",
        "LP_NUM_THREADS": "0",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }


def execute(shaders: Sequence[Path], folder: Path, *options: str) -> Outcome:
    """Runs a compute shader, or a vertex and a fragment shader, with the runner's options."""
    env = driver_environment()
    if "--validate" in options:
        # The layer would otherwise remember a module's verdict from an earlier run.
        env |= {"VK_LAYER_PATH": str(validation_layer().parent), "XDG_CACHE_HOME": str(folder)}
    saved = folder / "outcome.bin"
    result = succeed(BUILD / "tests/vkrun", *options, saved, *shaders, env=env)
    data = saved.read_bytes()
    words = array("I", data)[:OUTPUT_WORDS]
    return Outcome(words, array("f", data)[OUTPUT_WORDS:], result.stdout)
