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


def is_unused(item: Any) -> bool:
    return isinstance(item, dict) and 0 not in item.get("used_by", [0])


def without_unlisted(theirs: list[Any], ours: list[Any]) -> list[Any]:
    """spirv-cross leaves out some of the resources that the first entry point does not use."""
    names = {item.get("name") for item in theirs if isinstance(item, dict)}
    return [item for item in ours if not is_unused(item) or item["name"] in names]


def differences(path: str, theirs: Any, ours: Any) -> Iterator[Difference]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key, value in theirs.items():
            yield from differences(f"{path}/{key}", value, ours.get(key))
    elif isinstance(theirs, list) and isinstance(ours, list):
        ours = without_unlisted(theirs, ours)
        if len(theirs) != len(ours):
            yield Difference(f"{path}/length", len(theirs), len(ours))
        for index, pair in enumerate(zip(theirs, ours, strict=False)):
            yield from differences(f"{path}/{index}", *pair)
    elif theirs != ours:
        yield Difference(path, theirs, ours)


def explanation(difference: Difference) -> str | None:
    if difference.theirs == "???" and difference.ours in ("task", "mesh"):
        return "spirv-cross has no name for task and mesh shaders"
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
