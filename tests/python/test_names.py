"""Names of levels and games."""

import os
import pickle
from pathlib import Path

import pytest

import arcsolve


def test_a_file_name_need_not_be_utf8(tmp_path: Path) -> None:
    name = os.fsdecode(b"caf\xe9")
    path = tmp_path / f"{name}.toml"
    path.write_text("game = 'm0r0'\nmap = 'A.B'")
    level = arcsolve.load(path)
    assert level.name == name
    assert arcsolve.parse(level.toml) == pickle.loads(pickle.dumps(level)) == level
    assert arcsolve.solve(level).length == 1
    assert "caf" in level.page("right")
    assert arcsolve.Tracker(levels=path).position == level
    path.write_text("game = 'm0r0'")
    with pytest.raises(arcsolve.InputError, match="`map` is missing"):
        arcsolve.load(path)


def test_levels_rejects_unknown_game_name() -> None:
    assert arcsolve.levels("M0R0") == [f"m0r0-{level_number}" for level_number in range(1, 7)]
    for game in ("x", "wa"):
        with pytest.raises(arcsolve.InputError, match=r"unknown game .* wa30 and m0r0"):
            arcsolve.levels(game)
