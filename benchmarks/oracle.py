"""Measures the oracle as agent builders use it. It needs the package `arcsolve`.

It runs one workload: `grade RECORDING...`, `follow`, `noisy` or `labels`.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness import Row, make_parser, print_rows

import arcsolve
from arcsolve import Position


@dataclass
class Stopwatch:
    wall_start: float = field(default_factory=time.perf_counter)
    cpu_start: float = field(default_factory=time.process_time)

    def get_elapsed_seconds(self) -> float:
        return time.perf_counter() - self.wall_start

    def format_columns(self) -> dict[str, object]:
        cpu = time.process_time() - self.cpu_start
        return {"seconds": f"{self.get_elapsed_seconds():.1f}", "CPU seconds": f"{cpu:.1f}"}


def load_levels(options: argparse.Namespace, default_names: list[str]) -> list[Position]:
    if options.unseen:
        return [arcsolve.generate("wa30", seed, shortest=(40, 50)) for seed in range(101, 107)]
    return [arcsolve.load(name) for name in options.inputs or default_names]


def write_recording(levels: list[Position], path: Path) -> None:
    """Records an agent that acts randomly with probability 0.25, and resets without advice."""
    rng = random.Random(0)
    tracker = arcsolve.Tracker(levels=levels, only_reset_levels=True)
    action_ids = [0]
    tracker.observe(action=0)
    while tracker.outcome != "won":
        best = tracker.advise(time_limit=0.02).best
        action_ids.append(tracker.position.codes[best[0]] if best else 0)
        if best and rng.random() < 0.25:
            action_ids[-1] = rng.randint(1, 5)
        tracker.observe(action=action_ids[-1])
    path.write_text("".join(json.dumps({"action_input": {"id": id}}) + "\n" for id in action_ids))


def measure_grading(options: argparse.Namespace) -> Iterator[Row]:
    """Counts the steps whose cost is exact, or that start from an unwinnable position."""
    custom_levels = load_levels(options, []) if options.unseen else None
    if custom_levels and not Path(options.inputs[0]).exists():
        write_recording(custom_levels, Path(options.inputs[0]))
    for path in options.inputs:
        stopwatch = Stopwatch()
        report = arcsolve.grade(
            path,
            levels=custom_levels,
            only_reset_levels=options.unseen,
            threads=options.threads,
            time_limit=options.time_limit or 60,
        )
        levels = [
            [(cost := step["cost"]) is None or cost["exact"] for step in level["steps"]]
            for level in report["levels"]
        ]
        yield {
            "recording": path,
            "settled": f"{sum(map(sum, levels)) / sum(map(len, levels)):.1%}",
            "by level": " ".join(f"{sum(steps)}/{len(steps)}" for steps in levels),
        } | stopwatch.format_columns()


def measure_advised_play(options: argparse.Namespace) -> Iterator[Row]:
    """Plays a whole game by `advise()`."""
    tracker = arcsolve.Tracker(levels=load_levels(options, arcsolve.levels("wa30")))
    actions: dict[int, int] = {}
    stopwatch = Stopwatch()
    while tracker.outcome == "playing":
        actions[tracker.level] = actions.get(tracker.level, 0) + 1
        advice = tracker.advise(threads=options.threads, time_limit=options.time_limit or 5)
        tracker.observe(action=advice.best[0])
    by_level = " ".join(map(str, actions.values()))
    yield {"actions": sum(actions.values()), "by level": by_level} | stopwatch.format_columns()


def measure_noisy_play(options: argparse.Namespace) -> Iterator[Row]:
    """Plays each level by `advise(time_limit=0.1)`, but a tenth of the actions are random."""
    rng = random.Random(0)
    for level in load_levels(options, arcsolve.levels("wa30")):
        tracker = arcsolve.Tracker(levels=[level])
        answers = []
        stopwatch = Stopwatch()
        while tracker.outcome == "playing":
            advice = tracker.advise(threads=options.threads, time_limit=options.time_limit or 0.1)
            if advice.winnable is False:
                break
            answers.append(advice)
            is_random = not advice.best or rng.random() < 0.1
            tracker.observe(action=rng.randint(1, 5) if is_random else advice.best[0])
        yield {
            "level": level.name,
            "outcome": "won" if tracker.outcome == "won" else "lost",
            "questions": len(answers),
            "without an action": sum(not advice.best for advice in answers),
        } | stopwatch.format_columns()


def measure_labelling(options: argparse.Namespace) -> Iterator[Row]:
    """Queries the distance and all best actions, 1 to 3 random actions off a shortest plan."""
    rng = random.Random(0)
    for level in load_levels(options, ["wa30-2", "wa30-4"]):
        plan = arcsolve.solve(level, threads=options.threads).actions
        samples = []
        for _ in range(options.draws):
            position = level.after(plan[: rng.randrange(len(plan))])
            for _ in range(rng.randint(1, 3)):
                if position.outcome == "playing":
                    position = position.step(rng.randint(1, 5))
            samples.append(position)
        positions = list(dict.fromkeys(samples))
        oracle = arcsolve.Oracle(
            level, threads=options.threads, time_limit=options.time_limit or 60
        )
        stopwatch = Stopwatch()
        exact = oracle.ask_batch(positions).all_best.sum()
        yield {
            "level": level.name,
            "different positions": len(positions),
            "exact": exact,
            "a second": round(exact / stopwatch.get_elapsed_seconds()),
        } | stopwatch.format_columns()


def main() -> None:
    workloads = {
        "grade": measure_grading,
        "follow": measure_advised_play,
        "noisy": measure_noisy_play,
        "labels": measure_labelling,
    }
    parser = make_parser(__doc__, runs_command=False)
    parser.add_argument("work", choices=workloads)
    parser.add_argument("inputs", nargs="*", help="recordings, or levels in place of the usual")
    parser.add_argument(
        "--unseen",
        action="store_true",
        help="use generated levels; `grade` first records a play of them, if its file is new",
    )
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--time-limit", type=float, help="in place of the work's own")
    parser.add_argument("--draws", type=int, default=10_000, help="of positions to label")
    options = parser.parse_intermixed_args()
    print_rows(list(workloads[options.work](options)), options.json)


if __name__ == "__main__":
    main()
