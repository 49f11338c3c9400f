"""The Promela models agree with arcsolve on tiny generated levels.

Usage: spin_test.py ARCSOLVE [LEVELS_PER_GAME]
"""

import itertools
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "benchmarks"))

from compare_spin import Spin, solve
from harness import run
from promela import Level

FEATURES = {"wa30": ["helpers", "thieves", "doughnuts"], "m0r0": ["marks", "direct"]}


def is_nontrivial(generated_level, result, feature):
    """Excludes levels that could pass with a model that never wins or ignores `feature`."""
    return (result.length or 0) >= 6 and generated_level["state"][feature]


def check_game(arcsolve, game, level_count, working_directory):
    path = working_directory / "level.toml"
    seeds = itertools.count()
    for feature in itertools.islice(itertools.cycle(FEATURES[game]), level_count):
        for seed in seeds:
            generated_level = run(
                [arcsolve, "generate", game, "--seed", seed, "--size=tiny", "--json"]
            ).json()
            path.write_text(generated_level["toml"])
            arcsolve_result = solve(arcsolve, path, "bfs", 1)
            if is_nontrivial(generated_level, arcsolve_result, feature):
                break
        spin_result = Spin(Level(generated_level), working_directory, "-O0").search(
            generated_level["budget"], arcsolve_result.stored
        )
        assert spin_result.length == arcsolve_result.length, (
            generated_level["toml"],
            spin_result.length,
            arcsolve_result.length,
        )


def main():
    if not (shutil.which("spin") and shutil.which("gcc")):
        print("No SPIN; see scripts/packages/bench.txt")
        sys.exit(77)
    level_count = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    with tempfile.TemporaryDirectory() as working_directory:
        for game in FEATURES:
            check_game(Path(sys.argv[1]).resolve(), game, level_count, Path(working_directory))


main()
