#!/usr/bin/env python3
"""Runs SPIN and arcsolve on the same levels, and fails if their shortest lengths differ."""

import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import ProcessResult, Row, make_parser, print_rows, run
from promela import Level

DEFAULT_LEVELS = ["wa30-1", "wa30-7", "m0r0-6"]
PAN_COMPILE_OPTIONS = ["-DBFS", "-DSAFETY", "-DNOREDUCE", "-DNOBOUNDCHECK", "-DNOFAIR", "-DNOCOMP"]
SEARCHES = [("bfs", 1), ("bfs", 2), ("auto", 2)]


@dataclass(frozen=True)
class Result:
    length: int | None  # None if no win fits the budget
    stored: int
    process: ProcessResult
    compile_seconds: float | None = None


def run_checked(command: list[str], directory: Path) -> ProcessResult:
    process = run(command, directory)
    if process.status != 0:
        sys.exit(f"{' '.join(command)} failed:\n{process.stdout}{process.stderr}")
    return process


class Spin:
    """A level's verifier, compiled in `directory`."""

    def __init__(self, level: Level, directory: Path, optimize: str = "-O2") -> None:
        self.directory = directory
        steps = [
            ["spin", "-a", level.write_model(directory)],
            ["gcc", optimize, "-w", *PAN_COMPILE_OPTIONS, "-o", "pan", "pan.c"],
        ]
        self.compile_seconds = sum(run_checked(step, directory).seconds for step in steps)

    def search(self, budget: int | None, expected_states: int) -> Result:
        """Runs the verifier, with its hash table sized for `expected_states`."""
        cost_bound = budget or 1_000_000
        table_size_option = f"-w{max(expected_states.bit_length() + 1, 16)}"
        pan = run_checked(["./pan", "-n", table_size_option, f"-m{cost_bound + 1}"], self.directory)
        stored = re.search(r"([\d.e+]+) states, stored", pan.stdout)
        win = re.search(r"assertion violated .*\(at depth (\d+)\)", pan.stdout)
        if stored is None or (win is None and "Search not completed" in pan.stdout):
            sys.exit(f"SPIN did not finish:\n{pan.stdout}")
        # The depth is that of the state before the winning action.
        length = int(win[1]) + 1 if win and int(win[1]) < cost_bound else None
        return Result(length, round(float(stored[1])), pan, self.compile_seconds)


def solve(arcsolve: Path, level: str, algorithm: str, threads: int) -> Result:
    options = ["--algorithm", algorithm, "--threads", threads, "--json"]
    process = run([arcsolve, "solve", level, *options])
    solution = process.json()
    if solution["status"] not in ("optimal", "unwinnable"):
        sys.exit(f"{level}: too large for this comparison: {solution['reason']}")
    return Result(solution["length"], solution["stats"]["stored"], process)


def select_fastest(results: list[Result]) -> Result:
    return min(results, key=lambda result: result.process.seconds)


def compare_solvers(arcsolve: Path, level: str, repeat: int) -> list[Row]:
    level_json = run([arcsolve, "show", level, "--json"]).json()
    arcsolve_results = {
        (f"arcsolve {algorithm}", threads): select_fastest(
            [solve(arcsolve, level, algorithm, threads) for _ in range(repeat)]
        )
        for algorithm, threads in SEARCHES
    }
    with tempfile.TemporaryDirectory() as directory:
        spin = Spin(Level(level_json), Path(directory))
        state_count = arcsolve_results["arcsolve bfs", 1].stored
        spin_result = select_fastest(
            [spin.search(level_json["budget"], state_count) for _ in range(repeat)]
        )
    return [
        {
            "level": level_json["level"],
            "solver": solver,
            "threads": threads,
            "length": result.length,
            "stored": result.stored,
            "seconds": result.process.seconds,
            "compiling, s": result.compile_seconds,
            "resident MB": result.process.resident_bytes >> 20,
            "speed-up": spin_result.process.seconds / result.process.seconds,
        }
        for (solver, threads), result in ({("SPIN", 1): spin_result} | arcsolve_results).items()
    ]


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("levels", nargs="*", default=DEFAULT_LEVELS, metavar="LEVEL")
    parser.add_argument("--repeat", type=int, default=1, help="keep the fastest of so many runs")
    arguments = parser.parse_args()
    try:
        tables = [
            compare_solvers(arguments.arcsolve, level, max(arguments.repeat, 1))
            for level in arguments.levels
        ]
    except (OSError, RuntimeError) as error:
        sys.exit(str(error))
    print_rows([row for rows in tables for row in rows], arguments.json)
    for rows in tables:
        if len({row["length"] for row in rows}) > 1:
            sys.exit(f"{rows[0]['level']}: the lengths differ")


if __name__ == "__main__":
    main()
