"""The frames of an offline file. assets/js/transport/offline.js describes the tables, and looks frames up."""

import gzip
import io
import itertools
import json
import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..drawing.glides import Moment
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, Part
from ..pages import figure_encoding
from ..pages.offline_grid import Grid, moving_keys

_WORK_PER_FRAME = 6000  # in entries of embeddings and of the G × G problem
_RUN = 200  # cells that are packed between two reports of progress
_FRAMES_PER_REPORT = 16  # of a part that comes in batches, whose frames are quick
_COMPUTING_SHARE = 0.9  # of the progress bar. The rest is packing.


class _Table(NamedTuple):
    part: Part
    scene: Scene
    axes: list[str]
    grid: Grid

    @property
    def frame_count(self) -> int:
        return math.prod(len(_values(self.grid, key)) for key in self.axes)


class Tables:
    """Collects the parts that a file needs, each once, and then computes and packs them."""

    def __init__(self) -> None:
        self._tables: dict[Hashable, tuple[int, _Table]] = {}
        self._glides: list[Iterable[Moment]] = []
        self._pool = _Pool()

    def add_part(self, figure: FigureSpec, part: Part, scene: Scene, grid: Grid) -> int:
        """Gives the index that its table will have."""
        axes = [key for key in moving_keys(figure, grid) if key in part.follows]
        axes.sort(key=lambda key: part.batch is not None and key == part.batch[0])  # that of batches is last
        held_still = repr([scene[key] for key in part.follows if key not in axes])
        key = part.compute, scene.dataset, figure.view_key(scene), scene["sequence"], id(grid), held_still
        return self._tables.setdefault(key, (len(self._tables), _Table(part, scene, axes, grid)))[0]

    def add_glide(self, moments: Iterable[Moment]) -> int:
        self._glides.append(moments)
        return len(self._glides) - 1

    def add_text(self, text: str) -> int:
        """Gives its index in the pool."""
        return self._pool.place(text)

    @property
    def work(self) -> float:
        """About how much there is to compute."""
        total = 0.0
        for _, table in self._tables.values():
            words, groups = table.scene.hierarchy, table.scene.hierarchy.sizes(1)
            copies = len(table.scene["each"].values) or 1
            total += copies * table.frame_count * (_WORK_PER_FRAME + 10 * len(words) + len(groups) ** 2 / 2)
        return total

    def packed(self, more: dict[str, Any], advance: Callable[[float], None]) -> bytes:
        """All the tables, and ``more``, as compressed JSON."""
        tables = [table for _, table in self._tables.values()]
        pool, counter, total = self._pool, itertools.count(), sum(table.frame_count for table in tables)

        def tabulate(table: _Table) -> dict[str, Any]:
            rows, frame = [], {}
            for frame in _frames(*table):
                done = next(counter)
                if not table.part.batch or done % _FRAMES_PER_REPORT == 0:
                    advance(_COMPUTING_SHARE * min(done / total, 1))
                rows.append([pool.place(content) for _, _, content in _cells(frame)])
            return {"axes": table.axes, "cells": [cell[:2] for cell in _cells(frame)], "rows": rows}

        def pooled(moment: Moment) -> dict[str, Any]:
            advance(_COMPUTING_SHARE)
            cells = {
                number: [
                    (name, column, pool.place(content))
                    for frame in frames
                    for name, column, content in _cells(frame)
                ]
                for number, frames in moment.frames.items()
            }
            return {"shown": moment.shown, "cells": cells}

        whole = more | {"parts": [*map(tabulate, tables)]}
        whole["glides"] = [[*map(pooled, moments)] for moments in self._glides]
        dumps, contents = partial(json.dumps, separators=(",", ":"), ensure_ascii=False), pool.encoded()
        with gzip.GzipFile(fileobj=(packed := io.BytesIO()), mode="wb", compresslevel=6, mtime=0) as stream:
            stream.write(f'{dumps(whole).removesuffix("}")},"pool":['.encode())
            for start in range(0, len(pool), _RUN):
                items = dumps([*itertools.islice(contents, _RUN)]).removeprefix("[").removesuffix("]")
                stream.write(f",{items}".encode() if start else items.encode())
                advance(_COMPUTING_SHARE + (1 - _COMPUTING_SHARE) * start / len(pool))
            stream.write(b"]}")
        return packed.getvalue()


def _values(grid: Grid, key: str) -> list[Any]:
    return grid["latency" if key == "pauses" else key]


def _frames(part: Part, scene: Scene, axes: list[str], grid: Grid) -> Iterator[Frame]:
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


def _cells(frame: Frame) -> Iterator[tuple[str, str, Any]]:
    """Each column of a frame, with the names of its source and of itself. A sentence has no column name."""
    for name, content in frame.items():
        if isinstance(content, str):
            yield name, "", content
        else:
            for column, values in content.items():
                yield name, column, values
