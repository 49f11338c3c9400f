"""MPI launcher detection and per-rank resource limits.

Open MPI's mpirun is the PMIx server. `env` sets the environment variables of other launchers.
"""

import shutil
import subprocess
import unittest
from pathlib import Path

from harness import (
    COMMAND,
    SHORT_SEARCH,
    CommandTestCase,
    exit_unless_mpi,
    make_mpirun_launcher,
    parse_result,
)

JOINED_MESSAGE = "rank 1 is a worker for rank 0"
HIDE_OPEN_MPI = ["env", "-u", "OMPI_COMM_WORLD_SIZE", "-u", "OMPI_COMMAND"]
TRIVIAL_SEARCH = ["solve", "m0r0-1"]


class LaunchersTest(CommandTestCase):
    def assert_joined(self, result: subprocess.CompletedProcess[str]) -> None:
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(parse_result(result.stdout)[:2], ["optimal", 15])
        self.assertIn(JOINED_MESSAGE, result.stderr)

    def assert_separate(self, result: subprocess.CompletedProcess[str], result_count: int) -> None:
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(result.stdout.count('"optimal"'), result_count)
        self.assertNotIn(JOINED_MESSAGE, result.stderr)

    def test_pmix_ranks_join_with_a_work_directory(self) -> None:
        for task_count_variables in (
            ["SLURM_NTASKS=2"],
            ["SLURM_STEP_NUM_TASKS=2", "SLURM_NTASKS=1"],
            [],
        ):
            with self.subTest(task_count_variables):
                launcher = [*make_mpirun_launcher(2), *HIDE_OPEN_MPI, *task_count_variables]
                self.assert_joined(
                    self.run_arcsolve(*TRIVIAL_SEARCH, "--work-dir", "work", launcher=launcher)
                )

    def test_pmix_ranks_stay_separate_without_a_work_directory(self) -> None:
        launcher = [*make_mpirun_launcher(2), *HIDE_OPEN_MPI, "SLURM_NTASKS=2"]
        self.assert_separate(self.run_arcsolve(*TRIVIAL_SEARCH, launcher=launcher), 2)

    def test_a_single_task_can_search_twice(self) -> None:
        """A second MPI_Init in one task fails, so neither search may call it."""
        run_twice = ["sh", "-c", '"$0" "$@" && "$0" "$@"']
        for variables in (["env"], [*HIDE_OPEN_MPI, "SLURM_STEP_NUM_TASKS=1"]):
            with self.subTest(variables):
                launcher = [*make_mpirun_launcher(1), *variables, "SLURM_NTASKS=8", *run_twice]
                result = self.run_arcsolve(*TRIVIAL_SEARCH, "--work-dir", "work", launcher=launcher)
                self.assert_separate(result, 2)

    def test_ompi_command_may_be_a_path(self) -> None:
        launcher = [*make_mpirun_launcher(2), "env", f"OMPI_COMMAND={COMMAND}"]
        self.assert_joined(self.run_arcsolve(*TRIVIAL_SEARCH, launcher=launcher))

    def test_ompi_command_may_end_at_a_space_in_the_path(self) -> None:
        (self.temporary_directory / "my tools").symlink_to(Path(COMMAND).parent)
        variables = ["OMPI_COMMAND=./my", "OMPI_ARGV=tools/arcsolve solve m0r0-1"]
        self.assert_joined(
            self.run_arcsolve(
                *TRIVIAL_SEARCH, launcher=[*make_mpirun_launcher(2), "env", *variables]
            )
        )

    def test_tasks_of_another_program_stay_separate(self) -> None:
        self.assert_separate(
            self.run_arcsolve(
                *TRIVIAL_SEARCH, launcher=[*make_mpirun_launcher(2), shutil.which("env")]
            ),
            2,
        )

    def run_with_rank_limits(self, *limits_by_rank: str) -> subprocess.CompletedProcess[str]:
        branches = "".join(
            f'{rank}) exec "$0" "$@" {limits};; ' for rank, limits in enumerate(limits_by_rank)
        )
        script = f"case $OMPI_COMM_WORLD_RANK in {branches}esac"
        search_arguments = SHORT_SEARCH[: SHORT_SEARCH.index("--threads")]
        launcher = [*make_mpirun_launcher(len(limits_by_rank)), "sh", "-c", script]
        return self.run_arcsolve(*search_arguments, "--work-dir", "work", launcher=launcher)

    def test_ranks_with_different_limits_agree_with_one_process(self) -> None:
        result = self.run_with_rank_limits("--memory-limit 1G", "--threads 3 --memory-limit 24M")
        self.assertEqual(parse_result(result.stdout), self.solve_in_memory(SHORT_SEARCH))
        self.assertIn("(3 threads, 24 MiB)", result.stderr)

    def test_the_memory_limit_of_another_rank_stops_the_search(self) -> None:
        result = self.run_with_rank_limits("--memory-limit 24M", "--memory-limit 1M")
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertIn("memory limit", result.stdout)


if __name__ == "__main__":
    exit_unless_mpi()
    unittest.main()
