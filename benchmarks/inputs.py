"""Generates levels and recordings for the benchmarks."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from harness import run

ARROW_ACTIONS = ["up", "down", "left", "right"]
# The approximate number of actions in a recorded full game of wa30.
TYPICAL_ACTION_COUNT = 1_500
# These hold in nearly every initial state, so the checker must also check the transitions.
INVARIANTS = {
    "wa30": "count(d in doughnuts: container(d)) < 1",
    "m0r0": "direct.row != mirror.row || direct.col != mirror.col",
}


def format_level_toml(game: str, rows: list[str]) -> str:
    return "\n".join([f"game = '{game}'", "budget = 10000", "map = '''", *rows, "'''", ""])


def make_random_level(game: str, side: int, glyphs: str, seed: int) -> str:
    cells = list(glyphs.ljust(side * side, "."))
    random.Random(seed).shuffle(cells)
    return format_level_toml(
        game, ["".join(cells[row * side : (row + 1) * side]) for row in range(side)]
    )


def make_largest_level(game: str, seed: int) -> str:
    """Returns a level with the maximum map size, entity count and budget."""
    if game == "wa30":
        return make_random_level(
            game, 16, "P" + "D" * 32 + "H" * 40 + "hhhhhhtt" + "NN" + "##++", seed
        )
    return make_random_level(game, 64, "AB" + "M" * 8 + "gouGOU" * 4 + "#" * 400 + "x" * 40, seed)


def make_longest_level(game: str) -> str:
    """Returns a simple level of the maximum size whose plans take many hundreds of actions."""
    if game == "wa30":
        doughnuts = ["D." * 8, "." * 16] * 4
        return format_level_toml(
            game, [*doughnuts, "P".ljust(16, "."), *["." * 16] * 5, *["H" * 16] * 2]
        )
    # Each square follows a corridor in its half. The marks, in the walls, need not move.
    halves = ["." * 31, "#" * 30 + ".", "." * 31, "." + "#" * 30] * 16
    rows = [f"{half}##{half[::-1]}" for half in halves[:63]] + ["....".center(64, "#")]
    rows[0] = f"A{rows[0][1:-1]}B"
    rows[1::8] = [f"{row[:10]}M{row[11:]}" for row in rows[1::8]]
    return format_level_toml(game, rows)


def write_levels(arcsolve: Path, output_directory: Path, seed: int) -> dict[str, Path]:
    """Returns the paths of the level files, with keys such as "wa30 small"."""
    paths = {}
    for game in ("wa30", "m0r0"):
        generate = [arcsolve, "generate", game, "--seed", seed, "--size"]
        texts = {size: run([*generate, size]).stdout for size in ("small", "large")}
        texts |= {"largest": make_largest_level(game, seed), "longest": make_longest_level(game)}
        for size, text in texts.items():
            path = paths[f"{game} {size}"] = output_directory / f"{game}-{size}.toml"
            path.write_text(text)
    return paths


def make_random_walk(count: int, seed: int) -> list[str]:
    return random.Random(seed).choices(ARROW_ACTIONS, k=count)


def replay_frames(arcsolve: Path, level: object, action_names: list[str]) -> list[str]:
    """Returns each frame as JSON text, as parsing and serializing it costs more than grading."""
    replay = run([arcsolve, "replay", level, "--actions", " ".join(action_names), "--frames"])
    return re.findall(r"\[\[\d.*?\]\]", replay.stdout.partition('"frames":')[2])


def generate_recording_lines(
    arcsolve: Path, game: str, action_count: int, seed: int
) -> Iterator[str]:
    """Yields a full game. On each level the agent alternates random walks and resets, then wins.

    Every line has a frame, except those that start a level.
    """
    level_summaries = map(json.loads, run([arcsolve, "levels", "--json"]).stdout.splitlines())
    levels = [level["level"] for level in level_summaries if level["game"] == game]

    def format_line(action: object, levels_completed: int, frame: str = "") -> str:
        state = "WIN" if levels_completed == len(levels) else "NOT_FINISHED"
        fields = {
            "game_id": game,
            "state": state,
            "levels_completed": levels_completed,
            "action_input": action,
        }
        frame_field = f', "frame": [{frame}]' if frame else ""
        return f'{{"data": {json.dumps(fields)[:-1]}{frame_field}}}}}\n'

    yield format_line({"id": 0}, 0)
    for levels_completed, level in enumerate(levels):
        for attempt in range(action_count // len(levels) // 30):
            action_names = make_random_walk(29, seed + 1000 * levels_completed + attempt)
            frames = replay_frames(arcsolve, level, action_names)
            if len(frames) < len(action_names):  # the walk won early, so replay rejected it
                continue
            for action_name, frame in zip(action_names[:-1], frames, strict=False):
                yield format_line(
                    {"id": 1 + ARROW_ACTIONS.index(action_name)}, levels_completed, frame
                )
            yield format_line({"id": 0}, levels_completed)
        plan = run([arcsolve, "solve", level, "--time-limit", 0.5, "--json"]).json()
        if not plan["actions"]:
            plan = run([arcsolve, "solve", level, "--time-limit", 10, "--json"]).json()
        *leading_actions, winning_action = plan["arc_actions"]
        frames = replay_frames(arcsolve, level, plan["actions"])
        for action, frame in zip(leading_actions, frames, strict=False):
            yield format_line(action, levels_completed, frame)
        yield format_line(winning_action, levels_completed + 1)


def write_recording(arcsolve: Path, path: Path, game: str, action_count: int, seed: int) -> int:
    """Returns the number of lines."""
    with path.open("w") as file:
        return sum(
            file.write(line) > 0
            for line in generate_recording_lines(arcsolve, game, action_count, seed)
        )
