"""The modules that `make corpus` builds, and the two steps that most tests put them through."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from unittest import SkipTest

from .programs import BUILD, ROOT, product, recent_reference, reference, succeed

CORPUS = ROOT / "corpus"
PLAIN, LINES, FULL_DEBUG = "", ".g", ".gVS"
# Older releases write debug info that is no longer valid.
GLSLANG_RELEASE = 16


@functools.cache
def glslang_release() -> int:
    banner = succeed(reference("glslangValidator"), "--version").stdout
    release = re.search(r"Glslang Version: \d+:(\d+)", banner)
    return int(release[1]) if release else 0


def recent_glslang() -> Path:
    if glslang_release() < GLSLANG_RELEASE:
        raise SkipTest(f"needs glslang {GLSLANG_RELEASE} or newer")
    return reference("glslangValidator")


@dataclass(frozen=True)
class Module:
    source: Path
    variant: str = PLAIN

    def __str__(self) -> str:
        return str(self.source.relative_to(CORPUS)).removesuffix(".spvasm") + self.variant

    @property
    def path(self) -> Path:
        if self.variant == FULL_DEBUG:
            recent_glslang()
        return BUILD / "corpus" / f"{self}.spv"

    @property
    def env(self) -> str:
        return str(re.findall(r"^[/;]+ ENV: (\S+)", self.source.read_text("utf-8"), re.M)[0])

    @property
    def embeds_source(self) -> bool:
        return self.variant != PLAIN or self.source.suffix == ".spvasm"


def variants_of(source: Path) -> list[Module]:
    variants = [PLAIN] if source.suffix == ".spvasm" else [PLAIN, LINES, FULL_DEBUG]
    return [Module(source, variant) for variant in variants]


SOURCES = [source for source in sorted(CORPUS.glob("*/*")) if source.suffix != ".glsl"]
MODULES = [module for source in SOURCES for module in variants_of(source)]


def transform(module: Path, env: str, flags: str, output: Path) -> Path:
    """Runs spvslim in its thorough mode, and returns the output's path."""
    options = [f"--target-env={env}", "--validate-after-all", *flags.split()]
    succeed(product("spvslim"), *options, module, "-o", output)
    return output


def assert_valid(module: Path, env: str) -> None:
    """Asks spirv-val. That skips the test where it is too old, so give it a test of its own."""
    succeed(recent_reference("spirv-val"), "--target-env", env, module)
