"""Searches that are killed, stopped or out of disk space resume to the same result.

The environment variable KILLS sets the number of kills per test (default 5; 50 is thorough).
"""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import tarfile
import time
import unittest
from pathlib import Path

from harness import (
    BLIND_SEARCH,
    LONG_SEARCH,
    SHORT_SEARCH,
    CommandTestCase,
    parse_result,
    snapshot_directory,
)

KILL_COUNT = int(os.environ.get("KILLS", "5"))
OUTPUT_OPTIONS = ["--work-dir", "work", "--certificate", "proof.cert"]


class ResumeTest(CommandTestCase):
    def assert_resumes_after_kills(self, search_arguments, field_count):
        """Kills the search KILL_COUNT times at random, restarting it whenever it completes."""
        expected = self.solve_in_memory(search_arguments)[:field_count]
        start_time = time.monotonic()
        self.assertEqual(
            parse_result(self.run_arcsolve(*search_arguments, *OUTPUT_OPTIONS).stdout)[
                :field_count
            ],
            expected,
        )
        elapsed_seconds = time.monotonic() - start_time
        rng = random.Random(1)
        kill_count = 0
        while kill_count < KILL_COUNT:
            shutil.rmtree(self.work_directory)
            (self.temporary_directory / "proof.cert").unlink()
            while True:
                process = self.start_arcsolve(*search_arguments, *OUTPUT_OPTIONS)
                try:
                    process.wait(
                        rng.uniform(0, elapsed_seconds / 2) if kill_count < KILL_COUNT else 300
                    )
                    break
                except subprocess.TimeoutExpired:
                    process.kill()
                    process.wait()
                    kill_count += 1
            stdout, stderr = process.communicate()
            self.assertEqual(process.returncode, 0, stderr)
            self.assertEqual(parse_result(stdout)[:field_count], expected)
            self.assert_certificate_valid(search_arguments[1], "proof.cert")
            self.assertEqual(list(self.work_directory.glob("*.part")), [])
            self.assertEqual(len(list(self.work_directory.glob("round-*"))), 1)

    def test_blind_search_resumes_after_kills(self):
        self.assert_resumes_after_kills(BLIND_SEARCH, field_count=5)

    def test_iterative_search_with_learned_tables_resumes_after_kills(self):
        # A resumed run learns different tables, so its layers differ.
        self.assert_resumes_after_kills(
            ["solve", "wa30-2", "--threads", "1", "--memory-limit", "32M"], field_count=3
        )

    def test_time_limited_runs_accumulate_progress(self):
        expected = self.solve_in_memory(SHORT_SEARCH)
        for attempt in range(1, 200):
            result = self.run_arcsolve(
                *SHORT_SEARCH, *OUTPUT_OPTIONS, "--time-limit", 0.01 * attempt
            )
            if result.returncode != 3:
                break
        self.assertEqual(parse_result(result.stdout), expected)
        self.assert_certificate_valid("wa30-2", "proof.cert", "--budget", 22)

    def test_interrupt_and_work_directory_lock(self):
        process = self.start_arcsolve(*LONG_SEARCH, *OUTPUT_OPTIONS)
        self.wait_for_file(process, "round-*/*.spill")
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        before = snapshot_directory(self.work_directory)
        concurrent_result = self.run_arcsolve(*LONG_SEARCH, *OUTPUT_OPTIONS)
        after = snapshot_directory(self.work_directory)
        process.send_signal(signal.SIGINT)
        process.send_signal(signal.SIGCONT)
        self.assertEqual(concurrent_result.returncode, 2)
        self.assertIn("work: the work directory is in use", concurrent_result.stderr)
        self.assertEqual(after, before)
        self.assertIn("interrupt", json.loads(process.communicate()[0])["reason"])
        resumed = json.loads(self.run_arcsolve(*LONG_SEARCH, *OUTPUT_OPTIONS).stdout)
        self.assertEqual(resumed["lower_bound"], 28)
        self.assertLess(resumed["stats"]["expanded"], sum(resumed["layers"]))

    def test_full_disk(self):
        for max_file_bytes in (100, 2_000, 6_000):
            result = self.run_arcsolve(
                *SHORT_SEARCH,
                *OUTPUT_OPTIONS,
                preexec_fn=lambda max_file_bytes=max_file_bytes: resource.setrlimit(
                    resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes)
                ),
            )
            self.assertEqual(result.returncode, 3, result.stderr)
            self.assertIn("full disk", json.loads(result.stdout)["reason"])
        self.assertEqual(
            parse_result(self.run_arcsolve(*SHORT_SEARCH, *OUTPUT_OPTIONS).stdout),
            self.solve_in_memory(SHORT_SEARCH),
        )
        self.assert_certificate_valid("wa30-2", "proof.cert", "--budget", 22)

    def test_completed_work_directories_return_cached_results(self):
        arguments = ["solve", "wa30-2", "m0r0-3", "--work-dir", "work"]
        initial_lines = self.run_arcsolve(*arguments, "--certificate", "early").stdout.splitlines()
        cached_lines = self.run_arcsolve(*arguments, "--certificate", "proofs").stdout.splitlines()
        self.assertEqual(
            list(map(parse_result, cached_lines)), list(map(parse_result, initial_lines))
        )
        self.assertEqual([json.loads(line)["stats"]["expanded"] for line in cached_lines], [0, 0])
        self.assertEqual(sorted(os.listdir(self.work_directory)), ["m0r0-3", "wa30-2"])
        for level in arguments[1:3]:
            self.assert_certificate_valid(level, f"proofs/{level}.cert")


class CheckpointVersionOneTest(CommandTestCase):
    """The archive holds a checkpoint of SEARCH, stopped by a time limit."""

    SEARCH = ("solve", "wa30-2", "--algorithm", "bfs", "--budget", "14", "--work-dir", "work")

    def setUp(self):
        super().setUp()
        with tarfile.open(Path(__file__).with_name("checkpoint-1.tar.gz")) as archive:
            archive.extractall(self.temporary_directory)

    def assert_rejected(self, arguments, message):
        before = snapshot_directory(self.work_directory)
        result = self.run_arcsolve(*arguments)
        self.assertEqual((result.returncode, result.stdout), (2, ""))
        self.assertIn(message, result.stderr)
        self.assertEqual(snapshot_directory(self.work_directory), before)

    def test_checkpoint_resumes(self):
        resumed = self.run_arcsolve(*self.SEARCH, "--certificate", "proof.cert").stdout
        self.assertEqual(
            parse_result(resumed), parse_result(self.run_arcsolve(*self.SEARCH[:-2]).stdout)
        )
        result = json.loads(resumed)
        self.assertLess(result["stats"]["expanded"], sum(result["layers"]))
        self.assert_certificate_valid("wa30-2", "proof.cert", "--budget", 14)

    def test_mismatched_searches_are_rejected(self):
        search_arguments = list(self.SEARCH)
        self.assert_rejected(
            ["solve", "wa30-3", *search_arguments[2:]], "work: the work directory is for a"
        )
        self.assert_rejected([*search_arguments, "--rules", "model"], "is for the rule set")
        self.assert_rejected([*search_arguments, "--after", "up"], "another state")
        self.assert_rejected([*search_arguments, "--heuristic", "none"], "is for the heuristic")
        self.assert_rejected(
            ["prove", "wa30-2", *search_arguments[-2:]], "solve by bfs, within 14 actions"
        )
        self.assert_rejected(
            ["solve", "wa30-2", "--algorithm", "astar", *search_arguments[-2:]], "astar"
        )

    def test_corrupt_files_are_rejected(self):
        first_path, second_path = sorted(self.work_directory.glob("round-*/*.states"))[:2]
        for path in (first_path, self.work_directory / "manifest"):
            original_bytes = path.read_bytes()
            flipped_bytes = bytearray(original_bytes)
            flipped_bytes[-3] ^= 1
            for corrupt_bytes in (
                flipped_bytes,
                original_bytes[:-1],
                b"",
                second_path.read_bytes(),
            ):
                path.write_bytes(corrupt_bytes)
                self.assert_rejected(self.SEARCH, path.name)
            path.unlink()
            self.assert_rejected(self.SEARCH, path.name)
            path.write_bytes(original_bytes)

    def test_unsupported_version_is_rejected(self):
        manifest = self.work_directory / "manifest"
        manifest.write_bytes(manifest.read_bytes().replace(b"checkpoint 1", b"checkpoint 4"))
        self.assert_rejected(self.SEARCH, "format version is '4'")


class LaterCheckpointVersionsTest(CommandTestCase):
    """Each archive holds a checkpoint of SEARCH with learned tables, stopped by a time limit."""

    SEARCH = ("solve", "wa30-4", "--algorithm", "bfs", "--heuristic", "prices", "--budget", "42")

    def test_checkpoints_resume(self):
        for version in (2, 3):
            with tarfile.open(Path(__file__).with_name(f"checkpoint-{version}.tar.gz")) as archive:
                archive.extractall(self.temporary_directory)
            self.assertIn(
                b"checkpoint %d" % version, (self.work_directory / "manifest").read_bytes()
            )
            result = json.loads(self.run_arcsolve(*self.SEARCH, *OUTPUT_OPTIONS).stdout)
            self.assertEqual((result["status"], result["lower_bound"]), ("unwinnable", 43))
            self.assertLess(result["stats"]["expanded"], sum(result["layers"]))
            self.assert_certificate_valid("wa30-4", "proof.cert", "--budget", 42)
            shutil.rmtree(self.work_directory)
            (self.temporary_directory / "proof.cert").unlink()

    def test_checkpoint_keeps_its_bound_revision(self):
        with tarfile.open(Path(__file__).with_name("checkpoint-3-m0r0.tar.gz")) as archive:
            archive.extractall(self.temporary_directory)
        search = ("solve", "level.toml", "--algorithm", "bfs", "--heuristic", "shoves")
        output_options = ("--work-dir", "work", "--certificate", "proof.cert")
        resumed = json.loads(self.run_arcsolve(*search, "--budget", 7, *output_options).stdout)
        restarted = json.loads(self.run_arcsolve(*search, "--budget", 7).stdout)
        self.assertEqual(resumed["status"], restarted["status"])
        # The table of revision 0 prunes fewer states on this level.
        self.assertGreater(sum(resumed["layers"]), sum(restarted["layers"]))
        self.assert_certificate_valid("level.toml", "proof.cert", "--budget", 7)


if __name__ == "__main__":
    unittest.main()
