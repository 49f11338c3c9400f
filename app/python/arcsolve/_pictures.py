"""HTML representations for notebooks."""

from __future__ import annotations

import base64
import html
from collections.abc import Sequence

import numpy as np

from . import _core
from ._core import Position

PALETTE = np.array([tuple(rgb.to_bytes(3, "big")) for rgb in _core.PALETTE], np.uint8)


def render_figure(start: Position, actions: Sequence[str], caption: str) -> str:
    """Returns HTML that animates `actions`. It has no scripts, which notebooks may strip."""
    gif = base64.b64encode(start.gif(actions)).decode()
    return (
        f'<figure><img src="data:image/gif;base64,{gif}" width="256" alt="The screen">'
        f"<figcaption>{html.escape(caption)}</figcaption></figure>"
    )


def position_figure(position: Position) -> str:
    return render_figure(position, [], repr(position))
