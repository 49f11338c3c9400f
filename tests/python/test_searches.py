import json
import re
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

import arcsolve

WALLED_LEVEL_TOML = "game = 'm0r0'\nmap = 'A.#.B'"


def test_solve_prove_and_check(tmp_path):
    level = arcsolve.load("m0r0-1")
    solution = arcsolve.solve(level, threads=1, certificate=tmp_path / "proof")
    assert (solution.status, solution.length, solution.lower_bound) == ("optimal", 15, 15)
    assert level.after(solution.actions).outcome == "won"
    assert arcsolve.check(level, certificate=tmp_path / "proof").status == "valid"
    assert arcsolve.prove(level, within=14).status == "unwinnable"
    assert arcsolve.prove(level).status == "winnable"
    assert arcsolve.prove(arcsolve.parse(WALLED_LEVEL_TOML)).scope == "ever"
    assert arcsolve.check(level, invariant="true").status == "invalid"


def test_invalid_options_raise_type_error():
    level = arcsolve.load("m0r0-1")
    for options in ({"timeout": 1}, {"threads": "two"}, {"memory_limit": -1}):
        with pytest.raises(TypeError):
            arcsolve.solve(level, **options)
    with pytest.raises(TypeError):
        arcsolve.check(level)


def test_an_exception_in_the_callback_stops_the_search():
    def raise_lookup_error(progress):
        raise LookupError(progress.lower_bound)

    with pytest.raises(LookupError):
        arcsolve.solve(
            arcsolve.load("wa30-8"), threads=1, time_limit=None, on_progress=raise_lookup_error
        )


@pytest.mark.parametrize("oracle", [False, True])
def test_search_releases_gil_and_stops_on_sigint(oracle):
    level = arcsolve.load("wa30-8")
    # ctest may be started with SIGINT ignored. The timer thread needs the GIL to raise it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        if oracle:
            positions = [level.step(action) for action in level.actions]
            arcsolve.Oracle(level).ask_batch(positions, threads=2, time_limit=None)
        else:
            arcsolve.solve(level, threads=1, time_limit=None)


def test_frame_is_read_in_every_format_and_solved(toolkit):
    observation = toolkit.make("m0r0").observation_space
    array = observation.frame[0]
    for frame in (
        observation,
        array,
        array.astype(float),
        array.tolist(),
        [array],
        {"frame": [array]},
    ):
        assert arcsolve.read_frame(frame).assumed == arcsolve.load("m0r0-1")
    solution = arcsolve.solve(arcsolve.read_frame(array))
    assert (solution.status, solution.json["frame"]["readings"]) == ("optimal", 2)


def test_oracle_single_and_batch_queries():
    level = arcsolve.load("m0r0-4")
    oracle = arcsolve.Oracle(level)
    answer = oracle.ask(level)
    assert (answer.distance, answer.winnable, answer.all_best) == (11, True, True)
    assert answer.best == [
        action for action in level.actions if oracle.ask(level.step(action)).distance == 10
    ]
    assert oracle.ask(level.with_budget(10)).winnable is False
    assert oracle.ask_batch([level.with_budget(10)]).lower[0] == arcsolve.NO_WIN

    batch = arcsolve.Batch([level])
    for distance in range(11, 0, -1):
        answers = oracle.ask_batch(batch)
        assert answers.lower[0] == answers.upper[0] == distance
        batch.step(np.log2(answers.best).astype(int))
    assert batch.won.all()
    with pytest.raises(arcsolve.InputError, match="the oracle is for"):
        oracle.ask(arcsolve.load("m0r0-1"))


def test_grade_warns_of_a_corrupt_line(tmp_path):
    plan = arcsolve.solve(arcsolve.load("m0r0-1")).json["arc_actions"]
    lines = [json.dumps({"data": {"game_id": "m0r0", "action_input": step}}) for step in plan]
    (tmp_path / "run.jsonl").write_text("\n".join(lines) + "\n{")
    progress = []
    with pytest.warns(UserWarning, match="run.jsonl:16"):
        report = arcsolve.grade(tmp_path / "run.jsonl", on_progress=progress.append)
    assert progress[-1].settled == progress[-1].steps == 15
    level = report["levels"][0]
    assert (level["won"], level["actions"], level["shortest"]) == (True, 15, 15)
    assert report.keys() == arcsolve.Report.__annotations__.keys()


def test_the_examples_in_the_docs_run(toolkit):
    page = Path(__file__).parents[2] / "docs/python.md"
    examples = re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
    assert len(examples) >= 3
    for example in examples:
        exec(example, {})


def test_work_directory_returns_cached_result(tmp_path):
    start = arcsolve.load("wa30-2")
    initial_solution = arcsolve.solve(start, work_dir=tmp_path)
    cached_solution = arcsolve.solve(start, work_dir=tmp_path)
    assert (cached_solution.status, cached_solution.length) == ("optimal", initial_solution.length)
    assert start.after(cached_solution.actions).outcome == "won"
    assert cached_solution.json["stats"]["expanded"] == 0
    assert arcsolve.prove(start, within=45, work_dir=tmp_path).json["stats"]["expanded"] == 0
