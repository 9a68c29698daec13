"""Runs the cases of a text test through our programs, with spirv-val as a second opinion."""

import re
import subprocess
import tempfile
from pathlib import Path
from unittest import SkipTest

from .case_format import Case, read_cases
from .programs import Result, describe, product, recent_reference, run, succeed

# Programs run inside the scratch folder, so that no ERROR pattern can match a path by accident.
SOURCE, INPUT, OUTPUT = "0.spvasm", "0.spv", "1.spv"
REFUSED = 1

# The flags of spvslim that change what is valid, and so must reach spirv-val too.
VALIDATOR_FLAG = re.compile(
    r"--(before-hlsl-legalization|relax-(?!float-ops)[a-z-]+"
    r"|[a-z-]+-(block|standard)-layout|allow-[a-z0-9-]+)"
)

# Flags of spvslim-val that spirv-val does not take, so that it can give no second opinion.
OWN_FLAG = re.compile(r"--(require-stripped|max-errors|max-struct-depth)")


def expect_verdict(case: Case, result: Result) -> None:
    if result.returncode != (REFUSED if case.errors else 0):
        expected = "an error" if case.errors else "success"
        raise AssertionError(f"expected {expected}: {describe(result)}")
    for pattern in case.errors:
        if not pattern.search(result.stderr):
            raise AssertionError(f"fails ERROR: {pattern.pattern}\n{result.stderr.rstrip()}")


def cross_check(case: Case, module: Path, flags: list[str]) -> None:
    result = run(recent_reference("spirv-val"), "--target-env", case.env, *flags, module)
    agrees = (result.returncode != 0) == bool(case.errors)
    if agrees and case.differs:
        raise AssertionError("spirv-val agrees with us: remove DIFFERS")
    if not agrees and not case.differs:
        raise AssertionError(f"spirv-val disagrees: {describe(result)}")


def check_output(case: Case, folder: Path) -> None:
    if case.unchanged and (folder / OUTPUT).read_bytes() != (folder / INPUT).read_bytes():
        raise AssertionError(f"fails UNCHANGED\n{disassemble(case, folder)}")
    text = disassemble(case, folder) if case.checks else ""
    failures = []
    for check in case.checks:
        matches = len(check.pattern.findall(text))
        if (matches == 0) if check.count is None else (matches != check.count):
            failures.append(f"fails {check.directive} (found {matches})")
    if failures:
        raise AssertionError("\n".join([*failures, text]))


def disassemble(case: Case, folder: Path) -> str:
    flags = ["--raw-id"] if case.raw_ids else []
    return succeed(product("spvslim-dis"), "--no-header", *flags, OUTPUT, cwd=folder).stdout


def run_validator_case(case: Case, folder: Path) -> None:
    validator = product("spvslim-val")
    expect_verdict(case, run(validator, "--target-env", case.env, *case.flags, INPUT, cwd=folder))
    if not any(map(OWN_FLAG.match, case.flags)):
        cross_check(case, folder / INPUT, case.flags)


def run_pass_case(case: Case, folder: Path) -> None:
    flags = [f"--target-env={case.env}", "--validate-after-all", *case.flags]
    expect_verdict(case, run(product("spvslim"), *flags, INPUT, "-o", OUTPUT, cwd=folder))
    if not case.errors:
        check_output(case, folder)
        cross_check(case, folder / OUTPUT, list(filter(VALIDATOR_FLAG.fullmatch, case.flags)))
    elif (folder / OUTPUT).exists():
        raise AssertionError("a refused run wrote its output")


def run_case(case: Case) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / SOURCE).write_text(case.module, encoding="utf-8")
        succeed(product("spvslim-as"), "--target-env", case.env, SOURCE, "-o", INPUT, cwd=folder)
        (run_validator_case if case.is_validator_case else run_pass_case)(case, folder)


def run_file(path: Path, only: str = "") -> int:
    """Runs the cases whose names match `only` and returns their number.

    Raises AssertionError with every failure, or SkipTest if only the cross-check was missing.
    """
    cases = [case for case in read_cases(path) if re.search(only, case.name)]
    failures, skipped = [], None
    for case in cases:
        try:
            run_case(case)
        except (AssertionError, subprocess.TimeoutExpired) as failure:
            failures.append(f"{path}:{case.line}: {case.name}: {failure}")
        except SkipTest as skip:
            skipped = skip
    if failures:
        raise AssertionError("\n".join(failures))
    if skipped:
        raise SkipTest(f"passed, but the cross-check with spirv-val was skipped: {skipped}")
    return len(cases)


def find_tests(path: Path) -> list[Path]:
    return sorted(path.rglob("*.spvasm")) if path.is_dir() else [path]
