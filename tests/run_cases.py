#!/usr/bin/env python3
"""Run .spvasm text tests. docs/testing.md describes their format."""

import argparse
import sys
from pathlib import Path
from unittest import SkipTest

from harness.case_runner import find_tests, run_file
from harness.programs import ROOT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="*", help="a file or a folder")
    parser.add_argument("--only", default="", help="regular expression over case names")
    args = parser.parse_args()

    tests = [test for path in args.paths or [ROOT / "tests/cases"] for test in find_tests(path)]
    cases = failed = skipped = 0
    for test in tests:
        try:
            cases += run_file(test, args.only)
        except AssertionError as failure:
            print(failure)
            failed += 1
        except SkipTest as skip:
            print(f"{test}: {skip}")
            skipped += 1
        except FileNotFoundError as error:
            sys.exit(str(error))
    passed = len(tests) - failed - skipped
    print(f"files: {passed} passed ({cases} cases), {failed} failed, {skipped} skipped")
    return 1 if failed or not (cases or skipped) else 0


if __name__ == "__main__":
    sys.exit(main())
