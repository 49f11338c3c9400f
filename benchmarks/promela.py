"""Writes the Promela model of a level: a game's rules from spin/, and the level's own tables."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# In the order that moles prefer.
DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}

# The Promela rules compare terrain codes, so the order of the keys matters.
TERRAIN_GLYPHS = {
    "wa30": {"WALL": "#%", "FENCE": "+", "FLOOR": ".", "CONTAINER": "H", "NEST": "N"},
    "m0r0": {
        "WALL": "#",
        "FLOOR": ".",
        "HAZARD": "x",
        **{"SWITCH": "g", "SWITCH_O": "o", "SWITCH_U": "u"},
        **{"DOOR": "G", "DOOR_O": "O", "DOOR_U": "U"},
    },
}

TABLES_TEMPLATE = """
c_code {{
  typedef {cell_type} Cell;

  /* Cell number CELLS stands for what is off the map. */
  static const unsigned char ground[CELLS + 1] = {{ {ground} }};
  static const short beside[CELLS + 1][4] = {{
    {beside}
  }};

  static void sort(Cell *cells, int count) {{
    for (int next = 1; next < count; ++next) {{
      for (int at = next; at > 0 && cells[at] < cells[at - 1]; --at) {{
        const Cell moved = cells[at];
        cells[at] = cells[at - 1];
        cells[at - 1] = moved;
      }}
    }}
  }}
}}
"""


def join_integers(numbers: Iterable[int]) -> str:
    return ", ".join(map(str, numbers))


class Level:
    """A level, parsed from the output of `arcsolve show --json`."""

    def __init__(self, level_json: dict[str, Any]) -> None:
        self.game: str = level_json["game"]
        self.state = level_json["state"]
        self.glyphs = "".join(level_json["map"])
        self.rows: int = level_json["rows"]
        self.cols: int = level_json["cols"]
        self.is_small = len(self.glyphs) <= 256

    def write_model(self, output_directory: Path) -> str:
        """Returns the name of the model's main file."""
        name = f"{self.game}.pml"
        shutil.copy(Path(__file__).with_name("spin") / name, output_directory)
        macros: dict[str, object] = {
            "CELLS": len(self.glyphs),
            "CELL": "byte" if self.is_small else "short",
        }
        macros |= {kind: code for code, kind in enumerate(TERRAIN_GLYPHS[self.game])}
        macros |= self.make_wa30_macros() if self.game == "wa30" else self.make_m0r0_macros()
        defines = "".join(f"#define {macro} {value}\n" for macro, value in macros.items())
        (output_directory / "level.pml").write_text(defines + self.format_tables())
        return name

    def get_cell_index(self, cell: Iterable[int]) -> int:
        row, col = cell
        on_map = 0 <= row < self.rows and 0 <= col < self.cols
        return row * self.cols + col if on_map else len(self.glyphs)

    def format_tables(self) -> str:
        kinds = TERRAIN_GLYPHS[self.game].values()
        codes = {glyph: code for code, glyphs in enumerate(kinds) for glyph in glyphs}
        neighbours = [
            [
                self.get_cell_index((row + row_offset, col + col_offset))
                for row_offset, col_offset in DIRECTIONS.values()
            ]
            for row in range(self.rows)
            for col in range(self.cols)
        ]
        neighbours.append([len(self.glyphs)] * 4)
        return TABLES_TEMPLATE.format(
            cell_type="unsigned char" if self.is_small else "short",
            ground=join_integers(codes[glyph] for glyph in self.glyphs + "#"),
            beside=",\n    ".join(f"{{ {join_integers(cells)} }}" for cells in neighbours),
        )

    def make_wa30_macros(self) -> dict[str, object]:
        moles = [
            self.get_cell_index(mole["at"])
            for mole in self.state["helpers"] + self.state["thieves"]
        ]
        doughnuts = list(map(self.get_cell_index, self.state["doughnuts"]))
        return {
            "PLAYER": self.get_cell_index(self.state["player"]),
            "FACING": list(DIRECTIONS).index(self.state["facing"]),
            "DOUGHNUTS": len(doughnuts),
            "DOUGHNUT_CELLS": join_integers(doughnuts if moles else sorted(doughnuts)),
            "HELPERS": len(self.state["helpers"]),
            "MOLES": len(moles),
            "MOLE_CELLS": join_integers(moles),
        }

    def make_m0r0_macros(self) -> dict[str, object]:
        marks = sorted(map(self.get_cell_index, self.state["marks"]))
        click_targets = range(len(marks) + 1) if marks else ()
        return {
            "DIRECT": self.get_cell_index(self.state["direct"]),
            "MIRROR": self.get_cell_index(self.state["mirror"]),
            "MARKS": len(marks),
            "MARK_CELLS": join_integers(marks),
            "DOOR_COLOURS": sum(1 << bit for bit, door in enumerate("GOU") if door in self.glyphs),
            "CLICKS": " ".join(f":: CLICK({target})" for target in click_targets),
        }
