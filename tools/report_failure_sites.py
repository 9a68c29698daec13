#!/usr/bin/env python3
"""Lists the validator's failure sites that never fired, from the counts of a --coverage build.

Line coverage hides these: the line of a val_require runs whether or not its condition ever fails.
It has fired if one of its calls was made and never returned. Any other has fired if it has run."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A statement that reports; definitions and declarations start with a type instead.
SITE = re.compile(
    r'(?:^ +|[^ ]: )((val_require|val_fail|val_warn\b|fail_)\w*\((?:"(?:\\.|[^"])*"|[^;"])*;)', re.M
)
SOURCE_LINE = re.compile(r" *([^ :]+): *(\d+):(.*)")
NEVER_RETURNED = re.compile(r"call +\d+ returned 0$")


Lines = set[tuple[str, int]]


def read_counts(objects: list[str]) -> tuple[Lines, Lines]:
    """The lines that have run, and those with a call that never returned."""
    command = [
        os.environ.get("GCOV", "gcov"),
        "--stdout",
        "--branch-probabilities",
        "--branch-counts",
    ]
    output = subprocess.run([*command, *objects], capture_output=True, check=True, text=True).stdout
    run: Lines = set()
    fatal: Lines = set()
    file, number = "", 0
    for line in output.splitlines():
        if match := SOURCE_LINE.match(line):
            number = int(match[2])
            if number == 0 and match[3].startswith("Source:"):
                file = match[3].removeprefix("Source:")
            elif match[1][0].isdigit():
                run.add((file, number))
        elif NEVER_RETURNED.match(line):
            fatal.add((file, number))
    return run, fatal


def sites(run: Lines, fatal: Lines) -> Iterator[tuple[str, bool]]:
    """Each site's place, and whether it has fired."""
    for path in sorted(Path("src/val").rglob("*.[ch]")):
        text = path.read_text(encoding="utf-8")
        for match in SITE.finditer(text):
            first = text.count("\n", 0, match.start(1)) + 1
            lines = {(str(path), first + i) for i in range(match[1].count("\n") + 1)}
            yield f"{path}:{first}", bool(lines & (fatal if match[2] == "val_require" else run))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", nargs="+", help="the validator's object files")
    parser.add_argument("--most", type=int, default=0, help="fail if more sites never fired")
    arguments = parser.parse_args()

    found = list(sites(*read_counts(arguments.objects)))
    silent = [place for place, has_fired in found if not has_fired]
    for place in silent:
        print(f"{place}: no text test fails here")
    print(f"{len(found) - len(silent)} of {len(found)} failure sites fired")
    if len(silent) > arguments.most:
        sys.exit(f"error: more than {arguments.most} failure sites never fired")


if __name__ == "__main__":
    main()
