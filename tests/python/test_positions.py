from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import arcsolve


def test_package_version_matches_pyproject():
    pyproject_text = (Path(__file__).parents[2] / "pyproject.toml").read_text()
    assert f'\nversion = "{arcsolve.__version__}"\n' in pyproject_text


def test_step_returns_new_position(toolkit):
    start = arcsolve.load("wa30-1")
    for action in ("up", "UP", "ACTION1", 1, np.int8(1), toolkit.GameAction.ACTION1):
        assert start.step(action).state["player"] == [11, 8]
    assert start.state["player"] == [12, 8]
    assert start.after(["up", "ACTION3"]) == start.after("up left") != start
    assert len({start, arcsolve.load("wa30-1"), start.step("up")}) == 2


def test_frame_has_toolkit_shape_and_dtype():
    frame = arcsolve.load("wa30-1").frame()
    assert (frame.shape, frame.dtype) == ((64, 64), np.int8)
    assert frame[12 * 4 + 1, 8 * 4] == 14


def test_to_arc_converts_clicks_to_pixels():
    assert arcsolve.load("m0r0-4").to_arc("click:5,5 up") == [(6, {"x": 31, "y": 31}), (1, {})]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: arcsolve.load("wa30-10"), "no such file or built-in level"),
        (lambda: arcsolve.load("wa30-1", rules="house"), "neither official nor model"),
        (lambda: arcsolve.load("wa30-1").step("jump"), "has no such action"),
        (lambda: arcsolve.load("wa30-1").step("up up"), "one action"),
        (lambda: arcsolve.parse("game = 'wa30'\nmap = 'P?'"), "unknown glyph"),
        (lambda: arcsolve.read_frame(np.zeros((8, 8), int)), "64 rows of 64"),
        (lambda: arcsolve.solve(arcsolve.load("m0r0-1"), time_limit=-1), "time_limit"),
    ],
)
def test_invalid_input_raises_value_error(call, message):
    with pytest.raises(arcsolve.InputError, match=message) as raised:
        call()
    assert isinstance(raised.value, ValueError)


def test_batch_step_matches_position_step():
    positions = [arcsolve.load(name).with_budget(30) for name in arcsolve.levels()]
    batch = arcsolve.Batch(positions)
    for codes in np.random.default_rng(0).integers(1, 6, (40, len(batch))):
        batch.step(codes)
        positions = [
            position.step(code) if position.outcome == "playing" else position
            for position, code in zip(positions, codes, strict=True)
        ]
    assert list(batch) == positions
    assert batch.lost.all() and not batch.won.any()
    assert np.array_equal(batch.frames(), [position.frame() for position in positions])
    batch.step([0] * len(batch))
    assert batch[-1] == positions[-1].restarted()


def test_invalid_code_leaves_batch_unchanged():
    start = arcsolve.load("m0r0-4")
    batch = arcsolve.Batch([start, start])
    for codes in ([1, 9], [1, -1], [1], [1.0, 2.0]):
        with pytest.raises(arcsolve.InputError):
            batch.step(codes)
    batch.step([8, 6])
    assert list(batch) == [start.step("click:5,5"), start.step("deselect")]


def test_arrays_have_an_entry_for_each_position():
    level = arcsolve.load("m0r0-4")
    plan = arcsolve.solve(level).actions
    batch = arcsolve.Batch([level, level.after(plan[:3]), level.after(plan)])
    assert batch.won.tolist() == [False, False, True]
    assert arcsolve.Oracle(level).ask_batch(list(batch)[:2]).upper.tolist() == [11, 8]


def test_arcsolve_and_toolkit_action_formats_are_accepted(toolkit):
    level = arcsolve.load("m0r0-4")
    solution = arcsolve.solve(level)
    for actions in (
        solution.json,
        solution.json["arc_actions"],
        level.to_arc(solution.actions),
        arcsolve.to_toolkit(level, solution.actions),
        iter(solution.actions),
        "@5,5 L2 D X U R D2 R2",
    ):
        assert level.after(actions).outcome == "won"
    assert level.step((6, {"x": np.int64(31), "y": 31})) == level.step("click:5,5")
    assert level.after(np.array([1, 3])) == level.after("up left")
    for actions in (["up", 2], [("UP", 3)], [1, [3, 1], 2]):
        with pytest.raises(arcsolve.InputError, match="mixes"):
            level.after(actions)


def test_game_action_click_uses_set_data_coordinates(toolkit, monkeypatch):
    level = arcsolve.load("m0r0-4")
    click = toolkit.GameAction.ACTION6
    data = SimpleNamespace(x=31, y=31, model_fields_set=set())
    monkeypatch.setattr(click, "action_data", data, raising=False)
    with pytest.raises(arcsolve.InputError, match="needs coordinates"):
        level.step(click)
    data.model_fields_set = {"x", "y"}
    assert level.step(click) == level.step("click:5,5")
    assert level.step((click, {"x": 20, "y": 48})) == level.step("click:8,3")
    with pytest.raises(arcsolve.InputError, match="last coordinates"):
        level.after([click, click])
