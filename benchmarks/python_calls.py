"""Times every call of the Python package.

Run it with the package installed, or after scripts/test with PYTHONPATH=build/python. The rows of
the Gymnasium environments need Gymnasium.
"""

import json
import pickle
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import inputs
import numpy as np
from harness import Row, make_parser, print_rows

import arcsolve

BATCH_SIZE = 20_000
STEP_COUNT = 50
MIN_TIMING_SECONDS = 0.05
SEARCH_SECONDS = 1

Calls = dict[str, Callable[[], object]]


def measure_microseconds(call: Callable[[], object]) -> float:
    """Returns the mean time of `call`, run at least once and for MIN_TIMING_SECONDS."""
    start_time = time.perf_counter()
    call_count = 0
    while (seconds := time.perf_counter() - start_time) < MIN_TIMING_SECONDS or call_count == 0:
        call()
        call_count += 1
    return seconds / call_count * 1e6


def measure_step_microseconds(level: arcsolve.Position) -> float:
    """Times random actions. STEP_COUNT is below the budget of every official level."""
    batch = arcsolve.Batch([level] * BATCH_SIZE)
    actions = np.random.default_rng(0).integers(1, 6, (STEP_COUNT, BATCH_SIZE))
    start_time = time.perf_counter()
    for row in actions:
        batch.step(row)
    return (time.perf_counter() - start_time) / actions.size * 1e6


def make_gym_calls(level: arcsolve.Position) -> Calls:
    if not find_spec("gymnasium"):
        return {}
    from arcsolve.gym import Env, VectorEnv

    env, vector_env = Env(level), VectorEnv(level, 1000, render_mode="rgb_array")
    up_actions = np.ones(1000, int)
    return {
        "Env.reset": env.reset,
        "Env.step": lambda: env.step(1),
        "VectorEnv, of 1,000": lambda: VectorEnv(level, 1000),
        "VectorEnv.reset, of 1,000": vector_env.reset,
        "VectorEnv.step, of 1,000": lambda: vector_env.step(up_actions),
        "VectorEnv.render, of 1,000": vector_env.render,
    }


def measure_level(level: arcsolve.Position, certificate: Path) -> dict[str, float]:
    toml, state, invariant = level.toml, level.state, inputs.INVARIANTS[level.game]
    walk, long_walk = inputs.make_random_walk(10, 0), inputs.make_random_walk(1000, 0)
    unbounded = level.with_budget(None)
    pairs = unbounded.to_arc(long_walk)
    batch = arcsolve.Batch([level] * 1000)

    def step_reference_model(before: dict[str, Any], action: str) -> Any:  # noqa: ANN401
        after = level.with_state(before).step(action)
        return "won" if after.outcome == "won" else after.state

    calls: Calls = {
        "parse": lambda: arcsolve.parse(toml),
        "Position.toml": lambda: level.toml,
        "Position.state": lambda: level.state,
        "Position.actions": lambda: level.actions,
        "Position.codes": lambda: level.codes,
        "Position.step": lambda: level.step("up"),
        "Position.after, 10 actions": lambda: level.after(walk),
        "Position.after, 1,000 words": lambda: unbounded.after(long_walk),
        "Position.after, 1,000 ARC pairs": lambda: unbounded.after(pairs),
        "Position.to_arc, 10 actions": lambda: level.to_arc(walk),
        "Position.restarted": level.restarted,
        "Position.with_budget": lambda: level.with_budget(None),
        "Position.with_rules": lambda: level.with_rules("model"),
        "Position.with_state": lambda: level.with_state(state),
        "Position.frame": level.frame,
        "Position.page, 10 actions": lambda: level.page(walk),
        "Position.page, 1,000 actions": lambda: unbounded.page(long_walk),
        "Position.gif, 10 actions": lambda: level.gif(walk),
        "Position.gif, 1,000 actions": lambda: unbounded.gif(long_walk),
        "Position, pickled and back": lambda: pickle.loads(pickle.dumps(level)),
        "hash(Position)": lambda: hash(level),
        "Batch, of 1,000": lambda: arcsolve.Batch([level] * 1000),
        "Batch.frames, of 1,000": batch.frames,
        "Batch.action_masks, of 1,000": batch.action_masks,
        "Batch, of 1,000, pickled and back": lambda: pickle.loads(pickle.dumps(batch)),
        "Oracle and its learn, 1,000 actions": lambda: arcsolve.Oracle(unbounded).learn(long_walk),
        "solve": lambda: arcsolve.solve(level, time_limit=SEARCH_SECONDS),
        "prove, within 5": lambda: arcsolve.prove(level, within=5, certificate=certificate),
        "check, that certificate": lambda: arcsolve.check(level, certificate=certificate),
        "check, an invariant": lambda: arcsolve.check(
            level, invariant=invariant, time_limit=SEARCH_SECONDS
        ),
        "prove_always, within 5": lambda: arcsolve.prove_always(level, invariant, within=5),
        "analyse": lambda: arcsolve.analyse(level, time_limit=SEARCH_SECONDS),
        "compare, 1,000 states": lambda: arcsolve.compare(
            level, step_reference_model, max_states=1000
        ),
        **make_gym_calls(level),
    }
    times = {name: measure_microseconds(call) for name, call in calls.items()}
    return times | {"Batch.step, for each position": measure_step_microseconds(level)}


def make_level_table(directory: Path, seed: int) -> list[Row]:
    levels = {name: arcsolve.load(name) for name in ("wa30-1", "wa30-9", "m0r0-6")}
    for game in ("wa30", "m0r0"):
        levels[f"{game} largest"] = arcsolve.parse(inputs.make_largest_level(game, seed))
    columns = {
        name: measure_level(level, directory / "proof.cert") for name, level in levels.items()
    }
    return [
        {"call, µs": call} | {name: times[call] for name, times in columns.items()}
        for call in columns["wa30-1"]
    ]


def measure_oracle(name: str) -> Iterator[tuple[str, float]]:
    level = arcsolve.load(name)
    oracle = arcsolve.Oracle(level)
    first_microseconds = measure_microseconds(lambda: oracle.ask(level))
    yield (
        f"Oracle.ask on {name}, the first, which builds {oracle.table_size:,} states",
        first_microseconds,
    )
    yield "Oracle.ask, later", measure_microseconds(lambda: oracle.ask(level))

    # Walks that mix best and random actions reach many different states.
    rng = np.random.default_rng(0)
    batch = arcsolve.Batch([level] * BATCH_SIZE)
    seconds = 0.0
    for _ in range(2 * STEP_COUNT):
        start_time = time.perf_counter()
        answers = oracle.ask_batch(batch)
        seconds += time.perf_counter() - start_time
        best = np.log2(np.maximum(answers.best, 1)).astype(int)
        random_actions = rng.choice([1, 2, 3, 4, 6, 8], BATCH_SIZE)
        batch.step(
            np.where(batch.won, 0, np.where(rng.random(BATCH_SIZE) < 0.6, random_actions, best))
        )
    yield "Oracle.ask_batch, for each position", seconds / (2 * STEP_COUNT * BATCH_SIZE) * 1e6


def measure_tracker(recording: Path, seed: int) -> Iterator[tuple[str, float]]:
    """Uses a random walk of TYPICAL_ACTION_COUNT actions on m0r0-1, with a RESET every 30."""
    level = position = arcsolve.load("m0r0-1")
    lines: list[dict[str, Any]] = []
    for index, action_name in enumerate(inputs.make_random_walk(inputs.TYPICAL_ACTION_COUNT, seed)):
        resets = index % 30 == 0 or position.step(action_name).outcome != "playing"
        position = level if resets else position.step(action_name)
        action = {"id": 0 if resets else 1 + inputs.ARROW_ACTIONS.index(action_name)}
        data = {"game_id": "m0r0", "action_input": action, "frame": [position.frame().tolist()]}
        lines.append({"data": data})
    recording.write_text("".join(json.dumps(line) + "\n" for line in lines))

    tracker = arcsolve.Tracker()
    total_microseconds = measure_microseconds(lambda: [tracker.observe(line) for line in lines])
    yield "Tracker.observe, with a frame as lists", total_microseconds / len(lines)
    arrays = [line["data"] | {"frame": [np.array(line["data"]["frame"][0])]} for line in lines]
    array_tracker = arcsolve.Tracker()
    total_microseconds = measure_microseconds(
        lambda: [array_tracker.observe(line) for line in arrays]
    )
    yield "Tracker.observe, with a frame as an array", total_microseconds / len(lines)
    tracker.advise()
    plan = arcsolve.solve(tracker.position).actions
    calls: Calls = {
        "Tracker.learn": lambda: tracker.learn(plan),
        "Tracker.advise, after the first": tracker.advise,
        "Tracker.positions": lambda: tracker.positions,
        f"Tracker.report, after {len(lines):,} lines": tracker.report,
        "grade, those lines, totals": lambda: arcsolve.grade(recording, totals=True),
        "grade, those lines": lambda: arcsolve.grade(recording),
        "grade, 5 such recordings": lambda: arcsolve.grade([recording] * 5),
    }
    yield from ((name, measure_microseconds(call)) for name, call in calls.items())


def make_other_table(directory: Path, seed: int) -> list[Row]:
    wa30, m0r0 = (arcsolve.load(name).frame() for name in ("wa30-9", "m0r0-6"))
    game = [arcsolve.generate("m0r0", seed + offset, shortest=(10, 20)) for offset in range(20)]
    calls: Calls = {
        "levels": arcsolve.levels,
        "load": lambda: arcsolve.load("wa30-9"),
        "generate": lambda: arcsolve.generate("wa30", seed),
        "generate, wa30, shortest 30 to 50": lambda: arcsolve.generate(
            "wa30", seed, shortest=(30, 50)
        ),
        "generate, m0r0, shortest 30 to 50": lambda: arcsolve.generate(
            "m0r0", seed, shortest=(30, 50)
        ),
        "export, 1 level": lambda: arcsolve.export(game[0], directory / "game"),
        "export, 20 levels": lambda: arcsolve.export(game, directory / "game"),
        "read_frame, wa30-9": lambda: arcsolve.read_frame(wa30),
        "read_frame, m0r0-6": lambda: arcsolve.read_frame(m0r0),
    }
    times = [(name, measure_microseconds(call)) for name, call in calls.items()]
    times += [*measure_oracle("m0r0-6"), *measure_tracker(directory / "run.jsonl", seed)]
    return [{"call": name, "µs": duration} for name, duration in times]


def main() -> None:
    parser = make_parser(__doc__, runs_command=False)
    parser.add_argument("--seed", type=int, default=0, help="picks the levels and the walks")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        for make_table in (make_level_table, make_other_table):
            print_rows(make_table(Path(directory), arguments.seed), arguments.json)


if __name__ == "__main__":
    main()
