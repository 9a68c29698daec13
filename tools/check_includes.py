#!/usr/bin/env python3
"""Check that includes point one way, and that the system and the compiler stay behind headers."""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC = "include"
IR = {"src/base", "src/grammar", "src/ir"}
LIBRARY = IR | {"src/text", "src/val", "src/passes", "src/reflect", "src/exec"}

# What each layer may include besides itself. docs/architecture.md gives the reasons.
MAY_INCLUDE: dict[str, set[str]] = {
    PUBLIC: set(),
    "src/base": set(),
    "src/grammar": {"src/base"},
    "src/ir": IR,
    "src/text": IR,
    "src/val": IR | {"src/text"},
    "src/passes": IR,
    "src/reflect": IR,
    "src/exec": IR,
    "src/link": IR | {"src/text", "src/val", "src/passes"},
    "src/report": IR | {"src/text", "src/passes"},
    "src/verify": IR | {"src/exec", "src/passes"},
    "src/api": LIBRARY | {"src/link", "src/report", "src/verify", PUBLIC},
    "cli": {PUBLIC, "src/base"},
    "compat": {PUBLIC},
}
# Files that may reach further than the rest of their layer, by the start of their path.
MAY_ALSO_INCLUDE: dict[str, set[str]] = {"src/passes/checks": {"src/val"}}

# Those of C11, the compiler's own for a sanitized build, and those of C++, which have no ending.
STANDARD_HEADER = re.compile(
    r"(assert|ctype|errno|fenv|float|inttypes|limits|math|setjmp|string|time"
    r"|std(align|arg|atomic|bool|def|int|io|lib|noreturn)"
    r"|sanitizer/asan_interface)\.h|[a-z_]+"
)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')
BEYOND_C11 = re.compile(r"\b__(attribute__|builtin_\w+|typeof__|extension__|int128|asm__)\b")
COMPILER_HEADER = Path("src/base/compiler.h")


def layer_of(path: Path) -> str:
    return "/".join(path.parts[: 2 if path.parts[0] == "src" else 1])


def find_header(root: Path, source: Path, name: str) -> Path | None:
    for folder in (source.parent, PUBLIC, "src", "cli", "compat", "compat/include"):
        if (header := (root / folder / name).resolve()).is_file():
            return header.relative_to(root)
    return None


def problems_in(root: Path, source: Path) -> Iterator[str]:
    layer = layer_of(source)
    if layer not in MAY_INCLUDE:
        yield f"{source}: {layer} is not a known layer"
        return
    extras = (more for start, more in MAY_ALSO_INCLUDE.items() if str(source).startswith(start))
    allowed = MAY_INCLUDE[layer].union({layer}, *extras)
    for number, line in enumerate((root / source).read_text("utf-8").splitlines(), 1):
        if layer != PUBLIC and source != COMPILER_HEADER and (extension := BEYOND_C11.search(line)):
            yield f"{source}:{number}: only {COMPILER_HEADER} may use {extension[0]}"
        if not (include := INCLUDE.match(line)):
            continue
        header = find_header(root, source, include[1])
        if header and layer_of(header) not in allowed:
            yield f"{source}:{number}: {layer} may not include {header}"
        elif not header and layer != "cli" and not STANDARD_HEADER.fullmatch(include[1]):
            yield f"{source}:{number}: only cli may include the system header {include[1]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, nargs="?", default=Path(__file__).parents[1])
    root = parser.parse_args().root.resolve()
    problems = [
        problem
        for folder in (PUBLIC, "src", "cli", "compat")
        for source in sorted((root / folder).rglob("*"))
        if source.suffix in (".c", ".h", ".inc", ".def", ".cpp", ".hpp")
        for problem in problems_in(root, source.relative_to(root))
    ]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
