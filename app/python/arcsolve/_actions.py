"""Converts Python action objects to the text notation that the library parses."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from numbers import Real

from ._core import InputError


def _get_stored_pixel(action: object) -> dict[str, int] | None:
    """Returns the x and y that `set_data` stored in `action`, or None if either is a default."""
    data = getattr(action, "action_data", None)
    if not {"x", "y"} <= set(getattr(data, "model_fields_set", ())):
        return None
    return {name: getattr(data, name) for name in ("x", "y")}


def _to_serializable(value: object) -> object:
    if isinstance(value, Enum):
        return value.name
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encode_json = json.JSONEncoder(default=_to_serializable).encode


def _is_action_data(value: object) -> bool:
    return isinstance(value, Mapping) and set(value) <= {"x", "y", "game_id"}


def _is_pixel(values: Sequence[object]) -> bool:
    """Whether `values` is [x, y] or [(x, y)]."""
    if len(values) == 1 and isinstance(values[0], (tuple, list)):
        values = values[0]
    return len(values) == 2 and all(isinstance(value, Real) for value in values)


def _format_actions(actions: object, stored_clicks: list[Enum], *, is_item: bool) -> str:
    """Appends to `stored_clicks` each GameAction whose pixel comes from `set_data`."""
    if isinstance(actions, str):
        return actions
    if isinstance(actions, Enum):
        if not (pixel := _get_stored_pixel(actions)):
            return actions.name
        stored_clicks.append(actions)
        return _encode_json({"action": actions, **pixel})
    if isinstance(actions, Mapping):
        return _encode_json(dict(actions))
    if hasattr(actions, "id") and hasattr(actions, "data"):  # the toolkit's ActionInput
        return _encode_json({"id": actions.id, "data": actions.data})
    if hasattr(actions, "tolist"):
        return _format_actions(actions.tolist(), stored_clicks, is_item=is_item)
    if not isinstance(actions, Iterable):
        return str(actions)
    items = list(actions)
    if len(items) == 2 and _is_action_data(items[1]):
        return _encode_json({"action": items[0], "data": dict(items[1])})
    is_tuple = is_item or isinstance(actions, tuple)
    if is_tuple and _is_pixel(items[1:]) and isinstance(items[0], Enum):
        items[0] = items[0].name  # the tuple's pixel overrides that of `set_data`
    text = " ".join(_format_actions(item, stored_clicks, is_item=True) for item in items)
    return f"({text})" if is_tuple else f"[{text}]"


def to_text(actions: object) -> str:
    stored_clicks: list[Enum] = []
    text = _format_actions(actions, stored_clicks, is_item=False)
    if len(stored_clicks) > 1:
        raise InputError(
            "GameAction.ACTION6 is a singleton that stores only its last coordinates; "
            'give each click as (action, {"x": ..., "y": ...})'
        )
    return text
