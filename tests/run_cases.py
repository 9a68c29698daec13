#!/usr/bin/env python3
"""Run .spvasm text tests. docs/testing.md describes their format."""

import argparse
import sys
from pathlib import Path
from unittest import SkipTest

from harness.case_runner import check_expectations, check_second_opinion, find_tests, run_file
from harness.programs import ROOT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="*", help="a file or a folder")
    parser.add_argument("--only", default="", help="regular expression over case names")
    parser.add_argument("--no-reference", action="store_true", help="do not ask spirv-val")
    args = parser.parse_args()

    tests = [test for path in args.paths or [ROOT / "tests/cases"] for test in find_tests(path)]
    checks = [check_expectations] + [check_second_opinion] * (not args.no_reference)
    cases = failed = 0
    for test in tests:
        try:
            cases += run_file(test, *checks, only=args.only)
        except AssertionError as failure:
            print(failure)
            failed += 1
        except SkipTest as skip:
            sys.exit(f"{skip}; --no-reference does without")
        except FileNotFoundError as error:
            sys.exit(str(error))
    print(f"files: {len(tests) - failed} passed ({cases} cases), {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
