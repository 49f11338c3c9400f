"""Results. Their fields are those of the command's JSON."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypedDict, TypeVar

from ._core import Position
from ._pictures import render_figure

_ResultT = TypeVar("_ResultT", bound="_Result")


@dataclass(frozen=True, repr=False)
class _Result:
    json: dict[str, Any] = field(repr=False)  # every field, also those without an attribute
    start: Position = field(repr=False, compare=False, kw_only=True)  # has no constraints

    @classmethod
    def _from_json(cls: type[_ResultT], start: Position, json: dict[str, Any]) -> _ResultT:
        values: list[Any] = [json.get(attribute.name) for attribute in fields(cls)[2:]]
        return cls(json, *values, start=start)

    @property
    def forbid(self) -> list[str]:
        """The events that the query forbade."""
        return list(self.json.get("forbid", ()))

    @property
    def constraint(self) -> str | None:
        """The expression that the query required in every state."""
        return self.json.get("constraint")

    def __repr__(self) -> str:
        names = [name for name in ("forbid", "constraint") if getattr(self, name)]
        names += [attribute.name for attribute in fields(self) if attribute.repr]
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({values})"

    def _repr_html_(self) -> str:
        return render_figure(self.start, getattr(self, "actions", None) or [], repr(self))


@dataclass(frozen=True)
class Progress:
    """The progress of `solve` or `prove`."""

    length: int | None  # of the best plan so far
    lower_bound: int
    expanded: int
    seconds: float
    actions: list[str] = field(default_factory=list, repr=False, hash=False)  # that plan, or empty

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Accepts pickles that have no `actions`."""
        vars(self).update({"actions": [], **state})


@dataclass(frozen=True)
class GradeProgress:
    """The progress of `grade`."""

    settled: int
    steps: int
    seconds: float


@dataclass(frozen=True, repr=False)
class Solution(_Result):
    """The best plan from `start`, and a lower bound on the length of any plan."""

    status: Literal["optimal", "bounded", "unwinnable", "unknown"]
    length: int | None
    lower_bound: int | None
    actions: list[str]
    reason: str | None


@dataclass(frozen=True, repr=False)
class Proof(_Result):
    """Whether `start` is unwinnable: on any budget, or within `scope` actions."""

    status: Literal["unwinnable", "winnable", "unknown"]
    scope: Literal["ever"] | int | None
    reason: str
    invariant: str | None


@dataclass(frozen=True, repr=False)
class Verdict(_Result):
    """Whether a certificate or an invariant establishes its claim."""

    status: Literal["valid", "invalid", "unknown"]
    claim: str
    reason: str
    counterexample: dict[str, Any] | None


class Bounds(TypedDict):
    lower: int | None
    upper: int | None
    exact: bool


class _StepCosts(TypedDict, total=False):
    before: Bounds
    after: Bounds
    cost: Bounds | None
    best: str | None


class GradedStep(_StepCosts):
    line: int
    action: str
    inferred: bool
    alternatives: list[str]
    mismatch: bool
    certain: bool
    fired: list[str]


class GradedLevel(TypedDict):
    level: int
    name: str
    recognised: bool
    won: bool
    actions: int
    resets: int
    baseline: int
    score: float
    shortest: int | None
    shortest_bounds: Bounds | None
    unwinnable: list[dict[str, int]]
    steps: list[GradedStep]


class _Ranked(TypedDict, total=False):
    rank: int  # among the recordings of its game in one call of `grade`, from 1


class Report(_Ranked):
    """A graded recording."""

    file: str
    game: str
    rules: str
    score: float
    competition_score: float | None
    doubts: list[str]
    game_id: str | None
    baselines: str
    levels_won: int
    nearest: Bounds
    best_actions: int
    judged_actions: int
    runs: int
    best_run: int
    frames: int
    inferred: int
    mismatches: int
    first_mismatch: dict[str, Any] | None
    rule_counts: dict[str, int]
    error: str | None
    levels: list[GradedLevel]
