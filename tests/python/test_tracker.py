import json
from enum import Enum
from types import SimpleNamespace

import numpy as np
import pytest

import arcsolve


def test_advised_actions_win_levels(toolkit):
    env = toolkit.make("m0r0")
    tracker = arcsolve.Tracker()
    assert tracker.observe(env.observation_space)
    while tracker.level < 3:
        [(action, data)] = arcsolve.to_toolkit(tracker.position, tracker.advise().best[:1])
        assert tracker.observe(env.step(action, data))
        assert tracker.positions == [env.position]
    assert [level["actions"] for level in tracker.report()["levels"]] == [15, 23]


def test_tracker_tracks_budget_and_resets(toolkit):
    env = toolkit.make("m0r0")
    tracker = arcsolve.Tracker("m0r0")
    for used in range(1, 152):
        tracker.observe(env.step(toolkit.GameAction.ACTION5))
        assert tracker.advise().winnable == (used <= 135)
    assert tracker.outcome == "lost"
    tracker.observe(env.reset())
    assert (tracker.outcome, tracker.advise().distance) == ("playing", 15)


def test_observe_accepts_action_and_frame_keywords():
    position = arcsolve.load("m0r0-1")
    tracker = arcsolve.Tracker()
    assert tracker.observe(action="up", frame=position.step("up").frame())
    assert tracker.observe(action=6, data={"x": 1, "y": 1})
    assert tracker.observe(frame=position.after("up deselect left").frame())
    assert tracker.position == position.after("up deselect left")
    assert not tracker.observe(action="down", frame=position.frame())
    assert tracker.report()["mismatches"] == 1


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int64, np.uint64, np.float32])
def test_all_frame_formats_are_equivalent(dtype):
    start = arcsolve.load("m0r0-6")
    position = start.step("up")
    frame = position.frame().astype(dtype)
    line = json.dumps({"frame": [frame.tolist()]})
    frames = [frame, np.asfortranarray(frame), [start.frame(), frame], frame[None], list(frame)]
    for frame_input in (
        *frames,
        *({"frame": frame_variant} for frame_variant in frames),
        line,
        line.encode(),
    ):
        assert position in arcsolve.read_frame(frame_input).positions
        assert arcsolve.Tracker(levels=[start]).observe(frame_input, action="up")
    for colour in (16, -1):
        frame[0, 3] = np.array(colour).astype(dtype)
        with pytest.raises(arcsolve.InputError, match="x=3 is not a colour"):
            arcsolve.read_frame(frame)


def test_observe_does_not_mutate_observation():
    observation = {"frame": [arcsolve.load("m0r0-1").frame()], "action_input": {"id": 0}}
    assert arcsolve.Tracker().observe(observation)
    assert list(observation) == ["frame", "action_input"]


def test_invalid_observations_leave_tracker_unchanged():
    tracker = arcsolve.Tracker()
    with pytest.raises(arcsolve.InputError, match="not seen a game"):
        tracker.advise()
    with pytest.raises(arcsolve.InputError, match="not wa30 or m0r0"):
        tracker.observe({"game_id": "ls20", "action_input": {"id": 1}})
    with pytest.raises(arcsolve.InputError, match="nothing to observe"):
        tracker.observe(None)
    tracker.observe({"game_id": "wa30", "action_input": {"id": 1}})
    assert tracker.position == arcsolve.load("wa30-1").step("up")


def test_unrecognized_observations_are_rejected():
    tracker = arcsolve.Tracker("wa30")
    with pytest.raises(arcsolve.InputError, match="lacks an action or a frame"):
        tracker.observe({"move": "up"})
    assert not tracker.observe(frame=arcsolve.generate("wa30", 0).frame())
    with pytest.raises(arcsolve.InputError, match="not an official level"):
        tracker.advise()


def test_competition_mode_keeps_the_level(tmp_path):
    plan = arcsolve.solve(arcsolve.load("m0r0-1")).actions
    default_tracker, competition_tracker = (
        arcsolve.Tracker("m0r0"),
        arcsolve.Tracker("m0r0", competition=True),
    )
    for action in ["act"] * 100 + ["RESET", "RESET", *plan]:
        assert default_tracker.observe(action=action)
        assert competition_tracker.observe(action=action)
    assert competition_tracker.report()["levels"][0]["actions"] == 117
    assert default_tracker.report()["competition_score"] == competition_tracker.report()["score"]
    path = tmp_path / "run.jsonl"
    path.write_text('{"game_id": "m0r0", "action_input": {"id": 0}}\n' * 2)
    assert arcsolve.grade(path, totals=True, competition=True)["levels"][0]["resets"] == 1


def test_off_screen_click_counts_as_action():
    tracker = arcsolve.Tracker("m0r0")
    for x in (64, -1, 20.5):
        assert tracker.observe(action="ACTION6", data={"x": x, "y": 10})
    for x in ("3", float("nan")):
        with pytest.raises(arcsolve.InputError, match="must be numbers"):
            tracker.observe(action="ACTION6", data={"x": x, "y": 10})
    assert tracker.position == arcsolve.load("m0r0-1").after("deselect deselect deselect")


def test_observe_reads_pixel_from_action_data():
    action = Enum("GameAction", "ACTION6").ACTION6
    action.action_data = SimpleNamespace(x=0, y=0, model_fields_set=set())
    tracker = arcsolve.Tracker("m0r0")
    with pytest.raises(arcsolve.InputError, match="ACTION6 needs"):
        tracker.observe(action=action)
    action.action_data.model_fields_set = {"x", "y"}
    assert tracker.observe(action=action)
