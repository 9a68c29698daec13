"""Hands every text test in this folder to pytest."""

from pathlib import Path

import pytest
from harness.case_runner import find_tests, run_file

HERE = Path(__file__).parent


@pytest.mark.parametrize("path", find_tests(HERE), ids=lambda path: str(path.relative_to(HERE)))
def test_file(path):
    assert run_file(path) > 0
