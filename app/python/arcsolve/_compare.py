"""Tests a world model that is written in Python against the rules."""

from __future__ import annotations

import json
import marshal
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from ._core import InputError, Position, to_position
from ._pictures import render_figure
from ._toolkit import to_json

if TYPE_CHECKING:
    from ._core import Level

_State: TypeAlias = dict[str, Any]
_StepResult: TypeAlias = _State | Literal["won"]


@dataclass(frozen=True)
class Comparison:
    """Whether and where a model diverges from the rules."""

    start: Position
    status: Literal["same", "different", "unknown"]
    agree_within: int | None  # no divergence up to this depth; None: at no depth
    actions: list[str]  # a shortest action sequence on which they diverge
    expected: _StepResult | None = None  # the result of the last action under the rules
    predicted: object = None  # the model's result for that action

    def _repr_html_(self) -> str:
        return render_figure(self.start, self.actions, repr(self))


def compare(
    level: Level,
    step: Callable[[_State, str], _StepResult],
    *,
    time_limit: float | None = 60,
    max_states: int | None = 1_000_000,
) -> Comparison:
    """Finds a shortest action sequence, within the budget, on which `step` diverges from the rules.

    `step(state, action)` gets a `Position.state`, which it may mutate, and an action's name. It
    returns the next state, or "won". The status is "unknown" if the search reaches `time_limit` or
    `max_states`.
    """
    start = to_position(level)
    if not callable(step):
        raise TypeError(f"compare needs a function for step, not {step!r:.40}")
    if start.outcome != "playing":
        raise InputError(f"the level is already {start.outcome}")
    deadline = time.monotonic() + (time_limit or float("inf"))
    max_depth = float("inf") if start.budget is None else start.budget - start.used
    state_limit = float("inf") if max_states is None else max_states
    start_key = _serialize_state(start.state)
    visited = {start_key}
    # A path is a linked list: (last action, parent path), or None if empty.
    layer: list[tuple[Position, bytes, Any]] = [(start.with_budget(None), start_key, None)]
    depth = 0
    while layer and depth < max_depth:
        next_layer = []
        for position, state, path in layer:
            if time.monotonic() > deadline or len(visited) > state_limit:
                return Comparison(start, "unknown", depth, [])
            for action in position.actions:
                successor = position.step(action)
                expected: _StepResult = "won" if successor.outcome == "won" else successor.state
                key = _serialize_state(expected)
                predicted = step(marshal.loads(state), action)
                if not _matches_expected(predicted, expected, key):
                    actions = _reconstruct_actions((action, path))
                    return Comparison(start, "different", depth, actions, expected, predicted)
                if expected != "won" and key not in visited:
                    visited.add(key)
                    next_layer.append((successor, key, (action, path)))
        layer, depth = next_layer, depth + 1
    return Comparison(start, "same", depth if layer else None, [])


def _serialize_state(state: Any) -> bytes:  # noqa: ANN401
    """Several times faster than JSON. Version 2 of marshal does not depend on object identity."""
    return marshal.dumps(state, 2)


def _matches_expected(predicted: object, expected: _StepResult, expected_key: bytes) -> bool:
    """Compares tuples and NumPy arrays as lists, and NumPy scalars as numbers."""
    if isinstance(predicted, (str, bytes)):
        return predicted == expected
    try:
        if _serialize_state(predicted) == expected_key:
            return True
    except ValueError:  # `predicted` contains a type that marshal does not support
        pass
    return bool(json.loads(to_json(predicted)) == expected)


def _reconstruct_actions(path: Any) -> list[str]:  # noqa: ANN401
    actions = []
    while path:
        action, path = path
        actions.append(action)
    return actions[::-1]
