"""Action lists and logs in the formats that other programs produce."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

import arcsolve

LEVEL = arcsolve.load("m0r0-4")


@pytest.mark.parametrize(
    "actions",
    [
        [[1, None], [6, [20, 48]], [3, None]],
        [(1, None), (6, {"x": 20, "y": 48}), (3, None)],
        [[1, None, None], [6, 20, 48], [3, None, None]],
        [("up", None), "click(20,48)", ("left", None)],
        np.array([[1, np.nan, np.nan], [6, 20, 48], [3, np.nan, np.nan]]),
        "[{'id': 1, 'data': None}, {'id': 6, 'data': {'x': 20, 'y': 48}}, {'id': 3}]",
    ],
)
def test_action_tuples_with_none_are_accepted(actions):
    assert LEVEL.after(actions) == LEVEL.after("up click:8,3 left")


def test_one_tuple_is_one_step():
    assert LEVEL.step((1, None)) == LEVEL.after([(1, None)]) == LEVEL.step("up")


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ('["up", "up", "left"', "cut off"),
        ("[[[[", "cut off"),
        (None, "a null is not an action"),
        (["up", None], "a null is not an action"),
        ([1, None, 3], "a null is not an action"),
        ([(6, None)], "needs coordinates"),
    ],
)
def test_an_incomplete_list_is_rejected(actions, cause):
    with pytest.raises(arcsolve.InputError, match=cause):
        LEVEL.after(actions)


def test_set_data_supplies_at_most_one_pixel(toolkit, monkeypatch):
    click = toolkit.GameAction.ACTION6
    data = SimpleNamespace(x=31, y=31, model_fields_set={"x", "y"})
    monkeypatch.setattr(click, "action_data", data, raising=False)
    assert LEVEL.after([(click, None)]) == LEVEL.after("click:5,5")
    assert LEVEL.after([click, 3, 1]) == LEVEL.after("click:5,5 left up")
    assert LEVEL.after([[click, 3, 1], (click, (20, 48))]) == LEVEL.after("pixel:3,1 pixel:20,48")
    with pytest.raises(arcsolve.InputError, match="last coordinates"):
        LEVEL.after([(click, None), (1, None), (click, None)])


def test_grade_returns_one_report_per_benchmark_run(tmp_path):
    steps = arcsolve.load("m0r0-1").to_arc(arcsolve.solve("m0r0-1").actions)
    history = [{"action": {"id": f"ACTION{action_id}", "data": data}} for action_id, data in steps]
    runs = [{"game_id": "m0r0-492f87ba", "history": history[:count]} for count in (3, 15)]
    path = tmp_path / "benchmark.json"
    path.write_text(json.dumps({"game_runs": runs[1:]}))
    assert arcsolve.grade(path, totals=True)["score"] == pytest.approx(100 / 21)

    path.write_text(json.dumps({"game_runs": runs}))
    reports = arcsolve.grade([path], totals=True)
    assert [(report["file"], report["rank"]) for report in reports] == [
        (f"{path}[0]", 2),
        (f"{path}[1]", 1),
    ]
    with pytest.raises(arcsolve.InputError, match="holds 2 recordings"):
        arcsolve.grade(path)
