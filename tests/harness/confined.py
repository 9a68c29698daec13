"""Runs the library on a 256 KB stack and within 256 MB, through tests/limits/confined.c."""

from dataclasses import dataclass
from pathlib import Path

from .programs import BUILD, succeed

OK, REFUSED, OVER_LIMIT = range(3)
MB = 1 << 20


@dataclass(frozen=True)
class Outcome:
    status: int
    most_held: int
    allocations: int
    output_size: int
    messages: str


def confined(mode: str, work: str, path: Path) -> Outcome:
    """`work` is a tool and its flags, such as "opt -O"."""
    tool, *flags = work.split()
    result = succeed(BUILD / "tests/confined", mode, tool, path, *flags)
    status, most_held, allocations, output_size = map(int, result.stdout.split())
    return Outcome(status, most_held, allocations, output_size, result.stderr)
