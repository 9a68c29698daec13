"""Reads a .spvasm text test into its cases. docs/testing.md describes the format."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path

DIRECTIVE = re.compile(r"; ?([A-Z]{2,})(?::(.*))?")
HUNK_LINE = re.compile(r"; ([-+ ]) (.*)")
BASE_NAME = "base"


class FormatError(AssertionError):
    """The test file itself is wrong."""


@dataclass(frozen=True)
class Check:
    """How often a pattern must match the output; a count of None means at least once."""

    directive: str
    pattern: re.Pattern[str]
    count: int | None


@dataclass
class Case:
    name: str
    line: int
    module: str
    is_validator_case: bool
    env: str = ""
    flags: list[str] = field(default_factory=list)
    raw_ids: bool = False
    why: str = ""
    differs: str = ""
    valid: bool = False
    unchanged: bool = False
    errors: list[re.Pattern[str]] = field(default_factory=list)
    warnings: list[re.Pattern[str]] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def variant(self, name: str, line: int) -> "Case":
        """A case with the same input and settings, and no expectations yet."""
        blank = Case(name, line, self.module, self.is_validator_case)
        return replace(blank, env=self.env, flags=self.flags, raw_ids=self.raw_ids)


def edit_of_hunk(lines: Iterable[str]) -> str:
    """The lines that follow an EDIT with no text, which are those of a diff, as `old => new`."""
    hunk = [m for m in takewhile(bool, map(HUNK_LINE.fullmatch, lines)) if m]
    old, new = ("\n".join(line[2] for line in hunk if line[1] != other) for other in "+-")
    return f"{old} => {new}"


def apply_edit(module: str, edit: str) -> str:
    """Replaces whole words, however they are spaced, so that alignment does not matter."""
    old, arrow, new = (part.strip() for part in edit.partition("=>"))
    if not arrow or not old:
        raise FormatError("an EDIT is `old text => new text`, or lines of a diff with old text")
    start = r"\b" if re.match(r"\w", old[0]) else ""
    end = r"\b" if re.match(r"\w", old[-1]) else ""
    pattern = start + r"\s+".join(map(re.escape, old.split())) + end
    edited, matches = re.subn(pattern, lambda _: new, module)
    if matches != 1:
        raise FormatError(f"EDIT matches {matches} times, not once: {old}")
    return edited


def compile_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.MULTILINE)
    except re.error as error:
        raise FormatError(f"bad regular expression: {error}") from None


def apply_directive(case: Case, key: str, value: str) -> None:
    if not value and key not in ("VALID", "UNCHANGED", "FLAGS"):
        raise FormatError(f"{key} needs a value")
    match key:
        case "WHY":
            case.why = value
        case "ENV":
            case.env = value
        case "FLAGS":
            case.flags = shlex.split(value)
        case "IDS" if value in ("raw", "named"):
            case.raw_ids = value == "raw"
        case "EDIT":
            case.module = apply_edit(case.module, value)
        case "DIFFERS":
            case.differs = value
        case "VALID":
            case.valid = True
        case "UNCHANGED":
            case.unchanged = True
        case "ERROR":
            case.errors.append(compile_pattern(value))
        case "WARNING":
            case.warnings.append(compile_pattern(value))
        case "HAS" | "LACKS":
            count = None if key == "HAS" else 0
            case.checks.append(Check(f"{key}: {value}", compile_pattern(value), count))
        case "COUNT" if parts := re.fullmatch(r"(\d+) +(.+)", value):
            case.checks.append(Check(f"COUNT: {value}", compile_pattern(parts[2]), int(parts[1])))
        case _:
            raise FormatError(f"not a directive: {key}: {value}")


def flaw_in(case: Case, base: Case) -> str:
    """Why a case proves nothing or contradicts itself, or "" if it is sound."""
    checks_output = bool(case.checks) or case.unchanged
    expects_success = case.valid or bool(case.warnings) or checks_output
    if case is base and not (case.why and case.env):
        return "the file needs WHY and ENV"
    if case.errors and expects_success:
        return "ERROR excludes every other expectation"
    if not case.errors and not expects_success:
        return "the case asserts nothing"
    if case.is_validator_case and checks_output:
        return "the validator has no output to check"
    if case is not base and case.variant("", 0) == base.variant("", 0):
        return "the variant changes nothing"
    return ""


def is_validator_test(path: Path) -> bool:
    folders = path.resolve().parts
    return ("cases", "val") in zip(folders, folders[1:], strict=False)


def read_cases(path: Path) -> list[Case]:
    """The file's base case, then its variants."""
    lines = path.read_text(encoding="utf-8-sig").split("\n")
    # Comment lines become blank, so that no EDIT matches them and line numbers still hold.
    module = "\n".join("" if line.lstrip().startswith(";") else line for line in lines)
    base = Case(BASE_NAME, 1, module, is_validator_test(path))
    base.valid = base.is_validator_case
    cases = [base]
    for number, line in enumerate(lines, 1):
        if not (directive := DIRECTIVE.fullmatch(line.strip())):
            continue
        key, value = directive[1], (directive[2] or "").strip()
        if key == "EDIT" and not value:
            value = edit_of_hunk(lines[number:])
        try:
            if key == "CASE":
                cases.append(base.variant(value, number))
            else:
                apply_directive(cases[-1], key, value)
        except FormatError as error:
            raise FormatError(f"{path}:{number}: {error}") from None
    for case in cases:
        if flaw := flaw_in(case, base):
            raise FormatError(f"{path}:{case.line}: {case.name}: {flaw}")
    return cases
