#!/usr/bin/env python3
"""Measures spvslim beside SPIRV-Tools, and prints Markdown tables. Run it with `make bench`."""

import argparse
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import chart
import shapes
from chart import duration
from workbench import WORKS, Command, Failure, Measure, OverLimit, Workbench

GROWTH = 10
SHAPE_LIMIT_SECONDS = 20
LAUNCHES = 300
MEMORY_FOLDER = Path("/dev/shm")


class Table:
    """Prints each row as it comes, since one may take minutes."""

    def __init__(self, title: str, *headings: str) -> None:
        self.widths = [max(len(heading), 8) for heading in headings]
        self.widths[0] = max(self.widths[0], 14)
        print(f"\n{title}\n")
        self.row(*headings)
        self.row("-" * self.widths[0], *("-" * (width - 1) + ":" for width in self.widths[1:]))

    def row(self, first: str, *rest: str) -> None:
        cells = [first.ljust(self.widths[0]), *map(str.rjust, rest, self.widths[1:])]
        print("|", " | ".join(cells), "|", flush=True)


def megabytes(measure: Measure) -> str:
    return f"{measure.megabytes:.1f} MB"


def program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise Failure(f"{name} is not on PATH")
    return found


def reference_name() -> str:
    banner = subprocess.check_output([program("spirv-val"), "--version"], text=True)
    return " ".join(["SPIRV-Tools", *re.findall(r"\d{4}\.\d+", banner)[:1]])


def usable_modules(bench: Workbench, folder: Path) -> list[Path]:
    """The modules of a folder that both validators accept."""
    modules = sorted(path for path in folder.rglob("*.spv") if path.is_file())
    if not modules:
        raise Failure(f"{folder} is not a folder with .spv files")
    batch = bench.stage(modules)
    commands = bench.ours("validate", batch), bench.theirs("validate", batch)
    ours, theirs = map(bench.refused_by, commands)
    refused = ours | theirs
    if refused:
        print(
            f"\n{folder}: {len(refused)} of {len(modules)} modules are left out as invalid "
            f"({len(ours)} by spvslim, {len(theirs)} by SPIRV-Tools)."
        )
    if len(refused) == len(modules):
        raise Failure(f"{folder} has no valid module")
    return [old for old, new in zip(modules, batch.files, strict=True) if new not in refused]


def compare(
    bench: Workbench, name: str, modules: list[Path], works: list[str]
) -> Iterator[chart.Pair]:
    batch = bench.stage(modules)
    label = f"{name}, {batch.size / 1e6:.1f} MB"
    table = Table(
        f"{name}: {len(modules):,} modules, {batch.size:,} bytes. "
        "Processor time, peak memory and output bytes on one thread.",
        *("work", "our time", "their time", "speed-up", "our memory", "their memory"),
        *("our output", "their output"),
    )
    for work in works:
        try:
            ours, theirs = bench.take_turns([bench.ours(work, batch), bench.theirs(work, batch)])
        except Failure as failure:
            print(f"{work}: {failure}", file=sys.stderr)
            table.row(work, *["failed"] * 7)
            continue
        table.row(
            *(work, duration(ours.seconds), duration(theirs.seconds)),
            *(f"{theirs.seconds / ours.seconds:.1f}x", megabytes(ours), megabytes(theirs)),
            *(f"{side.output_bytes:,}" if WORKS[work] else "" for side in (ours, theirs)),
        )
        yield chart.Pair(work, label, ours.seconds, theirs.seconds)


def time_reference(bench: Workbench, command: Command) -> tuple[str, str]:
    """One run only, since it may take the whole limit."""
    try:
        measure = bench.measure(command, limit=SHAPE_LIMIT_SECONDS)
    except OverLimit:
        return f"> {SHAPE_LIMIT_SECONDS} s", ""
    except Failure:
        return "failed", ""
    return duration(measure.seconds), megabytes(measure)


def scale_shapes(bench: Workbench, work: str, pattern: str, with_reference: bool) -> None:
    table = Table(
        f"{work} on hard shapes: processor time at size N and at {GROWTH} N. "
        f"The other columns are for {GROWTH} N.",
        *("shape", "N", f"{GROWTH} N", "growth", "input", "our memory"),
        *(("their time", "their memory") if with_reference else ()),
    )
    for name, shape in shapes.SHAPES.items():
        if not re.search(pattern, name):
            continue
        measures = []
        for n in (shape.usual_n, GROWTH * shape.usual_n):
            batch = bench.stage([shapes.module_of(name, n, bench.build / "bench/shapes")])
            measures += bench.take_turns([bench.ours(work, batch)], limit=SHAPE_LIMIT_SECONDS)
        small, large = measures
        table.row(
            *(name, duration(small.seconds), duration(large.seconds)),
            *(f"{large.seconds / small.seconds:.1f}x", f"{batch.size / 1e6:.2f} MB"),
            megabytes(large),
            *(time_reference(bench, bench.theirs(work, batch)) if with_reference else ()),
        )


def start_up(bench: Workbench, modules: list[Path]) -> None:
    typical = sorted(modules, key=lambda module: module.stat().st_size)[len(modules) // 2]
    batch = bench.stage([typical])
    arguments: Command = [*WORKS["strip"], batch.files[0], "-o", bench.out / "out.spv"]
    commands: dict[str, Command] = {
        "true": [program("true")],
        "spvslim": [bench.build / "spvslim", *arguments],
        "spirv-opt": [program("spirv-opt"), *arguments],
    }
    table = Table(
        f"One process for each file: stripping the median module, of {batch.size:,} bytes.",
        *("program", "elapsed", "against true", "memory"),
    )
    measures = bench.take_turns(list(commands.values()), count=LAUNCHES)
    for name, measure in zip(commands, measures, strict=True):
        ratio = measure.elapsed / measures[0].elapsed
        table.row(name, duration(measure.elapsed), f"{ratio:.2f}x", megabytes(measure))


def scale_threads(bench: Workbench, modules: list[Path], work: str, files: int) -> None:
    batch = bench.stage(modules, copies=math.ceil(files / len(modules)))
    cores = os.cpu_count() or 1
    counts = sorted({cores, *(2**power for power in range(cores.bit_length()))})
    table = Table(
        f"{work} on {len(batch.files):,} files, {batch.size / 1e6:.0f} MB in all.",
        *("threads", "elapsed", "speed-up", "memory"),
    )
    measures = bench.take_turns([bench.ours(work, batch, count) for count in counts])
    for count, measure in zip(counts, measures, strict=True):
        ratio = measures[0].elapsed / measure.elapsed
        table.row(f"-j{count}", duration(measure.elapsed), f"{ratio:.2f}x", megabytes(measure))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", type=Path, nargs="+", help="folders with .spv files at any depth")
    add("--build", type=Path, default=Path("build"), help="the build folder to measure")
    add("--run", action="append", choices=["compare", "shapes", "startup", "threads"])
    add("--work", action="append", choices=WORKS, help="by default all for compare, else -O")
    add("--rounds", type=int, default=3, help="runs that each median is taken from")
    add("--chart", type=Path, help="write the times of compare to this SVG file")
    add("--shapes", default="", help="a regular expression that chooses shapes")
    add("--no-reference", action="store_true", help="do not run SPIRV-Tools on the shapes")
    add("--files", type=int, default=10_000, help="the least number of files for threads")
    args = parser.parse_args()
    args.run = args.run or ["compare"]
    if args.chart and "compare" not in args.run:
        parser.error("--chart needs --run compare")
    if min(args.rounds, args.files) < 1:
        parser.error("--rounds and --files must be at least 1")
    return args


def run(bench: Workbench, args: argparse.Namespace) -> None:
    print(f"Ours is spvslim, and theirs {reference_name()}. Median of {args.rounds} rounds.")
    folders = {folder: usable_modules(bench, folder) for folder in args.folders}
    all_modules = [module for modules in folders.values() for module in modules]

    if "compare" in args.run:
        works = args.work or list(WORKS)
        pairs: list[chart.Pair] = []
        for folder, modules in folders.items():
            pairs += compare(bench, folder.resolve().name, modules, works)
        if args.chart:
            args.chart.write_text(chart.draw(pairs, reference_name()), encoding="utf-8")
    if "startup" in args.run:
        start_up(bench, all_modules)
    for work in args.work or ["-O"]:
        if "threads" in args.run:
            scale_threads(bench, all_modules, work, args.files)
        if "shapes" in args.run:
            scale_shapes(bench, work, args.shapes, not args.no_reference)


def main() -> None:
    args = parse_arguments()
    # Files in memory keep the disk out of the figures.
    parent = os.environ.get("TMPDIR") or (MEMORY_FOLDER if MEMORY_FOLDER.is_dir() else None)
    with tempfile.TemporaryDirectory(dir=parent) as scratch:
        try:
            run(Workbench(args.build, Path(scratch), args.rounds), args)
        except (Failure, OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
