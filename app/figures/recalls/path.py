"""Figure 20, "path": a recall on a time axis, with a lane for each category. A pinned recall shares the axis.

The y axis is in pixels, and runs downwards. A lane has its category's name, then rows of words' names, and
last the line on which its words' dots stand.
"""

from typing import Any, NamedTuple

import numpy as np
from bokeh import models as bk

from trajlift_core.common.arrays import Floats, Ints

from ...drawing import name_rows
from ...drawing.chart import Chart
from ...drawing.figure_plots import FigurePlots
from ...drawing.scene import Scene, cached_by
from ...drawing.spec import PHONE_WIDTH, FigureSpec, Frame, PlotBox, follows
from ...state.pauses import UNKNOWN_PAUSE
from ...text import Count, clip, num
from ..method.pauses import pinned_note, sequence_note

_LONGEST_PATH = 60
_HEADING, _DOT_ROOM, _LANE_GAP, _AXIS = 16, 22, 3, 56  # heights, in pixels
_MARGIN = 0.03  # at each end of the time axis, as a share of its length


class _Path(NamedTuple):
    """The drawn words of one recall. ``is_timed`` is False for a word that follows an unknown pause."""

    words: list[str]
    subjects: Ints
    categories: Ints
    times: Floats
    is_timed: np.ndarray
    pauses: Floats
    switches: np.ndarray  # whether a switch follows each word


class _Lanes(NamedTuple):
    """
    Attributes:
        categories: The category of each lane, in the order of the first visits.
        tops: Where each lane starts, and then where the last one ends.
        name_rows: For each word of the paths, taken end to end, the y of its name.
    """

    categories: list[int]
    tops: Floats
    name_rows: Floats

    def dot_heights(self, path: _Path) -> Floats:
        lanes = [self.categories.index(category) for category in path.categories]
        return self.tops[1:][lanes] - _LANE_GAP - _DOT_ROOM / 2.5


def _path(scene: Scene) -> _Path:
    words, pauses = scene.dataset.sequence(scene["sequence"])
    times, is_timed = scene.dataset.sequence_times(scene["sequence"])
    drawn = slice(_LONGEST_PATH)
    indices = scene.hierarchy.indices(words[drawn])
    categories = scene.hierarchy.group_ids(1)[indices]
    names = [*map(scene.translate, words[drawn])]
    switches = scene.dataset.sequence_switches(scene["sequence"])
    return _Path(
        names, indices, categories, times[drawn], is_timed[drawn], np.array(pauses[drawn]), switches[drawn]
    )


def _paths(scene: Scene) -> list[_Path]:
    return [_path(scene), _path(scene.pinned)] if scene.pinned else [_path(scene)]


@cached_by("sequence", "pinned_sequence", "lang")
def _lanes(scene: Scene) -> _Lanes:
    paths = _paths(scene)
    names = np.array([clip(word) for path in paths for word in path.words])
    categories = np.concatenate([path.categories for path in paths])
    by_time = np.argsort(np.concatenate([path.times for path in paths]), kind="stable")
    lanes = list(dict.fromkeys(categories.tolist()))
    tops, heights = [0.0], np.zeros(len(names))
    for category in lanes:
        own = by_time[categories[by_time] == category]
        rows = name_rows.rows_of(names[own].tolist())
        heights[own] = tops[-1] + _HEADING + (rows + 0.5) * name_rows.ROW_HEIGHT
        tops.append(tops[-1] + _HEADING + (rows.max() + 1) * name_rows.ROW_HEIGHT + _DOT_ROOM + _LANE_GAP)
    return _Lanes(lanes, np.array(tops), heights)


@follows()
def _caption(scene: Scene) -> Frame:
    t = scene.t
    switches = scene.dataset.sequence_switches(scene["sequence"])
    caption = t("fig-path.caption", words=Count(len(switches)), switches=Count(int(switches.sum())))
    crosses_without_switch = any(
        np.diff(path.categories)[~path.switches[:-1]].any() for path in _paths(scene)
    )
    thin = t("fig-path.no_switch") if crosses_without_switch else ""
    lengths = [len(one.recalled) for one in (scene, scene.pinned) if one]
    cut = t("fig-path.cut", most=_LONGEST_PATH) if max(lengths) > _LONGEST_PATH else ""
    is_timed = all(path.is_timed.all() for path in _paths(scene))
    unknown = "" if is_timed else t("fig-path.unknown", seconds=num(UNKNOWN_PAUSE))
    origin = sequence_note(scene, whole=True)
    return {"caption": t.sentences(origin, caption, thin, pinned_note(scene), unknown, cut)}


def _draw_lanes(chart: Chart, lanes: _Lanes, right: float) -> None:
    """Their names stand at the right, because a recall is at its densest when it starts."""
    scene = chart.plots.scene
    columns = {
        "y": lanes.tops[:-1],
        "bottom": lanes.tops[1:] - _LANE_GAP,
        "subject": scene.subjects.groups(1, lanes.categories),
        "text": [
            clip(scene.translate(scene.dataset.names(1)[category]), 40) for category in lanes.categories
        ],
    }
    chart.draw(columns, bk.HStrip(y0="y", y1="bottom", fill_color=chart.palette.wash, line_color=None))
    chart.as_backdrop()
    corner: dict[str, Any] = {"text_align": "right", "text_baseline": "top", "x_offset": -5, "y_offset": 3}
    chart.text(columns, 10.5, bold=True, x=right, **corner)


def _draw_path(chart: Chart, path: _Path, heights: Floats, *, is_pinned: bool) -> None:
    """Its steps and its dots. The series of the pinned recall have "pinned" before their names."""
    scene, words = chart.plots.scene, path.words
    colour = chart.palette.pinned if is_pinned else chart.palette.ink
    steps = {
        "x0": path.times[:-1],
        "x1": path.times[1:],
        "y0": heights[:-1],
        "y1": heights[1:],
        "label": [f"{k + 1} {words[k]} → {words[k + 1]}" for k in range(len(words) - 1)],
        "pause": path.pauses[:-1],
        "is_switch": path.switches[:-1].astype(float),
        "width": np.where(path.switches[:-1], 2.6, 1) * scene.zoom,
        "dash": ["solid" if is_timed else "dotted" for is_timed in path.is_timed[1:]],
    }
    ends = {name: name for name in ("x0", "y0", "x1", "y1")}
    style: dict[str, Any] = {"line_color": colour, "line_alpha": 0.55, "line_width": "width"}
    chart.draw(
        steps, bk.Segment(**ends, **style, line_dash={"field": "dash"}), ["label", "pause", "is_switch"]
    )
    chart.plot.renderers[-1].data_source.name = "pinned steps" if is_pinned else "steps"

    categories = [scene.translate(scene.dataset.names(1)[category]) for category in path.categories]
    labels = [f"{word} · {category}" for word, category in zip(words, categories, strict=True)]
    dots = {"time": path.times, "y": heights, "label": labels, "subject": path.subjects}
    marker = "square" if is_pinned else "circle"
    chart.dots(dots, ["label", "time"], 9, x="time", y="y", fill_color=colour, marker=marker)
    if is_pinned:
        chart.plot.renderers[-1].data_source.name = "pinned data"


def _view(plots: FigurePlots) -> None:
    scene, palette = plots.scene, plots.palette
    paths, lanes = _paths(scene), _lanes(scene)
    times = np.concatenate([path.times for path in paths])
    end = max(times.max(), 1)
    left, length = -_MARGIN * end, (1 + 2 * _MARGIN) * end
    chart = plots.chart((left, left + length), (lanes.tops[-1], 0))
    chart.axis("below", plots.t("fig-path.x"))
    _draw_lanes(chart, lanes, left + length)

    names = np.array([clip(word) for path in paths for word in path.words])
    by_time = np.argsort(times, kind="stable")
    shares = np.zeros(len(times))
    shares[by_time] = name_rows.spread(
        names[by_time].tolist(), (times[by_time] - left) / length, lanes.name_rows[by_time]
    )
    columns = {
        "x": left + length * shares,
        "y": lanes.name_rows,
        "text": names.tolist(),
        "edge": lanes.name_rows + name_rows.ROW_HEIGHT / 2,
        "time": times,
        "subject": np.concatenate([path.subjects for path in paths]),
        "dot": np.concatenate([lanes.dot_heights(path) for path in paths]),
        "ink": [
            colour
            for path, colour in zip(paths, (palette.ink, palette.pinned), strict=False)
            for _ in path.words
        ],
    }
    chart.draw(columns, bk.Segment(x0="time", y0="dot", x1="x", y1="edge", line_color=palette.rule))
    for index, path in enumerate(paths):
        _draw_path(chart, path, lanes.dot_heights(path), is_pinned=index > 0)
    chart.text(
        columns, 11, "ink", on_top=True, background_fill_color=palette.wash, background_fill_alpha=0.85
    )


PATH = FigureSpec(
    "path",
    [_caption],
    _view,
    lambda scene: [PlotBox(round(_lanes(scene).tops[-1]) + _AXIS, least_width=PHONE_WIDTH, has_rows=True)],
    controls=("sequence", "pinned_sequence"),
    drawn_for=("sequence", "pinned_sequence"),
    width="text",
    eager=False,
    pages=("data",),
)
