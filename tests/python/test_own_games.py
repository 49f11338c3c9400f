"""Games built from custom levels, and the ranking of runs."""

import json
import os
import subprocess
from pathlib import Path

import pytest

import arcsolve

COMMAND = Path(arcsolve.__file__).with_name("arcsolve")


def write_recording(path, level, actions):
    lines = [{"action_input": {"id": 0}, "frame": [level.frame().tolist()]}]
    for count, (action_id, data) in enumerate(level.to_arc(actions), 1):
        frame = level.after(actions[:count]).frame().tolist()
        lines.append({"action_input": {"id": action_id, "data": data}, "frame": [frame]})
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_runs_are_ranked_by_score_then_goal_distance(tmp_path):
    level = arcsolve.generate("m0r0", 1, size="small", shortest=10)
    plan = arcsolve.solve(level).actions
    action_sequences = {
        "far": plan[:2],
        "slow": ["deselect"] * 10 + plan,
        "near": ["deselect", *plan[:7]],
    }
    paths = [
        write_recording(tmp_path / name, level, actions)
        for name, actions in action_sequences.items()
    ]
    far, slow, near = arcsolve.grade(paths, levels=[level])
    assert [report["rank"] for report in (slow, near, far)] == [1, 2, 3]
    assert (slow["score"], slow["levels"][0]["baseline"]) == (25, 10)
    assert (near["nearest"]["upper"], near["best_actions"], near["judged_actions"]) == (3, 7, 8)

    (tmp_path / "level.toml").write_text(level.toml)
    command = [COMMAND, "grade", *action_sequences, "--levels", "level.toml"]
    summary = subprocess.check_output(command, cwd=tmp_path, text=True).split("recording\n")[-1]
    assert [row.split() for row in summary.splitlines()[:2]] == [
        ["1", "25.00", "1", "0", "50%", "of", "20", "slow"],
        ["2", "0.00", "0", "3", "88%", "of", "8", "near"],
    ]
    with pytest.raises(arcsolve.InputError, match="do not show the given levels"):
        arcsolve.grade(paths[0], levels="m0r0-1")


def test_export_rejects_invalid_input(tmp_path):
    with pytest.raises(arcsolve.InputError, match="no baseline"):
        arcsolve.export(arcsolve.parse("game = 'm0r0'\nmap = 'A#B'"), tmp_path)
    with pytest.raises(arcsolve.InputError, match="those before it"):
        arcsolve.export(["m0r0-1", "wa30-1"], tmp_path)
    with pytest.raises(arcsolve.InputError, match="official"):
        arcsolve.export("m0r0-1", tmp_path, name="M0R0")
    (tmp_path / "metadata.json").write_text("{}")
    with pytest.raises(arcsolve.InputError, match="not a game that"):
        arcsolve.export("m0r0-1", tmp_path)
    assert os.listdir(tmp_path) == ["metadata.json"]
