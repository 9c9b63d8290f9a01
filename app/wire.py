"""What crosses to the browser: a figure's Bokeh document, once, and then frames of its columns."""

import base64
import json
import threading
from typing import Any

import numpy as np
from bokeh.document import Document

from .figures.base import Figure, Frame
from .figures.chart import Board
from .scene import Scene

_BUILDING = threading.Lock()  # HoloViews keeps global state while it renders
_MOST_DRAWINGS = 200


def encode(frame: Frame) -> dict[str, Any]:
    """A frame for JSON. A numeric column becomes base64 of its float64 bytes, which keeps every digit."""
    return {
        name: value if isinstance(value, str) else {key: _column(column) for key, column in value.items()}
        for name, value in frame.items()
    }


def _column(values: Any) -> str | list[str]:
    if len(values) and isinstance(values[0], str):
        return list(values)
    return base64.b64encode(np.ascontiguousarray(values, dtype="<f8").tobytes()).decode()


def ghost_frame(figure: Figure, scene: Scene) -> Frame:
    """The pinned settings' columns, or none, for the sources that have ghosts."""
    frame = figure.frame(scene.replace(**scene["pin"] or {}))
    return {
        f"ghost {name}": columns if scene["pin"] else dict.fromkeys(columns, ())
        for name, columns in frame.items()
        if figure.haunted(name)
    }


def drawing(figure: Figure, scene: Scene) -> str:
    """The figure's Bokeh document as JSON. It holds no live data, so all who see the same list share it."""
    keys = ("lang", "theme", "large", "scales", *figure.drawn_for)
    key, cache = (figure.number, *(scene[name] for name in keys)), scene.subject.drawings
    if (found := cache.get(key)) is None:
        if len(cache) >= _MOST_DRAWINGS:
            cache.clear()
        found = cache[key] = _draw(figure, scene)
    return found


def _draw(figure: Figure, scene: Scene) -> str:
    with _BUILDING:
        board, document = Board(figure, scene), Document()
        figure.view(board)
        document.config.notifications = None
        with document.models.freeze():
            for plot in board.plots:
                document.add_root(plot)
        described = document.to_json(deferred=False)
    described.pop("defs", None)
    return json.dumps(described, separators=(",", ":"), ensure_ascii=False)
