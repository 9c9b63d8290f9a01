"""A figure's numbers, as against its geometry. assets/js/menu.js makes the same CSV in the page."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from trajlift_core.files.cells import line, write_csv

from .chart import FigurePlots
from .spec import Frame


def series_of(plots: FigurePlots, frame: Frame) -> Iterator[tuple[str, Mapping[str, Any], Sequence[str]]]:
    """Each series' name and columns, and which of those are numbers that the figure shows."""
    sources = dict.fromkeys(renderer.data_source for plot in plots.all for renderer in plot.renderers)
    for source in sources:
        shown = plots.sources.get((source.name or "").removeprefix("ghost "), source).tags
        columns = frame.get(source.name, source.data)
        if shown and (source.tags or len(columns.get(shown[0], ()))):
            yield source.name or "data", columns, shown
    if "table" in frame:
        yield "table", frame["table"], [*frame["table"]]


def csv_of(plots: FigurePlots, frame: Frame, *, invented: bool) -> bytes:
    series, mark = [*series_of(plots, frame)], {"source": "invented"} if invented else {}
    names = [*dict.fromkeys(name for _, _, shown in series for name in shown)]
    rows: list[list[Any]] = [
        [title, *(columns[name][at] if name in shown else None for name in names), *mark.values()]
        for title, columns, shown in series
        for at in range(len(columns[shown[0]]))
    ]
    write_csv(stream := io.BytesIO(), [[line(["series", *names, *mark])], map(line, rows)])
    return stream.getvalue()
