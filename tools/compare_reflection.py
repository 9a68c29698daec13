#!/usr/bin/env python3
"""Compare `spvslim --reflect` with `spirv-cross --reflect` on the modules under some folders.

Whatever spirv-cross says, spvslim must say too; it may say more. The differences that
docs/reflection.md explains are counted apart. Exits with 0 if there are no others.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

OWN_LISTS = {"shader_record_buffers", "tensors", "descriptor_heaps", "plain_uniforms"}

# Patterns for the path, their value and ours; and the reason.
EXPLAINED = [
    (r".*/mode", r"\?\?\?", "task|mesh", "spirv-cross cannot name task and mesh stages"),
    (r".*/workgroup_size/\d", "0", r"\d+", "spirv-cross misreads LocalSizeId"),
    (r".*_is_spec_constant_id/\d", "True", "False", "spirv-cross misreads LocalSizeId"),
    (r".*/type", r"[a-z]+\d.*", r"[iu]64.*", "spirv-cross drops the prefix of 64-bit images"),
]


@dataclass(frozen=True)
class Difference:
    path: str
    theirs: Any
    ours: Any

    def __str__(self) -> str:
        return f"{self.path}: spirv-cross has {self.theirs!r}, spvslim has {self.ours!r}"


def describe(*command: str | Path) -> Any:
    """The JSON that a command prints, or None if it fails."""
    result = subprocess.run(command, capture_output=True, check=False, timeout=120)
    try:
        return json.loads(result.stdout) if result.returncode == 0 else None
    except ValueError:
        return None


def drop_unlisted(theirs: Any, ours: Any) -> None:
    """spirv-cross may leave out resources that the module's first entry point does not use."""
    everyone = len(ours["entryPoints"])
    for key, items in ours.items():
        if isinstance(items, list) and items and "used_by" in items[0]:
            names = {item["name"] for item in theirs.get(key, [])}
            items[:] = [
                item for item in items if item["name"] in names or len(item["used_by"]) == everyone
            ]
            if items and key not in OWN_LISTS:
                theirs.setdefault(key, [])


def drop_dangling_types(theirs: Any) -> None:
    """For a pointer to an array of arrays, spirv-cross names a type that it does not describe."""
    types = theirs.get("types", {})
    for entry in types.values():
        if "array" in entry and entry["type"] not in types:
            del entry["type"]


def differences(path: str, theirs: Any, ours: Any) -> Iterator[Difference]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key, value in theirs.items():
            yield from differences(f"{path}/{key}", value, ours.get(key))
    elif isinstance(theirs, list) and isinstance(ours, list):
        if len(theirs) != len(ours):
            yield Difference(f"{path}/length", len(theirs), len(ours))
        for index, pair in enumerate(zip(theirs, ours, strict=False)):
            yield from differences(f"{path}/{index}", *pair)
    elif theirs != ours:
        yield Difference(path, theirs, ours)


def explanation(difference: Difference) -> str | None:
    for path, theirs, ours, reason in EXPLAINED:
        texts = (difference.path, str(difference.theirs), str(difference.ours))
        if all(map(re.fullmatch, (path, theirs, ours), texts)):
            return reason
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--spvslim", default="build/spvslim", help="default: %(default)s")
    parser.add_argument("--spirv-cross", default="spirv-cross", help="default: %(default)s")
    args = parser.parse_args()

    tally: Counter[str] = Counter()
    for module in sorted(path for folder in args.folders for path in folder.rglob("*.spv")):
        theirs = describe(args.spirv_cross, module, "--reflect")
        if theirs is None:
            tally["spirv-cross cannot describe"] += 1
            continue
        ours = describe(args.spvslim, "--skip-validation", "--reflect=-", module)
        if ours:
            drop_unlisted(theirs, ours)
        drop_dangling_types(theirs)
        found = list(differences("", theirs, ours))
        unexplained = [difference for difference in found if not explanation(difference)]
        for difference in unexplained:
            print(f"{module}: {difference}")
        reasons = {explanation(difference) or "differ" for difference in found}
        tally.update(reasons or ["agree"])

    for outcome, count in tally.most_common():
        print(f"{count:6} {outcome}")
    return 1 if tally["differ"] or not tally["agree"] else 0


if __name__ == "__main__":
    sys.exit(main())
