"""The base class of the ARC-AGI-3 toolkit games that `export` writes."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from arcengine import ARCBaseGame, Camera, GameAction, Level
from numpy.typing import NDArray

from ._core import Position, parse


def _read_coordinate(value: object) -> int:
    """Returns `value` rounded down, or -1 if it is missing, not a number, or off the screen."""
    if isinstance(value, bool) or not isinstance(value, (int, float, np.integer, np.floating)):
        return -1
    return math.floor(value) if 0 <= value < 64 else -1


class _Screen(Camera):  # type: ignore[misc]
    position: Position

    def render(self, _sprites: object) -> NDArray[np.int8]:
        return self.position.frame()


class Game(ARCBaseGame):  # type: ignore[misc]
    """Plays `levels`, given as TOML strings. The engine handles progress and RESET."""

    def __init__(self, game_id: str, levels: Sequence[str]) -> None:
        self._starts = [parse(toml) for toml in levels]
        self._screen = _Screen()
        ids = sorted({min(code, 6) for start in self._starts for code in start.codes.values()})
        super().__init__(game_id, [Level() for _ in levels], self._screen, available_actions=ids)

    def on_set_level(self, _level: Level) -> None:
        """Called by the engine when a level starts."""
        self._screen.position = self._starts[self.level_index]

    def step(self) -> None:
        """Called by the engine for each action."""
        if self.action.id is not GameAction.RESET:
            x, y = (_read_coordinate(self.action.data.get(axis)) for axis in "xy")
            position = self._screen.position._after_arc(self.action.id.value, x, y)
            self._screen.position = position
            if position.outcome == "won":
                self.next_level()
            elif position.outcome == "lost":
                self.lose()
        self.complete_action()
