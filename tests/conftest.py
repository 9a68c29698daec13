"""Adds --no-skips, for runs in which a missing tool must not hide a test."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if a test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nerror: tests were skipped, and --no-skips is set")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
