"""Level analysis and safety properties. Each function releases the GIL, and stops at Ctrl-C."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from . import _core
from ._constraints import apply_constraints
from ._core import to_position
from ._results import Solution, _Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import Events, Level, Listener, Options, Path


@dataclass(frozen=True, repr=False)
class AlwaysProof(_Result):
    """Whether an expression always holds, or else the actions that violate it."""

    status: Literal["holds", "broken", "unknown"]
    scope: Literal["ever"] | int | None
    reason: str
    actions: list[str] | None


@dataclass(frozen=True, repr=False)
class Analysis(Solution):
    """A field is None if its search reached a limit. `unanswered` lists those searches."""

    shortest_wins: int | None
    can_get_stuck: bool | None
    stuck: dict[str, Any] | None
    unanswered: list[str]


def prove_always(
    position: Level,
    expression: str,
    *,
    within: int | None = None,
    forbid: Events = None,
    constraint: str | None = None,
    certificate: Path | None = None,
    **options: Unpack[Options],
) -> AlwaysProof:
    """Proves `expression` in every reachable state, or finds a shortest counterexample."""
    start = to_position(position)
    constrained = apply_constraints(start, forbid, constraint)
    json, certified = _core.prove_always(constrained, expression, within, certificate, **options)
    if certificate is not None and json["status"] == "holds" and not certified:
        warnings.warn(f"{certificate}: not written, as the proof is too large", stacklevel=2)
    return AlwaysProof._from_json(start, json)


def analyse(
    position: Level,
    *,
    forbid: Events = None,
    constraint: str | None = None,
    on_progress: Listener = None,
    **options: Unpack[Options],
) -> Analysis:
    """Finds a shortest win, the number of shortest wins, and a shortest path to a dead end."""
    start = to_position(position)
    json = _core.analyse(apply_constraints(start, forbid, constraint), on_progress, **options)
    if json["shortest_wins"] is not None:
        json["shortest_wins"] = int(json["shortest_wins"])
    return Analysis._from_json(start, json)
