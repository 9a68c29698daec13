"""Finds and runs our programs and the reference tools that they are compared with."""

import functools
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from unittest import SkipTest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPVSLIM_BUILD", ROOT / "build")).resolve()
REF = Path(os.environ.get("REF") or ROOT / ".tools" / "ref").resolve()

# Older releases lack rules and instructions that the tests use.
SPIRV_TOOLS_RELEASE = (2026, 4)
TIMEOUT_SECONDS = 120

Argument = str | Path
Result = subprocess.CompletedProcess[str]


def product(name: str) -> Path:
    """One of our programs, from the build under test."""
    if not (BUILD / name).is_file():
        raise FileNotFoundError(f"{name} is not in {BUILD}; run make")
    return BUILD / name


@functools.cache
def reference(name: str) -> Path:
    """A Khronos tool of any release, from $REF or else PATH. Skips the test if there is none."""
    found = shutil.which(name, path=REF / "bin") or shutil.which(name)
    if not found:
        raise SkipTest(f"{name} is not installed")
    return Path(found)


@functools.cache
def spirv_tools_release() -> tuple[int, ...]:
    banner = succeed(reference("spirv-val"), "--version").stdout
    release = re.search(r"(\d{4})\.(\d+)", banner)
    return tuple(map(int, release.groups())) if release else ()


def recent_reference(name: str) -> Path:
    """A SPIRV-Tools program that is new enough to judge us. Skips the test otherwise."""
    if spirv_tools_release() < SPIRV_TOOLS_RELEASE:
        raise SkipTest("needs SPIRV-Tools {}.{} or newer".format(*SPIRV_TOOLS_RELEASE))
    return reference(name)


def run(*command: Argument, cwd: Path | None = None, env: dict[str, str] | None = None) -> Result:
    """Runs a command to its end, with `env` added to the environment."""
    return subprocess.run(
        [str(argument) for argument in command],
        cwd=cwd,
        env=os.environ | env if env else None,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="backslashreplace",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )


def describe(result: Result) -> str:
    command = shlex.join([Path(result.args[0]).name, *result.args[1:]])
    return f"`{command}` exited with {result.returncode}\n{result.stderr or result.stdout}".rstrip()


def succeed(
    *command: Argument, cwd: Path | None = None, env: dict[str, str] | None = None
) -> Result:
    """Like run, but fails the test unless the command exits with 0."""
    result = run(*command, cwd=cwd, env=env)
    if result.returncode != 0:
        raise AssertionError(describe(result))
    return result
