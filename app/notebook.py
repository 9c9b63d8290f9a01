"""A figure in a notebook: the page in a frame, whose requests go to the kernel."""

import base64
from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import urlencode

import panel as pn
import param
from panel.reactive import ReactiveHTML

import trajlift_core as tl

from .resources import read
from .state import State
from .subject import Subject
from .values import to_text
from .visitor import Visitor


class LiveFigure(ReactiveHTML):
    # Dicts and base64, because Panel sanitises strings, and a </script> would end the notebook's own.
    html = param.Dict()
    request = param.Dict()
    reply = param.Dict()

    _template = '<iframe id="frame" title="TrajLift" style="width: 100%; height: 100%; border: 0"></iframe>'
    _scripts: ClassVar = {
        "render": read("js/notebook-host.js"),
        "reply": "state.relay(data.reply)",
        "remove": "window.removeEventListener('message', state.listen)",
    }

    def __init__(self, visitor: Visitor, **params: Any) -> None:
        super().__init__(
            html={"text": base64.b64encode(visitor.document("notebook").encode()).decode()}, **params
        )
        self._visitor = visitor

    @param.depends("request", watch=True)
    def _respond(self) -> None:
        self.reply = {"text": self._visitor.answer(self.request["text"])}


def live_figure(
    figures: list[int],
    hierarchy: tl.Hierarchy | None,
    recalls: tl.Recalls | None,
    height: int,
    state: Mapping[str, object],
) -> LiveFigure:
    hierarchy = hierarchy if recalls is None else recalls.hierarchy
    subject = None if hierarchy is None else Subject(hierarchy, recalls=recalls)
    query = urlencode({key: to_text(value) for key, value in {**state, "figure": figures}.items()})
    State(subject).open_strictly(query)
    if not pn.extension._loaded:
        pn.extension(inline=True)
    return LiveFigure(Visitor(query, subject), height=height, sizing_mode="stretch_width")
