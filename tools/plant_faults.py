#!/usr/bin/env python3
"""Plant single faults in the live code of shaders, and report the share that --compare finds.

Each module is first optimized with -O, so that what is left of its code is live. It then gets one
fault of each kind that it has a place for, one at a time. A fault that happens to change nothing,
such as one in a branch that no input can take, counts as missed.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

# fmt: off
OPPOSITES = [
    ("OpFAdd", "OpFSub"), ("OpFMul", "OpFDiv"), ("OpIAdd", "OpISub"), ("OpIMul", "OpIAdd"),
    ("OpBitwiseAnd", "OpBitwiseOr"), ("OpBitwiseXor", "OpBitwiseOr"),
    ("OpShiftLeftLogical", "OpShiftRightLogical"), ("OpLogicalAnd", "OpLogicalOr"),
    ("OpIEqual", "OpINotEqual"), ("OpFOrdEqual", "OpFOrdNotEqual"),
    ("OpSLessThan", "OpSGreaterThanEqual"), ("OpSGreaterThan", "OpSLessThanEqual"),
    ("OpULessThan", "OpUGreaterThanEqual"), ("OpUGreaterThan", "OpULessThanEqual"),
    ("OpFOrdLessThan", "OpFOrdGreaterThanEqual"), ("OpFOrdGreaterThan", "OpFOrdLessThanEqual"),
    ("FMin", "FMax"), ("Sin", "Cos"), ("Floor", "Ceil"),
]
# fmt: on
FLIPS = {second: first for first, second in OPPOSITES} | dict(OPPOSITES)
CONSTANT = re.compile(r"(%\d+) = OpConstant (%\d+) (-?[\d.]+(?:e[-+]\d+)?)")

Lines = list[str]
# The lines to replace, by their index.
Fault = dict[int, str]


def code_of(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """The index and the words of each instruction in a function."""
    in_code = False
    for index, line in enumerate(lines):
        in_code |= " = OpFunction " in line
        if in_code:
            yield index, line.split()


def with_word(words: list[str], position: int, word: str) -> str:
    return " ".join([*words[:position], word, *words[position + 1 :]])


def flipped_operations(lines: Lines) -> Iterator[Fault]:
    for index, words in code_of(lines):
        for position, word in enumerate(words):
            if word in FLIPS:
                yield {index: with_word(words, position, FLIPS[word])}


def changed_constants(lines: Lines) -> Iterator[Fault]:
    """Adds 1 to one use of a scalar constant. Indexes are left alone: most must stay in range."""
    matches = ((index, CONSTANT.fullmatch(line)) for index, line in enumerate(lines))
    constants = {match[1]: (index, match[2], match[3]) for index, match in matches if match}
    for index, words in code_of(lines):
        for position, word in enumerate(words):
            if word in constants and "AccessChain" not in lines[index]:
                home, type_id, value = constants[word]
                changed = int(value) + 1 if value.lstrip("-").isdigit() else float(value) + 1
                yield {
                    home: f"{lines[home]}\n%changed = OpConstant {type_id} {changed}",
                    index: with_word(words, position, "%changed"),
                }


def dropped_stores(lines: Lines) -> Iterator[Fault]:
    for index, words in code_of(lines):
        if words[0] in ("OpStore", "OpImageWrite"):
            yield {index: ""}


KINDS: dict[str, Callable[[Lines], Iterator[Fault]]] = {
    "flipped operation": flipped_operations,
    "changed constant": changed_constants,
    "dropped store": dropped_stores,
}


class Bench:
    """Runs the programs on files in a temporary folder."""

    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs = programs
        self.sound, self.faulty = folder / "sound.spv", folder / "faulty.spv"

    def run(self, name: str, *arguments: str | Path, stdin: str = "") -> tuple[bool, str]:
        command = [self.programs / name, *arguments]
        result = subprocess.run(command, input=stdin, capture_output=True, text=True, check=False)
        return result.returncode == 0, result.stdout + result.stderr

    def live_code(self, module: Path) -> Lines:
        """Empty if the module is refused."""
        flags = ("--scalar-block-layout", "--strip-debug", "--strip-nonsemantic", "-O")
        if not self.run("spvslim", *flags, module, "-o", self.sound)[0]:
            return []
        return self.run("spvslim-dis", "--raw-id", "--no-indent", self.sound)[1].splitlines()

    def verdict(self, lines: Lines, fault: Fault) -> str:
        """Empty if the fault makes the module invalid."""
        text = "\n".join(fault.get(index, line) for index, line in enumerate(lines))
        if not self.run("spvslim-as", "-", "-o", self.faulty, stdin=text)[0]:
            return ""
        _, said = self.run("spvslim", "--scalar-block-layout", "--compare", self.sound, self.faulty)
        verdict = re.search(r": (same|different|inconclusive): ", said)
        return verdict[1] if verdict else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="searched for .spv files")
    parser.add_argument("--programs", type=Path, default=Path("build"), help="default: build")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--goal", type=float, default=85, help="the least share, in percent")
    parser.add_argument("--verbose", action="store_true", help="list the faults that are missed")
    arguments = parser.parse_args()
    chooser = random.Random(arguments.seed)
    planted, found = Counter[str](), Counter[str]()

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.programs, Path(folder))
        for module in sorted(path for root in arguments.folders for path in root.rglob("*.spv")):
            lines = bench.live_code(module)
            for kind, faults_in in KINDS.items():
                faults = list(faults_in(lines))
                fault = chooser.choice(faults) if faults else {}
                verdict = bench.verdict(lines, fault) if fault else ""
                planted[kind] += verdict != ""
                found[kind] += verdict == "different"
                if arguments.verbose and verdict not in ("", "different"):
                    print(f"{module}: {verdict} with a {kind} in: {lines[max(fault)]}")

    for kind in KINDS:
        print(f"{kind}: {found[kind]} of {planted[kind]}")
    share = 100 * found.total() / max(planted.total(), 1)
    print(f"found {found.total()} of {planted.total()} faults ({share:.1f}%)")
    return 0 if share >= arguments.goal else 1


if __name__ == "__main__":
    sys.exit(main())
