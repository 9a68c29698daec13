#!/usr/bin/env python3
"""Lists the validator's failure sites that never fired, from the counts of a --coverage build.

Line coverage hides these: the line of a val_require runs whether or not its condition ever fails.
A site has fired if one of its calls was made and never returned."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A statement that reports; definitions and declarations start with a type instead.
SITE = re.compile(
    r"(?:^ +|: |[?] )((?:val_require|val_fail|fail_)\w*\((?:\"(?:\\.|[^\"])*\"|[^;\"])*;)", re.M
)
SOURCE_LINE = re.compile(r" *[^ :]+: *(\d+):(.*)")
NEVER_RETURNED = re.compile(r"call +\d+ returned 0$")


def fatal_lines(objects: list[str]) -> set[tuple[str, int]]:
    command = [
        os.environ.get("GCOV", "gcov"),
        "--stdout",
        "--branch-probabilities",
        "--branch-counts",
    ]
    output = subprocess.run([*command, *objects], capture_output=True, check=True, text=True).stdout
    found = set()
    file, number = "", 0
    for line in output.splitlines():
        if match := SOURCE_LINE.match(line):
            number = int(match[1])
            if number == 0 and match[2].startswith("Source:"):
                file = match[2].removeprefix("Source:")
        elif NEVER_RETURNED.match(line):
            found.add((file, number))
    return found


def sites_in(path: Path) -> Iterator[range]:
    text = path.read_text(encoding="utf-8")
    for match in SITE.finditer(text):
        first = text.count("\n", 0, match.start(1)) + 1
        yield range(first, first + match[1].count("\n") + 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", nargs="+", help="the validator's object files")
    parser.add_argument("--most", type=int, default=0, help="fail if more sites never fired")
    arguments = parser.parse_args()

    fatal = fatal_lines(arguments.objects)
    sites = [(p, lines) for p in sorted(Path("src/val").rglob("*.[ch]")) for lines in sites_in(p)]
    silent = [(p, lines) for p, lines in sites if not any((str(p), n) in fatal for n in lines)]
    for path, lines in silent:
        print(f"{path}:{lines[0]}: no text test fails here")
    print(f"{len(sites) - len(silent)} of {len(sites)} failure sites fired")
    if len(silent) > arguments.most:
        sys.exit(f"error: more than {arguments.most} failure sites never fired")


if __name__ == "__main__":
    main()
