"""The `forbid` and `constraint` arguments of the searches."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from . import _core
from ._core import FrameReading, Position

if TYPE_CHECKING:
    from ._core import Events

_StartT = TypeVar("_StartT", Position, FrameReading)


def apply_constraints(start: _StartT, forbid: Events, constraint: str | None) -> _StartT:
    """Returns a constrained copy of `start`, for one call of the binding.

    It must not reach the caller: later calls would inherit its constraints, and pickles omit them.
    """
    if forbid is None:
        forbid = ()
    is_list = isinstance(forbid, Iterable) and not isinstance(forbid, (str, bytes))
    events = list(forbid) if is_list else [forbid]
    for event in events:
        if not isinstance(event, str):
            raise TypeError(f"forbid needs event names as strings, not {event!r:.40}")
    if not (constraint is None or isinstance(constraint, str)):
        raise TypeError(f"constraint needs a string, not {constraint!r:.40}")
    if not events and constraint is None:
        return start
    return _core.constrain(start, list(map(str, events)), constraint)
