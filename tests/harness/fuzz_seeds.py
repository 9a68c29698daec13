"""Writes a folder of seeds for each fuzz target, from the text tests and the corpus."""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from .case_format import Case, read_cases
from .programs import BUILD, ROOT, product, run

LARGEST_MODULE = 8192
MODULE_TARGETS = ("binary", "validator", "pipeline", "unvalidated", "linker")
HEX_SEEDS = 30


def base_cases() -> list[Case]:
    return [read_cases(path)[0] for path in sorted(ROOT.glob("tests/cases/**/*.spvasm"))]


def assemble(case: Case, folder: Path) -> bytes:
    text, module = folder / "case.spvasm", folder / "case.spv"
    text.write_text(case.module, encoding="utf-8")
    result = run(product("spvslim-as"), f"--target-env={case.env}", text, "-o", module)
    return b"" if result.returncode else module.read_bytes()


def hex_dumps(module: bytes) -> Iterator[str]:
    yield "{" + ", ".join(hex(word) for (word,) in struct.iter_unpack("<I", module)) + "} // words"
    yield "/* bytes */ " + "".join(f"\\x{byte:02x}" for byte in module)
    yield module.hex(" ")


def config_files(cases: list[Case]) -> Iterator[str]:
    for case in cases:
        flags = " ".join(f'"{flag}"' if " " in flag else flag for flag in case.flags)
        yield f"# a comment\n--target-env {case.env}\r\n{flags}\n"
    for line in run(product("spvslim"), "--help").stdout.splitlines():
        if line.startswith("  -"):
            yield line.split()[0].replace("=N", "=1").replace("[", "").replace("]", "")


def write_seeds(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    cases = base_cases()
    modules = [assemble(case, folder) for case in cases]
    modules += [path.read_bytes() for path in sorted(BUILD.glob("corpus/*/*.spv"))]
    modules = [module for module in modules if 0 < len(module) <= LARGEST_MODULE]
    smallest = sorted(modules, key=len)[:HEX_SEEDS]
    seeds = dict.fromkeys(MODULE_TARGETS, modules) | {
        "hex": [dump.encode() for module in smallest for dump in hex_dumps(module)],
        "assembly": [case.module.strip().encode() for case in cases],
        "flags": [config.encode() for config in config_files(cases)],
    }
    for target, inputs in seeds.items():
        (folder / target).mkdir(exist_ok=True)
        for index, data in enumerate(dict.fromkeys(inputs)):
            (folder / target / f"{index:04}").write_bytes(data)


if __name__ == "__main__":
    write_seeds(Path(sys.argv[1]))
