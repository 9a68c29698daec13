"""Runs the cases of a text test through our programs, with spirv-val as a second opinion."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from .case_format import Case, read_cases
from .programs import Result, describe, product, recent_reference, run, succeed

# Programs run inside the scratch folder, so that no ERROR pattern can match a path by accident.
SOURCE, INPUT, OUTPUT = "0.spvasm", "0.spv", "1.spv"
REFUSED = 1

CaseCheck = Callable[[Case, Path], None]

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
    for directive, patterns in ("ERROR", case.errors), ("WARNING", case.warnings):
        for pattern in patterns:
            if not pattern.search(result.stderr):
                message = result.stderr.rstrip()
                raise AssertionError(f"fails {directive}: {pattern.pattern}\n{message}")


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


def run_passes(case: Case, folder: Path, *options: str) -> Result:
    flags = [f"--target-env={case.env}", *options, *case.flags]
    return run(product("spvslim"), *flags, INPUT, "-o", OUTPUT, cwd=folder)


def check_pass_case(case: Case, folder: Path) -> None:
    verifies = "--skip-validation" not in case.flags
    expect_verdict(case, run_passes(case, folder, "--validate-after-all", *["--verify"] * verifies))
    if not case.errors:
        check_output(case, folder)
    elif (folder / OUTPUT).exists():
        raise AssertionError("a refused run wrote its output")


def check_validator_case(case: Case, folder: Path) -> None:
    validator = product("spvslim-val")
    result = run(validator, "--target-env", case.env, *case.flags, INPUT, cwd=folder)
    expect_verdict(case, result)
    if result.stderr and not case.errors and not case.warnings:
        raise AssertionError(f"expected no warning\n{result.stderr.rstrip()}")


def check_expectations(case: Case, folder: Path) -> None:
    """Our programs do what the case says."""
    (check_validator_case if case.is_validator_case else check_pass_case)(case, folder)


def check_second_opinion(case: Case, folder: Path) -> None:
    """spirv-val reaches the case's verdict, or accepts the output of its passes."""
    if case.is_validator_case:
        if not any(map(OWN_FLAG.match, case.flags)):
            cross_check(case, folder / INPUT, case.flags)
    elif not case.errors:
        expect_verdict(case, run_passes(case, folder))
        cross_check(case, folder / OUTPUT, list(filter(VALIDATOR_FLAG.fullmatch, case.flags)))


def run_case(case: Case, checks: Sequence[CaseCheck]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / SOURCE).write_text(case.module, encoding="utf-8")
        succeed(product("spvslim-as"), "--target-env", case.env, SOURCE, "-o", INPUT, cwd=folder)
        for check in checks:
            check(case, folder)


def run_file(path: Path, *checks: CaseCheck, only: str = "") -> int:
    """Checks the cases whose names match `only`, and returns their number.

    Raises AssertionError with every failure.
    """
    cases = [case for case in read_cases(path) if re.search(only, case.name)]
    failures = []
    for case in cases:
        try:
            run_case(case, checks)
        except (AssertionError, subprocess.TimeoutExpired) as failure:
            failures.append(f"{path}:{case.line}: {case.name}: {failure}")
    if failures:
        raise AssertionError("\n".join(failures))
    return len(cases)


def find_tests(path: Path) -> list[Path]:
    return sorted(path.rglob("*.spvasm")) if path.is_dir() else [path]
