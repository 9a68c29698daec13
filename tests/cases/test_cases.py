"""Hands every text test in this folder to pytest."""

from pathlib import Path

import pytest
from harness.case_runner import check_expectations, check_second_opinion, find_tests, run_file

HERE = Path(__file__).parent

pytestmark = pytest.mark.parametrize(
    "path", find_tests(HERE), ids=lambda path: str(path.relative_to(HERE))
)


def test_expectations_hold(path):
    assert run_file(path, check_expectations) > 0


def test_spirv_val_agrees(path):
    assert run_file(path, check_second_opinion) > 0
