"""Exported games in the real ARC-AGI-3 toolkit, which runs offline."""

import json
import logging
import random
import subprocess
import sys
from pathlib import Path

import pytest

import arcsolve

COMMAND = Path(arcsolve.__file__).with_name("arcsolve")


@pytest.mark.parametrize("game", ["wa30", "m0r0"])
def test_grade_of_exported_game_matches_toolkit_score(game, tmp_path, monkeypatch):
    wheels = (Path(__file__).resolve().parents[3] / "shared/toolkit").glob("*.whl")
    monkeypatch.setattr(sys, "path", [*sys.path, *map(str, wheels)])
    monkeypatch.chdir(tmp_path)
    for name in ("OPERATION_MODE", "ENVIRONMENTS_DIR", "RECORDINGS_DIR", "ONLY_RESET_LEVELS"):
        monkeypatch.delenv(name, raising=False)
    arc_agi = pytest.importorskip("arc_agi", reason="no ARC-AGI-3 toolkit")
    game_action = pytest.importorskip("arcengine").GameAction

    output_directory = Path("environment_files/mine")
    level_paths = [Path(f"{seed}.toml") for seed in range(3)]
    for seed, level_path in enumerate(level_paths):
        level = arcsolve.generate(game, seed, size="small", shortest=(8, 15)).with_budget(30)
        level_path.write_text(level.toml.replace(level.name, 'a \\"name\\" \\\\ é {}'))
    subprocess.run(
        [COMMAND, "export", *level_paths, "--output", output_directory, "--name", "mine"],
        check=True,
    )

    arcade = arc_agi.Arcade(
        operation_mode=arc_agi.OperationMode.OFFLINE, logger=logging.getLogger("toolkit")
    )
    scorecard_id = arcade.open_scorecard()
    env = arcade.make("mine", scorecard_id=scorecard_id, save_recording=True)
    tracker = arcsolve.Tracker(levels=level_paths)
    assert tracker.observe(env.observation_space)
    rng = random.Random(1)
    for _ in range(31):  # loses
        assert tracker.observe(env.step(game_action.ACTION1))
    assert tracker.outcome == "lost"
    while tracker.outcome != "won":
        best_actions = tracker.advise().best
        if not best_actions:
            step = game_action.RESET, {}
        elif rng.random() < 0.2:
            pixel = {"x": rng.randrange(64), "y": rng.randrange(64)}
            step = game_action.from_id(rng.randint(1, 7)), pixel
        else:
            [step] = arcsolve.to_toolkit(tracker.position, best_actions[:1])
        assert tracker.observe(env.step(*step))

    [environment_score] = arcade.close_scorecard(scorecard_id).environments
    [recording] = Path("recordings", scorecard_id).iterdir()
    assert 0 < environment_score.score < 100
    for report in (
        tracker.report(),
        arcsolve.grade(recording, levels=output_directory),
        json.loads(
            subprocess.check_output(
                [COMMAND, "grade", recording, "--json", "--levels", ",".join(map(str, level_paths))]
            )
        ),
    ):
        assert (report["score"], report["doubts"]) == (pytest.approx(environment_score.score), [])
