"""Pickles and oracle files written by earlier releases remain readable."""

import pickle
import shutil
from pathlib import Path

import arcsolve

STORED_DIRECTORY = Path(__file__).parents[1] / "stored"


def test_pickles_of_format_1():
    stored = pickle.loads((STORED_DIRECTORY / "objects-1.pickle").read_bytes())
    position = arcsolve.load("m0r0-3").after("click:2,6 right")
    model_start = arcsolve.load("wa30-2", rules="model").with_budget(None)
    assert stored["position"] == position
    assert stored["model_position"] == model_start.after("up left act")
    assert stored["won_position"].outcome == "won"
    assert stored["lost_position"] == arcsolve.load("wa30-1").with_budget(2).after("up up")
    assert list(stored["batch"]) == [position, position.step("up")]
    assert (stored["solution"].status, stored["solution"].length) == ("optimal", 11)
    assert (stored["proof"].status, stored["proof"].scope) == ("unwinnable", 10)
    assert stored["reading"].assumed == arcsolve.load("m0r0-4")
    assert stored["oracle"].ask("m0r0-1").distance == 15


def test_oracle_file_of_format_1(tmp_path):
    shutil.copytree(STORED_DIRECTORY / "oracle-1", tmp_path, dirs_exist_ok=True)
    # time_limit prevents any search, so the distance can come only from the file.
    oracle = arcsolve.Oracle("wa30-1", work_dir=tmp_path, time_limit=1e-9)
    assert oracle.ask("wa30-1", all_best=False).distance == 26
