"""Tracks the state of a live game."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from enum import Enum
from numbers import Integral
from typing import TYPE_CHECKING

from . import _core
from ._core import InputError, Position
from ._levels import make_custom_game
from ._oracle import Answer
from ._results import Report
from ._toolkit import format_observation_json, get_action_data

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Action, Actions, Level, Options, Outcome, Path, Rules

_MAX_ARC_ID = 7


class Tracker:
    """Tracks the levels, resets and the budget of a game, from its observations."""

    def __init__(
        self,
        game: str = "",
        *,
        levels: Level | Iterable[Level] | None = None,
        rules: Rules = "official",
        only_reset_levels: bool = False,
        competition: bool = False,
        work_dir: Path | None = None,
    ) -> None:
        """Without `game`, the first observation must identify it by its ID or its frame.

        `levels` are those of a custom game, or the directory that `export` wrote.
        """
        custom = None if levels is None else make_custom_game(levels)
        self._tracker = _core.Tracker(game, custom, rules, only_reset_levels, competition)
        self._work_dir = work_dir

    def __repr__(self) -> str:
        if not self._tracker.started:
            return "<Tracker, before the first observation>"
        return f"<Tracker in level {self.level}, {self.outcome}>"

    def observe(
        self,
        observation: object = None,
        *,
        action: Action | None = None,
        data: Mapping[str, float] | None = None,
        frame: object = None,
    ) -> bool:
        """Processes the result of `env.step` or `env.reset`, or an action, a frame, or both.

        An `action` replaces the observation's own. `data` is the pixel of an ACTION6.
        Returns whether the rules reproduce what was observed. Raises `InputError` for an
        observation in which it finds neither an action nor a frame.
        """
        if observation is None and action is None and frame is None:
            raise InputError("nothing to observe; the toolkit returns None for a step that failed")
        if observation is not None and frame is not None:
            raise TypeError("observe takes an observation or a frame, not both")
        if isinstance(action, Integral) and int(action) > _MAX_ARC_ID:
            [(action, data)] = self.position.to_arc([action])
        action_name = (
            None if action is None else action.name if isinstance(action, Enum) else str(action)
        )
        line = format_observation_json({"frame": frame} if observation is None else observation)
        if data is None and observation is None:
            data = get_action_data(action)
        if not (action_name and data and "x" in data and "y" in data):
            return self._tracker.observe(line, action_name, None)
        try:  # The engine accepts any number, and rounds it down.
            x, y = (math.floor(min(max(data[axis], -1), 64)) for axis in "xy")
        except (TypeError, ValueError):
            raise InputError(f"`x` and `y` must be numbers, but data is {data!r:.60}") from None
        return self._tracker.observe(line, action_name, (x, y))

    @property
    def level(self) -> int:
        """The one-based index of the current level."""
        return self._tracker.level

    @property
    def outcome(self) -> Outcome:
        """The outcome of the whole game. After "lost", only a RESET has an effect."""
        return self._tracker.outcome

    @property
    def position(self) -> Position:
        """The most likely of `positions`."""
        return self.positions[0]

    @property
    def positions(self) -> list[Position]:
        """The candidate positions: several only if the actions are ambiguous, or after a mismatch.

        Raises `InputError`, as `advise` does, if the frames show no official level.
        """
        return self._tracker.positions

    def advise(self, *, all_best: bool = False, **options: Unpack[Options]) -> Answer:
        """Returns the distance to a win, the best actions, and whether the level is winnable."""
        options.setdefault("time_limit", 5)
        return Answer(*self._tracker.advise(all_best, self._work_dir, **options))

    def learn(self, actions: Actions) -> None:
        """Caches a plan from `position`, which `advise` follows unless it finds a shorter one."""
        self._tracker.learn(actions, self._work_dir)

    def report(self) -> Report:
        """Returns the totals so far, in the format of `grade`."""
        return self._tracker.report()
