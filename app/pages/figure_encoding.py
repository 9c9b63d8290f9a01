"""Encodes figures for the browser.

A figure's Bokeh document is sent once. After that only *frames* are sent, which hold new data for its plots.
"""

import base64
import json
from typing import Any

import numpy as np
from bokeh.document import Document
from bokeh.models import CustomJS

from ..drawing.figure_plots import FigurePlots
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame

_PICK_SCRIPT = "window.dispatchEvent(new CustomEvent('trajlift-pick', {detail: cb_data.source}))"
_MOST_DRAWINGS = 200  # for each data set


def encode(frame: Frame) -> dict[str, Any]:
    """A frame for JSON. A numeric column becomes base64 of its float64 bytes, which keeps every digit."""
    return {
        name: value
        if isinstance(value, str)
        else {key: encode_column(column) for key, column in value.items()}
        for name, value in frame.items()
    }


def encode_column(values: Any) -> str | list[str]:
    if len(values) and isinstance(values[0], str):
        return list(values)
    return base64.b64encode(np.ascontiguousarray(values, dtype="<f8").tobytes()).decode()


def drawing(figure: FigureSpec, scene: Scene) -> str:
    """The figure's Bokeh document as JSON. It holds no live data, so all who see the same list share it."""
    return scene.dataset.cached(
        drawing, figure.view_key(scene), lambda: _draw(figure, scene), size=_MOST_DRAWINGS
    )


def _draw(figure: FigureSpec, scene: Scene) -> str:
    plots = FigurePlots(figure, scene, CustomJS(code=_PICK_SCRIPT))
    document = Document()
    document.config.notifications = None
    with document.models.freeze():
        for plot in plots.all:
            document.add_root(plot)
    document_json = document.to_json(deferred=False)
    document_json.pop("defs", None)
    return json.dumps(document_json, separators=(",", ":"), ensure_ascii=False)
