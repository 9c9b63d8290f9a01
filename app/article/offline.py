"""One HTML file whose sliders work offline: the same page and views, fed from precomputed frames."""

import base64
import gzip
import io
import itertools
import json
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np

from trajlift_core import InputError

from ..drawing.controls import keys_for, pin_text, shown_tau
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, Part
from ..figures import FIGURES
from ..state import SEQUENCE_KEYS, State, to_text
from ..state.pin import Pinned
from ..state.tour import TOUR
from ..text import read
from . import encoding, lesson
from .grid import LADDER, Grid, grid_for, moving_keys
from .page import Page

_ONE_FIGURE, _WHOLE_PAGE = 5_000_000, 15_000_000  # bytes
# A budget that keeps an export to a minute or so, in entries of embeddings and of the G × G problem.
_MOST_WORK, _WORK_PER_FRAME = 6e8, 6000
_RUN = 200  # cells that are packed at a time; all at once would hold up every other thread


def offline_file(
    scene: Scene, numbers: Sequence[int] | None = None, advance: Callable[[float], None] = lambda share: None
) -> bytes:
    """The chosen figures, or else those that the scene shows. ``advance`` is told the share that is done."""
    scene = scene.replace(figure=tuple(numbers or scene["figure"]), page="explainer", step=0, anonymous=True)
    figures = {number: figure for number, figure in FIGURES.items() if figure.offline and figure.shown(scene)}
    if refused := [number for number in scene["figure"] if number not in figures]:
        raise InputError("Figure {number} cannot go in an offline file.", number=refused[0])
    own = scene.dataset.own_recalls is not None
    chosen = [figures[number] for number in scene["figure"]]
    chosen = chosen or [figure for figure in figures.values() if figure.eager or own]
    if not any(figure.uses_sequence for figure in chosen):
        scene = _without_sequence(scene)
    taught = lesson.applies(scene) and not (scene["figure"] or scene["sequence"] or scene["moved"])
    limit = min(_ONE_FIGURE * len(chosen), _WHOLE_PAGE)
    for rung in LADDER:
        grid = grid_for(scene, *rung, lesson=taught)
        if (
            _work(scene, chosen, grid) <= _MOST_WORK
            and len(file := _build(scene, chosen, grid, advance)) <= limit
        ):
            return file
    raise InputError(
        "This hierarchy is too large for an offline file of {limit:g} MB, even on the coarsest grid. "
        "Export fewer figures, or a smaller list.",
        limit=limit / 1e6,
    )


def _without_sequence(scene: Scene) -> Scene:
    """A file holds nobody's recall unless it draws it."""
    example = {"sequence": 0, "position": 1, "pauses": scene.dataset.example[1], "replay": 0.0}
    if pin := scene["pin"]:
        example["pin"] = kept = Pinned({key: value for key, value in pin.items() if key not in SEQUENCE_KEYS})
        kept.query = urlencode([pair for pair in parse_qsl(pin.query) if pair[0] in kept])
    return scene.replace(**example)


def _axes(figure: FigureSpec, part: Part, grid: Grid) -> list[str]:
    """The keys over which a part is tabulated, with that of its batches last."""
    axes = [key for key in moving_keys(figure, grid) if key in part.follows]
    return sorted(axes, key=lambda key: part.batch is not None and key == part.batch[0])


def _values(grid: Grid, key: str) -> list[Any]:
    return grid["latency" if key == "pauses" else key]


def _frame_count(figures: list[FigureSpec], grid: Grid) -> int:
    return sum(math.prod(len(_values(grid, k)) for k in _axes(f, p, grid)) for f in figures for p in f.parts)


def _work(scene: Scene, figures: list[FigureSpec], grid: Grid) -> float:
    each = _WORK_PER_FRAME + 10 * len(scene.hierarchy) + len(scene.hierarchy.sizes(1)) ** 2 / 2
    return _frame_count(figures, grid) * each


def _frames(scene: Scene, part: Part, axes: list[str], grid: Grid) -> Iterator[Frame]:
    """A part at every point of its axes, of which a batch covers the last."""
    outer = axes[:-1] if part.batch else axes
    for point in itertools.product(*(_values(grid, key) for key in outer)):
        values = dict(zip(outer, point, strict=True))
        for key in {"latency", "pauses"} & values.keys():
            values["pauses"] = (values.pop(key),) * len(scene["pauses"])
        here = scene.replace(**values)
        if part.batch:
            key, frames = part.batch
            yield from frames(here, [here.number(key, value) for value in grid[key]])
        else:
            yield part.compute(here)


class _Pool(dict[Hashable, int]):
    """Each distinct column or sentence once, and its place."""

    def place(self, cell: Any) -> int:
        if not isinstance(cell, str):
            cell = (
                tuple(cell) if len(cell) and isinstance(cell[0], str) else np.asarray(cell, "<f8").tobytes()
            )
        return self.setdefault(cell, len(self))

    def encoded(self) -> Iterator[Any]:
        return (encoding.encode_column(np.frombuffer(c, "<f8")) if isinstance(c, bytes) else c for c in self)


def _build(scene: Scene, figures: list[FigureSpec], grid: Grid, advance: Callable[[float], None]) -> bytes:
    pool, done, total = _Pool(), itertools.count(), _frame_count(figures, grid)

    def tabulate(part: Part, axes: list[str]) -> dict[str, Any]:
        rows, frame = [], {}
        for frame in _frames(scene, part, axes, grid):
            if not (count := next(done)) % 16 or not part.batch:
                advance(0.9 * min(count / total, 1))
            cells = (cell for v in frame.values() for cell in ((v,) if isinstance(v, str) else v.values()))
            rows.append([*map(pool.place, cells)])
        names = [(name, key) for name, v in frame.items() for key in (("",) if isinstance(v, str) else v)]
        return {"axes": axes, "cells": names, "rows": rows}

    tables = {
        figure.number: {
            "drawing": encoding.drawing(figure, scene),
            "parts": [tabulate(part, _axes(figure, part, grid)) for part in figure.parts],
            "ghosts": figure.ghosts,
            "pinned": encoding.encode(figure.ghost_frame(scene)) if scene["pin"] and figure.ghosts else None,
        }
        for figure in figures
    }
    exercises = [
        tabulate(part := exercise.progress(number), _axes(FIGURES[exercise.figure], part, grid))
        | {"guesses": {guess: lesson.verdict(scene.t, number, guess) for guess in ("", *lesson.DIRECTIONS)}}
        for number, exercise in enumerate(lesson.EXERCISES if "r" in grid else (), 1)
    ]
    scales = {}
    for rho in grid["rho"]:
        times = scene.replace(rho=rho).scale_times
        scales[to_text(rho)] = {
            name: f"{tau:.3g}" for name, tau in zip(scene.scale_names, times, strict=True)
        }
    dumps, cells = partial(json.dumps, separators=(",", ":"), ensure_ascii=False), pool.encoded()
    with gzip.GzipFile(fileobj=(packed := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(f'{{"figures":{dumps(tables)},"exercises":{dumps(exercises)},"pool":['.encode())
        for at in range(0, len(pool), _RUN):
            stream.write(("," * bool(at) + dumps([*itertools.islice(cells, _RUN)])[1:-1]).encode())
            advance(0.9 + 0.1 * at / len(pool))
        stream.write(b"]}")
    page = Page(scene, figures, grid)
    boot: dict[str, Any] = {
        "values": {key: to_text(scene[key]) for key in {*page.keys(), *grid}}
        | {"pin": "1" * bool(scene["pin"]), "step": "0"},
        "shown": {"tau": shown_tau(scene), "pin": pin_text(scene)},
        "pinned": scene.t("pin.text", settings="{settings}"),
        "grid": {key: [to_text(value) for value in values] for key, values in grid.items()},
        "pauses": [to_text(scene["pauses"][k]) for k in scene.window],
        "scales": scales,
        "packed": base64.b64encode(packed.getvalue()).decode(),
    }
    if len(figures) > 1:
        boot["alone"] = {
            "page": Page(scene.replace(figure=tuple(tables)), figures, grid).body(),
            "keys": {figure.number: _controls_of(figure, grid) for figure in figures},
            "absent": scene.t("offline.absent", number="{number}"),
        }
    if page.has_lesson():
        start = State()
        boot["start"] = {key: to_text(getattr(start, key)) for key in grid}
        boot["start"]["pauses"] = [*map(to_text, start.pauses)]
        boot["tour"] = [{key: to_text(value) for key, value in step.settings.items()} for step in TOUR]
    return page.document(read("js/transport-offline.js", "js/offline-state.js"), boot).encode()


def _controls_of(figure: FigureSpec, grid: Grid) -> list[str]:
    """A control that moves other figures only would mislead."""
    keys = [key for key in keys_for([figure]) if key not in grid or key in moving_keys(figure, grid)]
    return keys + ["pin"] * bool(figure.ghosts)
