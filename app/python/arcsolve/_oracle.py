"""Distances to a win, and best actions."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import Batch, to_position

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Actions, Level, Options, Path


class Answer(NamedTuple):
    """Bounds on the distance to a win within the budget, and the best actions."""

    lower: int | None  # None: there is no win
    upper: int | None  # None: no win is known
    best: list[str]  # the first actions of plans of length `upper`
    all_best: bool  # whether `upper` is the distance and `best` is complete

    @property
    def exact(self) -> bool:
        """Whether `lower` equals `upper`."""
        return self.lower == self.upper

    @property
    def distance(self) -> int | None:
        """None unless a win exists and its length is exact."""
        return self.upper if self.exact else None

    @property
    def winnable(self) -> bool | None:
        """None if undecided."""
        if self.upper is not None:
            return True
        return False if self.lower is None else None


class Answers(NamedTuple):
    """The fields of `Answer` as arrays, with `NO_WIN` for None."""

    lower: NDArray[np.int32]
    upper: NDArray[np.int32]
    best: NDArray[np.uint16]  # bit i is the action with code i
    all_best: NDArray[np.bool_]


class Oracle:
    """Answers distance queries for the positions of one level, and caches its results."""

    def __init__(
        self, level: Level, *, work_dir: Path | None = None, **options: Unpack[Options]
    ) -> None:
        """`options` are the defaults for each query. `work_dir` persists the cache on disk."""
        self.level = to_position(level).restarted()
        self._work_dir = work_dir
        self._options = options
        self._oracle = _core.Oracle(self.level)
        self.ask_batch([])  # validates the options

    def __repr__(self) -> str:
        return f"<Oracle of {self.level.name!r}, {self.table_size:,} states in its table>"

    def __getstate__(self) -> dict[str, Any]:
        """Omits the in-memory cache, so a copy has only the results in `work_dir`."""
        return {name: value for name, value in vars(self).items() if name != "_oracle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _oracle=_core.Oracle(state["level"]))
        self.ask_batch([])  # opens `work_dir`, so that `learn` also persists its plans

    @property
    def table_size(self) -> int:
        """The distance table's state count: 0 before the first query, and on large levels."""
        return self._oracle.table_size

    def learn(self, actions: Actions, start: Level | None = None) -> None:
        """Caches `actions` from `start`, by default the initial position. They need not win."""
        self._oracle.learn(actions, self.level if start is None else to_position(start))

    def ask(self, position: Level, *, all_best: bool = True, **options: Unpack[Options]) -> Answer:
        """Queries `position`. If `all_best` is false, stops at the distance and one best action."""
        options = self._options | options
        return Answer(*self._oracle.ask(to_position(position), all_best, self._work_dir, **options))

    def ask_batch(
        self,
        positions: Batch | Iterable[Level],
        *,
        all_best: bool = True,
        **options: Unpack[Options],
    ) -> Answers:
        """Queries `positions` with shared searches. The limits apply to the whole batch."""
        batch = positions if isinstance(positions, Batch) else Batch(positions)
        options = self._options | options
        return Answers(*self._oracle.ask_batch(batch, all_best, self._work_dir, **options))
