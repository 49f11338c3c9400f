#!/usr/bin/env python3
"""Times every command as a whole process on generated levels, and checks that limits are enforced.

Fails on a crash, a rejected input, or an overrun of the time limit or the memory limit.
"""

import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import inputs
from harness import ProcessResult, Row, make_parser, print_rows, run
from playing import measure_play_latency

MAX_OVERRUN_SECONDS = 1
MEMORY_LIMIT_MB = 64
# The limit covers tables and buffers. This allows for the program's code and its libraries.
PROGRAM_OVERHEAD_MB = 16
REPEAT_THRESHOLD_SECONDS = 0.03


class Benchmark:
    def __init__(self, arcsolve: Path, directory: Path, seed: int, seconds: float) -> None:
        self.arcsolve = arcsolve
        self.directory = directory
        self.seed = seed
        self.seconds = seconds
        self.levels = inputs.write_levels(arcsolve, directory, seed)
        self.failures: list[str] = []

    def record_failure(self, arguments: Sequence[object], cause: str) -> None:
        self.failures.append(f"arcsolve {shlex.join(map(str, arguments))[:200]}: {cause}")

    def run_once(
        self, arguments: Sequence[object], interrupt_after: float | None = None
    ) -> ProcessResult:
        stop_seconds = interrupt_after or self.seconds
        result = run(
            [self.arcsolve, *arguments],
            self.directory,
            interrupt_after=interrupt_after,
            kill_after=stop_seconds + 20,
        )
        if result.status not in (0, 1, 3) and not is_too_large(result):
            self.record_failure(arguments, f"exit status {result.status}: {result.stderr.strip()}")
        is_limited = interrupt_after or "--time-limit" in arguments
        if is_limited and result.seconds > stop_seconds + MAX_OVERRUN_SECONDS:
            self.record_failure(arguments, f"ended {result.seconds - stop_seconds:.1f} s late")
        return result

    def time_command(self, *arguments: object) -> ProcessResult:
        """Returns one run, or the median of five if it takes under REPEAT_THRESHOLD_SECONDS."""
        runs = [self.run_once(arguments)]
        if runs[0].seconds < REPEAT_THRESHOLD_SECONDS:
            runs += [self.run_once(arguments) for _ in range(4)]
        return sorted(runs, key=lambda result: result.seconds)[len(runs) // 2]

    def time_search(self, *arguments: object) -> ProcessResult:
        return self.time_command(*arguments, "--time-limit", self.seconds, "--json")

    def measure_level(self, game: str, level: Path) -> dict[str, str]:
        certificate = level.with_suffix(".cert")
        walk = " ".join(["act"] * 10_000 if game == "m0r0" else self.find_longest_walk(level))
        long_replay = ["replay", level, "--budget", 10_000, "--actions", walk]
        short_replay = ["replay", level, "--actions", " ".join(walk.split()[:40])]
        runs = {
            "show": self.time_command("show", level),
            "replay, up to 10,000 actions": self.time_command(*long_replay, "--json"),
            "replay --frames, 40 actions": self.time_command(*short_replay, "--frames"),
            "replay --html, 40 actions": self.time_command(*short_replay, "--html", "replay.html"),
            "replay --gif, 40 actions": self.time_command(*short_replay, "--gif", "replay.gif"),
            "solve": self.time_search("solve", level),
            "solve --budget none": self.time_search("solve", level, "--budget", "none"),
            "prove": self.time_search("prove", level),
            "prove --within 5": self.time_search(
                "prove", level, "--within", 5, "--certificate", certificate
            ),
            "check --invariant": self.time_search(
                "check", level, "--invariant", inputs.INVARIANTS[game]
            ),
            "prove --always": self.time_search("prove", level, "--always", inputs.INVARIANTS[game]),
            "analyse": self.time_search("analyse", level),
            "compare-rules": self.time_search("compare-rules", level),
        }
        if certificate.exists():
            certificate_arguments = [level, "--certificate", certificate]
            runs["check --certificate"] = self.time_search("check", *certificate_arguments)
            runs["lean --certificate"] = self.time_search(
                "lean", *certificate_arguments, "--output", "Proof.lean"
            )
            runs["unpack --certificate"] = self.time_command("unpack", *certificate_arguments)
        play_latencies = measure_play_latency(self.arcsolve, level)
        return {name: format_result(result) for name, result in runs.items()} | {
            name: format_milliseconds(seconds) for name, seconds in play_latencies.items()
        }

    def find_longest_walk(self, level: Path) -> list[str]:
        """Returns a random walk, halved until the moles no longer win before its end."""
        actions = inputs.make_random_walk(10_000, self.seed)
        replay = [self.arcsolve, "replay", level, "--budget", "none", "--actions"]
        while run([*replay, " ".join(actions)]).status != 0 and len(actions) > 1:
            actions = actions[: len(actions) // 2]
        return actions

    def make_level_table(self) -> list[Row]:
        columns = {
            name: self.measure_level(name.split()[0], level) for name, level in self.levels.items()
        }
        commands = dict.fromkeys(command for column in columns.values() for command in column)
        return [
            {"command, ms": command} | {name: times.get(command) for name, times in columns.items()}
            for command in commands
        ]

    def make_other_table(self) -> list[Row]:
        frame = self.directory / "frame.json"
        frame.write_text(inputs.replay_frames(self.arcsolve, "m0r0-4", ["up"])[0])
        runs = {
            "--version": self.time_command("--version"),
            "levels": self.time_command("levels"),
            "generate wa30 --size large": self.time_command("generate", "wa30", "--size", "large"),
            "generate m0r0 --size large": self.time_command("generate", "m0r0", "--size", "large"),
            "solve, a frame of m0r0-4": self.time_search("solve", frame),
            "export, the 6 levels of m0r0": self.time_search(
                "export", *(f"m0r0-{number}" for number in range(1, 7)), "--output", "game"
            ),
        }
        for game in ("wa30", "m0r0"):
            arguments = ["generate", game, "--shortest", "30..50"]
            runs[" ".join(arguments)] = self.time_command(*arguments, "--seed", self.seed)
        recording = self.directory / "run.jsonl"
        for game in ("wa30", "m0r0"):
            action_count = 10 * inputs.TYPICAL_ACTION_COUNT
            line_count = inputs.write_recording(
                self.arcsolve, recording, game, action_count, self.seed
            )
            size = f"{line_count:,} lines of {game}, {recording.stat().st_size >> 20} MB"
            totals = self.time_command("grade", recording, "--totals", "--json")
            if totals.status == 0 and totals.json()["mismatches"]:
                self.record_failure(["grade", game], "mismatches in a true recording")
            runs[f"grade --totals, {size}"] = totals
            runs[f"grade, {size}"] = self.time_search("grade", recording)
        return [{"command": name, "ms": 1000 * process.seconds} for name, process in runs.items()]

    def make_limit_row(self, name: str, command: str) -> Row:
        arguments = [*command.split(), self.levels[name]]
        interrupted = self.run_once(arguments, interrupt_after=self.seconds / 2)
        arguments += ["--time-limit", self.seconds, "--memory-limit", f"{MEMORY_LIMIT_MB}M"]
        resident_mb = self.run_once(arguments).resident_bytes >> 20
        if resident_mb > MEMORY_LIMIT_MB + PROGRAM_OVERHEAD_MB:
            self.record_failure(arguments, f"{resident_mb} MB were resident")
        interrupt_latency = interrupted.seconds - self.seconds / 2
        return {
            "command": command,
            "level": name,
            "ms from Ctrl-C to the end": 1000 * interrupt_latency
            if interrupt_latency > 0
            else None,
            f"resident MB with --memory-limit {MEMORY_LIMIT_MB}M": resident_mb,
        }

    def make_limit_table(self) -> list[Row]:
        commands = ["solve", *(f"solve --algorithm {name}" for name in ("bfs", "astar", "beam"))]
        return [
            self.make_limit_row(name, command)
            for name in ("wa30 longest", "m0r0 largest")
            for command in [*commands, "prove", "analyse", "compare-rules"]
        ]


def is_too_large(result: ProcessResult) -> bool:
    """Whether the command reached the documented size limit for Lean, which is not a failure."""
    return result.status == 2 and "too large for Lean's kernel" in result.stderr


def format_milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def format_result(result: ProcessResult) -> str:
    """Formats the wall time, and the bounds of an undecided search."""
    milliseconds = format_milliseconds(result.seconds)
    if is_too_large(result):
        return f"{milliseconds} (refused)"
    if result.status != 3:
        return milliseconds
    answer = result.json() if result.stdout else {}
    if "lower_bound" not in answer:
        return f"{milliseconds} (open)"
    return f"{milliseconds} ({answer['lower_bound']} to {answer['length'] or '?'})"


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="picks the levels and the recordings")
    parser.add_argument("--seconds", type=float, default=1, help="the time limit of each search")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        benchmark = Benchmark(
            arguments.arcsolve, Path(directory), arguments.seed, arguments.seconds
        )
        # A child's ru_maxrss is at least this script's peak RSS, so the limit table runs first.
        for make_table in (
            benchmark.make_limit_table,
            benchmark.make_level_table,
            benchmark.make_other_table,
        ):
            print_rows(make_table(), arguments.json)
    if benchmark.failures:
        sys.exit("\n".join(benchmark.failures))


if __name__ == "__main__":
    main()
