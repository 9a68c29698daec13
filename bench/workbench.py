"""Runs and measures both tools on copies of the inputs, in a scratch folder."""

import re
import shutil
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WORKS = {
    "validate": [],
    "strip": ["--strip-debug", "--strip-nonsemantic"],
    "-O": ["-O"],
    "-Os": ["-Os"],
}
LONG_LIMIT_SECONDS = 3600
OVER_LIMIT = 2  # an exit status of measure.c

Command = Sequence[str | Path]


class Failure(Exception):
    """A measured command failed, so its figures mean nothing."""


class OverLimit(Failure):
    pass


@dataclass(frozen=True)
class Measure:
    seconds: float
    elapsed: float
    megabytes: float
    output_bytes: int


@dataclass(frozen=True)
class Batch:
    """Modules, and the file that lists them."""

    files: list[Path]
    listing: Path

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.files)


def median(runs: Sequence[Measure]) -> Measure:
    return Measure(
        statistics.median(run.seconds for run in runs),
        statistics.median(run.elapsed for run in runs),
        statistics.median(run.megabytes for run in runs),
        runs[0].output_bytes,
    )


class Workbench:
    def __init__(self, build: Path, scratch: Path, rounds: int) -> None:
        self.build, self.scratch, self.rounds = build.resolve(), scratch, rounds
        self.inputs, self.out = scratch / "in", scratch / "out"

    def stage(self, modules: list[Path], copies: int = 1) -> Batch:
        """Replaces the staged inputs. They get numbers, since names may repeat."""
        shutil.rmtree(self.inputs, ignore_errors=True)
        self.inputs.mkdir()
        files = [self.inputs / f"{number}.spv" for number in range(len(modules) * copies)]
        for number, file in enumerate(files):
            if number < len(modules):
                shutil.copyfile(modules[number], file)
            else:
                file.hardlink_to(files[number % len(modules)])
        return self.batch_of(files)

    def batch_of(self, files: list[Path]) -> Batch:
        listing = self.scratch / "list"
        listing.write_text("".join(f"{file}\n" for file in files))
        return Batch(files, listing)

    def ours(self, work: str, batch: Batch, threads: int = 1) -> Command:
        tool = self.build / ("spvslim" if WORKS[work] else "spvslim-val")
        output: Command = ["--out-dir", self.out] if WORKS[work] else []
        return [tool, f"-j{threads}", *WORKS[work], *output, f"@{batch.listing}"]

    def theirs(self, work: str, batch: Batch) -> Command:
        output: Command = [self.out] if WORKS[work] else []
        return [self.build / "bench/refbatch", batch.listing, *output, *WORKS[work]]

    def clear_outputs(self) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir()

    def refused_by(self, command: Command) -> set[Path]:
        self.clear_outputs()
        result = subprocess.run(command, capture_output=True, errors="replace", check=False)
        refused = set(map(Path, re.findall(r"^(.+?\.spv): error", result.stderr, re.M)))
        if result.returncode not in (0, 1) or (result.returncode and not refused):
            raise Failure(f"{command[0]} exited with {result.returncode}\n{result.stderr}")
        return refused

    def measure(self, command: Command, count: int = 1, limit: int = LONG_LIMIT_SECONDS) -> Measure:
        self.clear_outputs()
        timed = [self.build / "bench/measure", str(count), str(limit), *command]
        result = subprocess.run(timed, capture_output=True, errors="replace", check=False)
        if result.returncode == OVER_LIMIT:
            raise OverLimit(f"{command[0]} took over {limit} s")
        if result.returncode:
            raise Failure(f"{command[0]} failed\n{result.stderr}")
        seconds, elapsed, kilobytes = map(float, result.stdout.split()[-3:])
        output_bytes = sum(file.stat().st_size for file in self.out.iterdir())
        return Measure(seconds, elapsed, kilobytes * 1024 / 1e6, output_bytes)

    def take_turns(
        self, commands: Sequence[Command], count: int = 1, limit: int = LONG_LIMIT_SECONDS
    ) -> list[Measure]:
        """The median of each command. Taking turns spreads the machine's moods over them all."""
        rounds = [[self.measure(c, count, limit) for c in commands] for _ in range(self.rounds)]
        return [median(runs) for runs in zip(*rounds, strict=True)]
