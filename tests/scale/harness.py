"""Runs the command, whose path is the test's first argument, in a temporary directory."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

COMMAND = str(Path(sys.argv.pop(1)).resolve())

# The memory limit forces each search to disk early. LONG_SEARCH also has a long spill phase.
LOW_MEMORY_OPTIONS = ["--threads", "1", "--memory-limit", "24M"]
BLIND_SEARCH = ["solve", "wa30-1", "--algorithm", "bfs", *LOW_MEMORY_OPTIONS]
SHORT_SEARCH = ["solve", "wa30-2", "--algorithm", "bfs", "--budget", "22", *LOW_MEMORY_OPTIONS]
LONG_SEARCH = ["solve", "wa30-2", "--algorithm", "bfs", "--budget", "27", *LOW_MEMORY_OPTIONS]


def make_mpirun_launcher(rank_count):
    """Returns an Open MPI command prefix restricted to shared memory and the loopback interface."""
    return [
        *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
        *("--mca", "pml", "ob1", "--mca", "btl", "self,vader"),
        *("--mca", "oob_tcp_if_include", "lo", "--mca", "odls_base_sigkill_timeout", "0"),
        *("-n", str(rank_count)),
    ]


def exit_unless_mpi():
    if not shutil.which("mpirun") or not Path(COMMAND).with_name("arcsolve-mpi.so").exists():
        sys.exit(77)


def parse_result(output):
    result = json.loads(output)
    return [result.get(name) for name in ("status", "length", "lower_bound", "scope", "layers")]


def snapshot_directory(directory):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
        for path in [directory, *directory.rglob("*")]
    }


class CommandTestCase(unittest.TestCase):
    def setUp(self):
        temporary_directory = tempfile.TemporaryDirectory()
        self.addCleanup(temporary_directory.cleanup)
        self.temporary_directory = Path(temporary_directory.name)
        self.work_directory = self.temporary_directory / "work"

    def start_arcsolve(self, *arguments, launcher=(), **options):
        process = subprocess.Popen(
            [*launcher, COMMAND, *map(str, arguments), "--json"],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=self.temporary_directory,
            env={**os.environ, "TMPDIR": str(self.temporary_directory)},
            **options,
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.terminate)
        return process

    def run_arcsolve(self, *arguments, **options):
        process = self.start_arcsolve(*arguments, **options)
        stdout, stderr = process.communicate(timeout=300)
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def solve_in_memory(self, search_arguments):
        return parse_result(
            self.run_arcsolve(*search_arguments[: search_arguments.index("--memory-limit")]).stdout
        )

    def wait_for_file(self, process, pattern):
        while not any(self.work_directory.glob(pattern)):
            self.assertIsNone(process.poll(), "the search ended too soon")
            time.sleep(0.002)

    def assert_certificate_valid(self, level, certificate, *options):
        check_result = self.run_arcsolve("check", level, "--certificate", certificate, *options)
        self.assertEqual(check_result.returncode, 0, check_result.stdout + check_result.stderr)
