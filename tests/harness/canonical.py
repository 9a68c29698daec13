"""A text of a module that does not depend on id numbers or on the order of declarations.

Each id is renumbered when it is first met, on a walk that starts from the instructions whose order
matters: the entry points and the function bodies. Declarations are reached from their users, and
then sorted with the annotations.
"""

import re
from pathlib import Path

from .programs import product, succeed

ID = re.compile(r"%\d+")


def canonical_text(module: Path) -> list[str]:
    text = succeed(product("spvslim-dis"), "--no-header", "--raw-id", module).stdout
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    start = next(i for i, line in enumerate(lines) if " = OpFunction " in line)
    header, code = lines[:start], lines[start:]
    declarations = {line.split()[0]: line for line in header if line.startswith("%")}
    numbers: dict[str, str] = {}

    def visit(line: str) -> None:
        for name in ID.findall(line):
            if name not in numbers:
                numbers[name] = f"%{len(numbers) + 1}"
                visit(declarations.get(name, ""))

    def renumber(line: str) -> str:
        return ID.sub(lambda name: numbers[name[0]], line)

    for line in [*code, *(line for line in header if line.startswith("OpEntryPoint"))]:
        visit(line)
    # What is left is used by no code, such as a WorkgroupSize constant. Users come last.
    for line in reversed(header):
        visit(line)
    return sorted(map(renumber, header)) + list(map(renumber, code))
