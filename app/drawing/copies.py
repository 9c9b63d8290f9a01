"""Repeats a figure for each value of the key ``each``, as one wider figure.

The result is an ordinary `FigureSpec`, so pages, components, pictures and offline files need no code for it.
Each copy's data sources have its setting after their names, as in "cells|rho=2".
"""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..state import to_text
from ..state.comparing import Compared
from ..text import format_float
from .chart import Chart
from .figure_plots import FigurePlots
from .scene import Scene
from .spec import FigureSpec, Frame, Part, PlotBox

_WIDEST_ROW = 1500  # pixels. More than three copies that would be wider take two rows.
_HEADING_HEIGHT = 22
_SENTENCE = re.compile(r"(?:“[^”]*”|.)+?(?:[.?!](?=\s)|[。？！]|$)")  # a user's word may hold a full stop


def repeated(figure: FigureSpec, scene: Scene) -> FigureSpec:
    """The figure once for each value that the scene compares, or as it is if that key does not move it."""
    each = scene["each"]
    if not any(part.is_moved_by(each.key) for part in figure.parts):
        return figure
    return scene.dataset.cached(repeated, (figure.name, each), lambda: _Copies(figure, each, scene).spec())


def value_label(scene: Scene, key: str, value: Any) -> str:
    """The heading of a copy, such as "ρ = 2"."""
    if key == "word":
        return scene.translate(value)
    if key == "phi":
        return scene.t(f"phi.{value}")
    if isinstance(value, str):
        return scene.scale_label(scene.scale_names.index(value))
    return scene.t(f"compare.{key}", value=format_float(value))


class _Copies:
    def __init__(self, figure: FigureSpec, each: Compared, scene: Scene) -> None:
        self._figure, self._key, self._values = figure, each.key, each.values
        self._tile = width, _ = figure.tile_size(scene)
        count = len(each.values)
        self._per_row = count if count <= 3 or count * width <= _WIDEST_ROW else math.ceil(count / 2)

    def spec(self) -> FigureSpec:
        figure, (width, height) = self._figure, self._tile
        rows = math.ceil(len(self._values) / self._per_row)
        return replace(
            figure,
            parts=[*map(self._part, figure.parts)],
            view=self._view,
            boxes=lambda scene: [box for box, _ in self._placed_boxes(scene)],
            controls=tuple(key for key in figure.controls if key != self._key),
            printed=tuple(key for key in figure.printed if key != self._key),
            tile=(self._per_row * width, rows * (height + _HEADING_HEIGHT)),
            copies=self._per_row,
        )

    def _suffix(self, value: Any) -> str:
        return f"|{self._key}={to_text(value)}"

    def _part(self, part: Part) -> Part:
        def compute(scene: Scene) -> Frame:
            if part.is_moved_by(self._key):
                frames = [part.compute(scene.with_value(self._key, value)) for value in self._values]
            else:
                frames = [part.compute(scene)] * len(self._values)
            return self._joined(frames, scene)

        follows = [key for key in part.follows if key != self._key]
        if self._key == "latency" and part.is_moved_by("latency") and "position" not in follows:
            follows.append("position")  # which says whose pause is compared
        return Part(compute, tuple(follows), slow=part.slow)

    def _joined(self, frames: Sequence[Frame], scene: Scene) -> Frame:
        labels = [value_label(scene, self._key, value) for value in self._values]
        joined: Frame = {}
        for name, first in frames[0].items():
            contents = [frame[name] for frame in frames]
            if isinstance(first, str):
                joined[name] = _joined_texts(contents, labels, scene)
            elif name == "table":
                joined[name] = _joined_tables(contents, labels, scene)
            else:
                joined |= {name + self._suffix(v): own for v, own in zip(self._values, contents, strict=True)}
        return joined

    def _placed_boxes(self, scene: Scene) -> list[tuple[PlotBox, int]]:
        """The boxes of all copies in the order of their rows, each with its index in the order of drawing."""
        boxes, row_count = self._figure.layout(scene), len(self._figure.rows(scene))
        placed = [
            replace(
                box,
                row=box.row + row_count * (copy // self._per_row),
                height=box.height + (0 if box.row else _HEADING_HEIGHT),
            )
            for copy in range(len(self._values))
            for box in boxes
        ]
        return sorted(zip(placed, itertools.count()), key=lambda pair: pair[0].row)

    def _view(self, plots: FigurePlots) -> None:
        scene = plots.scene
        for copy, value in enumerate(self._values):
            first = len(plots.all)
            plots.suffix, plots.scene = self._suffix(value), scene.with_value(self._key, value)
            self._figure.view(plots)
            Chart(plots, plots.all[first]).heading(value_label(scene, self._key, value), bold=True)
            for plot in plots.all[first:]:
                self._remove_handles(plot)
                if copy:
                    _mark_as_copy(plot, copy)
        plots.suffix, plots.scene = "", scene
        count = len(plots.all) // len(self._values)
        for place in range(count):
            _share_axes(plots.all[place::count])
        plots.all[:] = [plots.all[index] for _, index in self._placed_boxes(scene)]

    def _remove_handles(self, plot: Any) -> None:
        """A copy keeps its own value, so no mark can be dragged to set that key."""
        for tag in list(plot.tags):
            if any(isinstance(tag.get(axis), dict) and tag[axis]["key"] == self._key for axis in "xy"):
                plot.tags = [other for other in plot.tags if other is not tag]
                if "handle" in tag["marks"].tags:
                    tag["marks"].visible = False


def _mark_as_copy(plot: Any, copy: int) -> None:
    """It gets a name of its own. Its data that no frame fills are in the CSV already, from the first copy."""
    plot.name += f"-copy-{copy + 1}"
    for renderer in plot.renderers:
        if "|" not in (renderer.data_source.name or ""):
            renderer.data_source.update(name=None, tags=[])


def _share_axes(plots: Sequence[Any]) -> None:
    """An axis that follows its data follows those of every copy."""
    for fits in zip(*([tag for tag in plot.tags if tag["kind"] == "fit"] for plot in plots), strict=True):
        sources = [source for fit in fits for source in fit["sources"]]
        for fit in fits:
            fit["sources"] = sources


def _joined_texts(texts: Sequence[str], labels: Sequence[str], scene: Scene) -> str:
    """First the sentences that all copies have, and then each copy's own, after its label."""
    if len(set(texts)) == 1:
        return texts[0]
    t = scene.t
    sentences = [[sentence.strip() for sentence in _SENTENCE.findall(text)] for text in texts]
    shared = [one for one in sentences[0] if all(one in others for others in sentences)]
    own = [t.sentences(*(one for one in of_copy if one not in shared)) for of_copy in sentences]
    labelled = [
        t("compare.own", label=label, text=text) for label, text in zip(labels, own, strict=True) if text
    ]
    return t.sentences(*shared, *labelled)


def _joined_tables(tables: Sequence[dict[str, Any]], labels: Sequence[str], scene: Scene) -> dict[str, Any]:
    """One under another, with each copy's label in the first column."""
    joined = {name: [cell for table in tables for cell in table[name]] for name in tables[0]}
    first = next(iter(joined))
    joined[first] = [
        scene.t("compare.own", label=label, text=cell)
        for label, table in zip(labels, tables, strict=True)
        for cell in table[first]
    ]
    return joined
