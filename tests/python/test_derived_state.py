"""A position's outcome is derived from its state, budget and actions used."""

import json
import pickle

import pytest

import arcsolve
from arcsolve._levels import restore_position

WA30_CORRIDOR = "game = 'wa30'\nfacing = 'right'\nmap = 'PD.H'"
WINNING_PLANS = [
    (WA30_CORRIDOR, "act right right act"),
    ("game = 'm0r0'\nmap = 'A...B'", "right right"),
    ("game = 'm0r0'\nmap = 'A..B'", "right right"),  # won by swapping cells
]


def test_lost_position_is_solvable_after_removing_budget() -> None:
    lost = arcsolve.load("wa30-1").after(["left", "right"] * 100)
    position = lost.with_budget(None)
    assert (lost.outcome, position.outcome) == ("lost", "playing")
    solution = arcsolve.solve(position)
    assert (solution.status, solution.length) == ("optimal", 26)
    assert arcsolve.Oracle(position).ask(position).distance == 26
    assert arcsolve.solve(lost).status == "unwinnable"


@pytest.mark.parametrize(("toml", "plan"), WINNING_PLANS)
def test_win_exceeding_budget_is_loss(toml: str, plan: str) -> None:
    won = arcsolve.parse(toml).after(plan)
    lost = pickle.loads(pickle.dumps(won.with_budget(won.used - 1)))
    assert lost.outcome == "lost"
    assert arcsolve.solve(lost).status == "unwinnable"
    assert arcsolve.Oracle(lost).ask(lost).winnable is False
    assert lost.with_budget(won.used).outcome == "won"
    assert lost.with_budget(won.budget) == won == won.with_state(won.state, won.used)


def test_with_state_derives_every_outcome() -> None:
    start = arcsolve.parse(WA30_CORRIDOR).with_budget(4)
    for actions, outcome in (("A R2", "playing"), ("A R2 A", "won"), ("A R2 L", "lost")):
        position = start.after(actions)
        assert position.outcome == outcome
        assert start.with_state(position.state, position.used) == position
    with pytest.raises(arcsolve.InputError, match="used is 5, outside 0 to 4"):
        start.with_state({}, 5)
    with pytest.raises(arcsolve.InputError, match="cannot occur"):
        start.with_state({"player": [0, 3], "doughnuts": [[0, 3]]}, 1)


@pytest.mark.parametrize(
    ("budget", "stored_outcome", "expected_outcome"),
    [(None, "lost", "playing"), (2, "playing", "lost"), (4, "lost", "lost")],
)
def test_unpickling_recomputes_outcome(
    budget: int | None, stored_outcome: str, expected_outcome: str
) -> None:
    start = arcsolve.load("wa30-1")
    state = json.dumps(start.state)
    position = restore_position(start.toml, "official", budget, state, 4, stored_outcome)
    assert position.outcome == expected_outcome


def test_m0r0_toml_requires_budget() -> None:
    position = arcsolve.load("m0r0-1").with_budget(None)
    with pytest.raises(arcsolve.InputError, match="always has a budget"):
        _ = position.toml
    assert pickle.loads(pickle.dumps(position)) == position
    model = arcsolve.load("m0r0-1", "model")
    assert arcsolve.parse(model.toml, "model") == model
