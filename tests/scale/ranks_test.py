"""Searches under Open MPI's mpirun, with all ranks on this machine."""

import os
import signal
import unittest
from pathlib import Path

from harness import (
    LONG_SEARCH,
    SHORT_SEARCH,
    CommandTestCase,
    exit_unless_mpi,
    make_mpirun_launcher,
    parse_result,
)


def get_child_pids(process):
    return [
        int(child)
        for children_file in Path(f"/proc/{process.pid}/task").glob("*/children")
        for child in children_file.read_text().split()
    ]


class RanksTest(CommandTestCase):
    def solve_with_each_rank_count(self, search_arguments):
        results = [
            parse_result(
                self.run_arcsolve(
                    *search_arguments,
                    *("--work-dir", f"work-{rank_count}", "--certificate", "proof.cert"),
                    launcher=make_mpirun_launcher(rank_count),
                ).stdout
            )
            for rank_count in (1, 2, 4)
        ]
        self.assertEqual(results[1:], results[:2])
        return results[0]

    def test_blind_layers_agree(self):
        self.assertEqual(
            self.solve_with_each_rank_count(SHORT_SEARCH), self.solve_in_memory(SHORT_SEARCH)
        )
        self.assert_certificate_valid("wa30-2", "proof.cert", "--budget", 22)

    def test_layers_agree_with_learned_tables(self):
        search_arguments = ["solve", "wa30-2", "--algorithm", "bfs", "--heuristic", "prices"]
        result = self.solve_with_each_rank_count(
            [*search_arguments, "--budget", "46", "--memory-limit", "48M"]
        )
        self.assertEqual(result[:2], ["optimal", 46])
        self.assert_certificate_valid("wa30-2", "proof.cert", "--budget", 46)

    def test_killed_rank_produces_no_verdict(self):
        search_arguments = [*LONG_SEARCH, "--work-dir", "work"]
        job = self.start_arcsolve(*search_arguments, launcher=make_mpirun_launcher(3))
        self.wait_for_file(job, "round-*/*.spill")
        os.kill(max(get_child_pids(job)), signal.SIGKILL)
        self.assertEqual(job.communicate()[0], "")
        self.assertNotIn(job.returncode, (0, 1))
        resumed = self.run_arcsolve(
            *search_arguments, "--certificate", "proof.cert", launcher=make_mpirun_launcher(2)
        )
        self.assertEqual(parse_result(resumed.stdout), self.solve_in_memory(LONG_SEARCH))
        self.assert_certificate_valid("wa30-2", "proof.cert", "--budget", 27)

    def test_search_without_work_directory(self):
        result = self.run_arcsolve(*SHORT_SEARCH, launcher=make_mpirun_launcher(2))
        self.assertEqual(parse_result(result.stdout)[0], "unwinnable")
        self.assertEqual(list(self.temporary_directory.glob("arcsolve-*")), [])

    def test_invalid_input_terminates_every_rank(self):
        result = self.run_arcsolve("prove", "no-such-level", launcher=make_mpirun_launcher(2))
        self.assertEqual(result.returncode, 2)
        self.assertEqual(result.stderr.count("arcsolve: no-such-level"), 1)


if __name__ == "__main__":
    exit_unless_mpi()
    unittest.main()
