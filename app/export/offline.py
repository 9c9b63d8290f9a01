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

from ..drawing.controls import keys_for
from ..drawing.provenance import shown_values
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, Part
from ..figures import chosen_figures, figures_for
from ..pages import figure_encoding, lesson
from ..pages.offline_grid import DETAILS, Grid, grid_for, moving_keys
from ..pages.page import Page
from ..pages.symbols import SYMBOLS
from ..state import Scope, State, to_text
from ..state.figure_names import FIGURE_NUMBERS
from ..state.pin import Pinned
from ..state.tour import TOUR

_ONE_FIGURE, _WHOLE_PAGE = 5_000_000, 15_000_000  # bytes
# A budget that keeps an export to a minute or so, in entries of embeddings and of the G × G problem.
_MOST_WORK, _WORK_PER_FRAME = 6e8, 6000
_RUN = 200  # cells that are packed between two reports of progress
_FRAMES_PER_REPORT = 16  # of a part that comes in batches, whose frames are quick
_COMPUTING_SHARE = 0.9  # of the progress bar. The rest is packing.


def offline_file(
    scene: Scene, numbers: Sequence[int] | None = None, advance: Callable[[float], None] = lambda share: None
) -> bytes:
    """The chosen figures, or else those that the scene shows. ``advance`` is told the share that is done."""
    numbers = tuple(numbers or scene.chosen_figures)
    if scene["each"] and not numbers:
        raise InputError("each needs figures. Choose them with --figure.")
    scene = scene.replace(figure=numbers, page="explainer", step=0, anonymous=True)
    figures = {
        number: figure
        for number, figure in figures_for(scene.dataset).items()
        if not figure.needs_training and figure.shown(scene)
    }
    if refused := [number for number in scene["figure"] if number not in figures]:
        raise InputError("Figure {number} cannot go in an offline file.", number=refused[0])
    own = scene.dataset.own_recalls is not None
    chosen = chosen_figures(scene) or [figure for figure in figures.values() if figure.eager or own]
    if not any(figure.uses_sequence for figure in chosen):
        scene = _without_sequence(scene)
    is_edited = scene["moved"] or scene.dataset.graph
    has_lesson = lesson.applies(scene) and not (scene["figure"] or scene["sequence"] or is_edited)
    limit = min(_ONE_FIGURE * len(chosen), _WHOLE_PAGE)
    for detail in DETAILS:
        grid = grid_for(scene, detail._replace(with_lesson=has_lesson))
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
    example = {
        "sequence": 0,
        "position": 1,
        "pauses": scene.dataset.example[1],
        "replay": 0.0,
        "pinned_sequence": None,
    }
    if pin := scene["pin"]:
        example["pin"] = kept = Pinned(
            {key: value for key, value in pin.items() if key not in State.names_with(Scope.SEQUENCE)}
        )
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
    copies = len(scene["each"].values) or 1
    return _frame_count(figures, grid) * each * copies


def _frames(scene: Scene, part: Part, axes: list[str], grid: Grid) -> Iterator[Frame]:
    """A part at every point of its axes, of which a batch covers the last."""
    outer = axes[:-1] if part.batch else axes
    for point in itertools.product(*(_values(grid, key) for key in outer)):
        values = dict(zip(outer, point, strict=True))
        # The pause goes to every position. A part that follows "latency" reads only the chosen one.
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
        return (
            figure_encoding.encode_column(np.frombuffer(c, "<f8")) if isinstance(c, bytes) else c
            for c in self
        )


def _build(scene: Scene, figures: list[FigureSpec], grid: Grid, advance: Callable[[float], None]) -> bytes:
    page = Page(scene, figures, grid)
    values = {key: to_text(scene[key]) for key in {*page.keys(), *grid}}
    boot: dict[str, Any] = {
        "values": values | {"pin": "saved" if scene["pin"] else "", "step": "0"},
        "shown": shown_values(scene),
        "pinned": scene.t("pin.text", settings="{settings}"),
        "grid": {key: [to_text(value) for value in options] for key, options in grid.items()},
        "pauses": [to_text(scene["pauses"][index]) for index in scene.window],
        "scales": {to_text(rho): _scale_times(scene.replace(rho=rho)) for rho in grid["rho"]},
        "packed": base64.b64encode(_packed_tables(page, advance)).decode(),
    }
    if len(figures) > 1:
        boot["alone"] = {
            "page": Page(scene.replace(figure=tuple(one.number for one in figures)), figures, grid).body(),
            "keys": {figure.number: _controls_of(figure, grid) for figure in figures},
            "numbers": FIGURE_NUMBERS,
            "absent": scene.t("offline.absent", number="{number}"),
        }
    if page.has_lesson():
        defaults = State()
        boot["defaults"] = {
            "values": {key: to_text(getattr(defaults, key)) for key in grid if key != "latency"},
            "pauses": [*map(to_text, defaults.pauses)],
        }
        boot["tour"] = [{key: to_text(value) for key, value in step.settings.items()} for step in TOUR]
    return page.document("offline", boot).encode()


def _scale_times(scene: Scene) -> dict[str, str]:
    return {name: f"{time:.3g}" for name, time in zip(scene.scale_names, scene.scale_times, strict=True)}


def _packed_tables(page: Page, advance: Callable[[float], None]) -> bytes:
    """Every frame of the file, as compressed JSON. assets/js/transport/offline.js describes the tables."""
    scene, grid, figures = page.scene, page.grid or {}, list(page.figures.values())
    pool, counter, total = _Pool(), itertools.count(), _frame_count(figures, grid)

    def tabulate(figure: FigureSpec, part: Part) -> dict[str, Any]:
        axes, rows, frame = _axes(figure, part, grid), [], {}
        for frame in _frames(scene, part, axes, grid):
            done = next(counter)
            if not part.batch or done % _FRAMES_PER_REPORT == 0:
                advance(_COMPUTING_SHARE * min(done / total, 1))
            rows.append([pool.place(content) for _, _, content in _cells(frame)])
        return {"axes": axes, "cells": [(name, column) for name, column, _ in _cells(frame)], "rows": rows}

    tables = {
        figure.number: {
            "drawing": figure_encoding.drawing(figure, scene),
            "parts": [tabulate(figure, part) for part in figure.parts],
            "ghosts": figure.ghosts,
            "pinned": figure_encoding.encode(figure.ghost_frame(scene))
            if scene["pin"] and figure.ghosts
            else None,
        }
        for figure in figures
    }
    exercises = [
        tabulate(page.figures[exercise.figure], exercise.progress(number))
        | {"guesses": {guess: lesson.verdict(scene.t, number, guess) for guess in ("", *lesson.DIRECTIONS)}}
        for number, exercise in enumerate(lesson.EXERCISES if page.has_lesson() else (), 1)
    ]
    symbols = {
        name: tabulate(page.figures[symbol.figure], symbol.value)
        for name, symbol in SYMBOLS.items()
        if symbol.value and not scene["figure"]  # figures that stand alone have no prose
    }

    dumps, contents = partial(json.dumps, separators=(",", ":"), ensure_ascii=False), pool.encoded()
    with gzip.GzipFile(fileobj=(packed := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as stream:
        stream.write(f'{{"figures":{dumps(tables)},"exercises":{dumps(exercises)},'.encode())
        stream.write(f'"symbols":{dumps(symbols)},"pool":['.encode())
        for start in range(0, len(pool), _RUN):
            items = dumps([*itertools.islice(contents, _RUN)]).removeprefix("[").removesuffix("]")
            stream.write(f",{items}".encode() if start else items.encode())
            advance(_COMPUTING_SHARE + (1 - _COMPUTING_SHARE) * start / len(pool))
        stream.write(b"]}")
    return packed.getvalue()


def _cells(frame: Frame) -> Iterator[tuple[str, str, Any]]:
    """Each column of a frame, with the names of its source and of itself. A sentence has no column name."""
    for name, content in frame.items():
        if isinstance(content, str):
            yield name, "", content
        else:
            for column, values in content.items():
                yield name, column, values


def _controls_of(figure: FigureSpec, grid: Grid) -> list[str]:
    """A control that moves other figures only would mislead."""
    keys = [key for key in keys_for([figure]) if key not in grid or key in moving_keys(figure, grid)]
    return [*keys, "pin"] if figure.ghosts else keys
