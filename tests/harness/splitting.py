"""Cuts a whole shader into modules that need each other, for the linker to put together again."""

import re
from pathlib import Path

from .programs import product, succeed

FUNCTION = re.compile(r"^(%\d+) = OpFunction .*?^OpFunctionEnd\n", re.MULTILINE | re.DOTALL)
OWN_VARIABLE = re.compile(r"^(%\d+) = OpVariable %\d+ (?:Private|Workgroup)", re.MULTILINE)
ANNOTATION = re.compile(r"^Op(?:Name|Decorate\w*) (%\d+) .*\n", re.MULTILINE)
SIGNATURE = re.compile(r"^.*OpFunction(?:Parameter|End)?\b.*\n", re.MULTILINE)


def part_of(text: str, part: int, parts: int) -> str:
    """Functions and the shader's own variables are dealt out in turn, main to the first part.
    Every part declares all types, resources and built-ins for itself."""
    functions = {match[1]: match[0] for match in FUNCTION.finditer(text)}
    head = text[: text.index(next(iter(functions.values())))]
    (main,) = re.findall(r"^OpEntryPoint \w+ (%\d+)", head, re.MULTILINE)
    symbols = [main, *(name for name in functions if name != main), *OWN_VARIABLE.findall(head)]
    own = set(symbols[part::parts])

    linkage = "".join(
        f'OpDecorate {name} LinkageAttributes "{name}" {"Export" if name in own else "Import"}\n'
        for name in symbols[1:]
    )
    first_type = re.search(r"^(%\d+ = )?OpType", head, re.MULTILINE)
    assert first_type
    head = head[: first_type.start()] + linkage + head[first_type.start() :]
    if main not in own:
        head = re.sub(r"^Op(EntryPoint|ExecutionMode).*\n", "", head, flags=re.MULTILINE)
        del functions[main]
    declared = ["".join(SIGNATURE.findall(f)) for name, f in functions.items() if name not in own]
    defined = [f for name, f in functions.items() if name in own]

    text = "".join(["OpCapability Linkage\n", head, *declared, *defined])
    ids = set(re.findall(r"^(%\d+) = ", text, re.MULTILINE))
    return ANNOTATION.sub(lambda match: match[0] if match[1] in ids else "", text)


def split(module: Path, env: str, folder: Path, parts: int) -> list[Path]:
    text = succeed(product("spvslim-dis"), "--raw-id", "--no-indent", "--no-header", module).stdout
    paths = [folder / f"{module.stem}.{part}.spv" for part in range(parts)]
    for part, path in enumerate(paths):
        source = path.with_suffix(".spvasm")
        source.write_text(part_of(text, part, parts))
        succeed(product("spvslim-as"), "--target-env", env, source, "-o", path)
    return paths
