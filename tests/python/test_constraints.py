"""Constraints and initial plans."""

import json
import pickle
from pathlib import Path
from typing import Any

import pytest

import arcsolve

EXPIRED_TIME_LIMIT = 1e-9


@pytest.mark.parametrize(
    "forbid", ["swap,select", ["swap", "select"], {"select", "swap"}, iter(["swap", "select"])]
)
def test_forbid_takes_a_string_or_an_iterable(forbid: Any) -> None:
    solution = arcsolve.solve("m0r0-4", forbid=forbid)
    assert (solution.status, solution.forbid) == ("unwinnable", ["select", "swap"])
    assert solution.constraint is None


def test_results_state_constraints_and_positions_have_none() -> None:
    level = arcsolve.parse("game = 'm0r0'\nmap = 'A.B'")
    options: dict[str, Any] = {"forbid": "swap", "constraint": "direct.col == 0"}
    results = [
        (arcsolve.solve(level, **options), "unwinnable"),
        (arcsolve.prove(level, **options), "unwinnable"),
        (arcsolve.analyse(level, **options), "unwinnable"),
        (arcsolve.prove_always(level, "mirror.col == 2", **options), "holds"),
        (arcsolve.check(level, invariant="direct.col == 0 && mirror.col == 2", **options), "valid"),
    ]
    for original, expected_status in results:
        for result in (original, pickle.loads(pickle.dumps(original))):
            assert result.status == expected_status
            assert (result.forbid, result.constraint) == (["swap"], "direct.col == 0")
            assert "(forbid=['swap'], constraint='direct.col == 0', status=" in repr(result)
            assert result.start == level
            assert arcsolve.solve(result.start).length == 1
    unconstrained = arcsolve.solve(level, forbid=[])
    assert (unconstrained.forbid, unconstrained.constraint) == ([], None)
    assert repr(unconstrained).startswith("Solution(status='optimal', length=1,")


def test_frame_takes_constraints_and_initial_plan() -> None:
    reading = arcsolve.read_frame(arcsolve.load("m0r0-4").frame())
    solution = arcsolve.solve(reading, forbid="select")
    assert (solution.status, solution.forbid) == ("unwinnable", ["select"])
    plan = ["act", *arcsolve.solve(solution.start).actions]
    assert arcsolve.solve(reading, initial_plan=plan, time_limit=EXPIRED_TIME_LIMIT).actions == plan


def test_certificate_needs_the_same_constraints(tmp_path: Path) -> None:
    certificate, page = tmp_path / "proof.cert", tmp_path / "proof.html"
    arcsolve.prove("m0r0-4", forbid="select", certificate=certificate, html=page)
    assert "under constraints" in page.read_text()
    assert arcsolve.check("m0r0-4", certificate=certificate, forbid="select").status == "valid"
    assert arcsolve.check("m0r0-4", certificate=certificate).status == "invalid"


def test_invalid_constraints_are_rejected() -> None:
    with pytest.raises(arcsolve.InputError, match="the events of m0r0 are select"):
        arcsolve.solve("m0r0-1", forbid="theft")
    with pytest.raises(arcsolve.InputError, match="constraint"):
        arcsolve.prove("m0r0-1", constraint="direct.row <")
    invalid_options: list[dict[str, Any]] = [
        {"forbid": 1},
        {"forbid": b"swap"},
        {"forbid": [None]},
        {"constraint": True},
    ]
    for options in invalid_options:
        with pytest.raises(TypeError, match=f"{next(iter(options))} needs"):
            arcsolve.solve("m0r0-1", **options)


def test_solve_starts_from_initial_plan() -> None:
    plan = ["act", *arcsolve.solve("m0r0-4").actions]
    solution = arcsolve.solve("m0r0-4", initial_plan=iter(plan), time_limit=EXPIRED_TIME_LIMIT)
    assert (solution.status, solution.actions) == ("bounded", plan)
    assert arcsolve.solve("m0r0-4", initial_plan=" ".join(plan)).length == 11
    with pytest.raises(arcsolve.InputError, match=r"initial_plan: action 2, 'down': .* not won"):
        arcsolve.solve("m0r0-4", initial_plan=[1, 2])
    with pytest.raises(arcsolve.InputError, match=r"initial_plan: action \d+, .* event select"):
        arcsolve.solve("m0r0-4", initial_plan=plan, forbid="select")
    with pytest.raises(arcsolve.InputError, match="has no actions"):
        arcsolve.solve("m0r0-4", initial_plan=[])


def test_progress_has_best_plan() -> None:
    level = arcsolve.load("wa30-2")
    reports: list[arcsolve.Progress] = []
    arcsolve.solve(level, threads=1, on_progress=reports.append)
    assert all(len(progress.actions) == (progress.length or 0) for progress in reports)
    assert level.after(reports[-1].actions).outcome == "won"
    assert pickle.loads(pickle.dumps(reports[-1])) in set(reports)


def test_export_baselines_do_not_exceed_initial_plans(tmp_path: Path) -> None:
    def export_baselines(initial_plans: Any, time_limit: float | None = None) -> Any:
        levels = ["m0r0-1", "m0r0-4"]
        arcsolve.export(levels, tmp_path, initial_plans=initial_plans, time_limit=time_limit)
        return json.loads((tmp_path / "metadata.json").read_text())["baseline_actions"]

    plan = arcsolve.solve("m0r0-1").actions
    solution = arcsolve.solve("m0r0-4")
    for initial_plans in ([plan, solution], {"m0r0-4": solution, "m0r0-1": plan}):
        with pytest.warns(UserWarning, match="may have a shorter win"):
            assert export_baselines(initial_plans, EXPIRED_TIME_LIMIT) == [15, 11]
    with pytest.raises(arcsolve.InputError, match="m0r0-4: no win was found"):
        export_baselines([plan, None], EXPIRED_TIME_LIMIT)
    assert export_baselines([plan, None]) == [15, 11]
    for invalid_plans, expected_message in [
        ([plan], "has length 1, but levels has length 2"),
        ({"m0r0-2": plan}, "is the name of 0 levels"),
        ([None, "up"], r"initial_plans\[1\]: action 1"),
    ]:
        with pytest.raises(arcsolve.InputError, match=expected_message):
            export_baselines(invalid_plans)
    with pytest.raises(TypeError, match="a list or a dict"):
        export_baselines("up")
