"""Converts to and from the objects of the ARC-AGI-3 toolkit, which need not be installed."""

from __future__ import annotations

import json
from collections.abc import Mapping
from enum import Enum
from importlib import import_module
from typing import TYPE_CHECKING, Any

import numpy as np

from ._core import to_position

if TYPE_CHECKING:
    from ._core import Actions, Level

# The fields of FrameDataRaw, FrameData and ActionInput. FrameDataRaw.model_dump omits the frames.
_OBSERVATION_FIELDS = (
    *("game_id", "guid", "state", "full_reset", "frame", "action_input", "id", "data"),
    *("levels_completed", "win_levels", "score", "win_score"),
)
_FRAME_SIDE = 64
_COLOUR_TOKENS = np.array([b"%2d," % colour for colour in range(16)])


def _to_serializable(value: object) -> object:
    if isinstance(value, Enum):
        return value.name
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return {name: getattr(value, name) for name in _OBSERVATION_FIELDS if hasattr(value, name)}


_encode_json = json.JSONEncoder(default=_to_serializable, skipkeys=True).encode


def to_json(value: object) -> str:
    """Serializes `value`, unless it is str or bytes, which are assumed to be JSON."""
    if isinstance(value, (bytes, bytearray)):
        return value.decode(errors="replace")
    return value if isinstance(value, str) else _encode_json(value)


def _format_frames_json(frames: object) -> str:
    """Formats arrays with a lookup table, as `json` takes longer per frame than the tracker."""
    if isinstance(frames, list) and frames and isinstance(frames[0], np.ndarray):
        return f"[{','.join(map(_format_frames_json, frames))}]"
    if not (
        isinstance(frames, np.ndarray)
        and frames.shape == (_FRAME_SIDE, _FRAME_SIDE)
        and frames.dtype.kind in "iu"
        and 0 <= frames.min() <= frames.max() < len(_COLOUR_TOKENS)
    ):
        return _encode_json(frames)
    text = _COLOUR_TOKENS.take(frames.astype(np.intp)).tobytes().decode()
    width = len(text) // _FRAME_SIDE
    rows = (text[offset : offset + width - 1] for offset in range(0, len(text), width))
    return f"[[{'],['.join(rows)}]]"


def format_observation_json(observation: object) -> str:
    """Formats `observation` as a line of a recording, so that both use the same parser."""
    if isinstance(observation, (list, np.ndarray)):
        return _format_frames_json(observation)
    fields = _to_serializable(observation)
    if not (isinstance(fields, dict) and "frame" in fields):
        return to_json(observation)
    frames = _format_frames_json(fields.pop("frame"))
    other_fields = _encode_json(fields)[1:-1]
    return f'{{{other_fields}{"," if other_fields else ""}"frame":{frames}}}'


def get_action_data(action: object) -> dict[str, Any]:
    """Returns the fields that `set_data` stored in `action`, without the defaults."""
    data = getattr(action, "action_data", None)
    return {name: getattr(data, name) for name in getattr(data, "model_fields_set", ())}


def to_toolkit(position: Level, actions: Actions) -> list[tuple[Any, dict[str, int]]]:
    """Returns the `GameAction` and data for `env.step`, for each of `actions` from `position`."""
    game_action = import_module("arcengine").GameAction
    steps = to_position(position).to_arc(actions)
    return [(game_action.from_id(action_id), data) for action_id, data in steps]
