"""Search, checking and grading. Each function releases the GIL, and stops at Ctrl-C."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, overload

from . import _core
from ._constraints import apply_constraints
from ._core import FrameReading, to_position
from ._levels import make_custom_game, restore_reading
from ._results import Proof, Report, Solution, Verdict
from ._toolkit import format_observation_json

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._core import (
        Actions,
        Events,
        GradeListener,
        GradeOptions,
        Level,
        Listener,
        Options,
        Path,
        Rules,
    )


def solve(
    start: Level | FrameReading,
    *,
    algorithm: Literal["auto", "bfs", "astar", "beam"] = "auto",
    initial_plan: Actions | None = None,
    forbid: Events = None,
    constraint: str | None = None,
    certificate: Path | None = None,
    work_dir: Path | None = None,
    html: Path | None = None,
    on_progress: Listener = None,
    **options: Unpack[Options],
) -> Solution:
    """Finds a shortest win, or the best plan and bound within the limits.

    The result is no longer than `initial_plan`, which must win. Only the plays count that have no
    event of `forbid`, and in which `constraint` holds in every state.

    With `work_dir` the search spills to disk at the memory limit, and the same call resumes it.

    For a frame the plan is that of `start.assumed`, and the status holds for `start.positions`.
    """
    if isinstance(start, FrameReading):
        if work_dir is not None:
            raise TypeError("work_dir is for a position, not a frame")
        reading = apply_constraints(start, forbid, constraint)
        json = _core.solve_frame(
            reading, algorithm, initial_plan, certificate, html, on_progress, **options
        )
        return Solution._from_json(start.assumed, json)
    start = to_position(start)
    constrained = apply_constraints(start, forbid, constraint)
    json = _core.solve(
        constrained, algorithm, initial_plan, certificate, work_dir, html, on_progress, **options
    )
    return Solution._from_json(start, json)


def prove(
    position: Level,
    *,
    within: int | None = None,
    forbid: Events = None,
    constraint: str | None = None,
    certificate: Path | None = None,
    work_dir: Path | None = None,
    html: Path | None = None,
    on_progress: Listener = None,
    **options: Unpack[Options],
) -> Proof:
    """Proves that no win takes `within` actions or fewer. The default is the remaining budget."""
    start = to_position(position)
    constrained = apply_constraints(start, forbid, constraint)
    json = _core.prove(constrained, within, certificate, work_dir, html, on_progress, **options)
    return Proof._from_json(start, json)


def check(
    position: Level,
    *,
    certificate: Path | None = None,
    invariant: str | None = None,
    forbid: Events = None,
    constraint: str | None = None,
    html: Path | None = None,
    **options: Unpack[Options],
) -> Verdict:
    """Checks either a certificate or an invariant against the rules."""
    start = to_position(position)
    constrained = apply_constraints(start, forbid, constraint)
    json = _core.check(constrained, certificate, invariant, html, **options)
    return Verdict._from_json(start, json)


@overload
def grade(recording: Path, **options: Unpack[GradeOptions]) -> Report: ...  # type: ignore[overload-overlap]
@overload
def grade(recording: Iterable[Path], **options: Unpack[GradeOptions]) -> list[Report]: ...
def grade(
    recording: Path | Iterable[Path],
    *,
    levels: Level | Iterable[Level] | None = None,
    rules: Rules = "official",
    totals: bool = False,
    only_reset_levels: bool = False,
    competition: bool = False,
    work_dir: Path | None = None,
    html: Path | None = None,
    on_progress: GradeListener = None,
    **options: Unpack[Options],
) -> Report | list[Report]:
    """Grades a recording. Warns if the score is unreliable, for example after a corrupt line.

    `levels` are those of a custom game, or the directory that `export` wrote. A list of recordings
    shares its searches, and gives a list of reports, each with its `rank` among them.
    """
    is_list = isinstance(recording, Iterable) and not isinstance(recording, (str, bytes))
    paths = list(recording) if is_list else [recording]  # type: ignore[arg-type]
    if is_list and html is not None:
        raise TypeError("html is for one recording, not a list")
    reports = _core.grade(
        [os.fspath(path) for path in paths],  # type: ignore[arg-type]
        is_list,
        None if levels is None else make_custom_game(levels),
        rules,
        totals,
        only_reset_levels,
        competition,
        work_dir,
        html,
        on_progress,
        **options,
    )
    for report in reports:
        if report["error"]:
            warnings.warn(report["error"], stacklevel=2)
        elif report["doubts"]:
            warning_text = "; ".join(report["doubts"])
            warnings.warn(f"{report['file']}: the score is doubtful: {warning_text}", stacklevel=2)
    return reports if is_list else reports[0]


def read_frame(frame: object, rules: Rules = "official") -> FrameReading:
    """Reads a 64x64 array, a list of them (it uses the last), an observation, or JSON of these."""
    if isinstance(frame, os.PathLike):
        raise TypeError("read_frame takes a file's contents, not its path")
    return restore_reading(format_observation_json(frame), rules)
