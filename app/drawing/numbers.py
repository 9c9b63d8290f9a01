"""The numbers that a figure shows, as a table. assets/js/plot/csv.js makes the same CSV in the page."""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from trajlift_core.files import csv_line, write_csv

from .figure_plots import FigurePlots
from .spec import Frame


def series_of(plots: FigurePlots, frame: Frame) -> Iterator[tuple[str, Mapping[str, Any], Sequence[str]]]:
    """For each series that has numbers to show: its name, all its columns, and the names of the shown ones.

    The shown columns are listed in the tags of the data source. The others only place or colour the glyphs.
    A copy's series has one more column, with the value that is compared.
    """
    sources = dict.fromkeys(renderer.data_source for plot in plots.all for renderer in plot.renderers)
    for source in sources:
        # A ghost has no tags. It shows the columns of its original, and is left out while it is empty.
        shown = plots.sources.get((source.name or "").removeprefix("ghost "), source).tags
        columns = frame.get(source.name, source.data)
        if shown and (source.tags or len(columns.get(shown[0], ()))):
            name, _, setting = (source.name or "data").partition("|")
            if setting:
                key, value = _compared_column(setting)
                columns, shown = {key: [value] * len(columns[shown[0]]), **columns}, [key, *shown]
            yield name, columns, shown
    if "table" in frame:
        yield "table", frame["table"], [*frame["table"]]


def _compared_column(setting: str) -> tuple[str, str | float]:
    """From "rho=2". The column is named "each_rho", because a figure may have a column "rho" of its own."""
    key, _, text = setting.partition("=")
    return f"each_{key}", float(text) if key != "word" and text[:1].isdigit() else text


def csv_of(plots: FigurePlots, frame: Frame, *, invented: bool) -> bytes:
    """All the series in one CSV file. If the data are ``invented``, a last column says so in every row."""
    series = list(series_of(plots, frame))
    origin = {"source": "invented"} if invented else {}
    names = list(dict.fromkeys(name for _, _, shown in series for name in shown))
    rows: list[list[Any]] = [
        [title, *(columns[name][at] if name in shown else None for name in names), *origin.values()]
        for title, columns, shown in series
        for at in range(len(columns[shown[0]]))
    ]
    stream = io.BytesIO()
    write_csv(stream, [[csv_line(["series", *names, *origin])], map(csv_line, rows)])
    return stream.getvalue()
