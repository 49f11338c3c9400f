"""Compares `grade` with the scorecards of the ARC-AGI-3 toolkit, in each of its modes.

The toolkit's engine, recorder, server and scorer are the real ones. They run offline, or over the
loopback. The game is a stub of m0r0 that renders nothing, so the recordings have no frames.
"""

import json
import logging
import os
import random
import subprocess
import sys
import tempfile
import threading
from contextlib import chdir, contextmanager
from pathlib import Path

sys.path += map(str, (Path(__file__).resolve().parents[3] / "shared/toolkit").glob("*.whl"))
try:
    from arc_agi import Arcade, OperationMode
    from arc_agi.server import create_app
    from arcengine import GameAction
    from werkzeug.serving import make_server
except ImportError as error:
    print(f"No toolkit: {error}")
    sys.exit(77)

COMMAND = Path(sys.argv[1]).resolve()
GAME_ID = "m0r0-492f87ba"
BASELINES = [30, 111, 203, 26, 500, 237]
WAIT, RESET = {"id": 5, "data": {}}, {"id": 0, "data": {}}
LOGGER = logging.getLogger("toolkit")
GAME_SOURCE = """
from arcengine import ARCBaseGame, Level

class M0r0(ARCBaseGame):
    def __init__(self):
        super().__init__("m0r0", [Level() for _ in LENGTHS])

    def on_set_level(self, level):
        self.moves = 0

    def step(self):
        self.moves += self.action.id.value not in (0, 5)
        if self._action_count > 150:
            self.lose()
        elif self.moves == LENGTHS[self.level_index]:
            self.next_level()
        self.complete_action()
"""


def run_arcsolve(*arguments):
    return json.loads(subprocess.check_output([COMMAND, *arguments, "--json", "--threads", "1"]))


def play_random_session(env, plans, rng):
    """Sends random waits, losses, resets and `plans`. Only a complete plan wins a level."""

    def send_actions(actions):
        for action in actions:
            env.step(GameAction.from_id(action["id"]), action["data"])

    level_index = 0
    send_actions([RESET] * rng.choice([0, 1, 1, 2]))
    for _ in range(rng.choice([3, 5, 12])):
        plan, random_value = plans[level_index], rng.random()
        if random_value < 0.1:
            send_actions([WAIT] * 151 + [RESET])
        elif random_value < 0.3:
            send_actions(plan[: rng.randrange(1, len(plan))] + [RESET] * rng.choice([1, 2]))
        elif random_value < 0.4:
            send_actions([RESET])
        else:
            send_actions([WAIT] * rng.randrange(40) + plan)
        if env.observation_space.levels_completed == len(plans):
            send_actions([RESET])
        level_index = env.observation_space.levels_completed


def make_offline_arcade():
    return Arcade(operation_mode=OperationMode.OFFLINE, logger=LOGGER)


@contextmanager
def open_arcade(mode):
    os.environ["ONLY_RESET_LEVELS"] = str(mode == "only-reset-levels").lower()
    if mode == "local":
        yield make_offline_arcade()
        return
    app, _ = create_app(make_offline_arcade(), competition_mode=mode == "competition")
    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield Arcade("key", f"http://127.0.0.1:{server.port}", OperationMode.ONLINE, logger=LOGGER)
    finally:
        server.shutdown()


def compare_scores(mode, seed, plans):
    """Asserts that the scores match. Returns whether `grade` without a mode reports two scores."""
    with open_arcade(mode) as arcade:
        scorecard_id = arcade.open_scorecard()
        env = arcade.make(
            "m0r0", scorecard_id=scorecard_id, save_recording=True, include_frame_data=False
        )
        play_random_session(env, plans, random.Random(seed))
        [game] = arcade.close_scorecard(scorecard_id).environments
    [recording] = Path("recordings", scorecard_id).iterdir()
    keeps_levels = mode in ("competition", "only-reset-levels")
    explicit_report = run_arcsolve(
        "grade", "--totals", recording, *([f"--{mode}"] if keeps_levels else [])
    )
    inferred_report = run_arcsolve("grade", "--totals", recording)
    print(
        mode,
        seed,
        game.score,
        explicit_report["score"],
        inferred_report["score"],
        inferred_report["competition_score"],
    )

    assert explicit_report["doubts"] == inferred_report["doubts"] == [], (
        explicit_report["doubts"],
        inferred_report["doubts"],
    )
    assert abs(explicit_report["score"] - game.score) < 1e-9
    runs = [run for run in game.runs if run.actions > 0]
    assert explicit_report["runs"] == len(runs)
    if runs:
        actions = [
            count for count in runs[explicit_report["best_run"] - 1].level_actions if count > 0
        ]
        assert [level["actions"] for level in explicit_report["levels"]] == actions
    has_two_scores = inferred_report["competition_score"] is not None
    assert (
        inferred_report["competition_score" if has_two_scores and keeps_levels else "score"]
        == explicit_report["score"]
    )
    assert not (has_two_scores and mode == "local")
    return has_two_scores


def main():
    for name in ("OPERATION_MODE", "ENVIRONMENTS_DIR", "RECORDINGS_DIR"):
        os.environ.pop(name, None)
    os.environ["no_proxy"] = "127.0.0.1"
    logging.disable(logging.INFO)
    plans = [
        run_arcsolve("solve", f"m0r0-{level_number}")["arc_actions"] for level_number in range(1, 7)
    ]
    with tempfile.TemporaryDirectory() as temporary_directory, chdir(temporary_directory):
        game_directory = Path("environment_files/m0r0")
        game_directory.mkdir(parents=True)
        (game_directory / "m0r0.py").write_text(
            f"LENGTHS = {[len(plan) for plan in plans]}\n{GAME_SOURCE}"
        )
        metadata = {"game_id": GAME_ID, "baseline_actions": BASELINES}
        (game_directory / "metadata.json").write_text(json.dumps(metadata))
        modes = ("local", "server", "competition", "only-reset-levels")
        seeds = range(int(sys.argv[2])) if len(sys.argv) > 2 else (1, 3, 7)
        two_score_flags = [compare_scores(mode, seed, plans) for mode in modes for seed in seeds]
    assert any(two_score_flags) and not all(two_score_flags)


main()
