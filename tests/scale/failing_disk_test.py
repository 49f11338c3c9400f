"""A disk-full error reported only by close() or fsync() causes no data loss.

Usage: failing_disk_test.py ARCSOLVE FAILING_DISK_LIBRARY
"""

import json
import shutil
import sys
import unittest

from harness import SHORT_SEARCH, CommandTestCase, parse_result

PRELOAD_LIBRARY = sys.argv.pop(1)


def make_launcher(call, path, skip_count=0):
    environment = {"FAILING_CALL": call, "FAILING_PATH": path, "FAILING_SKIP_COUNT": skip_count}
    return [
        "env",
        f"LD_PRELOAD={PRELOAD_LIBRARY}",
        *(f"{name}={value}" for name, value in environment.items()),
    ]


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


class FailingDiskTest(CommandTestCase):
    def test_a_search_stops_with_its_bound_and_resumes(self):
        expected = self.solve_in_memory(SHORT_SEARCH)
        for call, skip_count in [("close", 0), ("close", 700), ("fsync", 100), ("fclose", 2)]:
            with self.subTest(call=call, skip_count=skip_count):
                shutil.rmtree(self.work_directory, ignore_errors=True)
                launcher = make_launcher(call, "/work/", skip_count)
                stopped = self.run_arcsolve(*SHORT_SEARCH, "--work-dir", "work", launcher=launcher)
                self.assertEqual(stopped.returncode, 3, stopped.stderr)
                self.assertIn("full disk", json.loads(stopped.stdout)["reason"])
                resumed = self.run_arcsolve(*SHORT_SEARCH, "--work-dir", "work")
                self.assertEqual(parse_result(resumed.stdout), expected, resumed.stderr)

    def test_failed_export_preserves_previous_export(self):
        self.assertEqual(self.run_arcsolve("export", "m0r0-1", "--output", "work").returncode, 0)
        expected = read_files(self.work_directory)
        for call in ("fsync", "fclose"):
            for skip_count in (0, 1):  # the Python file, then metadata.json
                launcher = make_launcher(call, "/work/", skip_count)
                failed = self.run_arcsolve(
                    "export", "m0r0-2", "--output", "work", launcher=launcher
                )
                self.assertEqual(failed.returncode, 2)
                self.assertEqual(read_files(self.work_directory), expected)


if __name__ == "__main__":
    unittest.main()
