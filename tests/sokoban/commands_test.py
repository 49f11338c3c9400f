"""Runs the commands on the example game. Usage: commands_test.py ARCSOLVE

The command must have been built with examples/sokoban; scripts/test-sokoban does that.
"""

import json
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ARCSOLVE = sys.argv.pop(1)


def compute_optimal_length(rows):
    """Runs a reference BFS on an independent rule implementation. Returns None if unsolvable."""

    def find_cells(glyphs):
        return frozenset(
            complex(col, row)
            for row, line in enumerate(rows)
            for col, glyph in enumerate(line)
            if glyph in glyphs
        )

    floor, goals, (player,) = find_cells(".oPB"), find_cells("o"), find_cells("P")
    layer = {(player, find_cells("B"))}
    visited, depth = set(layer), 0
    while layer:
        depth += 1
        successors = set()
        for player, boxes in layer:
            for direction in (1, -1, 1j, -1j):
                next_cell, box_target = player + direction, player + 2 * direction
                if next_cell in boxes and box_target in floor and box_target not in boxes:
                    successors.add((next_cell, boxes - {next_cell} | {box_target}))
                elif next_cell in floor and next_cell not in boxes:
                    successors.add((next_cell, boxes))
        if any(boxes <= goals for _, boxes in successors):
            return depth
        layer = successors - visited
        visited |= layer
    return None


class CommandsTest(unittest.TestCase):
    def setUp(self):
        self.temporary_directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.certificate = self.temporary_directory / "proof.cert"

    def run_command(self, *arguments):
        return subprocess.run([ARCSOLVE, *map(str, arguments)], capture_output=True, text=True)

    def run_json_command(self, *arguments):
        result = self.run_command(*arguments, "--json")
        self.assertIn(result.returncode, (0, 1), result.stderr)
        return json.loads(result.stdout)

    def write_level(self, rows):
        path = self.temporary_directory / "level.toml"
        path.write_text("game = 'sokoban'\nmap = '''\n" + "\n".join(rows) + "'''")
        return path

    def assert_solved(self, level, optimal_length, *options):
        solution = self.run_json_command(
            "solve", level, "--certificate", self.certificate, *options
        )
        if optimal_length is None:
            self.assertEqual(solution["status"], "unwinnable")
        else:
            self.assertEqual((solution["status"], solution["length"]), ("optimal", optimal_length))
            self.assertEqual(
                self.run_json_command("replay", level, "--actions", " ".join(solution["actions"]))[
                    "outcome"
                ],
                "won",
            )
        verdict = self.run_json_command("check", level, "--certificate", self.certificate)
        self.assertEqual(verdict["status"], "valid")

    def test_show(self):
        output = self.run_json_command("show", "sokoban-1", "--after", "right")
        self.assertEqual(output["state"], {"player": [1, 2], "boxes": [[1, 3]]})
        self.assertIn(".PB..o", self.run_command("show", "sokoban-1").stdout)

    def test_built_in_levels(self):
        for name in ("sokoban-1", "sokoban-2"):
            optimal_length = compute_optimal_length(
                self.run_command("show", name).stdout.splitlines()[1:]
            )
            self.assertIsNotNone(optimal_length)
            self.assert_solved(name, optimal_length)

    def test_heuristic_preserves_optimal_length(self):
        rng, optimal_lengths = random.Random(1), []
        for _ in range(30):
            glyphs = rng.sample("PBBooo#" + "." * 23, 30)
            rows = ["".join(glyphs[start : start + 6]) for start in range(0, 30, 6)]
            optimal_lengths.append(compute_optimal_length(rows))
            for heuristic in ("auto", "none"):
                with self.subTest(rows=rows, heuristic=heuristic):
                    options = ("--algorithm", "bfs", "--heuristic", heuristic)
                    self.assert_solved(self.write_level(rows), optimal_lengths[-1], *options)
        self.assertTrue(5 <= optimal_lengths.count(None) <= 25)

    def test_prove(self):
        level = self.write_level(["PBB.oo"])
        proof = self.run_json_command("prove", level, "--certificate", self.certificate)
        self.assertEqual(proof["status"], "unwinnable")
        for checked_level, expected_status in ((level, "valid"), ("sokoban-1", "invalid")):
            verdict = self.run_json_command(
                "check", checked_level, "--certificate", self.certificate
            )
            self.assertEqual(verdict["status"], expected_status)

    def test_bench(self):
        result = self.run_command("bench", "--levels", "sokoban-2", "--threads", "1")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("sokoban-2", result.stdout)

    def test_unsupported_features_are_rejected(self):
        for arguments in (
            ("replay", "sokoban-1", "--actions", "act"),
            ("replay", "sokoban-1", "--actions", "click:1,1"),
            ("show", "sokoban-1", "--rules", "model"),
            ("compare-rules", "sokoban-1"),
            ("generate", "sokoban"),
            ("check", "sokoban-1", "--invariant", "true"),
            ("lean", "sokoban-1", "--output", self.temporary_directory / "Proof.lean"),
        ):
            with self.subTest(arguments):
                result = self.run_command(*arguments)
                self.assertEqual(result.returncode, 2)
                self.assertIn("sokoban", result.stderr)


unittest.main()
