"""Level generation, states, world models, persistence and Python conventions (pickle, repr)."""

import copy
import inspect
import pickle
import random
import zlib
from collections import UserDict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import arcsolve

CORRIDOR_TOML = "game = 'wa30'\nbudget = 9\nmap = 'P.D.H'"


def generate_random_walk(position, rng):
    while position.outcome == "playing" and position.used < 60:
        position = position.step(rng.choice(position.actions))
        yield position


@pytest.mark.parametrize("game", ["wa30", "m0r0"])
def test_generated_level_has_requested_length_for_any_thread_count(game):
    level = arcsolve.generate(game, 3, shortest=(18, 24), threads=1)
    assert 18 <= arcsolve.solve(level).length <= 24
    assert level.toml == arcsolve.generate(game, 3, shortest="18..24", threads=3).toml
    assert level != arcsolve.generate(game, 4, shortest=range(18, 25))
    assert arcsolve.solve(arcsolve.generate(game, size="tiny", shortest=5)).length == 5
    with pytest.raises(TimeoutError):
        arcsolve.generate(game, shortest=100, time_limit=1e-9)
    with pytest.raises(arcsolve.InputError, match="not a range"):
        arcsolve.generate(game, shortest=(9, 3))
    with pytest.raises(arcsolve.InputError, match="the seed is -1"):
        arcsolve.generate(game, -1)


def test_generated_level_is_stable_for_seed():
    levels = [arcsolve.generate(game, 3, shortest=(18, 24)).toml for game in ("wa30", "m0r0")]
    assert [zlib.crc32(toml.encode()) for toml in levels] == [2729552451, 1820502542]


@pytest.mark.parametrize("rules", ["official", "model"])
@pytest.mark.parametrize("game", ["wa30", "m0r0"])
def test_positions_round_trip_through_state_and_pickle(game, rules):
    outcomes = set()
    for seed in range(40):
        start = arcsolve.generate(game, seed, size="tiny").with_rules(rules).with_budget(15)
        for position in generate_random_walk(start, random.Random(seed)):
            outcomes.add(position.outcome)
            unpickled = pickle.loads(pickle.dumps(position))
            assert (unpickled, unpickled.name) == (position, position.name)
            assert unpickled.with_rules("official") == position.with_rules("official")
            if position.outcome == "playing":
                assert start.with_state(position.state, position.used) == position
    assert outcomes == {"playing", "won", "lost"}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"player": [0, 5]}, "on the map"),
        ({"player": [0, 2]}, "cannot occur"),
        ({"holds": 0}, "adjacent to its holder"),
        ({"doughnuts": []}, "a list of 1"),
        ({"facing": 3}, "a direction"),
        ({"Player": [0, 1]}, "has no"),
    ],
)
def test_invalid_state_is_rejected(fields, cause):
    with pytest.raises(arcsolve.InputError, match=cause):
        arcsolve.parse(CORRIDOR_TOML).with_state(fields)


def test_compare_finds_a_shortest_difference():
    level = arcsolve.parse(CORRIDOR_TOML)

    def predict_correctly(state, action):
        successor = level.with_state(state).step(action)
        return (
            "won"
            if successor.outcome == "won"
            else successor.state | {"player": np.array(successor.state["player"])}
        )

    def predict_without_release(state, action):
        return (
            state if state["holds"] == 0 and action == "act" else predict_correctly(state, action)
        )

    assert arcsolve.compare(level, predict_correctly).status == "same"
    assert arcsolve.compare(level, predict_correctly, max_states=2).status == "unknown"
    comparison = arcsolve.compare(level, predict_without_release)
    assert (comparison.status, comparison.actions, comparison.agree_within) == (
        "different",
        ["right", "act", "act"],
        2,
    )
    assert (comparison.expected["holds"], comparison.predicted["holds"]) == (None, 0)
    bounded_comparison = arcsolve.compare(level.with_budget(2), predict_without_release)
    assert (bounded_comparison.status, bounded_comparison.agree_within) == ("same", 2)


@pytest.mark.parametrize("form", [dict, lambda state: dict(reversed(state.items())), UserDict])
def test_model_may_mutate_state_and_return_any_mapping(form):
    level = arcsolve.parse(CORRIDOR_TOML)

    def predict_in_place(state, action):
        successor = level.with_state(state).step(action)
        state["player"][:] = successor.state["player"]
        state.update(successor.state, player=state["player"])
        return "won" if successor.outcome == "won" else form(state)

    assert arcsolve.compare(level, predict_in_place, max_states=None).status == "same"


def test_action_codes_are_consistent_across_apis():
    level = arcsolve.load("m0r0-4")
    for action, code in level.codes.items():
        batch = arcsolve.Batch(["m0r0-4"])
        batch.step([code])
        assert batch[0] == level.step(action) == level.step(code) == level.after(np.array([code]))
    assert level.after([8, 1, 6]).step(0) == level
    assert arcsolve.Batch([level]).action_masks()[0] == sum(1 << c for c in level.codes.values())
    tracker = arcsolve.Tracker(levels=[level])
    assert tracker.observe(action=8)
    assert tracker.position == level.step(8)


def test_after_accepts_any_iterable_and_reports_invalid_code():
    level = arcsolve.load("m0r0-4")
    assert level.after(iter([1, 8])) == level.after(code for code in [1, 8]) == level.after([1, 8])
    with pytest.raises(arcsolve.InputError, match="action 2, '0': RESET"):
        level.after([8, 0, 1])
    with pytest.raises(arcsolve.InputError, match="already lost"):
        level.after([8] + [1] * 500)


def test_pickle_deduplicates_levels():
    level = arcsolve.load("wa30-9")
    positions = [level.step("up") for _ in range(50)]
    assert pickle.dumps(arcsolve.Batch(positions)).count(level.toml.encode()) == 1


def test_tracker_persists_plan(tmp_path):
    tracker = arcsolve.Tracker("wa30", work_dir=tmp_path)
    tracker.learn(arcsolve.solve("wa30-1").actions)
    del tracker
    assert len(list(tmp_path.glob("*.oracle"))) == 1


def test_results_are_picklable_across_processes():
    level = arcsolve.load("m0r0-1")
    progress = []
    solution = arcsolve.solve("m0r0-1", on_progress=progress.append)
    for value in (solution, progress, arcsolve.prove("m0r0-1", within=3), arcsolve.load):
        assert pickle.loads(pickle.dumps(value)) == value
    reading = arcsolve.read_frame(level.frame())
    assert copy.deepcopy(reading).positions == reading.positions
    assert list(pickle.loads(pickle.dumps(arcsolve.Batch([level] * 2)))) == [level] * 2
    with ProcessPoolExecutor(1) as pool:
        assert pool.submit(arcsolve.solve, level).result().start == level
        assert pool.submit(arcsolve.Oracle(level).ask, level).result().distance == 15


def test_gif_and_html_output(tmp_path):
    solution = arcsolve.solve("m0r0-1", html=tmp_path / "plan.html")
    assert "m0r0-1" in (tmp_path / "plan.html").read_text()
    assert solution.start.gif(solution.actions).startswith(b"GIF89a")
    assert "<html" in solution.start.page("up up")
    assert "data:image/gif" in solution._repr_html_()
    assert "<b>" not in arcsolve.parse(f"name = '<b>'\n{CORRIDOR_TOML}")._repr_html_()


def test_public_api_has_docstrings_and_reprs():
    for name in set(arcsolve.__all__) - {"NO_WIN", "__version__"}:
        assert inspect.getdoc(getattr(arcsolve, name)), name
    level = arcsolve.load("m0r0-1")
    values = arcsolve.Oracle(level), arcsolve.Tracker(), arcsolve.Batch([level])
    for value in (*values, arcsolve.read_frame(level.frame())):
        assert " at 0x" not in repr(value)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: arcsolve.solve(3), "a Position, a name or a path, not int"),
        (lambda: arcsolve.solve("m0r0-1", algorithm=3), "a string for algorithm, not 3"),
        (lambda: arcsolve.load(None), "a path for level"),
        (lambda: arcsolve.load("m0r0-1").with_budget("9"), "number in range for budget"),
        (lambda: arcsolve.load("m0r0-1").step(), r"step takes \(action\)"),
        (lambda: arcsolve.read_frame(Path("frame.json")), "contents, not its path"),
        (lambda: arcsolve.Batch(5), "Batch takes"),
        (lambda: arcsolve.Tracker(5), "a string for game"),
        (lambda: arcsolve.Oracle("m0r0-1", thread=1), "unexpected keyword"),
    ],
)
def test_wrong_type_raises_single_line_type_error(call, words):
    with pytest.raises(TypeError, match=words) as raised:
        call()
    assert "\n" not in str(raised.value)


def test_oracle_uses_and_persists_learned_plan(tmp_path):
    level = arcsolve.load("wa30-2")
    plan = arcsolve.solve(level).actions
    original_oracle = arcsolve.Oracle(level, work_dir=tmp_path, time_limit=1e-9)
    assert original_oracle.ask(level).upper is None
    original_oracle.learn(plan)
    assert original_oracle.ask(level)[1:3] == (46, plan[:1])
    assert original_oracle.ask(level, all_best=False, time_limit=None).exact
    del original_oracle
    reopened_oracle = arcsolve.Oracle(level.with_budget(99), work_dir=tmp_path, time_limit=1e-9)
    assert reopened_oracle.ask(level.after(plan[:6]), all_best=False).distance == 40

    [oracle_path] = tmp_path.glob("*.oracle")
    oracle_path.write_bytes(oracle_path.read_bytes()[:-60])
    with pytest.raises(arcsolve.InputError, match=oracle_path.name):
        arcsolve.Oracle(level, work_dir=tmp_path)


def test_unpickled_oracle_persists_learned_plan(tmp_path):
    unpickled = pickle.loads(pickle.dumps(arcsolve.Oracle("wa30-1", work_dir=tmp_path)))
    unpickled.learn(arcsolve.solve("wa30-1").actions)
    del unpickled
    assert arcsolve.Oracle("wa30-1", work_dir=tmp_path).ask("wa30-1", time_limit=1e-9).upper == 26


def test_advise_uses_learned_plan():
    tracker = arcsolve.Tracker("wa30")
    tracker.learn(arcsolve.solve("wa30-1").actions)
    for remaining_actions in range(26, 0, -1):
        advice = tracker.advise(time_limit=1e-9)
        assert advice.upper == remaining_actions
        tracker.observe(action=advice.best[0])
    assert tracker.level == 2
