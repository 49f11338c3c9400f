"""Runs the given test files, or all, for CTest. Exits with 77 after a skip and no failure."""

import sys
from importlib.util import find_spec
from pathlib import Path

SKIPPED_STATUS = 77

if not (find_spec("numpy") and find_spec("pytest")):
    print("No NumPy or no pytest; see scripts/packages/python.txt")
    sys.exit(SKIPPED_STATUS)

import pytest  # noqa: E402


class SkipRecorder:
    skipped = False

    def pytest_terminal_summary(self, terminalreporter):
        self.skipped = "skipped" in terminalreporter.stats


if __name__ == "__main__":  # a process pool may re-import this module
    paths = sys.argv[1:] or [str(Path(__file__).parent)]
    recorder = SkipRecorder()
    status = pytest.main(["-q", "-rs", "-p", "no:cacheprovider", *paths], plugins=[recorder])
    no_failure = status in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
    sys.exit(SKIPPED_STATUS if recorder.skipped and no_failure else status)
