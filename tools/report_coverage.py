#!/usr/bin/env python3
"""Reports which lines of src have run, from the counts that a --coverage build left behind."""

import argparse
import itertools
import json
import os
import subprocess
import sys
from collections import defaultdict

ROWS = 15

# For each file, whether each of its lines of code has run.
Lines = dict[int, bool]
Files = dict[str, Lines]


def read_counts(objects: list[str]) -> Files:
    """A line of a header has run if it has in any file that includes it."""
    command = [os.environ.get("GCOV", "gcov"), "--json-format", "--stdout"]
    output = subprocess.run([*command, *objects], capture_output=True, check=True).stdout
    files: Files = defaultdict(dict)
    for report in map(json.loads, output.splitlines()):
        for file in report["files"]:
            for line in file["lines"]:
                lines, number = files[file["file"]], line["line_number"]
                lines[number] = lines.get(number, False) or line["count"] > 0
    return {name: lines for name, lines in files.items() if name.startswith("src/")}


def percent(lines: list[bool]) -> float:
    return 100 * sum(lines) / len(lines)


def print_table(title: str, rows: list[tuple[str, list[bool]]]) -> None:
    print(f"\n{title:<52} {'lines':>6} {'missed':>6} {'run':>6}")
    for name, lines in rows:
        print(f"{name:<52} {len(lines):>6} {lines.count(False):>6} {percent(lines):>5.1f}%")


def print_gaps(files: Files) -> None:
    gaps = []
    for name, lines in files.items():
        for has_run, stretch in itertools.groupby(sorted(lines), key=lines.__getitem__):
            numbers = list(stretch)
            if not has_run:
                gaps.append((len(numbers), f"{name}:{numbers[0]}-{numbers[-1]}"))
    print(f"\n{'Longest stretches that never ran':<52} {'lines':>6}")
    for length, place in sorted(gaps, reverse=True)[:ROWS]:
        print(f"{place:<52} {length:>6}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", nargs="+", help="the object files")
    parser.add_argument("--least", type=float, default=0, help="fail below this percentage")
    arguments = parser.parse_args()

    files = read_counts(arguments.objects)
    by_file = [(name, list(lines.values())) for name, lines in sorted(files.items())]
    by_folder: dict[str, list[bool]] = defaultdict(list)
    for name, lines in by_file:
        by_folder["/".join(name.split("/")[:2])] += lines
    total = [line for lines in by_folder.values() for line in lines]

    print_gaps(files)
    print_table("Least covered files", sorted(by_file, key=lambda row: percent(row[1]))[:ROWS])
    print_table("Folder", [*by_folder.items(), ("all", total)])
    if percent(total) < arguments.least:
        sys.exit(f"error: less than {arguments.least:g}% of the lines have run")


if __name__ == "__main__":
    main()
