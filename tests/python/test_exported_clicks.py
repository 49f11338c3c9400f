"""Click handling of an exported game in the real toolkit."""

import logging
import sys
from pathlib import Path
from typing import Any

import pytest

import arcsolve


@pytest.mark.parametrize(
    "data",
    [{"x": 1, "y": 1}, {"x": 64, "y": 31}, {}, {"x": 31}, {"x": None, "y": None}],
    ids=str,
)
def test_a_click_outside_the_map_keeps_the_selection(
    data: dict[str, Any], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    wheels = (Path(__file__).resolve().parents[3] / "shared/toolkit").glob("*.whl")
    monkeypatch.setattr(sys, "path", [*sys.path, *map(str, wheels)])
    monkeypatch.chdir(tmp_path)
    for name in ("OPERATION_MODE", "ENVIRONMENTS_DIR", "RECORDINGS_DIR", "ONLY_RESET_LEVELS"):
        monkeypatch.delenv(name, raising=False)
    arc_agi = pytest.importorskip("arc_agi", reason="no ARC-AGI-3 toolkit")
    click = pytest.importorskip("arcengine").GameAction.ACTION6

    level = arcsolve.load("m0r0-4")
    output_directory = tmp_path / "environment_files/mine"
    arcsolve.export(level, output_directory, name="mine")
    arcade = arc_agi.Arcade(
        operation_mode=arc_agi.OperationMode.OFFLINE, logger=logging.getLogger("toolkit")
    )
    scorecard_id = arcade.open_scorecard()
    env = arcade.make("mine", scorecard_id=scorecard_id, save_recording=True)
    tracker = arcsolve.Tracker(levels=output_directory)
    assert tracker.observe(env.observation_space)
    steps = arcsolve.to_toolkit(level, "@5,5 L2 D X U R D2 R2")
    steps.insert(1, (click, data))
    for step in steps:
        assert tracker.observe(env.step(*step))
    assert tracker.outcome == "won"

    [environment_score] = arcade.close_scorecard(scorecard_id).environments
    [recording] = Path("recordings", scorecard_id).iterdir()
    report = arcsolve.grade(recording, levels=output_directory, totals=True)
    assert environment_score.score == pytest.approx(100 * (11 / 12) ** 2)
    assert (report["score"], report["doubts"]) == (pytest.approx(environment_score.score), [])
