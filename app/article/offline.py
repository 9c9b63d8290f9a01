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

import numpy as np

from trajlift_core import InputError
from trajlift_core.defaults import CAP

from ..drawing.controls import log_stops, pin_text, replay_stops, shown_tau
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, Part
from ..figures import FIGURES
from ..state import to_text
from ..text import read
from . import encoding
from .page import Page

Grid = dict[str, list[Any]]

_ONE_FIGURE, _WHOLE_PAGE = 5_000_000, 15_000_000  # bytes
# Values of ρ, τ and latency, and the most words that stay selectable, from the finest grid to the coarsest.
_LADDER = ((9, 61, 21, 40), (9, 61, 21, 1), (7, 31, 11, 1), (5, 16, 6, 1), (3, 9, 3, 1))
# A budget that keeps an export to a minute or so, in entries of embeddings and of the G × G problem.
_MOST_WORK, _WORK_PER_FRAME = 6e8, 6000
_RUN = 200  # cells that are packed at a time; all at once would hold up every other thread


def offline_file(
    scene: Scene, numbers: Sequence[int] | None = None, advance: Callable[[float], None] = lambda share: None
) -> bytes:
    """The chosen figures, or else those that the scene shows. ``advance`` is told the share that is done."""
    scene = scene.replace(figure=tuple(numbers or scene["figure"]), page="explainer", step=0)
    figures = {number: figure for number, figure in FIGURES.items() if figure.offline and figure.shown(scene)}
    if refused := [number for number in scene["figure"] if number not in figures]:
        raise InputError("Figure {number} cannot go in an offline file.", number=refused[0])
    chosen = [figures[number] for number in scene["figure"] or figures]
    limit = min(_ONE_FIGURE * len(chosen), _WHOLE_PAGE)
    for rung in _LADDER:
        grid = _grid(scene, *rung)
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


def _grid(scene: Scene, rhos: int, taus: int, latencies: int, words: int) -> Grid:
    dataset, pauses = scene.dataset, [scene["pauses"][k] for k in scene.window]
    times = {0.0, *log_stops(0.01, dataset.tau_max, taus, 2), *scene.scale_times.tolist(), scene.tau}
    steps = {round(CAP * k / (latencies - 1), 6) for k in range(latencies)}
    known = {pause for pause in pauses if not math.isnan(pause)}
    grid: Grid = {
        "rho": sorted({*log_stops(1, dataset.rho_max, rhos, 2), scene["rho"]}),
        "tau": [*sorted(times), *scene.scale_names],
        "position": [k + 1 for k in scene.window],
        "latency": [*sorted(steps | known), math.nan],
        "replay": sorted({*replay_stops(scene, 3 * taus), scene["replay"]}),
        "scale": scene.scale_names,
        "first_order": [False, True],
    }
    if len(scene.marks) <= words:
        spelled = scene.hierarchy.words
        grid["word"] = [spelled[at] for at in sorted({*scene.marks.starts.tolist(), scene.word_index})]
    return grid


def _axes(figure: FigureSpec, part: Part, grid: Grid) -> list[str]:
    """The keys over which a part is tabulated. "pauses" stands for one latency given to every position."""
    axes = [] if figure.slow else [key for key in (*grid, "pauses") if key in part.follows]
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
                advance(0.9 * count / total)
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
    scales = {}
    for rho in grid["rho"]:
        times = scene.replace(rho=rho).scale_times
        scales[to_text(rho)] = {
            name: f"{tau:.3g}" for name, tau in zip(scene.scale_names, times, strict=True)
        }
    dumps, cells = partial(json.dumps, separators=(",", ":"), ensure_ascii=False), pool.encoded()
    with gzip.GzipFile(fileobj=(packed := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(f'{{"figures":{dumps(tables)},"pool":['.encode())
        for at in range(0, len(pool), _RUN):
            stream.write(("," * bool(at) + dumps([*itertools.islice(cells, _RUN)])[1:-1]).encode())
            advance(0.9 + 0.1 * at / len(pool))
        stream.write(b"]}")
    page = Page(scene, figures, grid)
    boot = {
        "values": {key: to_text(scene[key]) for key in {*page.keys(), *grid}}
        | {"pin": "1" * bool(scene["pin"])},
        "shown": {"tau": shown_tau(scene), "pin": pin_text(scene)},
        "pinned": scene.t("pin.text", settings="{settings}"),
        "grid": {key: [to_text(value) for value in values] for key, values in grid.items()},
        "pauses": [to_text(scene["pauses"][k]) for k in scene.window],
        "scales": scales,
        "packed": base64.b64encode(packed.getvalue()).decode(),
    }
    return page.document(read("js/transport-offline.js"), boot).encode()
